//! Stores items at given places, or combines them into those.

mod atomic;
mod few;
mod partials;
mod sorted;
mod sums;

use crate::algorithms::moves::by_words;
use crate::data::{Number, Shape};
use crate::linker::{BuiltIn, RawMonoid};
use crate::runtime::*;
use crate::tuning::Kind;

/// Wider items are scattered a word to a thread, so that their loads coalesce.
const SCATTERED_WORDS: u32 = 4;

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
#[derive(Clone)]
pub struct Job {
    pub op: RawMonoid,
    pub input: View,
    pub indices: View,
    /// What the output holds, to be loaded.
    pub earlier: View,
    pub output: View,
    /// Where the words of `op` start in an item of the output.
    pub first_word: u32,
}

impl Job {
    fn places(&self) -> u32 {
        self.output.len.bound()
    }

    /// The numbers of an item that is a vector, without any padding, or else 1.
    fn components(&self) -> u32 {
        if let Shape::Vector(_, width) = self.op.layout().shape { width } else { 1 }
    }

    /// What the words of `op` hold in the output, and where they are stored.
    fn fields(&self) -> [View; 2] {
        [&self.earlier, &self.output].map(|view| view.field(self.first_word, self.op.words()))
    }

    /// One for each of the monoids that were zipped into `op`, unless any would have to sort.
    fn unzipped(&self, planner: &Planner) -> Option<Vec<Self>> {
        let parts = self.op.unzipped().filter(|all| all.len() > 1 && self.output.is_memory())?;
        let part = |(first_word, op): (u32, RawMonoid)| {
            let input = self.input.field(first_word, op.words());
            let job = Self { op, input, first_word, ..self.clone() };
            (!matches!(Method::choose(planner, &job), Method::GroupedSums | Method::Sorted))
                .then_some(job)
        };
        parts.into_iter().map(part).collect()
    }
}

#[derive(Clone, Copy, Debug)]
enum Method {
    Atomics(BuiltIn),
    /// Floats are summed in fixed point in workgroup memory, a slice of the places at a time.
    Sums,
    /// The same once a sort has grouped the items by slice.
    GroupedSums,
    /// Each tile puts its items in order of their few places.
    Few,
    Sorted,
}

impl Method {
    fn choose(planner: &Planner, job: &Job) -> Self {
        let number = match job.op.layout().shape {
            Shape::Number(number) | Shape::Vector(number, _) => Some(number),
            _ => None,
        };
        match job.op.built_in().zip(number) {
            Some((built_in, number)) if atomic::serve(built_in, number) => Self::Atomics(built_in),
            Some((BuiltIn::Sum, Number::F32)) if sums::need_no_sort(planner, job) => Self::Sums,
            Some((BuiltIn::Sum, Number::F32)) if sums::are_dense(job) => Self::GroupedSums,
            _ if few::suit(planner, job) => Self::Few,
            _ => Self::Sorted,
        }
    }
}

pub fn reduce(planner: &mut Planner, job: &Job) {
    let Some(parts) = job.unzipped(planner) else { return reduce_whole(planner, job) };
    // Each part reads the indices in a shader of its own, and those may round a map differently.
    let indices = match job.indices.mapped() {
        Some(_) => planner.stored(&job.indices),
        None => job.indices.clone(),
    };
    for part in parts {
        reduce_whole(planner, &Job { indices: indices.clone(), ..part });
    }
}

fn reduce_whole(planner: &mut Planner, job: &Job) {
    match Method::choose(planner, job) {
        Method::Atomics(built_in) => atomic::append(planner, job, built_in),
        Method::Sums => sums::append(planner, job),
        Method::GroupedSums => sums::append_grouped(planner, job),
        Method::Few => few::append(planner, job),
        Method::Sorted => sorted::append(planner, job),
    }
}
