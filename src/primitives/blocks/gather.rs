//! Moves items into a given order.

use super::Column;
use crate::runtime::{Planner, Ports, Program, View, wgsl};
use crate::tuning::Kind;

/// Gives place `i` of each column its item number `order[i]`. Without columns there need be no order.
pub(crate) fn append(plan: &mut Planner<'_>, columns: &[Column], order: Option<&View>) {
    columns.iter().for_each(|column| gather(plan, column, order.expect("columns have an order")))
}

fn gather(plan: &mut Planner<'_>, Column { from, to }: &Column, order: &View) {
    let input = if from.is_at(to) { plan.stored(from) } else { from.clone() };
    let tile = plan.tile(Kind::Gather, to.item_words, &to.len);
    let ports = Ports::new()
        .read("input", &input.words())
        .read("order", order)
        .value("item_words", to.item_words)
        .write("output", &to.words());
    plan.for_each_tile(&Program::new("gather", wgsl!("sort/gather"), tile), ports, &to.words().len)
}
