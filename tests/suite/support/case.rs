//! What varies between trials, and the ways to go through it.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use upsweep::wgpu::DeviceType;

use super::{Exercise, Rig, Rng, Shape, Trial};

/// All that decides a trial. To repeat a failure, pass the case that it prints to [`Rig::check`].
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub len: u32,
    pub length: Length,
    pub shape: Shape,
    pub layout: Layout,
    pub seed: u64,
}

/// How an input's length is given.
#[derive(Clone, Copy, Debug)]
pub enum Length {
    Host,
    /// On the GPU, with so much capacity to spare.
    Gpu(u32),
    /// On the GPU, and so far above the capacity. The sum saturates.
    Above(u32),
}

/// Where arguments lie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// Each in a buffer of its own, a few elements in.
    Apart,
    /// The same, but with all scalars side by side in one buffer.
    Counters,
    /// Apart, at an odd number of words, so that no element is aligned as a vector.
    Unaligned,
    /// All in one buffer, with slices at the binding alignment.
    Pooled,
    /// All in one buffer, without gaps.
    Packed,
    /// Some are flawed: misplaced, overlapping, too small, unusable. A refusal passes.
    Hostile,
}

const LENGTHS: [Length; 8] = [
    Length::Host,
    Length::Host,
    Length::Host,
    Length::Gpu(0),
    Length::Gpu(3),
    Length::Gpu(9000),
    Length::Above(1),
    Length::Above(u32::MAX),
];

/// These two need the same pipelines.
const LAYOUTS: [Layout; 2] = [Layout::Apart, Layout::Counters];

impl Case {
    /// `len` uniform items with a host length.
    pub fn of(len: u32) -> Self {
        let (length, shape, layout) = (Length::Host, Shape::Uniform, Layout::Apart);
        Self { len, length, shape, layout, seed: len.into() }
    }

    /// `len` items, with all else drawn from `rng`.
    pub fn random(len: u32, rng: &mut Rng) -> Self {
        let (length, shape, layout) =
            (rng.pick(&LENGTHS), rng.pick(&Shape::ALL), rng.pick(&LAYOUTS));
        Self { len, length, shape, layout, seed: rng.word().into() }
    }

    /// Where the totals of [small tiles](super::Path::small_tiles) fill a tile themselves.
    pub fn around_a_tile_of_tiles(tile: u32) -> impl Iterator<Item = Self> {
        let lens = [256 * tile - 1, 256 * tile, 256 * tile + 1, 257 * tile + 1];
        let lengths = [Length::Host, Length::Gpu(1000)];
        lens.into_iter().flat_map(move |len| lengths.map(|length| Self { length, ..Self::of(len) }))
    }

    /// Cases of at most `most` items.
    pub fn strategy(most: u32) -> impl Strategy<Value = Self> {
        let len = prop_oneof![0..=most.min(3), 0..=most.min(300), 0..=most / 8, 0..=most, 0..=most];
        (len, select(&LENGTHS[..]), select(&Shape::ALL[..]), select(&LAYOUTS[..]), any::<u64>())
            .prop_map(|(len, length, shape, layout, seed)| Self {
                len,
                length,
                shape,
                layout,
                seed,
            })
    }
}

/// Lengths at and beside every plausible size of a subgroup, a row or a tile, and of two tiles.
fn boundaries() -> impl Iterator<Item = u32> {
    let tiles = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 18, 20, 24, 32, 40, 48, 64, 80].map(|k| k * 256);
    [1, 4, 32, 64, 128].into_iter().chain(tiles).flat_map(|len| len - 1..=len + 1)
}

impl Rig {
    /// Runs one trial.
    pub fn check(&self, case: Case, exercise: &Exercise) {
        let mut trial = Trial::new(self, case);
        trial.step(exercise);
        trial.finish();
    }

    /// Runs a trial for each length around a tile boundary.
    pub fn boundaries(&self, exercise: &Exercise) {
        let mut rng = Rng(1);
        boundaries().for_each(|len| self.check(Case::random(len, &mut rng), exercise));
    }

    /// Runs so many random trials of up to a few tiles, and one of no items.
    pub fn fuzz(&self, trials: u32, exercise: &Exercise) {
        self.check(Case::of(0), exercise);
        self.fuzz_with(trials, Case::strategy(25_000), exercise);
    }

    /// Runs so many trials of `cases`, and shrinks the first that fails.
    ///
    /// A software driver runs the first half of them.
    pub fn fuzz_with(&self, trials: u32, cases: impl Strategy<Value = Case>, exercise: &Exercise) {
        let software = self.device().adapter_info().device_type == DeviceType::Cpu;
        let mut runner = TestRunner::new(Config {
            cases: if software { trials.div_ceil(2) } else { trials },
            rng_seed: RngSeed::Fixed(trials.into()),
            failure_persistence: None,
            max_shrink_iters: 20,
            ..Config::default()
        });
        let outcome = runner.run(&cases, |case| {
            self.check(case, exercise);
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("{failure}"));
    }
}
