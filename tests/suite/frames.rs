//! What a frame needs: no compiling in it, and arguments that move when it is recorded.

use half::f16;
use upsweep::wgpu::{self, BufferUsages};
use upsweep::*;

use crate::support::{NOOP, Path, REAL, Rig, Rng, assert_refused, buffer};

/// Asserts that each primitive has its shaders at once for inputs of these `lens`.
fn each_call(rig: &Rig, lens: &[u32], prepares: bool) -> Result<()> {
    let (cx, sum) = (rig.context(), Monoid::<u32>::sum);
    let [all, a, b, c] = [(); 4].map(|()| rig.zeroed::<u32>(300_000).unwrap());
    let [one, two] = [(); 2].map(|()| rig.scalar(0u32).unwrap());
    let (rows, cuts) = (Segments::fixed(100), Segments::offsets(&c.take(9000)));
    macro_rules! call {
        ($build:expr, |$p:ident, $items:ident| $call:expr) => {{
            let $p = $build?;
            if prepares {
                let $items = &all;
                $call.prepare()?;
            }
            for &len in lens {
                let $items = &all.take(len);
                assert!($call.try_plan()?.is_some(), "{} at {len}", stringify!($build));
            }
        }};
    }
    call!(Transform::new(cx, Map::wgsl("return x;")), |p, it| p.bind(it, &a));
    call!(Scatter::new(cx), |p, it| p.bind(it, &a, &b));
    call!(Reduce::new(cx, sum()), |p, it| p.bind(it, &one).initial(&two));
    call!(ArgReduce::min(cx), |p, it| p.bind(it, &one).value(&two));
    call!(Scan::exclusive(cx, sum()), |p, it| p.bind(it, it).total(&one));
    call!(Select::new(cx, Predicate::wgsl("return x > 9u;")), |p, it| p
        .bind(it, it, &one)
        .written(&two));
    call!(RunLengthEncode::new(cx), |p, it| p.bind(it, &one).values(&a).offsets(&b));
    call!(RunLengthDecode::new(cx), |p, it| p.bind(it, &one).ranks(&a));
    call!(ReduceByKey::new(cx, sum()), |p, it| p.bind(it, &a, &b, &one));
    call!(ScanByKey::inclusive(cx, sum()), |p, it| p.bind(it, &a, &b));
    call!(SegmentedReduce::new(cx, sum()), |p, it| p.bind(it, &cuts, &a));
    call!(SegmentedScan::inclusive(cx, sum()), |p, it| p.bind(it, &rows, &a));
    call!(SegmentedReduce::new(cx, sum()), |p, it| p.bind(it, &cuts.with_count(&one), &a));
    call!(Fill::new(cx), |p, it| p.bind(it, 1));
    let lines = |it: &Slice<u32>| Segments::axis(&[it.capacity() / 3000, 1500, 2], 1);
    let blocks = |it: &Slice<u32>| it.take(it.capacity() / 3000 * 3000);
    call!(SegmentedSort::new(cx), |p, it| p.bind(&blocks(it), &lines(it)));
    call!(SegmentedSort::new(cx), |p, it| p.argsort(it, &cuts, &a));
    call!(RadixSort::new(cx), |p, it| p.bind(it).values(&a));
    call!(TopK::largest(cx), |p, it| p.bind(it, &a.take(99)).indices(&b));
    call!(SegmentedTopK::largest(cx), |p, it| p.bind(it, &rows, 5, &a).indices(&b));
    call!(SegmentedArgReduce::max(cx), |p, it| p.bind(it, &rows, &a).values(&b));
    call!(ScatterReduce::new(cx, sum()), |p, it| p.bind(it, &a, &b));
    call!(MergeSort::new(cx, Less::wgsl("return a < b;")), |p, it| p.bind(it).values(&a));
    call!(Merge::new(cx), |p, it| p.bind(&it.take(9000), &it.take(200_000), &a));
    call!(SortedSearch::lower_bound(cx), |p, it| p.bind(&a, it, &b));
    call!(Histogram::new(cx), |p, it| p.bind(it, &a.take(256), Bins::even(0..256)));
    Ok(())
}

/// Planning joins these calls' operators anew each time, and must still find the shaders that it had.
#[test]
fn a_call_that_joins_operators_is_compiled_once() -> Result<()> {
    let rig = idle_rig();
    let (cx, words, halves) = (rig.context(), rig.zeroed::<u32>(5000)?, rig.zeroed::<f16>(5000)?);
    let (cuts, indices) = (Segments::offsets(&rig.zeroed(3001)?), rig.zeroed(3000)?);
    let (means, mean) = (rig.zeroed(3000)?, rig.scalar(0f32)?);
    let halved = || Map::<f16, f32>::wgsl("return x * 0.5;");
    macro_rules! once {
        ($build:expr, |$p:ident| $call:expr) => {{
            let $p = $build?;
            drop($call.plan()?);
            assert!($call.try_plan()?.is_some(), "{}", stringify!($build));
            $call.prepare()?;
        }};
    }
    once!(SegmentedArgReduce::min(cx), |p| p.bind(&words, &cuts, &indices));
    once!(Reduce::builder(Monoid::sum()).emit(halved()).build(cx), |p| p.bind(&halves, &mean));
    let by_place = ScatterReduce::builder(Monoid::sum()).emit(halved());
    once!(by_place.build(cx), |p| p.bind(&halves, &words, &means));
    Ok(())
}

fn idle_rig() -> Rig {
    Path::OTHER_GPUS.by_capacity().tune("inlined_groups", "100000").private_rig(&NOOP, |_| ())
}

#[test]
#[ignore = "slow"]
fn a_prepared_call_shrinks_without_compiling() {
    let lens = [300_000, 131_073, 100_000, 5000, 2000, 500, 1, 0];
    each_call(&idle_rig(), &lens, true).unwrap();
}

#[test]
#[ignore = "slow"]
fn the_outputs_of_a_prepared_append_shrink_too() -> Result<()> {
    let rig = idle_rig();
    let select = Select::new(rig.context(), Predicate::wgsl("return x > 0u;"))?;
    let call = |len| {
        let slice = || rig.zeroed::<u32>(len).unwrap();
        let call = select.bind(&slice(), &slice(), &rig.scalar(0).unwrap()).append();
        (0..3).fold(call, |call, _| call.values(&slice(), &slice()))
    };
    call(1 << 22).prepare()?;
    for len in [100_000, 1000, 1] {
        assert!(call(len).try_plan()?.is_some(), "{len}");
    }
    Ok(())
}

#[test]
#[ignore = "slow"]
fn an_empty_input_compiles_nothing() {
    each_call(&idle_rig(), &[0], false).unwrap();
}

fn eventually(mut attempt: impl FnMut() -> Result<Option<Plan>>) -> Result<Plan> {
    assert!(attempt()?.is_none(), "the first try needs a new shader");
    loop {
        match attempt()? {
            Some(plan) => return Ok(plan),
            None => std::thread::yield_now(),
        }
    }
}

#[test]
#[ignore = "slow"]
fn try_plan_compiles_aside_and_reports_what_fails() {
    use std::sync::{Arc, Mutex};

    let (builder, queue) = Path::PLAIN.small_tiles().open(&REAL, |_| ());
    let threads = Arc::new(Mutex::new(Vec::new()));
    let seen = threads.clone();
    let builder = builder.rewrite(move |text| {
        seen.lock().unwrap().push(std::thread::current().id());
        text.replace("fn store_sorted_key_words(", "fn broken(")
    });
    let gpu = Gpu::from_context(&builder.build(), &queue);
    let sort = RadixSort::new(gpu.context()).unwrap();
    let (keys, order) =
        (gpu.upload(&Vec::from_iter((0..5000u32).rev())).unwrap(), gpu.zeroed(5000).unwrap());
    threads.lock().unwrap().clear();

    gpu.run(&eventually(|| sort.argsort(&keys, &order).try_plan()).unwrap()).unwrap();
    assert_eq!(gpu.read_blocking(&order).unwrap(), gpu.read_blocking(&keys).unwrap());
    assert_refused!(
        eventually(|| sort.bind(&keys.take(9)).try_plan()),
        Shader,
        "store_sorted_key_words"
    );
    assert_refused!(sort.argsort(&keys, &order.take(9)).try_plan(), TooSmall, "order");
    let threads = threads.lock().unwrap();
    assert!(!threads.is_empty() && !threads.contains(&std::thread::current().id()));
}

#[test]
#[ignore = "slow"]
fn pipelines_go_through_the_cache_that_is_given() {
    let open = || NOOP.open(wgpu::Features::PIPELINE_CACHE, wgpu::Limits::default()).0;
    let (device, other) = (open(), open());
    let descriptor = wgpu::PipelineCacheDescriptor { label: None, data: None, fallback: true };
    // SAFETY: there is no data that could be wrong.
    let cache = unsafe { device.create_pipeline_cache(&descriptor) };
    let build =
        |device| RadixSort::<u32>::new(&Context::builder(device).pipeline_cache(&cache).build());
    assert_eq!(build(&device).err(), None);
    assert_refused!(build(&other), Shader, "PipelineCache");
}

/// Three views of 256 bytes, each with a number at byte 16.
fn views(rig: &Rig, usage: BufferUsages) -> wgpu::Buffer {
    let views = buffer(rig.device(), 768, usage | BufferUsages::COPY_DST);
    for (view, number) in [(0, 10u32), (256, 20), (512, 30)] {
        rig.queue().write_buffer(&views, view + 16, &number.to_le_bytes());
    }
    views
}

fn at_each_view(rig: &Rig, plan: &Plan, output: &Slice<u32>) -> [u32; 3] {
    [512, 0, 256].map(|offset| {
        let mut encoder = rig.encoder();
        plan.record_with(&mut encoder, &[("view", offset)]).unwrap();
        rig.queue().submit([encoder.finish()]);
        rig.read_blocking(output).unwrap()[0]
    })
}

const VIEWER: &str = "struct View { eye: vec4f, number: u32 }
    @group(0) @binding(0) var<storage, read_write> output: array<u32>;
    @group(0) @binding(1) var<uniform> view: View;
    @group(0) @binding(2) var<uniform> bias: u32;
    @compute @workgroup_size(1) fn main() { output[0] = view.number + bias; }";

#[test]
#[ignore = "slow"]
fn arguments_move_when_a_plan_is_recorded() {
    let rig = Path::PLAIN.rig();
    let (cx, output) = (rig.context(), rig.zeroed::<u32>(1).unwrap());
    let transform =
        Transform::new(cx, Map::<u32, u32>::wgsl("return view;").param::<u32>("view")).unwrap();
    for usage in [BufferUsages::UNIFORM, BufferUsages::STORAGE] {
        let view = Arg::dynamic(&Scalar::<u32>::at(&views(&rig, usage), 16));
        let plan = transform.bind(Indices::new(1), &output).arg("view", view).plan().unwrap();
        assert_eq!(at_each_view(&rig, &plan, &output), [30, 10, 20]);
    }

    let (kernel, views) =
        (Kernel::new(cx, VIEWER, "main").unwrap(), views(&rig, BufferUsages::UNIFORM));
    let call = || kernel.bind().arg("output", &output).workgroups(1, 1, 1);
    let (scalar, number) = (Scalar::<[u32; 8]>::at(&views, 0), Scalar::<u32>::at(&views, 16));
    for view in [Arg::dynamic(&views), Arg::dynamic(&scalar)] {
        let plan = call().arg("view", view).arg("bias", Arg::dynamic(&number)).plan().unwrap();
        assert_eq!(at_each_view(&rig, &plan, &output), [40, 20, 30]);
    }
}

#[test]
#[ignore = "slow"]
fn an_offset_is_taken_even_if_nothing_reads_it() {
    let rig = Path::PLAIN.rig();
    let (cx, output) = (rig.context(), rig.zeroed::<u32>(1).unwrap());
    let view = || Arg::dynamic(&Scalar::<u32>::at(&views(&rig, BufferUsages::UNIFORM), 16));
    let transform = Transform::new(cx, Map::<u32, u32>::wgsl("return view;").param::<u32>("view"));
    let empty = transform.unwrap().bind(Indices::new(0), &output).arg("view", view()).plan();
    let shader =
        "@group(0) @binding(0) var<uniform> view: u32; @compute @workgroup_size(1) fn main() {}";
    let kernel = Kernel::new(cx, shader, "main").unwrap();
    let idle = kernel.bind().arg("view", view()).workgroups(1, 1, 1).plan();
    for plan in [empty, idle].map(Result::unwrap) {
        assert_eq!(at_each_view(&rig, &plan.then(&plan), &output), [0; 3]);
    }
}

#[test]
#[ignore = "slow"]
fn offsets_that_cannot_work_are_refused() {
    let rig = Path::PLAIN.rig();
    let (cx, output) = (rig.context(), rig.zeroed::<u32>(1).unwrap());
    let (kernel, views) =
        (Kernel::new(cx, VIEWER, "main").unwrap(), views(&rig, BufferUsages::UNIFORM));
    let call = || {
        kernel
            .bind()
            .arg("output", &output)
            .arg("view", Arg::dynamic(&views))
            .arg("bias", 0u32)
            .workgroups(1, 1, 1)
    };
    let record = |name, offset| call().plan()?.record_with(&mut rig.encoder(), &[(name, offset)]);
    assert_refused!(record("bias", 0), Argument, "Arg::dynamic");
    assert_refused!(record("view", 100), Misaligned, "view");
    assert_refused!(record("view", 768), OutOfBounds, "view");
    assert_refused!(call().arg("bias", Arg::dynamic(0u32)).plan(), Argument, "dynamic offset");
    assert_refused!(call().arg("output", Arg::dynamic(&output)).plan(), Argument, "dynamic offset");

    let lookup =
        Transform::new(cx, Map::<u32, u32>::wgsl("return view(x);").table::<u32>("view")).unwrap();
    let table = Arg::dynamic(&rig.zeroed::<u32>(9).unwrap());
    assert_refused!(
        lookup.bind(Indices::new(1), &output).arg("view", table).plan(),
        Argument,
        "only a Scalar"
    );
}

#[test]
#[ignore = "slow"]
fn a_plan_lists_its_steps() {
    let rig = Path::PLAIN.tune("direct_groups", "1").private_rig(&NOOP, |_| ());
    let (items, len) = (rig.zeroed::<u32>(5000).unwrap(), rig.scalar(0).unwrap());
    let double = Transform::new(rig.context(), Map::wgsl("return 2u * x;")).unwrap();
    let plans =
        [items.clone(), items.with_len(&len)].map(|it| double.bind(&it, &it).plan().unwrap());
    let steps = Vec::from_iter(Plan::from_iter(plans).steps());
    let labels = ["upsweep transform", "upsweep setup", "upsweep transform"];
    assert_eq!(Vec::from_iter(steps.iter().map(|step| &step.label)), labels);
    assert_eq!([steps[0].workgroups, steps[2].workgroups], [Some([5, 1, 1]), None]);
}

#[test]
fn labels_nest_and_change_no_result() {
    let rig = Path::PLAIN.rig();
    let items = rig.upload(&[1u32]).unwrap();
    let double = Transform::new(rig.context(), Map::wgsl("return 2u * x;")).unwrap();
    let step = double.bind(&items, &items).plan().unwrap();
    let plan = step.labelled("inner").then(&step).labelled("outer").then(&step);
    let labels = ["outer: inner: ", "outer: ", ""].map(|start| format!("{start}upsweep transform"));
    assert_eq!(Vec::from_iter(plan.steps().map(|step| step.label)), labels);
    rig.run(&plan).unwrap();
    assert_eq!(rig.read_blocking(&items).unwrap(), [8]);
}

/// With every length on the GPU, on the default row of a default device.
#[test]
#[ignore = "slow"]
fn no_dispatch_is_only_for_plumbing() -> Result<()> {
    let path = Path::OTHER_GPUS.by_capacity().tune("sampled_items", "524288");
    let rig = path.tune("inlined_groups", "100000").private_rig(&NOOP, |_| ());
    let (cx, counted) =
        (rig.context(), |len| rig.zeroed::<u32>(len).unwrap().with_len(&rig.scalar(0).unwrap()));
    let [count, written] = [(); 2].map(|()| rig.scalar(0u32).unwrap());
    let ([items, a, b, c], many) = ([(); 4].map(|()| counted(100_000)), counted(1 << 20));
    let (select, sort) = (Select::new(cx, Predicate::wgsl("return x > 9u;"))?, RadixSort::new(cx)?);
    let flat_map =
        RunLengthDecode::builder().emit(Map::<_, u32>::wgsl("return x.second;")).build(cx)?;
    let sum = SegmentedReduce::new(cx, Monoid::sum())?;
    for (plan, labels) in [
        (select.bind(&items, &a, &count).written(&written).plan(), &["select"][..]),
        (select.bind(&items, &a, &count).values(&b, &c).plan(), &["select"]),
        (Scan::exclusive(cx, Monoid::sum())?.bind(&items, &items).plan(), &["scan"; 2]),
        (flat_map.bind(&items, &count).output(&a).plan(), &["scan", "expand"]),
        (
            flat_map.bind(&many, &count).output(&counted(1 << 20)).plan(),
            &["scan", "split", "expand"],
        ),
        (sum.bind(&items, &Segments::ranges(&a, &b), &c).plan(), &["pyramid", "reduce ranges"]),
        (sort.argsort(&items, &a).plan(), &["draw", "deal", "buckets"]),
        (
            sort.argsort(&many, &counted(1 << 20)).plan(),
            &["draw", "rank samples", "deal", "buckets"],
        ),
        (sort.bind(&many).bits(0..16).plan(), &["histogram", "scatter", "scatter"]),
        (sort.bind(&many).bits(0..8).output(&counted(1 << 20)).plan(), &["histogram", "scatter"]),
        (
            Histogram::new(cx)?.bind(&many, &rig.zeroed(5000)?, Bins::even(0..5000)).plan(),
            &["histogram"],
        ),
        (Fill::new(cx)?.bind(&items, &count).plan(), &["fill"]),
        (
            Merge::new(cx)?.bind(&items, &a, &rig.zeroed(200_000)?).written(&written).plan(),
            &["merge"],
        ),
        (
            TopK::largest(cx)?.bind(&many, &rig.zeroed(1000)?).written(&written).plan(),
            &["narrow", "narrow", "narrow", "narrow", "narrow", "narrow", "rank"],
        ),
        (
            SegmentedSort::new(cx)?
                .bind(&items, &Segments::offsets(&rig.zeroed(99)?))
                .bits(0..16)
                .plan(),
            &["survey", "short", "histogram", "scatter", "scatter"],
        ),
        (
            RunLengthEncode::new(cx)?.bind(&rig.zeroed::<[u32; 20]>(9000)?, &count).plan(),
            &["heads of runs", "encode"],
        ),
    ] {
        let steps = Vec::from_iter(plan?.steps().map(|step| step.label));
        let agree = steps.iter().zip(labels).all(|(step, label)| step.contains(label));
        assert!(agree && steps.len() == labels.len(), "{steps:?}");
    }
    Ok(())
}

/// These keep counts between executions, in place of a dispatch that would clear them.
#[test]
#[ignore = "slow"]
fn what_a_plan_keeps_never_shows_in_its_next_run() -> Result<()> {
    let (rig, mut rng) = (Path::SUBGROUPS_SINGLE_PASS.small_tiles().rig(), Rng(12));
    let (cx, len) = (rig.context(), rig.scalar(0)?);
    let [items, sorted, best, counts] =
        [20_000, 20_000, 100, 3000].map(|it| rig.zeroed::<u32>(it).unwrap());
    let items = items.with_len(&len);
    let plan = Plan::from_iter([
        RadixSort::new(cx)?.bind(&items).bits(0..8).output(&sorted).plan()?,
        TopK::smallest(cx)?.bind(&items, &best).plan()?,
        Histogram::new(cx)?.bind(&items, &counts, Bins::even(0..3000)).plan()?,
    ]);
    for live in [20_000, 7000, 0, 20_000, 200, 9000] {
        let mut given = Vec::from_iter((0..live).map(|_| rng.below(3000)));
        rig.write(&items, &given)?;
        rig.write(&len.as_slice(), &[live])?;
        rig.run(&plan)?;
        given.sort_by_key(|x| x % 256);
        assert!(rig.read_blocking(&sorted)?.starts_with(&given));
        given.sort();
        assert!(rig.read_blocking(&best)?.starts_with(&given[..given.len().min(100)]));
        let count = |bin| {
            (given.partition_point(|&x| x <= bin) - given.partition_point(|&x| x < bin)) as u32
        };
        assert!(rig.read_blocking(&counts)?.into_iter().eq((0..3000).map(count)));
    }
    Ok(())
}

/// Arrays of many shapes, along each axis. All shaders come from preparing the largest.
#[test]
#[ignore = "slow"]
fn a_few_pipelines_serve_every_shape() -> Result<()> {
    let sizes = [1, 2, 3, 5, 12, 33, 64, 100, 700, 2100, 9000, 70_000];
    let shapes = sizes
        .into_iter()
        .flat_map(|a| sizes.map(|b| [a, b]))
        .filter(|[a, b]| u64::from(*a) * u64::from(*b) < 900_000);
    for path in [Path::OTHER_GPUS, Path::NVIDIA] {
        let rig = path.by_capacity().private_rig(&NOOP, |_| ());
        let (cx, [items, output]) =
            (rig.context(), [(); 2].map(|()| rig.zeroed::<f32>(1 << 20).unwrap()));
        let indices = rig.zeroed(1 << 20)?;
        macro_rules! check {
            ($build:expr, $output:expr, $most:expr) => {{
                let (primitive, built) = ($build?, cx.pipelines_compiled());
                let call = |shape: [u32; 2], axis| {
                    primitive.bind(
                        &items.take(shape[0] * shape[1]),
                        &Segments::axis(&shape, axis),
                        $output,
                    )
                };
                for (shape, axis) in [([70_000, 12], 0), ([12, 70_000], 1)] {
                    call(shape, axis).prepare()?;
                }
                let prepared = cx.pipelines_compiled();
                assert!(prepared - built <= $most, "{}: {}", stringify!($build), prepared - built);
                for (shape, axis) in shapes.clone().flat_map(|shape| [(shape, 0), (shape, 1)]) {
                    drop(call(shape, axis).plan()?);
                    assert_eq!(
                        cx.pipelines_compiled(),
                        prepared,
                        "{}: {shape:?}, {axis}",
                        stringify!($build)
                    );
                }
            }};
        }
        check!(SegmentedScan::inclusive(cx, Monoid::sum()), &output, 6);
        check!(SegmentedReduce::new(cx, Monoid::max()), &output, 6);
        check!(SegmentedArgReduce::max(cx), &indices, 12);
    }
    Ok(())
}
