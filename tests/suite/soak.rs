//! Random chains of primitives from several threads, for long enough to show rare races and leaks.
//!
//! Run it without `RUST_BACKTRACE`, which makes a debug build of wgpu record one for every lock.

use std::thread;

use crate::catalogue;
use crate::support::{Case, Exercise, PATHS, Path, REAL, Rig, Rng, Trial};

const ROUNDS: u32 = 5;
const CHAINS_IN_A_SUBMISSION: u32 = 4;

/// In each chain, a step reads what the step before it wrote, by its GPU count if it has one.
fn submit_chains(rig: &Rig, exercises: &[Exercise], rng: &mut Rng) {
    let mut trial = Trial::new(rig, Case::random(0, rng));
    for _ in 0..CHAINS_IN_A_SUBMISSION {
        let len = if rng.one_in(40) { rng.below(30_000) } else { rng.magnitude(3000) };
        trial.start_chain(Case::random(len, rng));
        for _ in 0..2 + rng.below(2) {
            trial.step(&exercises[rng.below(exercises.len() as u32) as usize]);
        }
    }
    trial.finish();
    if rng.one_in(100) {
        rig.context().trim();
    }
}

/// The buffers, their bytes and the bind groups that are left without scratch memory.
fn footprint(rig: &Rig) -> [isize; 3] {
    let scratch = rig.context().scratch_bytes();
    assert!(scratch < 32 << 20, "scratch memory has grown to {scratch} bytes");
    rig.context().trim();
    let objects = rig.objects();
    [objects.buffers, objects.buffer_bytes, objects.bind_groups]
}

#[test]
#[ignore = "takes a real GPU; UPSWEEP_SOAK_CHAINS sets the number of chains"]
fn random_chains() {
    let chains: u32 = std::env::var("UPSWEEP_SOAK_CHAINS").map_or(100_000, |n| n.parse().unwrap());
    let stalled = Path::NVIDIA.small_tiles().tune("withhold_every", "3").tune("direct_groups", "0");
    let more = [stalled, Path::NVIDIA.by_capacity()];
    let rigs = Vec::from_iter(PATHS.iter().chain(&more).map(|p| p.private_rig(&REAL, |_| ())));
    let exercises: Vec<_> = thread::scope(|scope| {
        let builds = rigs.iter().map(|rig| scope.spawn(|| catalogue::all(rig.context())));
        Vec::from_iter(builds).into_iter().map(|build| build.join().unwrap()).collect()
    });

    // Each context is shared by at least two threads.
    let threads = thread::available_parallelism().map_or(0, usize::from).clamp(2 * rigs.len(), 32);
    let submissions = chains.div_ceil(ROUNDS * threads as u32 * CHAINS_IN_A_SUBMISSION);
    let mut first = None;
    for round in 0..ROUNDS {
        thread::scope(|scope| {
            for thread in 0..threads {
                let (rig, exercises) =
                    (&rigs[thread % rigs.len()], &exercises[thread % rigs.len()]);
                let mut rng = Rng(u64::from(round) << 32 | thread as u64);
                scope.spawn(move || {
                    (0..submissions).for_each(|_| submit_chains(rig, exercises, &mut rng));
                });
            }
        });
        let now = Vec::from_iter(rigs.iter().map(footprint));
        assert_eq!(*first.get_or_insert(now.clone()), now, "memory after round {round}");
        eprintln!(
            "{} chains passed",
            (round + 1) * submissions * threads as u32 * CHAINS_IN_A_SUBMISSION
        );
    }
}
