//! Finds the key that comes first in an order, and its index.

use super::{Level, Reduction, levels};
use crate::algorithms::blocks::*;
use crate::linker::Nan;
use crate::runtime::*;

wgsl! {
    /// The last level stores `index` and `value`. The others store a ranked key in `output` for each tile.
    struct ArgReduce: Kernel("reduce/arg_reduce.wgsl", "arg reduce") {
        launch: Tiles,
        reduction: Reduction,
        encoding: Encoding,
        skips_nan: bool,
        input: Read,
        /// Whether the input is the ranked keys of an earlier level.
        is_ranked: bool,
        earlier: Option<Earlier>,
        /// The value to store if no key qualifies.
        none: Param,
        output: Write,
        index: Write,
        value: Write,
    }

    /// The result for the keys before these, which are numbered from `first`.
    pub struct Earlier: Argument { first: Param, earlier_index: Param, earlier_value: Param }
}

/// Finds the `index` and any `value` of the first in `order`, among `keys` and any `earlier` result.
pub fn append(
    planner: &mut Planner,
    order: Order,
    keys: &View,
    earlier: Option<Earlier>,
    index: &View,
    value: Option<View>,
) {
    let (first, value) = (order.first(), View::or_discarded(value, order.words()));
    for (number, Level { launch, reduction, input, aggregates, .. }) in
        levels(planner, &first, keys).into_iter().enumerate()
    {
        let is_last = aggregates.is_none();
        planner.dispatch(args!(ArgReduce {
            launch,
            reduction,
            encoding: order.encoding(),
            skips_nan: order.nan == Nan::Apart,
            input,
            is_ranked: number > 0,
            earlier: earlier.clone().filter(|_| is_last),
            none: order.none(),
            output: View::or_discarded(aggregates, first.words()),
            index: index.take(u32::from(is_last)),
            value: value.take(u32::from(is_last))
        }));
    }
}
