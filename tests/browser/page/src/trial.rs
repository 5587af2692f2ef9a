//! The data of one run of a check, and the comparison of its results.

use std::cell::RefCell;
use std::fmt::Debug;

use bytemuck::bytes_of;
use fastrand::Rng;
use upsweep::wgpu::ErrorFilter;
use upsweep::{Context, Element, Gpu, Plan, Scalar, Segments, Slice};

use crate::Result;
use crate::checks::Check;

/// Runs `check` at each of the `lengths`, counted on the GPU or not. Any error of wgpu's fails it.
pub async fn run(gpu: &Gpu, check: Check, lengths: &[(u32, bool)]) -> Result {
    let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
    for &(n, counted) in lengths {
        let scopes = filters.map(|filter| gpu.device().push_error_scope(filter));
        let mut outcome = check(&Trial::new(gpu, n, counted)).await;
        for scope in scopes.into_iter().rev() {
            if let Some(error) = scope.pop().await {
                outcome = Err(error.to_string().into());
            }
        }
        let place = if counted { "GPU" } else { "host" };
        outcome.map_err(|error| format!("{n} items, counted on the {place}: {error}"))?;
    }
    Ok(())
}

pub struct Trial<'a> {
    pub gpu: &'a Gpu,
    pub cx: &'a Context,
    /// The length of the first input.
    pub n: u32,
    /// Whether that length lives on the GPU, below the capacity.
    counted: bool,
    random: RefCell<Rng>,
}

impl<'a> Trial<'a> {
    pub fn new(gpu: &'a Gpu, n: u32, counted: bool) -> Self {
        Self { gpu, cx: gpu.context(), n, counted, random: Rng::with_seed(n.into()).into() }
    }

    /// `n` random items.
    pub fn items<T>(&self, mut item: impl FnMut(&mut Rng) -> T) -> Vec<T> {
        (0..self.n).map(|_| item(&mut self.random.borrow_mut())).collect()
    }

    /// `items` as an input that sets the length.
    pub fn input<T: Element>(&self, items: &[T]) -> Result<Slice<T>> {
        let slice = self.filled(items, self.capacity(items.len() as u32))?;
        Ok(if self.counted { slice.with_len(&self.gpu.scalar(items.len() as u32)?) } else { slice })
    }

    /// `items` as values that go with an input.
    pub fn companion<T: Element>(&self, items: &[T]) -> Result<Slice<T>> {
        self.filled(items, self.capacity(self.n))
    }

    /// Offsets that cut half of the `n` items into short segments, some empty, and leave one long.
    pub fn segments(&self) -> Result<(Vec<u32>, Segments)> {
        let mut offsets = self.items(|r| r.u32(..=self.n / 2));
        offsets.truncate(offsets.len() / 8);
        offsets.extend([0, self.n]);
        offsets.sort();
        let count = offsets.len() as u32 - 1;
        let segments = if self.counted {
            Segments::offsets(&self.filled(&offsets, count + 50)?)
                .with_count(&self.gpu.scalar(count)?)
        } else {
            Segments::offsets(&self.gpu.upload(&offsets)?)
        };
        Ok((offsets, segments))
    }

    /// Room for an entry for each item of an input.
    pub fn output<T: Element>(&self) -> Result<Slice<T>> {
        self.companion(&[])
    }

    pub fn scalar<T: Element>(&self) -> Result<Scalar<T>> {
        Ok(self.filled(&[], 1)?.first())
    }

    /// `items`, and then junk up to `capacity`.
    pub fn filled<T: Element>(&self, items: &[T], capacity: u32) -> Result<Slice<T>> {
        let mut items = items.to_vec();
        items.resize(capacity as usize, junk());
        Ok(self.gpu.upload(&items)?)
    }

    pub fn run(&self, plan: upsweep::Result<Plan>) -> Result {
        Ok(self.gpu.run(&plan?)?)
    }

    /// Fails unless `slice` holds the bits of `expected`, and then the junk that it began with.
    pub async fn expect<T: Element + Debug>(&self, slice: &Slice<T>, expected: &[T]) -> Result {
        let whole = Slice::<T>::at(slice.buffer(), slice.offset(), slice.capacity());
        let actual = self.gpu.read(&whole).await?;
        assert!(expected.len() <= actual.len());
        let expected = expected.iter().copied().chain(std::iter::repeat(junk()));
        match actual
            .iter()
            .zip(expected)
            .enumerate()
            .find(|(_, (a, b))| bytes_of(*a) != bytes_of(b))
        {
            Some((at, (is, not))) => Err(format!("item {at} is {is:?}, not {not:?}").into()),
            None => Ok(()),
        }
    }

    pub async fn expect_scalar<T: Element + Debug>(
        &self,
        scalar: &Scalar<T>,
        expected: T,
    ) -> Result {
        self.expect(&Slice::at(scalar.buffer(), scalar.offset(), 1), &[expected]).await
    }

    /// With a GPU length, enough spare tiles that the work is launched indirectly.
    fn capacity(&self, len: u32) -> u32 {
        if self.counted && len > 1000 { len + 140_000 } else { len + 50 * u32::from(self.counted) }
    }
}

fn junk<T: Element>() -> T {
    bytemuck::pod_read_unaligned(&vec![0xa5; size_of::<T>()])
}
