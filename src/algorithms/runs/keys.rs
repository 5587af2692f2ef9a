//! Which neighbours are equal.

use crate::algorithms::moves::{Column, gather};
use crate::data::{LONG_WORDS, Layout, Number, Shape};
use crate::error::{Error, Result};
use crate::runtime::*;
use crate::tuning::Kind;

/// A kernel gets a rule for each word of a key among its parameters.
const MOST_BYTES: u32 = 4 * 2047;

/// The rule of a word that is compared bit for bit.
const WHOLE: u32 = 32;

wgsl! {
    pub(super) struct KeyReader: Part("runs/keys.wgsl") { keys: Read, equality: Equality }

    pub(super) enum Equality: Argument {
        ByBits,
        /// Each word of a key has one of the `rules` of `runs/same.wgsl`.
        ByValue { rules: Param },
        /// `MarkHeads` has compared the keys, and a 0 stands for each that starts no run.
        Marked,
    }

    /// Each workgroup has `keys_each` keys, whose `words` it reads.
    struct MarkHeads: Kernel("runs/long_keys.wgsl", "heads of runs") {
        launch: Groups,
        keys_each: Param,
        words: Read,
        item_words: Param,
        rules: Param,
        heads: Atomic,
    }

    struct Same: Block("runs/same.wgsl") {}
}

/// Keys, as a kernel finds their runs.
pub struct Keys {
    /// What it loads: the keys, or if they are long, the index of each that starts a run and else 0.
    pub loaded: View,
    equality: Equality,
    long: Option<View>,
}

impl Keys {
    /// Keys that are equal only if their bits are.
    pub fn of_bits(keys: &View) -> Self {
        Self { loaded: keys.clone(), equality: Equality::ByBits, long: None }
    }

    /// Keys with this `layout`. Long ones are compared at once, a word to a thread, so that no other
    /// kernel holds them.
    pub fn new(planner: &mut Planner, keys: &View, layout: &Layout) -> Result<Self> {
        let what = || format!("the key `{layout}`");
        Error::check_limit(what, "bytes", 4 * layout.words(), MOST_BYTES)?;
        let mut rules = vec![0; layout.words() as usize];
        set_rules(&mut rules, layout);
        if layout.words() <= LONG_WORDS {
            let are_bits = rules.iter().all(|&rule| rule == WHOLE);
            let equality =
                if are_bits { Equality::ByBits } else { args!(Equality::ByValue { rules }) };
            return Ok(Self { equality, ..Self::of_bits(keys) });
        }
        let keys = if keys.has_words() { keys.clone() } else { planner.stored(keys) };
        let (heads, words) = (planner.scratch(1, &keys.len), keys.words());
        let tile = planner.tile(Kind::Gather, 1, &words.len);
        let keys_each = (tile.size() / keys.item_words).max(1);
        let launch = Groups::new(tile, keys.len.tiles(keys_each));
        planner.dispatch(args! { MarkHeads {
            launch, keys_each, words, item_words: keys.item_words, rules, heads,
        } });
        Ok(Self { loaded: heads, equality: Equality::Marked, long: Some(keys) })
    }

    pub(super) fn reader(&self) -> KeyReader {
        args!(KeyReader { keys: self.loaded, equality: self.equality })
    }

    /// Leaves the first key of each run in any `output`. `find` gets the view to store those in as it
    /// loads them, and writes their `count`.
    pub(super) fn write_firsts(
        &self,
        planner: &mut Planner,
        output: Option<&View>,
        count: &View,
        find: impl FnOnce(&mut Planner, Option<&View>),
    ) {
        let (Some(keys), Some(output)) = (&self.long, output) else { return find(planner, output) };
        let firsts = planner.scratch(1, &output.len);
        find(planner, Some(&firsts));
        let [firsts, to] = [&firsts, output].map(|view| view.take(planner.load(count)));
        gather(planner, &[Column { from: keys.clone(), to }], Some(&firsts))
    }
}

/// Gives the last word of each number in `layout` its rule, as `runs/same.wgsl` reads it.
fn set_rules(rules: &mut [u32], layout: &Layout) {
    let of = |number: Number| number.bits() | if number.is_float() { number.infinity() } else { 0 };
    match layout.shape {
        Shape::Number(Number::U64 | Number::I64) => rules[..2].fill(WHOLE),
        Shape::Number(number) => rules[number.words() as usize - 1] = of(number),
        Shape::Vector(number, width) => rules[..width as usize].fill(of(number)),
        _ => layout
            .parts()
            .iter()
            .for_each(|(_, at, part)| set_rules(&mut rules[*at as usize..], part)),
    }
}
