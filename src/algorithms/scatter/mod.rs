//! Stores items at given places, or combines them into those.

mod atomic;
mod sorted;
mod sums;

use atomic::Update;

use crate::algorithms::moves::by_words;
use crate::data::{Layout, Number, Shape};
use crate::linker::{BuiltIn, RawMonoid};
use crate::runtime::*;
use crate::tuning::Kind;

/// Wider items are scattered a word to a thread, so that their loads coalesce.
const SCATTERED_WORDS: u32 = 4;

/// The most places whose float sums a workgroup keeps, in three words each.
const SUMMED_PLACES: u32 = 1024;

wgsl! {
    /// The items of `output` must not share words.
    struct Scatter: Kernel("scatter/scatter.wgsl", "scatter") {
        launch: Tiles,
        input: Read,
        indices: Read,
        by_words: Option<ByWords>,
        output: Write,
    }

    /// The launch, the input and the output are over words. The output has so many `places` for items.
    struct ByWords: Argument { item_words: Param, places: Param }
}

/// Stores item `i` of `input` at `indices[i]` of `output`.
pub fn store(planner: &mut Planner, input: &View, indices: &View, output: &View) {
    // Rival stores to a part of a word would mix their bits.
    if output.packing().is_some() {
        let words = planner.stored(output);
        store(planner, input, indices, &words);
        return planner.copy(&words, output);
    }
    let (item_words, [from, to]) = by_words([input, output], SCATTERED_WORDS);
    let by_words = item_words.map(|item_words| args!(ByWords { item_words, places: output.len }));
    let launch = Tiles::each(planner.tile(Kind::Scatter, input.item_words, &input.len), &from.len);
    planner.dispatch(args!(Scatter { launch, input: from, indices, by_words, output: to }));
}

/// Items to combine by `op` into the places that their `indices` name.
pub struct Job<'a> {
    pub op: &'a RawMonoid,
    pub input: View,
    pub indices: View,
    /// What the output holds, to be loaded.
    pub earlier: View,
    pub output: View,
}

impl Job<'_> {
    fn places(&self) -> u32 {
        self.output.len.bound()
    }
}

#[derive(Clone, Copy, Debug)]
enum Method {
    /// By the atomic operation of WGSL that has this name.
    Atomic(&'static str),
    /// This minimum or maximum of these numbers, by atomic exchanges.
    Exchanges(BuiltIn, Number),
    /// Floats are summed in fixed point, in workgroup memory.
    Sums,
    Sorted,
}

impl Method {
    fn choose(job: &Job) -> Self {
        let (&(Shape::Number(number) | Shape::Vector(number, _)), Some(built_in)) =
            (&job.op.layout().shape, job.op.built_in)
        else {
            return Self::Sorted;
        };
        match (number, built_in) {
            (Number::F32, BuiltIn::Sum) if job.op.words() == 1 && job.places() <= SUMMED_PLACES => {
                Self::Sums
            }
            (Number::F32 | Number::I32, BuiltIn::Min(_) | BuiltIn::Max(_)) => {
                Self::Exchanges(built_in, number)
            }
            (Number::U32 | Number::I32, _) => {
                atomic::operation(built_in).map_or(Self::Sorted, Self::Atomic)
            }
            _ => Self::Sorted,
        }
    }
}

pub fn reduce(planner: &mut Planner, job: &Job) {
    match Method::choose(job) {
        Method::Atomic(operation) => atomic::append(planner, job, Update::Native { operation }),
        Method::Exchanges(extreme, number) => {
            let acc = extreme.monoid(Layout::of(Shape::Number(number)));
            atomic::append(planner, job, Update::Exchange { acc });
        }
        Method::Sums => sums::append(planner, job),
        Method::Sorted => sorted::append(planner, job),
    }
}
