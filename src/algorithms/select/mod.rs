//! Keeps the items that pass a test, in order.

mod compaction;

use std::sync::Arc;

pub use compaction::{Compacted, Compaction};

use crate::algorithms::moves::{Move, by_words};
use crate::data::LONG_WORDS;
use crate::linker::{Operator, RawMonoid};
use crate::ops::Predicate;
use crate::runtime::*;

wgsl! {
    /// Selects the items that pass `predicate` and have any `flags`. No output may overlap an input.
    struct Select: Kernel("select/select.wgsl", "select") {
        launch: Tiles,
        compaction: Compaction,
        input: Read,
        flags: Option<Read>,
        predicate: Arc<Operator>,
        /// The map that items go through on their way out.
        emitted: Option<Arc<Operator>>,
        by_words: Option<ByWords>,
        appending: Option<Appending>,
        output: Write,
        rejected: Option<Write>,
        indices: Option<Write>,
        count: Write,
    }

    /// Long items are moved from `input_words`, and the ports `output` and `rejected` are of words too.
    struct ByWords: Argument { input_words: Read, item_words: Param }

    /// `earlier` is added to the count. Stores start at `skipped`, the lesser of that and the room.
    struct Appending: Argument { earlier: Param, skipped: Param }
}

pub struct Job<'a> {
    pub input: View,
    pub flags: Option<View>,
    pub predicate: &'a Arc<Operator>,
    /// Whether the predicate is always true.
    pub by_flags_alone: bool,
    pub emit: Option<&'a Arc<Operator>>,
    /// The count to go on from.
    pub earlier: Option<Formula>,
    /// It may be where the input comes from.
    pub output: View,
    pub rejected: Option<View>,
    pub indices: Option<View>,
    pub count: View,
}

pub fn append(planner: &mut Planner, job: Job) {
    // Tiles read items again, their own and others', so nothing may be overwritten under them.
    let room = job.output.len.bound();
    let staged = job.input.is_at(&job.output).then(|| planner.scratch(job.output.item_words, room));

    let (item_words, [words]) =
        by_words([&job.input], if job.emit.is_some() { u32::MAX } else { LONG_WORDS });
    let by_words = item_words.map(|item_words| args!(ByWords { input_words: words, item_words }));
    let port = |output: &View| if by_words.is_some() { output.words() } else { output.clone() };
    let appending =
        job.earlier.map(|earlier| args!(Appending { earlier, skipped: earlier.min(room) }));
    // Where flags alone decide, nothing need hold such an item, so it may have any size.
    let (input, predicate) = match job.by_flags_alone && by_words.is_some() {
        true => {
            (&View::indices(&job.input.len), &Predicate::<u32>::own("return true;").operator.into())
        }
        false => (&job.input, job.predicate),
    };
    let compacted = Compacted {
        op: &RawMonoid::count(),
        input,
        operators: &Vec::from_iter(job.emit.into_iter().chain([predicate])),
        most_listed: planner.tuning().listed_items,
        emits_all: job.rejected.is_some(),
    };
    compacted.dispatch(planner, |launch, compaction| {
        args!(Select {
            launch,
            compaction,
            input,
            flags: job.flags,
            predicate,
            emitted: job.emit.cloned(),
            by_words,
            appending,
            output: port(staged.as_ref().unwrap_or(&job.output)),
            rejected: job.rejected.as_ref().map(port),
            indices: job.indices,
            count: job.count
        })
    });
    if let Some(staged) = staged {
        planner.copy_counted(&staged, &job.output.take(&job.input.len), &job.count);
    }
}
