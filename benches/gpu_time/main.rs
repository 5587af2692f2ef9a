//! Prints `library,case,items,microseconds`: the median GPU time of each case, after checking its
//! result.
//!
//! ```text
//! cargo bench --bench gpu_time -- [LOG2_SIZE | CASE | OPTION | NAME=VALUE]...
//! ```
//!
//! | Option | Effect |
//! |---|---|
//! | `--default-device` | No subgroups and WebGPU's default limits, but for the size of buffers. |
//! | `--single-pass`, `--multi-pass` | With look-back, or without. |
//! | `--between-passes` | Times from a pass before to a pass after, as lampshade must be timed. |
//! | `--host` | Prints the host's times instead: to compile, to plan and to record. |
//! | `--steps` | Also prints the time up to each dispatch. |
//! | `--unchecked` | Skips the checks, to sweep tuning numbers. |
//! | `NAME=VALUE` | Replaces a number of the tuning table, or a tile: `window=64`, `Scan=256x4x4`. |

mod cases;
mod data;
mod grouped;
mod host;
mod rig;

use rig::Rig;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let given = |option: &str| args.iter().any(|arg| arg == option);
    let mut sizes: Vec<u32> = args.iter().filter_map(|arg| arg.parse().ok()).collect();
    let is_name = |arg: &&String| arg.starts_with(char::is_alphabetic) && !arg.contains('=');
    let mut names: Vec<&str> = args.iter().filter(is_name).map(String::as_str).collect();
    if names.is_empty() {
        names = cases::STANDARD.into();
    }

    let rig = Rig::new(&args)?;
    if sizes.is_empty() {
        let fits =
            |log: &u32| 4 << log <= rig.largest_binding() && (*log <= 20 || !rig.is_software());
        sizes = [10, 16, 20, 24, 28].into_iter().filter(fits).collect();
    }
    println!("library,case,items,microseconds");
    if given("--host") {
        return host::report(&rig.gpu);
    }
    for n in sizes.into_iter().map(|log| 1 << log) {
        for name in &names {
            let case = cases::prepare(&rig.gpu, name, n)?;
            if !given("--unchecked") {
                rig.gpu.run(&case.plan)?;
                if !(case.check)()? {
                    return Err(
                        format!("{name} gave a wrong result for {} items", case.items).into()
                    );
                }
            }
            println!("upsweep,{name},{},{:.1}", case.items, rig.median(&case.plan)?);
            if given("--steps") {
                let (direct, indirect) = case.plan.dispatches();
                let steps =
                    (1..direct + indirect).map(|steps| rig.median(&case.plan.prefix(steps)));
                eprintln!("  up to each dispatch: {:.1?}", steps.collect::<Result<Vec<_>>>()?);
            }
        }
    }
    Ok(())
}
