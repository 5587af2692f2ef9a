//! Draws the next token for each of a batch of `f16` logits, with top-k and top-p sampling.
//!
//! One plan keeps the k best logits of each row, sums their softmax weights, cuts the sums off at
//! a share p of the total and draws from the rest. Only the tokens are read back.

use half::f16;
use upsweep::{Gpu, Map, Monoid, SegmentedScan, SegmentedTopK, Segments, Transform};

pub const VOCABULARY: u32 = 32_000;
pub const SETTINGS: Settings = Settings { top_k: 40, top_p: 0.9, temperature: 0.8 };

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// At least 1.
    pub top_k: u32,
    /// From 0 to 1. The token that reaches this share of the top k's weight is the last one kept.
    pub top_p: f32,
    /// Above 0.
    pub temperature: f32,
}

pub struct Batch {
    pub vocabulary: u32,
    /// Row after row. A token is masked by -∞, and each row has one that is not.
    pub logits: Vec<f16>,
    /// A random number from 0 to 1 for each row.
    pub draws: Vec<f32>,
}

/// A row's first logit is its greatest, so no weight overflows. WGSL does not define `exp` of -∞.
const WEIGHT: &str = "
    let below = (best(i - i % k) - x) / temperature;
    return select(0.0, exp(-below), below < 80.0);";

/// The first place in a row whose sum reaches a `share` of the sum at `last`. A monotonic sum does
/// not move at a weight of zero, so this is never a masked token's.
const REACH: &str = "
    fn reach(first: u32, last: u32, share: f32) -> u32 {
        var low = first;
        var high = last;
        while low < high {
            let middle = low + (high - low) / 2u;
            if sums(middle) < share * sums(last) { low = middle + 1u; } else { high = middle; }
        }
        return low;
    }";

const DRAW: &str = "
    let last_kept = reach(i * k, i * k + k - 1u, top_p);
    return candidates(reach(i * k, last_kept, x));";

/// A token for each row of `batch`.
pub fn sample(gpu: &Gpu, batch: &Batch, settings: Settings) -> upsweep::Result<Vec<u32>> {
    let weight = Map::<f16, f32>::wgsl(WEIGHT).table::<f16>("best");
    let weight = weight.param::<u32>("k").param::<f32>("temperature");
    let draw = Map::<f32, u32>::wgsl(DRAW).table::<f32>("sums").table::<u32>("candidates");
    let draw = draw.param::<u32>("k").param::<f32>("top_p").helpers(REACH);

    let cx = gpu.context();
    let top = SegmentedTopK::largest(cx)?;
    let scan = SegmentedScan::builder(Monoid::sum()).monotonic().map(weight).build(cx)?;
    let draw = Transform::new(cx, draw)?;

    let (logits, draws) = (gpu.upload(&batch.logits)?, gpu.upload(&batch.draws)?);
    let (rows, k) = (draws.capacity(), settings.top_k.min(batch.vocabulary));
    let (best, candidates) = (gpu.zeroed(rows * k)?, gpu.zeroed(rows * k)?);
    let (sums, tokens) = (gpu.zeroed(rows * k)?, gpu.zeroed(rows)?);

    let top = top.bind(&logits, &Segments::fixed(batch.vocabulary), k, &best);
    let scan = scan.bind(&best, &Segments::fixed(k), &sums).arg("best", &best);
    let draw = draw.bind(&draws, &tokens).arg("sums", &sums).arg("candidates", &candidates);
    let plan = (top.local_indices(&candidates).plan()?)
        .then(scan.arg("k", k).arg("temperature", settings.temperature).plan()?)
        .then(draw.arg("k", k).arg("top_p", settings.top_p).plan()?);
    gpu.run(&plan)?;
    gpu.read_blocking(&tokens)
}

/// Logits with a long tail, so that a few tokens stand out in each row, as a model's do.
pub fn batch(rows: u32, vocabulary: u32, seed: u64) -> Batch {
    let mut random = fastrand::Rng::with_seed(seed);
    let logit = |_| f16::from_f32(-(1.0 - random.f32()).ln() - 4.0);
    let logits = (0..rows * vocabulary).map(logit).collect();
    Batch { vocabulary, logits, draws: (0..rows).map(|_| random.f32()).collect() }
}

fn main() -> upsweep::Result<()> {
    let batch = batch(8, VOCABULARY, 1);
    let tokens = sample(&Gpu::new_blocking()?, &batch, SETTINGS)?;
    for (row, logits) in batch.logits.chunks(VOCABULARY as usize).enumerate() {
        let (token, logit) = (tokens[row], logits[tokens[row] as usize]);
        let likelier = logits.iter().filter(|&&other| other > logit).count();
        println!("row {row} draws token {token}, of rank {}", likelier + 1);
    }
    Ok(())
}
