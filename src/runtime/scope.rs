//! Turns wgpu's errors into values.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use crate::error::{Error, Result};
use crate::wgpu::{self, ErrorFilter};

/// Runs `work`, and returns the first error that it causes on `device`.
///
/// Native error scopes answer at once. A browser's do not, so there errors stay wgpu's to report.
pub(crate) fn checked<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T> {
    if cfg!(target_family = "wasm") {
        return Ok(work());
    }
    let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
    let scopes = filters.map(|filter| device.push_error_scope(filter));
    let value = work();
    let mut first = None;
    for scope in scopes.into_iter().rev() {
        if let Poll::Ready(Some(error)) =
            pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop()))
        {
            first.get_or_insert_with(|| Error::from_wgpu(&error));
        }
    }
    first.map_or(Ok(value), Err)
}
