//! Copies results to the host.

use futures_intrusive::channel::shared::oneshot_channel;

use super::Gpu;
use crate::data::{Count, Region, Scalar, Slice, Storable, items_of, whole_words};
use crate::error::{Error, Result};
use crate::runtime::checked;
use crate::wgpu::{self, BufferUsages};

impl Gpu {
    /// The elements of `slice` after all submitted work, up to its GPU length if it has one.
    ///
    /// On native targets, the future waits for the device when it is first polled.
    ///
    /// # Errors
    ///
    /// A view that is out of bounds or lacks `COPY_SRC`, or a failure of the device.
    pub async fn read<T: Storable>(&self, slice: &Slice<T>) -> Result<Vec<T>> {
        let mut region = slice.region();
        region.check("slice", BufferUsages::COPY_SRC)?;
        if let Some(Count { scalar, skipped }) = &region.count {
            let counted = self.fetch::<u32>("slice's length", scalar).await?;
            region = region.room(counted[0].saturating_sub(*skipped));
        }
        self.fetch("slice", &region).await
    }

    /// The value of `scalar` after all submitted work.
    ///
    /// # Errors
    ///
    /// As [`read`](Self::read).
    pub async fn read_scalar<T: Storable>(&self, scalar: &Scalar<T>) -> Result<T> {
        Ok(self.fetch("scalar", &scalar.region()).await?.remove(0))
    }

    async fn fetch<T: Storable>(&self, name: &str, region: &Region) -> Result<Vec<T>> {
        region.check(name, BufferUsages::COPY_SRC)?;
        let (bytes, words) = (region.bytes(), whole_words(region.bytes()));
        let size = words.end - words.start;
        if size == 0 {
            return self.check_alive().map(|()| Vec::new());
        }
        let staging =
            self.buffer("upsweep readback", size, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        self.submit(|encoder| {
            encoder.copy_buffer_to_buffer(&region.buffer, words.start, &staging, 0, size)
        })?;

        let failed = |cause: &dyn std::fmt::Display| {
            Error::device(format!("a readback did not finish: {cause}"))
        };
        let (sender, receiver) = oneshot_channel();
        checked(self.device(), || {
            staging.map_async(wgpu::MapMode::Read, .., move |result| {
                // The send fails only if the future was dropped.
                sender.send(result).ok();
            });
        })?;
        if !cfg!(target_family = "wasm") {
            self.device()
                .poll(wgpu::PollType::wait_indefinitely())
                .map_err(|error| failed(&error))?;
        }
        receiver
            .receive()
            .await
            .unwrap_or(Err(wgpu::BufferAsyncError))
            .map_err(|error| failed(&error))?;
        let mapped = staging.get_mapped_range(..).map_err(|error| failed(&error))?;
        Ok(items_of(
            &mapped[(bytes.start - words.start) as usize..(bytes.end - words.start) as usize],
        ))
    }
}
