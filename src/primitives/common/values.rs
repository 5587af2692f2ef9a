//! The columns that a call carries: one for each `.values(..)`.

use std::collections::HashSet;

use crate::algorithms::moves::Column;
use crate::data::{Region, Source};
use crate::error::Result;
use crate::runtime::{Call, Formula};

/// Columns that each have `N` inputs and an output.
#[derive(Clone, Debug, Default)]
pub(crate) struct Values<const N: usize>(Vec<([Source; N], Region)>);

impl<const N: usize> Values<N> {
    pub fn push(&mut self, inputs: [Source; N], output: Region) {
        self.0.push((inputs, output));
    }

    /// How many items all the outputs have room for.
    pub fn room(&self) -> u32 {
        self.0.iter().map(|(_, output)| output.capacity).fold(u32::MAX, u32::min)
    }

    /// The columns in order. Slices that are given twice come once, or they would overlap.
    pub fn iter(&self) -> impl Iterator<Item = (Nth, &[Source; N], &Region)> {
        let (mut seen, of) = (HashSet::new(), self.0.len());
        let identity = |it: &Region| (it.buffer.clone(), it.bytes(), it.item_bytes);
        let columns = self.0.iter().enumerate().filter(move |(_, (inputs, output))| {
            let slice =
                |it: &Source| if let Source::Buffer(it) = it { Some(identity(it)) } else { None };
            let inputs = inputs.iter().map(slice).collect::<Option<Vec<_>>>();
            inputs.is_none_or(|inputs| seen.insert((inputs, identity(output))))
        });
        columns.map(move |(index, (inputs, output))| (Nth { index, of }, inputs, output))
    }
}

impl Values<1> {
    /// Checks columns that go from `from_len` items to `to_len`, and that perhaps may do so `in_place`.
    pub fn declare(
        &self,
        call: &mut Call,
        from_len: &Formula,
        to_len: &Formula,
        in_place: bool,
    ) -> Result<Vec<Column>> {
        let declare = |(nth, [from], to): (Nth, &[Source; 1], &Region)| {
            let from = call.companion(&nth.name("values"), from, from_len)?;
            let to = call.output_over(
                &nth.name("output_values"),
                to,
                to_len,
                in_place.then_some(&from),
            )?;
            Ok(Column { from, to })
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
    pub fn name(self, argument: &str) -> String {
        if self.of == 1 { argument.into() } else { format!("{argument}[{}]", self.index) }
    }
}
