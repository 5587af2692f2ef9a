#[path = "../../examples/sampling.rs"]
#[expect(dead_code, reason = "`main` runs in a process of its own")]
mod program;

use half::f16;
use program::{Batch, SETTINGS, Settings, VOCABULARY};
use upsweep::Gpu;

use crate::{example, printed};

/// The tokens that a CPU draws from `logits` if each of its two cuts may be off by a rounding.
fn allowed(logits: &[f16], draw: f32, settings: Settings) -> Vec<u32> {
    let mut tokens = Vec::from_iter(0..logits.len() as u32);
    tokens.sort_by(|&a, &b| logits[b as usize].total_cmp(&logits[a as usize]));
    tokens.truncate(settings.top_k as usize);
    let logit = |token: u32| logits[token as usize].to_f64() / f64::from(settings.temperature);
    let mut total = 0.0;
    let sums = Vec::from_iter(tokens.iter().map(|&token| {
        total += (logit(token) - logit(tokens[0])).exp();
        total
    }));
    let [first, last] = [1.0 - 1e-5, 1.0 + 1e-5].map(|error| {
        let reach = |share: f32, of: f64| {
            sums.partition_point(|&sum| sum < (f64::from(share) * error).min(1.0) * of)
        };
        reach(draw, sums[reach(settings.top_p, total)])
    });
    tokens[first..=last].to_vec()
}

fn check(gpu: &Gpu, batch: &Batch, settings: Settings) -> Vec<u32> {
    let tokens = program::sample(gpu, batch, settings).unwrap();
    assert_eq!(tokens.len(), batch.draws.len());
    for (row, logits) in batch.logits.chunks(batch.vocabulary as usize).enumerate() {
        let (token, allowed) = (tokens[row], allowed(logits, batch.draws[row], settings));
        assert!(allowed.contains(&token), "{settings:?}, row {row}: {token}, not {allowed:?}");
    }
    tokens
}

#[test]
#[ignore = "slow"]
fn draws_as_a_cpu_does() {
    let gpu = Gpu::new_blocking().unwrap();
    // An odd vocabulary starts every other row in the middle of a word.
    let batch = program::batch(101, 1001, 2);
    for (top_k, top_p, temperature) in
        [(1, 0.9, 1.0), (7, 0.0, 1.0), (7, 0.5, 0.01), (40, 0.9, 0.8), (5000, 1.0, 2.0)]
    {
        check(&gpu, &batch, Settings { top_k, top_p, temperature });
    }

    let tokens = check(&gpu, &program::batch(8, VOCABULARY, 1), SETTINGS);
    let report = printed(&mut example("sampling"));
    assert_eq!(report.lines().count(), tokens.len());
    for (row, (line, token)) in report.lines().zip(tokens).enumerate() {
        assert!(line.starts_with(&format!("row {row} draws token {token}, ")), "{report}");
    }
}

#[test]
#[ignore = "slow"]
fn draws_kept_tokens_in_proportion_and_no_others() {
    let gpu = Gpu::new_blocking().unwrap();
    let row = [0.1f32, 0.0, 0.4, 0.2, 0.0, 0.3].map(|chance| f16::from_f32(chance.ln()));
    let draws = Vec::from_iter((0..=1000).map(|step| step as f32 / 1000.0));
    let batch = Batch { vocabulary: 6, logits: row.repeat(draws.len()), draws };
    for (top_k, top_p, expected) in [
        (6, 1.0, [100, 0, 400, 200, 0, 300]),
        (6, 0.8, [0, 0, 444, 222, 0, 333]),
        (2, 1.0, [0, 0, 571, 0, 0, 429]),
    ] {
        let tokens = check(&gpu, &batch, Settings { top_k, top_p, temperature: 1.0 });
        for (token, expected) in (0..).zip(expected) {
            let count = tokens.iter().filter(|&&drawn| drawn == token).count();
            assert!(count.abs_diff(expected) <= expected.min(2), "{count} of token {token}");
        }
    }
}
