//! Turns wgpu's errors into values, and a poisoned lock into none.

use std::pin::pin;
use std::sync::{Mutex, MutexGuard, PoisonError};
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
    let (value, reports) = scoped(device, work);
    let mut context = Context::from_waker(Waker::noop());
    for report in reports {
        if let Poll::Ready(Some(error)) = pin!(report).poll(&mut context) {
            return Err(Error::from_wgpu(&error));
        }
    }
    Ok(value)
}

/// As [`checked`], but it waits for a browser's answer.
pub(crate) async fn awaited<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T> {
    let (value, reports) = scoped(device, work);
    for report in reports {
        if let Some(error) = report.await {
            return Err(Error::from_wgpu(&error));
        }
    }
    Ok(value)
}

fn scoped<T>(
    device: &wgpu::Device,
    work: impl FnOnce() -> T,
) -> (T, [impl Future<Output = Option<wgpu::Error>>; 3]) {
    let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
    let [outer, middle, inner] = filters.map(|filter| device.push_error_scope(filter));
    (work(), [inner, middle, outer].map(wgpu::ErrorScopeGuard::pop))
}

/// The caches stay consistent even if a thread panics while it holds one.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
