//! Finds where needles belong in a sorted haystack.

use crate::algorithms::blocks::*;
use crate::runtime::*;
use crate::tuning::{Kind, Tile};

wgsl! {
    /// The launch is over the needles. With several for each thread, the keys must be numbers.
    struct Search: Kernel("search/search.wgsl", "sorted search") {
        launch: Tiles,
        comparison: Comparator,
        haystack: Read,
        needles: Read,
        /// Whether `output` gets upper bounds, and not lower ones.
        upper: bool,
        output: Write,
        /// It gets the upper bounds in any case.
        ends: Option<Write>,
    }
}

/// Finds each needle's `upper` or lower bound in the haystack.
pub fn append(
    planner: &mut Planner,
    comparison: &Comparison,
    [haystack, needles]: [View; 2],
    upper: bool,
    output: View,
    ends: Option<View>,
) {
    let mut tile = planner.tile(Kind::Search, needles.item_words, &needles.len);
    if let Comparison::Less(_) = comparison {
        tile = Tile { threads: tile.threads, ..Tile::ONE };
    }
    let launch = Tiles::each(tile, &needles.len);
    let [haystack, needles] = [haystack, needles].map(|items| comparison.keys(&items));
    let comparison = comparison.comparator(needles.item_words);
    planner.dispatch(args!(Search { launch, comparison, haystack, needles, upper, output, ends }));
}
