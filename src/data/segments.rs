//! How an input is cut into segments.

use super::{AsInput, Region, Scalar, Source};

/// Consecutive segments of an input, for the segmented primitives.
///
/// Segments may be empty, and end where the input does. Items before the first or after the last
/// belong to none. Offsets that do not rise give unspecified values, but the work ends and writes
/// only inside its outputs.
#[derive(Clone, Debug)]
pub struct Segments {
    pub(crate) spacing: Spacing,
    pub(crate) count: Option<Region>,
}

#[derive(Clone, Debug)]
pub(crate) enum Spacing {
    Offsets(Source),
    Every(u32),
}

impl Segments {
    /// Segment `s` is `offsets[s]..offsets[s + 1]`, so n + 1 entries make n segments.
    ///
    /// They must not have a GPU length: use [`with_count`](Self::with_count).
    pub fn offsets(offsets: &impl AsInput<u32>) -> Self {
        Self { spacing: Spacing::Offsets(offsets.as_input().source), count: None }
    }

    /// Segments of `width` items, as many as cover the input. The last may be shorter.
    pub fn fixed(width: u32) -> Self {
        Self { spacing: Spacing::Every(width), count: None }
    }

    /// Only the first `count` segments. It is read when the work runs, and clamped to the number
    /// that the offsets or the input's capacity allow.
    #[must_use]
    pub fn with_count(&self, count: &Scalar<u32>) -> Self {
        Self { spacing: self.spacing.clone(), count: Some(count.region()) }
    }
}
