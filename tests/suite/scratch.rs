//! Jobs whose slices fit a binding, and whose scratch memory does not.

use upsweep::wgpu::BufferUsages;
use upsweep::*;

use crate::reference::{self, gather};
use crate::support::{NOOP, Path, REAL, Rig, Rng, Shape, buffer};

/// With the widest keys that an operator can make of a word.
fn widened() -> Map<u32, u64> {
    Map::wgsl("return vec2(~x, x % 7u);")
}

#[test]
#[ignore = "slow"]
fn a_default_device_takes_the_greatest_capacity() -> Result<()> {
    let rig = Path::OTHER_GPUS.private_rig(&NOOP, |_| ());
    fn full<T: Storable>(rig: &Rig) -> Slice<T> {
        Slice::new(&buffer(rig.device(), 128 << 20, BufferUsages::STORAGE))
    }
    let (cx, words) = (rig.context(), || full::<u32>(&rig));
    assert_eq!(words().capacity(), cx.max_capacity::<u32>());
    let (offsets, less) = (Segments::offsets(&words()), Less::<u32>::wgsl("return a < b;"));
    let spread = Map::<u32, [f32; 4]>::wgsl("return vec4(f32(x));");
    let by_wide_key = SegmentedSort::builder().map(widened()).build(cx)?;
    let plans = [
        MergeSort::new(cx, less)?.argsort(&words(), &words()).plan(),
        SegmentedArgReduce::min(cx)?.bind(&words(), &offsets, &words()).plan(),
        SegmentedArgReduce::builder()
            .map(widened())
            .build(cx)?
            .bind(&words(), &offsets, &words())
            .plan(),
        ScatterReduce::builder(Monoid::sum())
            .map(widened())
            .build(cx)?
            .bind(&words(), &words(), &full(&rig))
            .plan(),
        ScatterReduce::builder(Monoid::min())
            .map(spread)
            .build(cx)?
            .bind(&words(), &words(), &full(&rig))
            .plan(),
        RadixSort::builder().map(widened()).build(cx)?.bind(&words()).values(&words()).plan(),
        RadixSort::<half::f16>::builder()
            .nan_last()
            .build(cx)?
            .bind(&full(&rig).take(40_000_000))
            .plan(),
        RunLengthDecode::builder()
            .map(Map::wgsl("return x % 2u;"))
            .build(cx)?
            .bind(Indices::new(1 << 30), &rig.scalar(0)?)
            .values(Indices::new(1 << 30), &words())
            .ranks(&words())
            .plan(),
        by_wide_key.argsort(&words(), &offsets, &words()).plan(),
        by_wide_key.argsort(&words(), &Segments::axis(&[1 << 20, 32], 0), &words()).plan(),
        TopK::builder().map(widened()).build(cx)?.bind(&words(), &words()).indices(&words()).plan(),
        TopK::builder().map(widened()).build(cx)?.bind(&words(), &words().take(20_000_000)).plan(),
        SegmentedTopK::builder()
            .map(widened())
            .build(cx)?
            .bind(&words(), &offsets, 1, &words())
            .plan(),
    ];
    let errors =
        Vec::from_iter(plans.into_iter().enumerate().filter_map(|(k, it)| Some((k, it.err()?))));
    assert_eq!(errors, []);
    Ok(())
}

#[test]
#[ignore = "slow"]
fn scratch_in_several_bindings_gives_the_same_results() -> Result<()> {
    const LEN: u32 = 1 << 14;
    let rig = Path::SUBGROUPS.small_tiles().private_rig(&REAL, |limits| {
        limits.max_storage_buffer_binding_size = 4 * u64::from(LEN);
    });
    let (cx, items) = (rig.context(), Rng(5).items::<u32>(Shape::Uniform, LEN));
    let (input, output) = (rig.upload(&items)?, rig.zeroed::<u32>(LEN)?);
    let run = |plan: Plan| rig.run(&plan).and_then(|()| rig.read_blocking(&output));

    let sort = MergeSort::new(cx, Less::<u32>::wgsl("return a < b;"))?;
    assert!(run(sort.argsort(&input, &output).plan()?)? == reference::order_by(&items, u32::cmp));

    // A length on the GPU that ends in the second array.
    let (live, len) = (&items[..12_345], rig.scalar(12_345)?);
    let sort = RadixSort::builder().map(widened()).build(cx)?;
    let order = reference::order_by(live, |a, b| (a % 7, !a).cmp(&(b % 7, !b)));
    assert!(
        run(sort.bind(&input.with_len(&len)).output(&output).plan()?)?[..12_345]
            == gather(live, &order)
    );

    let (each, least) = (Segments::offsets(Indices::new(LEN + 1)), SegmentedArgReduce::min(cx)?);
    assert!(run(least.bind(&input, &each, &output).plan()?)? == Vec::from_iter(0..LEN));

    // The runs are too many for a sum of each.
    let decode =
        RunLengthDecode::builder().map(Map::wgsl("return u32(x % 7u == 6u) * 2u;")).build(cx)?;
    let plan = decode.bind(Indices::new(3 * LEN), &len).run_indices(&output).plan()?;
    let runs = Vec::from_iter((0..3 * LEN).filter(|x| x % 7 == 6).flat_map(|x| [x; 2]));
    assert!(run(plan)?.starts_with(&runs));

    let add = ScatterReduce::builder(Monoid::<u64>::sum()).map(Map::<u32, u64>::widen());
    let add = add.map_indices(Map::<u32, u32>::wgsl("return x % 4u;")).build(cx)?;
    let sums = rig.zeroed(3)?;
    rig.run(&add.bind(&input, &input, &sums).plan()?)?;
    let sum = |group| items.iter().filter(|&x| x % 4 == group).map(|&x| u64::from(x)).sum::<u64>();
    assert_eq!(rig.read_blocking(&sums)?, [0, 1, 2].map(sum));
    Ok(())
}
