//! `ContextBuilder::self_check`, on drivers that are sound and on ones made faulty.

use pollster::block_on;
use upsweep::{Context, Gpu, Monoid, Reduce, Result, SelfCheck};

use crate::support::{Path, REAL, assert_refused};

/// A fault of a driver: what it makes of some text of a shader.
type Fault = (&'static str, &'static str);

/// After the branch of the lane that counts, the others go on without it.
const LANES_STAY_APART: Fault = ("subgroupShuffle(first, leader)", "first");
const STATUSES_LOSE_A_BIT: Fault = ("const PAYLOAD = 0x3fffffffu;", "const PAYLOAD = 0x3ffffffeu;");
const BINS_SPLIT_BACKWARDS: Fault = ("(top_word(rest) >> 1u)", "(~top_word(rest) >> 1u)");
const SUMS_ARE_WRONG: Fault = ("a + b;", "a | b;");

/// Checks a driver with these `faults`, and has the context that results sum some numbers.
fn check(faults: &'static [Fault]) -> Result<SelfCheck> {
    let path = Path::SUBGROUPS_SINGLE_PASS.small_tiles().tune("sampled_items", "200000");
    let (builder, queue) = path.tune("SortBuckets", "256x1x8").open(&REAL, |_| ());
    let spoil = |text: String, (from, to): &Fault| text.replace(from, to);
    let builder = builder.rewrite(move |text| faults.iter().fold(text, spoil));
    let (cx, report) = block_on(builder.self_check(&queue))?;
    assert_eq!(cx.scratch_bytes(), 0);
    let kept = Vec::from_iter(cx.shaders().into_iter().map(|(label, _)| label));
    assert!(["scan", "select", "sort: scatter"].iter().all(|it| kept.contains(&it.to_string())));
    assert_sums(&cx, &queue);
    Ok(report)
}

fn assert_sums(cx: &Context, queue: &upsweep::wgpu::Queue) {
    let gpu = Gpu::from_context(cx, queue);
    let (items, sum) = (gpu.upload(&[3u32; 50_000]).unwrap(), gpu.scalar(0).unwrap());
    gpu.run(&Reduce::new(cx, Monoid::sum()).unwrap().bind(&items, &sum).plan().unwrap()).unwrap();
    assert_eq!(gpu.read_scalar_blocking(&sum), Ok(150_000));
}

fn failed(report: &SelfCheck) -> Vec<&str> {
    report.failed.iter().map(|(name, _)| *name).collect()
}

/// Where the adapter has no subgroups, they neither pass nor fail.
fn available<'a>(paths: &[&'a str]) -> Vec<&'a str> {
    let has_subgroups = REAL.adapter.features().contains(upsweep::wgpu::Features::SUBGROUP);
    paths.iter().copied().filter(|&path| has_subgroups || path != "subgroups").collect()
}

#[test]
#[ignore = "slow"]
fn a_sound_driver_keeps_its_fast_paths() {
    let report = check(&[]).unwrap();
    assert_eq!(
        (failed(&report), &report.passed),
        (vec![], &available(&["subgroups", "single_pass", "sample_sort"]))
    );
    assert!(report.to_string().ends_with("sample_sort passed"), "{report}");
}

#[test]
#[ignore = "slow"]
fn only_the_paths_that_fail_are_turned_off() {
    let cases: [(&[Fault], &[&str]); 4] = [
        (&[BINS_SPLIT_BACKWARDS], &["sample_sort"]),
        (&[LANES_STAY_APART], &["subgroups"]),
        (&[STATUSES_LOSE_A_BIT], &["single_pass"]),
        (&[LANES_STAY_APART, STATUSES_LOSE_A_BIT], &["subgroups", "single_pass"]),
    ];
    for (faults, expected) in cases {
        let report = check(faults).unwrap();
        assert_eq!(failed(&report), available(expected), "{report}");
        for (path, error) in report.failed {
            let trial =
                if path != "single_pass" { "a sort went wrong" } else { "a scan went wrong" };
            assert!(error.to_string().contains(trial), "{path}: {error}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_driver_that_no_path_suits_is_an_error() {
    assert_refused!(check(&[SUMS_ARE_WRONG]), Device, "a scan went wrong", "of 140001");
}

#[test]
#[ignore = "takes lavapipe at LP_NATIVE_VECTOR_WIDTH=1024, which claims 32 lanes and runs 16"]
fn subgroups_that_are_not_full_are_caught() {
    let gpu = Gpu::new_blocking().unwrap();
    let (cx, report) = block_on(Context::builder(gpu.device()).self_check(gpu.queue())).unwrap();
    assert_eq!(failed(&report), ["subgroups"], "{report}");
    assert_sums(&cx, gpu.queue());
}
