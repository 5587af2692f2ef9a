//! The untyped view behind `Slice` and `Scalar`.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::wgpu;

/// Items of one size in a buffer. It may be out of bounds until [`Region::check`] says otherwise.
#[derive(Clone, Debug)]
pub(crate) struct Region {
    pub buffer: wgpu::Buffer,
    pub offset: u64,
    pub item_words: u32,
    pub capacity: u32,
    pub count: Option<Count>,
    /// A range that did not fit, and the capacity that it was taken from.
    pub bad_range: Option<(Range<u64>, u32)>,
}

/// A length on the GPU.
#[derive(Clone, Debug)]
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
    pub fn new(buffer: &wgpu::Buffer, offset: u64, item_words: u32, capacity: u32) -> Self {
        Self { buffer: buffer.clone(), offset, item_words, capacity, count: None, bad_range: None }
    }

    pub fn item_bytes(&self) -> u64 {
        u64::from(self.item_words) * 4
    }

    pub fn bytes(&self) -> Range<u64> {
        self.offset..self.offset.saturating_add(u64::from(self.capacity) * self.item_bytes())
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
        if !self.offset.is_multiple_of(4) {
            return Err(Error::Misaligned {
                argument: name.into(),
                offset: self.offset,
                alignment: 4,
            });
        }
        if self.bytes().end > self.buffer.size() {
            return Err(outside("bytes", self.bytes(), self.buffer.size()));
        }
        match usage.difference(self.buffer.usage()).iter_names().next() {
            Some((usage, _)) => Err(Error::Usage { argument: name.into(), usage }),
            None => Ok(()),
        }
    }
}
