//! Runs every primitive against its CPU reference, on the crate as users build it.
//!
//! The suite builds the crate with its hooks, and spares a software driver the real tiles and
//! inlined formulas. Here any adapter gets the context that a GPU gets.

#[path = "../../browser/page/src/checks/mod.rs"]
mod checks;
#[path = "../../reference/mod.rs"]
mod reference;
#[path = "../../browser/page/src/trial.rs"]
mod trial;

use std::process::ExitCode;
use std::sync::Mutex;
use std::thread;

use upsweep::{Context, Gpu};

use trial::Trial;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Several tiles of every primitive, counted on the GPU below a capacity that gets the large tiles.
const LENGTHS: [(u32, bool); 1] = [(20_011, true)];

/// Takes checks from `queue` until it is empty, and returns whether all of them passed.
fn work(queue: &Mutex<Vec<(&str, checks::Check)>>) -> bool {
    // A device for each thread, since a software driver compiles on its device's one queue.
    let gpu = Gpu::new_blocking().expect("there is an adapter");
    let cx = Context::builder(gpu.device()).single_pass(true).build();
    let gpu = Gpu::from_context(&cx, gpu.queue());
    let mut all_passed = true;
    for (name, check) in std::iter::from_fn(|| queue.lock().ok()?.pop()) {
        match pollster::block_on(trial::run(&gpu, check, &LENGTHS)) {
            Ok(()) => println!("ok     {name}"),
            Err(error) => {
                println!("FAILED {name}: {error}");
                all_passed = false;
            }
        }
    }
    all_passed
}

fn main() -> ExitCode {
    let queue = Mutex::new(checks::ALL.to_vec());
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let all_passed = thread::scope(|scope| {
        let workers = Vec::from_iter((0..cores.min(4)).map(|_| scope.spawn(|| work(&queue))));
        workers.into_iter().all(|worker| worker.join().unwrap_or(false))
    });
    if all_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
