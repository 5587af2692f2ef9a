//! The columns that a call carries: one for each `.values(..)`.

use super::Column;
use crate::data::{Region, Source};
use crate::error::Result;
use crate::runtime::{Name, Planner, Ports, View, Word};

/// Columns of `N` slices each, the last of which is the output.
#[derive(Clone, Debug, Default)]
pub(crate) struct Values<const N: usize>(Vec<[Region; N]>);

impl<const N: usize> Values<N> {
    pub fn push(&mut self, column: [Region; N]) {
        self.0.push(column);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many items all the outputs have room for.
    pub fn room(&self) -> u32 {
        self.0.iter().map(|column| column[N - 1].capacity).fold(u32::MAX, u32::min)
    }

    /// The columns in order. One that is given twice comes once, or it would overlap itself.
    pub fn iter(&self) -> impl Iterator<Item = (Nth, &[Region; N])> {
        let same = |a: &Region, b: &Region| {
            (&a.buffer, a.bytes(), a.item_words) == (&b.buffer, b.bytes(), b.item_words)
        };
        let is_new = move |&(index, column): &(usize, &[Region; N])| {
            !self.0[..index].iter().any(|other| other.iter().zip(column).all(|(a, b)| same(a, b)))
        };
        let columns = self.0.iter().enumerate().filter(is_new);
        columns.map(|(index, column)| (Nth { index, of: self.0.len() }, column))
    }
}

impl Values<2> {
    /// Checks columns that go from `from_len` items to `to_len`.
    pub fn declare(
        &self,
        plan: &mut Planner<'_>,
        from_len: &Word,
        to_len: &Word,
    ) -> Result<Vec<Column>> {
        let declare = |(nth, [from, to]): (Nth, &[Region; 2])| {
            let from =
                plan.companion(nth.name("values"), &Source::Buffer(from.clone()), from_len)?;
            Ok(Column { from, to: plan.output(nth.name("output_values"), to, to_len)? })
        };
        self.iter().map(declare).collect()
    }
}

/// A column's place among those of its call.
#[derive(Clone, Copy)]
pub(crate) struct Nth {
    pub index: usize,
    pub of: usize,
}

impl Nth {
    /// What errors call this column's `argument`: `values` if it is alone, or else `values[2]`.
    pub fn name(self, argument: &'static str) -> Name {
        if self.of == 1 { argument.into() } else { format!("{argument}[{}]", self.index).into() }
    }
}

/// `views` of one type, as words if their items have more than `most` of those. The ports then say
/// `PARTS` and `item_words`, and one kernel moves items of any size.
pub(crate) fn in_parts<const N: usize>(views: [&View; N], most: u32) -> (Ports, [View; N]) {
    match views[0].item_words {
        words if words <= most => (Ports::new(), views.map(View::clone)),
        words => {
            (Ports::new().flag("PARTS", true).value("item_words", words), views.map(View::words))
        }
    }
}
