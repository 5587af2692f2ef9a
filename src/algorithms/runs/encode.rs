//! Run-length encoding.

use super::{KeyReader, Keys};
use crate::algorithms::select::{Compacted, Compaction};
use crate::data::Element;
use crate::linker::RawMonoid;
use crate::runtime::*;

/// The heads for each thread that the kernel emits at a time.
const LISTED_HEADS: u32 = 4;

wgsl! {
    /// `offsets` gets one entry more than there are runs. `count` gets their number, even if outputs are short.
    struct Encode: Kernel("runs/encode.wgsl", "run-length encode") {
        launch: Tiles,
        compaction: Compaction,
        keys: KeyReader,
        values: Option<Write>,
        lengths: Option<Write>,
        offsets: Option<Write>,
        run_indices: Option<Write>,
        count: Write,
    }
}

pub struct Runs {
    pub count: View,
    /// Each gets them all.
    pub values: Vec<View>,
    pub lengths: Option<View>,
    pub offsets: Option<View>,
    /// For each key, the number of its run.
    pub run_indices: Option<View>,
}

/// Finds the runs of `keys`.
pub fn append(planner: &mut Planner, keys: &Keys, runs: &Runs) {
    // It totals the number of heads, and the index of the latest.
    let heads =
        RawMonoid::new(<[u32; 2]>::layout(), vec![0, 0], "return vec2(a.x + b.x, max(a.y, b.y));");
    let (op, input) = (&RawMonoid { commutative: true, ..heads }, &keys.loaded);
    let compacted = Compacted {
        op,
        input,
        operators: &[],
        most_listed: LISTED_HEADS,
        emits_all: runs.run_indices.is_some(),
    };
    let Runs { count, values, lengths, offsets, run_indices } = runs;
    keys.write_firsts(planner, values.first(), count, |planner, values| {
        compacted.dispatch(planner, |launch, compaction| {
            args! { Encode {
                launch, compaction, keys: keys.reader(), values, lengths, offsets, run_indices, count,
            } }
        });
    });
    let count = planner.load(count);
    for other in values.iter().skip(1) {
        planner.copy(&values[0].take(&count), other);
    }
}
