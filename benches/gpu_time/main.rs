//! Prints `library,case,items,microseconds`: the GPU time that one more call adds to a series of
//! them, after checking its result.
//!
//! ```text
//! cargo bench --bench gpu_time -- [SIZE | CASE | OPTION | NAME=VALUE,...]...
//! ```
//!
//! A size up to 31 is a power of two.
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
//! | `NAME=VALUE,...` | Tries each value for an entry of the tuning table: `spins=8,64`, `Scan=256x4x4`. |

#[path = "../cases/mod.rs"]
mod cases;
mod host;

use cases::{Result, Rig};
use rayon::prelude::*;

fn main() -> Result {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let given = |option: &str| args.iter().any(|arg| arg == option);
    let is_name = |arg: &&String| arg.starts_with(char::is_alphabetic) && !arg.contains('=');
    let mut names: Vec<&str> = args.iter().filter(is_name).map(String::as_str).collect();
    if names.is_empty() {
        names = cases::standard().collect();
    }

    let rig = Rig::new(&args)?;
    let sizes = rig.sizes(&args, &[16, 20, 24]);
    eprintln!("{}", rig.name());
    println!("library,case,items,microseconds");
    let choices = combinations(&args);
    let gpus = choices
        .iter()
        .map(|choice| rig.tuned(rig.builder(), choice.clone()))
        .collect::<Result<Vec<_>>>()?;
    if given("--host") {
        return host::report(&gpus[0]);
    }
    for (n, name) in sizes.iter().flat_map(|&n| names.iter().map(move |name| (n, name))) {
        // Side by side, since most of the time goes to compiling.
        let cases = Vec::from_par_iter(gpus.par_iter().map(|gpu| cases::prepare(gpu, name, n)));
        for (case, choice) in cases.into_iter().zip(&choices) {
            let label =
                Vec::from_iter(choice.iter().map(|(name, value)| format!("{name}={value}")));
            let label = if choices.len() > 1 { label.join(" ") } else { "upsweep".into() };
            let case = match case {
                Err(error) if choices.len() > 1 => {
                    eprintln!("{label}: {error}");
                    continue;
                }
                case => case?,
            };
            if !given("--unchecked") {
                case.verify(name)?;
            }
            println!("{label},{name},{},{:.2}", case.items, rig.time(&case.plan)?);
            if given("--steps") {
                let (direct, indirect) = case.plan.dispatches();
                let steps = (1..direct + indirect).map(|steps| rig.time(&case.plan.prefix(steps)));
                eprintln!("  up to each dispatch: {:.1?}", steps.collect::<Result<Vec<_>>>()?);
            }
        }
    }
    Ok(())
}

/// Each way to pick one value for every `NAME=VALUE,...`.
fn combinations(args: &[String]) -> Vec<Vec<(&str, &str)>> {
    let entries = args.iter().filter_map(|arg| arg.split_once('='));
    entries.fold(vec![vec![]], |picks, (name, values)| {
        let with = |value| picks.iter().map(move |pick| [&pick[..], &[(name, value)]].concat());
        values.split(',').flat_map(with).collect()
    })
}
