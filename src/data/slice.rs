//! A typed view of a run of elements in a buffer.

use std::marker::PhantomData;
use std::ops::{Bound, Range, RangeBounds};

use super::{Count, Region, Scalar, Source, Storable, bytes_in, debug_fields};
use crate::wgpu;

/// A run of `T` in a buffer, with a length that may live on the GPU.
///
/// A slice is a handle: making one does no GPU work and cannot fail. A view that does not fit its
/// buffer is reported by `plan()`. The buffer needs the `STORAGE` usage.
///
/// ```
/// # use upsweep::Gpu;
/// # let gpu = Gpu::new_blocking()?;
/// let items = gpu.upload(&[10u32, 11, 12, 13, 14])?;
/// let live = gpu.scalar(3u32)?;
/// assert_eq!(gpu.read_blocking(&items.range(1..4))?, [11, 12, 13]);
/// assert_eq!(gpu.read_blocking(&items.with_len(&live).range(1..4))?, [11, 12]);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone)]
pub struct Slice<T> {
    region: Region,
    element: PhantomData<T>,
}
debug_fields!(Slice<T>, region);

impl<T: Storable> Slice<T> {
    /// As many elements as `buffer` holds.
    ///
    /// A buffer is padded to a multiple of 4 bytes, so its size does not tell how many items of 8 or
    /// 16 bits it has. Planning refuses such a slice until [`take`](Self::take), a
    /// [`range`](Self::range) with an end or [`with_len`](Self::with_len) has given the number.
    pub fn new(buffer: &wgpu::Buffer) -> Self {
        let capacity = (buffer.size() & !3) / u64::from(bytes_in::<T>());
        let whole = Self::at(buffer, 0, capacity.try_into().unwrap_or(u32::MAX)).region;
        Self::of(Region { is_guessed: whole.item_bytes < 4, ..whole })
    }

    /// `capacity` elements from `byte_offset`, which may be any multiple of 4, or of a smaller
    /// `T`'s size.
    pub fn at(buffer: &wgpu::Buffer, byte_offset: u64, capacity: u32) -> Self {
        Self::of(Region::new(buffer, byte_offset, bytes_in::<T>(), capacity))
    }

    /// The elements in `range`. With a GPU length, only those that are below it too.
    #[must_use]
    pub fn range(&self, range: impl RangeBounds<u32>) -> Self {
        let mut region = self.region();
        region.is_guessed &= range.end_bound() == Bound::Unbounded;
        let Range { start, end } = resolve(range, region.capacity);
        if start > end || end > u64::from(region.capacity) {
            region.bad_range.get_or_insert((start..end, region.capacity));
            return Self::of(region);
        }
        region.offset = region.offset.saturating_add(start * u64::from(region.item_bytes));
        region.capacity = (end - start) as u32;
        if let Some(count) = &mut region.count {
            count.skipped += start as u32;
        }
        Self::of(region)
    }

    /// The first `n` elements, or all if there are fewer.
    #[must_use]
    pub fn take(&self, n: u32) -> Self {
        if n <= self.capacity() { self.range(..n) } else { self.clone() }
    }

    /// The same memory, with a length that is read when the work runs and clamped to the capacity.
    ///
    /// It replaces any earlier GPU length. Outputs ignore theirs.
    #[must_use]
    pub fn with_len(&self, len: &Scalar<u32>) -> Self {
        Self::of(Region {
            count: Some(Count::new(len.region())),
            is_guessed: false,
            ..self.region()
        })
    }

    /// The first element, whatever the GPU length.
    pub fn first(&self) -> Scalar<T> {
        Scalar::of(self.range(..1).region.room(1))
    }

    /// How many elements the view has room for.
    pub fn capacity(&self) -> u32 {
        self.region.capacity
    }

    /// The buffer that holds the elements.
    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.region.buffer
    }

    /// Where the first element lies in the buffer, in bytes.
    pub fn offset(&self) -> u64 {
        self.region.offset
    }

    pub(crate) fn region(&self) -> Region {
        self.region.clone()
    }

    pub(crate) fn source(&self) -> Source {
        Source::Buffer(self.region())
    }

    pub(crate) fn of(region: Region) -> Self {
        Self { region, element: PhantomData }
    }
}

/// `range` of something that has `size` parts. It may lie outside them.
pub(crate) fn resolve(range: impl RangeBounds<u32>, size: u32) -> Range<u64> {
    let start = match range.start_bound() {
        Bound::Included(&start) => u64::from(start),
        Bound::Excluded(&start) => u64::from(start) + 1,
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(&end) => u64::from(end) + 1,
        Bound::Excluded(&end) => u64::from(end),
        Bound::Unbounded => u64::from(size),
    };
    start..end
}
