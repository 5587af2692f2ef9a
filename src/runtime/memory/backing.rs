//! Where memory is.

use std::ops::Range;

use crate::wgpu;

/// A buffer. Only the user's exist before the plan is finished.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Backing {
    Buffer(wgpu::Buffer),
    /// The scratch array with this number in its plan.
    Array(usize),
    /// The small scratch arrays, which share a buffer and are always bound as writable.
    Small,
    /// What the plan keeps from one run to the next. It starts as zeros.
    State,
    /// The plan's own buffer of parameters.
    Params,
    /// Those of a first kernel that writes the other buffer, and so cannot also read uniforms there.
    FirstParams,
}

/// A range of a buffer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Window {
    pub backing: Backing,
    pub bytes: Range<u64>,
}

impl Window {
    pub fn overlaps(&self, other: &Self) -> bool {
        let (a, b) = (&self.bytes, &other.bytes);
        self.backing == other.backing && a.start.max(b.start) < a.end.min(b.end)
    }

    pub fn size(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }

    /// Grows to cover `other` too, which is in the same place.
    pub fn cover(&mut self, other: &Self) {
        self.bytes = self.bytes.start.min(other.bytes.start)..self.bytes.end.max(other.bytes.end);
    }
}
