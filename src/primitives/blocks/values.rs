//! The columns that a call carries: one for each `.values(..)`.

use std::collections::HashSet;

use crate::data::{LONG_WORDS, Region, Source};
use crate::error::Result;
use crate::runtime::{Call, Formula, Ports, View};

/// Items on their way somewhere. `from` and `to` may be the same memory.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub from: View,
    pub to: View,
}

impl Column {
    pub fn in_place(view: &View) -> Self {
        Self { from: view.clone(), to: view.clone() }
    }

    pub fn views(&self) -> [&View; 2] {
        [&self.from, &self.to]
    }
}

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
    /// Checks columns that go from `from_len` items to `to_len`.
    pub fn declare(
        &self,
        call: &mut Call<'_>,
        from_len: &Formula,
        to_len: &Formula,
    ) -> Result<Vec<Column>> {
        let declare = |(nth, [from], to): (Nth, &[Source; 1], &Region)| {
            let from = call.companion(&nth.name("values"), from, from_len)?;
            Ok(Column { from, to: call.output(&nth.name("output_values"), to, to_len)? })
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

/// `views` of one type, as words if they are memory and their items have more than `most` of those.
/// The ports then say `BY_WORDS` and `item_words`, and one kernel moves items of any size.
pub(crate) fn by_words<const N: usize>(views: [&View; N], most: u32) -> (Ports, [View; N]) {
    let words = views[0].item_words;
    if words <= most || !views.iter().all(|view| view.is_memory()) {
        return (Ports::new(), views.map(View::clone));
    }
    (Ports::new().flag("BY_WORDS", true).value("item_words", words), views.map(View::words))
}

/// The ports of a dispatch for each of `columns`, since one has the bindings for no more. A column's
/// views take the `names`, and its last is written. The first dispatch also gets the `rest`.
pub(crate) fn by_column<'a, const N: usize>(
    names: [&str; N],
    columns: impl IntoIterator<Item = [&'a View; N]>,
    rest: Ports,
) -> Vec<Ports> {
    let mut columns = columns.into_iter().map(|views| {
        let (ports, views) = by_words(views, LONG_WORDS);
        let ports = (0..N - 1).fold(ports, |ports, k| ports.read(names[k], &views[k]));
        ports.write(names[N - 1], &views[N - 1])
    });
    let first = columns.next().unwrap_or_default().and(rest);
    [first].into_iter().chain(columns).collect()
}
