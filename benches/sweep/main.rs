//! Finds cliffs in speed, with no peer. It steps through each series of calls, and lists the neighbours whose
//! times for an item differ by more than 1.5 times.
//!
//! ```text
//! cargo bench --bench sweep -- [LARGEST SIZE] [FILTER]... [OPTION]...
//! ```
//!
//! A size up to 31 is a power of two. A series runs if its name contains any filter. The options are those of
//! `gpu_time` that choose a device, `--checked` to check each result, and `--all` to print every time.

#[path = "../cases/mod.rs"]
#[expect(dead_code)]
mod cases;
mod series;

use cases::{Result, Rig};
use pollster::block_on;
use series::Step;

const CLIFF: f64 = 1.5;

const LARGEST: u32 = 30_000_000;

fn main() -> Result {
    let args = Vec::from_iter(std::env::args().skip(1));
    block_on(sweep(&block_on(Rig::new(&args))?, &args))
}

async fn sweep(rig: &Rig, args: &[String]) -> Result {
    eprintln!("{}", rig.name());
    let given = |option: &str| args.iter().any(|arg| arg == option);
    let filters = Vec::from_iter(args.iter().filter(|arg| arg.starts_with(char::is_alphabetic)));
    let is_wanted = |name: &str| filters.is_empty() || filters.iter().any(|it| name.contains(*it));
    let largest = rig.sizes(args, &[14, 20, 22, LARGEST]).into_iter().max().unwrap_or(LARGEST);
    let (gpu, mut calls, mut cliffs) = (rig.tuned(rig.builder(), [])?, 0, 0);

    for (_, steps) in series::all(largest).into_iter().filter(|(name, _)| is_wanted(name)) {
        let mut before: Option<(Step, f64)> = None;
        for step in steps {
            let case = cases::prepare(&gpu, &step.case, step.items)?;
            if given("--checked") {
                case.verify(&step.case).await?;
            }
            let time = rig.time(&case.plan).await?;
            if given("--all") {
                println!("{step}: {time:.1} µs");
            }
            if let Some((last, earlier)) = before {
                let ratio = (time / step.work()) / (earlier / last.work());
                if !(1.0 / CLIFF..=CLIFF).contains(&ratio) {
                    println!("{ratio:.2} times: {last}: {earlier:.1} µs, but {step}: {time:.1} µs");
                    cliffs += 1;
                }
            }
            (before, calls) = (Some((step, time)), calls + 1);
        }
    }
    println!("{cliffs} cliffs among {calls} calls");
    Ok(())
}
