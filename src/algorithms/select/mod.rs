//! Keeps the items that pass a test, in order.

mod compaction;

use std::sync::Arc;

pub use compaction::{Compacted, Compaction};

use crate::algorithms::moves::{Carried, Column, Move, by_words};
use crate::data::LONG_WORDS;
use crate::error::Result;
use crate::linker::{Operator, RawMonoid};
use crate::ops::Predicate;
use crate::runtime::*;
use crate::tuning::Kind;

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
        column: Option<Carried>,
        count: Write,
    }

    /// Gives each place of a column, but for the first that are `skipped`, the item that `order` names.
    struct Follow: Kernel("select/follow.wgsl", "select: columns") {
        launch: Tiles,
        skipped: Param,
        order: Read,
        column: Carried,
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
    /// Their outputs have the room that `output` has, and may be their inputs.
    pub columns: Vec<Column>,
    pub count: View,
}

impl Job<'_> {
    /// The bindings that the kernel needs for all but its `output` and the columns. A table may be a zip of
    /// any number of slices, so that may take them all.
    fn bindings(&self) -> Result<usize> {
        let operators = self.input.operator().into_iter().chain(self.emit).chain([self.predicate]);
        let tables = operators.map(|it| it.tables("select")).sum::<Result<u32>>()?;
        let others = [&self.flags, &self.rejected, &self.indices].into_iter().flatten();
        // The count and the statuses of the tiles take one each, and a long input is bound twice.
        let inputs = self.input.arrays() * either(self.input.item_words > LONG_WORDS, 2, 1);
        Ok(either(tables > 0, usize::MAX, others.map(View::arrays).sum::<usize>() + inputs + 2))
    }
}

pub fn append(planner: &mut Planner, job: Job) -> Result<()> {
    // Tiles read items again, their own and others', so nothing may be overwritten under them.
    let (room, mut staged) = (job.output.len.bound(), Vec::new());
    let mut stage = |Column { from, to }: &Column| {
        if !from.is_at(to) {
            return Column { from: from.clone(), to: to.clone() };
        }
        let spare = planner.scratch(to.item_words, room);
        staged.push(Column { from: spare.clone(), to: to.take(&job.input.len) });
        Column { from: from.clone(), to: spare }
    };
    let output = stage(&Column { from: job.input.clone(), to: job.output.clone() }).to;
    let mut columns = Vec::from_iter(job.columns.iter().map(stage));

    // The kernel moves the columns itself if it can bind them all. Otherwise they follow its indices.
    let bindings = planner.bindings;
    let spare = bindings.saturating_sub(job.bindings()?).saturating_sub(output.arrays());
    let column = match &Column::zipped(&columns, spare)[..] {
        [all] if all.arrays() <= spare && all.to.item_words <= LONG_WORDS => {
            columns.clear();
            Some(Carried::new(all))
        }
        _ => None,
    };
    let indices = job.indices.or_else(|| columns.first().map(|_| planner.scratch(1, room)));

    let (item_words, [words]) =
        by_words([&job.input], if job.emit.is_some() { u32::MAX } else { LONG_WORDS });
    let by_words = item_words.map(|item_words| args!(ByWords { input_words: words, item_words }));
    let port = |output: &View| if by_words.is_some() { output.words() } else { output.clone() };
    let appending = job
        .earlier
        .as_ref()
        .map(|earlier| args!(Appending { earlier, skipped: earlier.min(room) }));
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
            output: port(&output),
            rejected: job.rejected.as_ref().map(port),
            indices,
            column,
            count: job.count
        })
    });
    for column in Column::zipped(&columns, bindings.saturating_sub(2)) {
        let (len, order) =
            (planner.load(&job.count).min(room), indices.as_ref().expect("columns have them"));
        let launch = Tiles::each(planner.tile(Kind::Transform, column.to.item_words, &len), &len);
        let skipped = job.earlier.clone().unwrap_or(0.into());
        planner.dispatch(args!(Follow { launch, skipped, order, column: Carried::new(&column) }));
    }
    for Column { from, to } in Column::zipped(&staged, bindings.saturating_sub(1)) {
        planner.copy_counted(&from, &to, &job.count);
    }
    Ok(())
}
