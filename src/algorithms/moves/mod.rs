//! Moves columns of values along with their keys, and calls an action on each item.

pub mod for_each;

use crate::data::LONG_WORDS;
use crate::runtime::*;
use crate::tuning::Kind;

wgsl! {
    /// Declares `move_{from}_to_{to}`, for two ports. If those are `by_words`, it needs `param_item_words()`.
    pub struct Move: Block("moves/move.wgsl") { from: &'static str, to: &'static str, by_words: bool }

    /// A column of which a kernel moves single items. With `item_words`, its ports are of words.
    pub struct Carried: Argument { values: Read, output_values: Write, item_words: Option<Param> }

    /// Where the chosen items of segments go.
    pub struct WinnerOutputs: Part("moves/winner.wgsl") {
        /// Each winner's index in the input, and in its segment.
        indices: Option<Write>,
        local_indices: Option<Write>,
        column: Option<Carried>,
        /// What the column gets where there is no winner. Without this, it is left as it is.
        none: Option<Param>,
        /// The most winners that are wanted of every segment, and of each.
        common_k: Option<Param>,
        own_ks: Option<Read>,
    }

    /// The launch, `input` and `output` are over words. Every index in `order` must be in range.
    struct Gather: Kernel("moves/gather.wgsl", "gather") {
        launch: Tiles,
        input: Read,
        item_words: Param,
        order: Read,
        output: Write,
    }

    /// Stores `grid` in `args`, and `count` in `clamped`.
    pub struct StoreGrid: Kernel("moves/dispatch_args.wgsl", "dispatch args") {
        launch: Groups,
        grid: Param,
        count: Param,
        args: Write,
        clamped: Write,
    }
}

/// Items on their way somewhere. `from` and `to` may be the same memory.
#[derive(Clone, Debug)]
pub struct Column {
    pub from: View,
    pub to: View,
}

impl Column {
    pub fn in_place(view: &View) -> Self {
        Self { from: view.clone(), to: view.clone() }
    }

    /// The bindings that it takes.
    pub fn arrays(&self) -> usize {
        self.from.arrays() + self.to.arrays()
    }

    /// Zips neighbouring `columns`, as long as each result is short and takes at most so many `bindings`.
    pub fn zipped(columns: &[Self], bindings: usize) -> Vec<Self> {
        let mut all = Vec::<Self>::new();
        for next in columns {
            let both = all
                .last()
                .map(|it| Self { from: it.from.zip(&next.from), to: it.to.zip(&next.to) });
            match both.filter(|it| it.arrays() <= bindings && it.to.item_words <= LONG_WORDS) {
                Some(both) => *all.last_mut().expect("it was zipped") = both,
                None => all.push(next.clone()),
            }
        }
        all
    }
}

impl Carried {
    pub fn new(Column { from, to }: &Column) -> Self {
        let (item_words, [from, to]) = by_words([from, to], LONG_WORDS);
        args!(Self { values: from, output_values: to, item_words })
    }

    pub fn mover(&self) -> Move {
        Move { from: "values", to: "output_values", by_words: self.item_words.is_some() }
    }
}

/// `views` of one type. If they are memory and their items have more than `most` words, they come as
/// those words, with the number in an item. One kernel then moves items of any size.
pub fn by_words<const N: usize>(views: [&View; N], most: u32) -> (Option<u32>, [View; N]) {
    match views[0].item_words {
        words if words > most && views.iter().all(|view| view.is_memory()) => {
            (Some(words), views.map(View::words))
        }
        _ => (None, views.map(View::clone)),
    }
}

/// Gives place `i` of each column its item number `order[i]`. Without columns there need be no order.
pub fn gather(planner: &mut Planner, columns: &[Column], order: Option<&View>) {
    for Column { from, to } in columns {
        // A map would run once for each word, and even if there are no items.
        let input = if from.is_at(to) || from.mapped().is_some() {
            planner.stored(from)
        } else {
            from.clone()
        }
        .words();
        let (order, item_words, output) =
            (order.expect("columns have an order"), to.item_words, to.words());
        let launch = Tiles::each(planner.tile(Kind::Gather, item_words, &to.len), &output.len);
        planner.dispatch(args!(Gather { launch, input, item_words, order, output }));
    }
}

/// What takes the last of so many `words` from an item's bits in WGSL.
pub fn last_word(words: u32) -> String {
    if words > 1 { format!("[{}]", words - 1) } else { String::new() }
}
