//! Why a request was refused.

use std::fmt;

use crate::wgpu;

/// The crate's `Result`.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refusal from a build call, from `plan()`, or from another call that checks its arguments.
///
/// When a build call or `plan()` fails, nothing has been recorded or written. Its `Debug` form is
/// its message too, so `unwrap` and a `main` that returns it both show the remedy.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A buffer or texture was created without a usage that its role needs.
    #[error("`{argument}` lacks the {usage} usage: add it where the resource is created")]
    #[non_exhaustive]
    Usage {
        /// The argument's name.
        argument: String,
        /// The missing flag.
        usage: &'static str,
    },

    /// A view reaches outside its buffer, or a range outside its slice.
    #[error(
        "`{argument}` covers {unit} {start}..{end}, but only 0..{size} exist: shrink or move it"
    )]
    #[non_exhaustive]
    OutOfBounds {
        /// The argument's name.
        argument: String,
        /// What the numbers count: `"bytes"`, `"items"` or `"bits"`.
        unit: &'static str,
        /// The start of the range asked for.
        start: u64,
        /// Its end.
        end: u64,
        /// How many there are.
        size: u64,
    },

    /// A view starts at an offset that cannot be bound.
    #[error("`{argument}` starts at byte {offset}: move it to a multiple of {alignment}")]
    #[non_exhaustive]
    Misaligned {
        /// The argument's name.
        argument: String,
        /// Its offset in bytes.
        offset: u64,
        /// The alignment that it needs.
        alignment: u64,
    },

    /// An output or a companion input holds fewer items than the job needs.
    #[error("`{argument}` holds {capacity} items: give it room for {needed}")]
    #[non_exhaustive]
    TooSmall {
        /// The argument's name.
        argument: String,
        /// The items that it holds.
        capacity: u64,
        /// The items that it must hold.
        needed: u64,
    },

    /// Two arguments share memory, and at least one of them is written.
    #[error("`{first}` and `{second}` {problem}")]
    #[non_exhaustive]
    Overlap {
        /// The first argument's name.
        first: String,
        /// The second argument's name.
        second: String,
        /// What they share, and the remedy.
        problem: String,
    },

    /// The job needs more than a limit of the device or of the crate allows.
    #[error("{what} {}", excess(limit, *needed, *allowed))]
    #[non_exhaustive]
    Limit {
        /// The argument or kernel that passes the limit.
        what: String,
        /// The field of [`wgpu::Limits`] to raise, or what a limit of the crate counts.
        limit: &'static str,
        /// The value that the job needs.
        needed: u64,
        /// The most that is allowed.
        allowed: u64,
    },

    /// An argument is missing, unknown, given twice, of the wrong kind, destroyed or from another device.
    #[error("`{argument}` {problem}")]
    #[non_exhaustive]
    Argument {
        /// The argument's name.
        argument: String,
        /// What is wrong, and the remedy.
        problem: String,
    },

    /// WGSL does not compile.
    #[error("bad WGSL in {what}: {message}")]
    #[non_exhaustive]
    Shader {
        /// The primitive or kernel that was being built.
        what: String,
        /// The compiler's complaint, and the line that it is about.
        message: String,
    },

    /// There is no adapter to open.
    #[error("no GPU adapter: {problem}")]
    #[non_exhaustive]
    NoAdapter {
        /// Why, and the remedy.
        problem: String,
    },

    /// The device could not allocate a buffer.
    #[error("the device is out of memory: {message}")]
    #[non_exhaustive]
    OutOfMemory {
        /// What wgpu says.
        message: String,
    },

    /// The device is lost, or wgpu refused something for a reason of its own.
    #[error("the device failed: {message}")]
    #[non_exhaustive]
    Device {
        /// What happened.
        message: String,
    },
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A field of [`wgpu::Limits`] has underscores, and what the crate counts is in plain words.
fn excess(limit: &str, needed: u64, allowed: u64) -> String {
    if !limit.contains('_') {
        return format!("has {needed} {limit}, and the crate allows {allowed}: make it smaller");
    }
    let remedy = match limit {
        "max_storage_buffers_per_shader_stage" => {
            "bind fewer slices, by zipping fewer inputs or declaring fewer tables"
        }
        "max_compute_workgroup_storage_size" => {
            "use smaller items, or fewer of them in a workgroup"
        }
        "max_bind_groups" | "max_bindings_per_bind_group" => "number the bindings from 0",
        "max_uniform_buffer_binding_size" => "move data to a storage buffer",
        "max_compute_workgroups_per_dimension"
        | "max_storage_buffer_binding_size"
        | "max_buffer_size" => "pass the data in smaller pieces",
        _ if limit.starts_with("max_dynamic") => "give fewer arguments a dynamic offset",
        _ if limit.starts_with("max_compute") => "use a smaller workgroup",
        _ => "bind fewer resources of that kind",
    };
    format!(
        "needs `{limit}` to be {needed}, and it is {allowed}: request a higher limit, or {remedy}"
    )
}

impl Error {
    pub(crate) fn argument(argument: &str, problem: impl Into<String>) -> Self {
        Self::Argument { argument: argument.into(), problem: problem.into() }
    }

    pub(crate) fn given_twice(argument: &str) -> Self {
        Self::argument(
            argument,
            "is given twice, and one of the two would be dropped: give it once",
        )
    }

    pub(crate) fn device(message: impl Into<String>) -> Self {
        Self::Device { message: message.into() }
    }

    /// Refuses `what` if it needs more than `limit` allows.
    pub(crate) fn check_limit(
        what: impl FnOnce() -> String,
        limit: &'static str,
        needed: impl Into<u64>,
        allowed: impl Into<u64>,
    ) -> Result<()> {
        let (needed, allowed) = (needed.into(), allowed.into());
        if needed <= allowed {
            return Ok(());
        }
        Err(Self::Limit { what: what(), limit, needed, allowed })
    }

    pub(crate) fn from_wgpu(error: &wgpu::Error) -> Self {
        let text = error.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        match error {
            wgpu::Error::OutOfMemory { source } => {
                Self::OutOfMemory { message: source.to_string() }
            }
            _ => Self::device(text),
        }
    }
}
