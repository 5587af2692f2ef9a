//! What differs between platforms: limits, dialects of WGSL, and the shaders that each GPU gets.

use upsweep::wgpu::{Backend, Limits};
use upsweep::{
    Context, Input, Kernel, Key, Map, Monoid, RadixSort, Reduce, SegmentedSort, SegmentedTopK,
    Segments, Transform,
};

use crate::support::{
    Case, Exercise, Length, NOOP, Op, Path, REAL, Rig, Rng, Shape, Trial, assert_refused, save,
};
use crate::{
    axes, catalogue, histogram, keyed, merge, monoids, reduce, run_length_decode,
    run_length_encode, scan, scatter, scatter_reduce, segmented, sort,
};

/// The catalogue, and the usual calls that take other kernels.
fn usual_calls(cx: &Context) -> Vec<Exercise> {
    let keys = sort::Options { bits: false, ..sort::KEYS };
    let more = [
        reduce::exercise(cx, Op::<f32>::sum()),
        reduce::exercise(cx, monoids::affine()),
        scan::exercise(cx, Op::<f32>::sum(), scan::IN_PLACE),
        keyed::reduce_exercise::<u32, f32>(cx, Op::<f32>::sum()),
        sort::exercise::<u32, u32>(cx, keys),
        sort::exercise::<f32, u32>(cx, sort::Options { indices: true, ..keys }),
        sort::exercise::<u64, u32>(cx, keys),
        segmented::sort_exercise::<u32, u32>(cx, keys, segmented::by_offsets),
        axes::sort_exercise::<i64>(cx, axes::any_lines),
        scatter_reduce::exercise(cx, scatter_reduce::vector_sums(), 3000),
        histogram::edges_exercise::<f32>(cx),
    ];
    catalogue::all(cx).into_iter().chain(more).collect()
}

/// Plans each usual call for many tiles and for one, and runs none.
fn plan_usual_calls(rig: &Rig) {
    for exercise in usual_calls(rig.context()) {
        for len in [30_000, 100] {
            let case = Case { length: Length::Gpu(3), ..Case::of(len) };
            Trial::new(rig, case).step(&exercise);
        }
    }
    // At this length they take the sample sort.
    let (cx, pairs) = (rig.context(), sort::Options { bits: false, ..sort::PAIRS });
    let keys = sort::Options { values: false, ..pairs };
    for exercise in [
        sort::exercise::<u32, u32>(cx, pairs),
        sort::exercise::<f32, u32>(cx, keys),
        sort::exercise::<u64, u32>(cx, pairs),
    ] {
        Trial::new(rig, Case { length: Length::Gpu(3), ..Case::of(16_000) }).step(&exercise);
    }
}

/// Each test leaves the default shaders of a platform in its folder of `UPSWEEP_SHADER_DIR`.
macro_rules! default_shaders {
    ($($platform:ident: $($path:expr),+;)*) => {mod default_shaders {
        use super::*;

        $(#[test]
        #[ignore = "serves the stages of CI that run other compilers"]
        fn $platform() {
            // Small tiles hardly differ from row to row.
            let paths = [$($path),+];
            for path in paths.iter().cloned().chain([paths[0].clone().by_capacity()]) {
                let rig = path.tune("inlined_groups", "100000").private_rig(&NOOP, |_| ());
                plan_usual_calls(&rig);
                let shaders = rig.context().shaders();
                assert!(shaders.len() > catalogue::all(rig.context()).len());
                shaders.iter().for_each(|(label, text)| save(stringify!($platform), label, text));
            }
        })*
    }};
}

default_shaders! {
    fxc: Path::OTHER_GPUS.without_subgroups().in_dialect_of(Backend::Dx12),
        Path::NVIDIA.without_subgroups().in_dialect_of(Backend::Dx12),
        Path::PLAIN_SINGLE_PASS.small_tiles().in_dialect_of(Backend::BrowserWebGpu);
    dxc: Path::OTHER_GPUS.with_widths(16, 64), Path::NVIDIA.with_widths(32, 32);
    firefox: Path::OTHER_GPUS.without_subgroups().in_dialect_of(Backend::BrowserWebGpu);
    chrome: Path::OTHER_GPUS.with_widths(4, 128).in_dialect_of(Backend::BrowserWebGpu);
    safari: Path::OTHER_GPUS.row_of(0x106b, "Apple M1").without_subgroups().in_dialect_of(Backend::BrowserWebGpu);
    amd: Path::OTHER_GPUS.with_widths(32, 64);
    intel: Path::OTHER_GPUS.row_of(0x8086, "").with_widths(8, 32);
    apple: Path::OTHER_GPUS.row_of(0x106b, "Apple M1").with_widths(32, 32),
        Path::OTHER_GPUS.row_of(0x106b, "Apple M1").with_widths(4, 64).in_dialect_of(Backend::Metal);
    adreno: Path::OTHER_GPUS.without_subgroups();
    arm: Path::OTHER_GPUS.row_of(0x13b5, "").without_subgroups().multi_pass(),
        Path::OTHER_GPUS.row_of(0x13b5, "").without_subgroups();
}

/// Only Safari holds a shader to WGSL's limits on the size of a function's variables.
#[test]
#[ignore = "serves the stage of CI that runs Safari's compiler"]
fn shaders_of_the_widest_items() {
    type Widest = [u32; 1024];
    let path = Path::OTHER_GPUS.without_subgroups().in_dialect_of(Backend::BrowserWebGpu);
    let rig = path.private_rig(&NOOP, |_| ());
    let cx = rig.context();
    for exercise in [
        run_length_encode::exercise::<Widest>(cx, run_length_encode::ALL),
        run_length_decode::exercise::<Widest>(cx),
        keyed::reduce_exercise::<Widest, u32>(cx, Op::<u32>::sum()),
        keyed::scan_exercise::<Widest, u32>(cx, Op::<u32>::sum(), scan::INCLUSIVE),
        scatter::exercise::<Widest>(cx),
        merge::exercise::<u32, Widest>(cx, false),
        sort::exercise::<u32, Widest>(cx, sort::PAIRS),
    ] {
        assert!(Trial::new(&rig, Case::of(100)).step(&exercise).is_some());
    }
    cx.shaders().iter().for_each(|(label, text)| save("safari", label, text));
}

/// The least that docs/portability.md asks of a device.
fn least_limits(limits: &mut Limits) {
    *limits = Limits { max_storage_buffers_per_shader_stage: 8, ..Limits::downlevel_defaults() };
}

#[test]
#[ignore = "slow"]
fn the_least_limits_are_enough() {
    plan_usual_calls(&Path::OTHER_GPUS.without_subgroups().private_rig(&NOOP, least_limits));
}

/// A row's width, k and the axis each choose among tiles, which must all fit.
#[test]
#[ignore = "slow"]
fn the_least_limits_are_enough_for_rows_of_any_shape() -> upsweep::Result<()> {
    fn plan<K: Key>(rig: &Rig) -> upsweep::Result<()> {
        let cx = rig.context();
        let (top, sort) = (SegmentedTopK::<K>::largest(cx)?, SegmentedSort::<K>::new(cx)?);
        let (keys, output) = (rig.zeroed(150_000)?, rig.zeroed(150_000)?);
        for (width, k) in [(50, 3), (1000, 64), (3000, 200), (50_000, 128)] {
            let lines = Segments::axis(&[width, 150_000 / width], 0);
            drop(sort.bind(&keys, &lines).plan()?);
            drop(top.bind(&keys, &lines, k, &output).plan()?);
            drop(top.bind(&keys, &Segments::fixed(width), k, &output).plan()?);
        }
        Ok(())
    }
    for path in [Path::OTHER_GPUS, Path::NVIDIA] {
        let rig = path.without_subgroups().private_rig(&NOOP, least_limits);
        plan::<u32>(&rig).and(plan::<u64>(&rig))?;
    }
    Ok(())
}

#[test]
#[ignore = "slow"]
fn the_least_limits_are_enough_to_sort_a_zip_of_three_by_segment() -> upsweep::Result<()> {
    let rig = Path::OTHER_GPUS.private_rig(&NOOP, least_limits);
    let [keys, offsets, a, b, c] = [(); 5].map(|()| rig.zeroed::<u32>(10_000).unwrap());
    let (sort, values) = (SegmentedSort::new(rig.context())?, Input::zip(Input::zip(&a, &b), &c));
    let call = sort.bind(&keys, &Segments::offsets(&offsets)).values(&values);
    let plan = call.output_values(&rig.zeroed::<((u32, u32), u32)>(10_000)?).plan()?;
    assert!(plan.steps().any(|step| step.label.ends_with("scatter")));
    Ok(())
}

/// What a plan keeps to spare a dispatch takes a binding, which these calls do not have left.
#[test]
#[ignore = "slow"]
fn tables_and_zips_can_take_all_spare_bindings() -> upsweep::Result<()> {
    let rig = Path::OTHER_GPUS.private_rig(&NOOP, least_limits);
    let (cx, words) = (rig.context(), || rig.zeroed::<u32>(50_000).unwrap());
    let (two, three) =
        (|| Input::zip(&words(), &words()), || Input::zip3(&words(), &words(), &words()));
    fn looked_up<T: upsweep::Storable>([a, b]: [&str; 2]) -> Map<T, u32> {
        Map::wgsl(format!("return {a}(x.first) + {b}(x.second);")).table::<u32>(a).table::<u32>(b)
    }
    let top = upsweep::TopK::builder().map(looked_up(["a", "b"])).build(cx)?;
    drop(top.bind(three(), &rig.zeroed(1000)?).arg("a", &words()).arg("b", &words()).plan()?);

    let five = ["a", "b", "c", "d", "e"];
    let map = Map::<u32, u32>::wgsl(format!("return {}(x);", five.join("(x) + ")));
    let transform = upsweep::Transform::new(cx, five.into_iter().fold(map, Map::table::<u32>))?;
    let call = transform.bind(&words().with_len(&rig.scalar(9)?), &words());
    drop(five.into_iter().fold(call, |call, name| call.arg(name, &words())).plan()?);

    let product =
        || upsweep::ScatterReduce::builder(Monoid::<u32>::product()).map(looked_up(["a", "b"]));
    let (plain, mapped) =
        (product().build(cx)?, product().map_indices(looked_up(["c", "d"])).build(cx)?);
    drop(
        plain
            .bind(two(), &words(), &rig.zeroed(100)?)
            .arg("a", &words())
            .arg("b", &words())
            .plan()?,
    );
    let call = mapped.bind(two(), three(), &rig.zeroed(9)?);
    ["a", "b", "c", "d"]
        .into_iter()
        .fold(call, |call, name| call.arg(name, &words()))
        .plan()
        .map(drop)
}

#[test]
#[ignore = "slow"]
fn downlevel_limits_have_too_few_storage_buffers() {
    let rig = Path::OTHER_GPUS.private_rig(&NOOP, |limits| *limits = Limits::downlevel_defaults());
    let (keys, values) = (rig.zeroed::<u32>(100_000).unwrap(), rig.zeroed::<u32>(100_000).unwrap());
    let plan =
        RadixSort::new(rig.context()).and_then(|sort| sort.bind(&keys).values(&values).plan());
    assert_refused!(plan, Limit, "max_storage_buffers_per_shader_stage");
}

#[test]
#[ignore = "slow"]
fn only_users_workgroup_memory_is_zeroed() {
    let rig = Path::OTHER_GPUS.private_rig(&NOOP, |_| ());
    let cx = rig.context();
    let _ours =
        (RadixSort::<u32>::new(cx).unwrap(), Reduce::new(cx, Monoid::<u32>::sum()).unwrap());
    assert_eq!(cx.zeroed_shaders(), [""; 0]);

    let memory = "var<workgroup> seen: atomic<u32>;";
    let entry = "@compute @workgroup_size(9) fn count() { atomicAdd(&seen, 1u); }";
    let _kernel = Kernel::new(cx, &format!("{memory} {entry}"), "count").unwrap();
    assert_eq!(cx.zeroed_shaders(), ["kernel `count`"]);
    let map = Map::<u32, u32>::wgsl("return x + atomicLoad(&seen);").helpers(memory);
    let _transform = Transform::new(cx, map).unwrap();
    assert!(cx.zeroed_shaders().contains(&"transform".into()));
}

/// It numbers subgroups itself, and broadcasts in another way.
#[test]
#[ignore = "slow"]
fn the_dialect_of_browsers_gives_the_same_results() {
    let path = Path::SUBGROUPS_SINGLE_PASS.small_tiles().in_dialect_of(Backend::BrowserWebGpu);
    let (rig, mut rng) = (path.tune("withhold_every", "2").rig(), Rng(6));
    let reduce = keyed::reduce_exercise::<u32, u32>(rig.context(), Op::<u32>::sum());
    for exercise in [reduce, sort::exercise::<u32, u32>(rig.context(), sort::PAIRS)] {
        for shape in Shape::ALL {
            rig.check(Case { shape, ..Case::random(5000, &mut rng) }, &exercise);
        }
    }
    for (label, text) in rig.context().shaders() {
        assert!(!text.contains("@builtin(subgroup_id)"), "{label}");
    }
}

/// Each indirect dispatch costs Chrome a buffer of its own.
#[test]
#[ignore = "slow"]
fn a_browser_launches_a_frames_segmented_sort_directly() -> upsweep::Result<()> {
    let indirect = |path: Path| -> upsweep::Result<usize> {
        let rig = path.private_rig(&NOOP, |_| ());
        let (keys, sort) = (rig.zeroed::<u32>(10_000_000)?, SegmentedSort::new(rig.context())?);
        Ok(sort.bind(&keys, &Segments::fixed(5000)).plan()?.dispatches().1)
    };
    let browser = Path::OTHER_GPUS.in_dialect_of(Backend::BrowserWebGpu);
    assert_eq!([indirect(Path::OTHER_GPUS)?, indirect(browser)?], [4, 0]);
    Ok(())
}

/// On GL, a thread that waits for another's compile can panic.
#[test]
#[ignore = "slow"]
fn threads_build_side_by_side() {
    let rig = Path::OTHER_GPUS.private_rig(&REAL, |_| ());
    std::thread::scope(|scope| {
        let check = |build: fn(&Context) -> Exercise| {
            let cx = rig.context();
            scope.spawn(move || build(cx))
        };
        let builds = [
            check(|cx| sort::exercise::<u32, u32>(cx, sort::KEYS)),
            check(|cx| scan::exercise(cx, Op::<u32>::sum(), scan::EXCLUSIVE)),
            check(|cx| reduce::exercise(cx, Op::<u32>::sum())),
        ];
        for exercise in builds.map(|build| build.join().unwrap()) {
            rig.check(Case::of(20_000), &exercise);
        }
    });
}
