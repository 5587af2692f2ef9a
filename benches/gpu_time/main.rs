//! Prints `library,case,items,microseconds`: the GPU time that one more call adds to a series of
//! them, after checking its result.
//!
//! ```text
//! cargo bench --bench gpu_time -- [SIZE | CASE | OPTION | NAME=VALUE,...]...
//! ```
//!
//! A size up to 31 is a power of two, and `everyday` stands for the cases that are compared with CUB.
//! `scripts/dawn bench` takes the same arguments, but for `--host`.
//!
//! | Option | Effect |
//! |---|---|
//! | `--default-device` | No subgroups and WebGPU's default limits, but for the size of buffers. |
//! | `--default-row` | The default tuning row, whatever the GPU. |
//! | `--single-pass`, `--multi-pass` | With look-back, or without. |
//! | `--between-passes` | Times one call from a pass before to a pass after, as lampshade must be timed. |
//! | `--host` | Prints the host's times instead: to compile, to plan and to record. |
//! | `--steps` | Also prints the time up to each dispatch. |
//! | `--unchecked` | Skips the checks, to sweep tuning numbers. |
//! | `NAME=VALUE,...` | Tries each value for an entry of the tuning table: `supertile=32,64`, `Scan=256x4x4`. |

#[path = "../cases/mod.rs"]
mod cases;
mod host;
mod timings;

use cases::{Result, Rig};
use pollster::block_on;

fn main() -> Result {
    let args = Vec::from_iter(std::env::args().skip(1));
    let rig = block_on(Rig::new(&args))?;
    if args.iter().any(|arg| arg == "--host") {
        return host::report(&timings::start(&rig, &args)?[0]);
    }
    block_on(timings::report(&rig, &args, |_, _, _| ()))
}
