//! The untyped view behind `Slice` and `Scalar`.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::wgpu;

/// Items of one size in a buffer. It may be out of bounds until [`Region::check`] says otherwise.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Region {
    pub buffer: wgpu::Buffer,
    pub offset: u64,
    pub item_bytes: u32,
    pub capacity: u32,
    pub count: Option<Count>,
    /// A range that did not fit, and the capacity that it was taken from.
    pub bad_range: Option<(Range<u64>, u32)>,
    /// Whether its last items may be the padding of its buffer.
    pub is_guessed: bool,
}

/// A length on the GPU.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Count {
    pub scalar: Box<Region>,
    /// How many of the counted items lie before the view.
    pub skipped: u32,
}

impl Count {
    pub fn new(scalar: Region) -> Self {
        Self { scalar: Box::new(scalar), skipped: 0 }
    }
}

impl Region {
    pub fn new(buffer: &wgpu::Buffer, offset: u64, item_bytes: u32, capacity: u32) -> Self {
        let (buffer, count, bad_range) = (buffer.clone(), None, None);
        Self { buffer, offset, item_bytes, capacity, count, bad_range, is_guessed: false }
    }

    /// The size of an item in a kernel.
    pub fn item_words(&self) -> u32 {
        self.item_bytes.div_ceil(4)
    }

    pub fn bytes(&self) -> Range<u64> {
        self.offset
            ..self.offset.saturating_add(u64::from(self.capacity) * u64::from(self.item_bytes))
    }

    /// The first `items` items, or all of them, without the GPU length.
    pub fn room(&self, items: u32) -> Self {
        Self { capacity: self.capacity.min(items), count: None, ..self.clone() }
    }

    /// Checks that the view lies in its buffer, and that the buffer has `usage`.
    pub fn check(&self, name: &str, usage: wgpu::BufferUsages) -> Result<()> {
        let outside = |unit, range: Range<u64>, size| Error::OutOfBounds {
            argument: name.into(),
            unit,
            start: range.start,
            end: range.end,
            size,
        };
        if let Some((range, capacity)) = &self.bad_range {
            return Err(outside("items", range.clone(), u64::from(*capacity)));
        }
        if self.is_guessed {
            let problem = "has items smaller than 4 bytes, so its buffer's size does not tell their number: \
                give that with `Slice::at(&buffer, 0, len)`, or with `.take(len)`";
            return Err(Error::argument(name, problem));
        }
        let alignment = self.item_bytes.min(4).into();
        if !self.offset.is_multiple_of(alignment) {
            return Err(Error::Misaligned {
                argument: name.into(),
                offset: self.offset,
                alignment,
            });
        }
        let size = self.buffer.size();
        if self.bytes().end > size {
            return Err(outside("bytes", self.bytes(), size));
        }
        if whole_words(self.bytes()).end > size {
            let problem = format!(
                "ends in the last part of a word: pad its buffer of {size} bytes to a multiple of 4"
            );
            return Err(Error::argument(name, problem));
        }
        match usage.difference(self.buffer.usage()).iter_names().next() {
            Some((usage, _)) => Err(Error::Usage { argument: name.into(), usage }),
            None => Ok(()),
        }
    }
}

/// The bytes of the words that a range of bytes lies in.
pub(crate) fn whole_words(Range { start, end }: Range<u64>) -> Range<u64> {
    start & !3..if start == end { start & !3 } else { end.saturating_add(3) & !3 }
}
