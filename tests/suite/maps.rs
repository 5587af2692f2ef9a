//! `Map` and `Predicate`: composing them, fusing them, feeding them, and mistakes in them.

use upsweep::wgpu::BufferUsages;
use upsweep::*;

use crate::reference;
use crate::support::types::{Matrix, Particle};
use crate::support::{Exercise, NOOP, Path, REAL, Rig, Trial, assert_refused, buffer};

const ITEMS: [f32; 3] = [1.0, -2.0, 10.0];

/// Add 3, multiply by 2, and both in turn: as a term and a factor, and the results.
const THREE_WAYS: [([f32; 2], [f32; 3]); 3] = [
    ([3.0, 1.0], [4.0, 1.0, 13.0]),
    ([0.0, 2.0], [2.0, -4.0, 20.0]),
    ([3.0, 2.0], [8.0, 2.0, 26.0]),
];

fn specialised() -> [Map<f32, f32>; 3] {
    let add = Map::<f32, f32>::wgsl("return x + c;").constant("c", 3.0f32);
    let multiply = Map::<f32, f32>::wgsl("return x * c;").constant("c", 2.0f32);
    [add.clone(), multiply.clone(), add.then(multiply)]
}

/// What `transform` makes of `items`, with the arguments that `with` adds.
fn apply<A: Element, B: Element>(
    rig: &Rig,
    transform: &Transform<B, A>,
    items: &[A],
    with: impl for<'a> FnOnce(Bound<'a, Transform<B, A>>) -> Bound<'a, Transform<B, A>>,
) -> Result<Vec<B>> {
    let output = rig.zeroed(items.len() as u32)?;
    rig.run(&with(transform.bind(&rig.upload(items)?, &output)).plan()?)?;
    rig.read_blocking(&output)
}

#[test]
#[ignore = "slow"]
fn a_transform_specialised_with_constants() {
    let rig = Path::PLAIN.rig();
    for (map, (_, expected)) in specialised().into_iter().zip(THREE_WAYS) {
        let transform = Transform::new(rig.context(), map).unwrap();
        assert_eq!(apply(&rig, &transform, &ITEMS, |call| call).unwrap(), expected);
    }
}

#[test]
#[ignore = "slow"]
fn a_transform_with_parameters_compiles_once() {
    let rig = Path::PLAIN.private_rig(&REAL, |_| ());
    let add = Map::<f32, f32>::wgsl("return x + term;").param::<f32>("term");
    let multiply = Map::<f32, f32>::wgsl("return x * factor;").param::<f32>("factor");
    let transform = Transform::new(rig.context(), add.then(multiply)).unwrap();
    let (input, output) = (rig.upload(&ITEMS).unwrap(), rig.zeroed(3).unwrap());
    let [term, factor] = [(); 2].map(|()| rig.scalar(0.0f32).unwrap());
    let plan = transform.bind(&input, &output).arg("term", &term).arg("factor", &factor).plan();
    let (plan, pipelines) = (plan.unwrap(), rig.objects().pipelines);

    for ([a, b], expected) in THREE_WAYS {
        rig.write_scalar(&term, a).unwrap();
        rig.write_scalar(&factor, b).unwrap();
        rig.run(&plan).unwrap();
        assert_eq!(rig.read_blocking(&output).unwrap(), expected);
        let fixed = apply(&rig, &transform, &ITEMS, |call| call.arg("term", a).arg("factor", b));
        assert_eq!(fixed.unwrap(), expected);
    }
    assert_eq!(rig.objects().pipelines, pipelines);
}

#[test]
#[ignore = "slow"]
fn a_transform_chosen_at_run_time_compiles_once() {
    let rig = Path::PLAIN.private_rig(&REAL, |_| ());
    let transform = Transform::new(rig.context(), Map::choose("which", specialised())).unwrap();
    let which = rig.scalar(0u32).unwrap();
    // A lone workgroup that reads the scalar itself is a variant.
    apply(&rig, &transform, &ITEMS, |c| c.arg("which", &which)).unwrap();
    let pipelines = rig.objects().pipelines;
    for choice in [0, 1, 2, 3, u32::MAX] {
        let expected = THREE_WAYS[choice.min(2) as usize].1;
        rig.write_scalar(&which, choice).unwrap();
        assert_eq!(apply(&rig, &transform, &ITEMS, |c| c.arg("which", &which)).unwrap(), expected);
        assert_eq!(apply(&rig, &transform, &ITEMS, |c| c.arg("which", choice)).unwrap(), expected);
    }
    assert_eq!(rig.objects().pipelines, pipelines);
}

#[test]
#[ignore = "slow"]
fn a_camera_matrix_from_the_host_or_any_buffer() {
    let rig = Path::PLAIN.rig();
    let project = Map::<[f32; 3], [f32; 4]>::wgsl("return camera * vec4(x, 1.0);");
    let project = Transform::new(rig.context(), project.param::<Matrix>("camera")).unwrap();
    let camera: Matrix = std::array::from_fn(|c| std::array::from_fn(|r| (4 * c + r) as f32));
    let points = [[0.0; 3], [1.0, 0.0, 2.0]];
    let expected = [[12.0, 13.0, 14.0, 15.0], [28.0, 32.0, 36.0, 40.0]];

    assert_eq!(
        apply(&rig, &project, &points, |call| call.arg("camera", camera)).unwrap(),
        expected
    );
    for (usage, offset) in
        [(BufferUsages::STORAGE, 228), (BufferUsages::UNIFORM, 0), (BufferUsages::UNIFORM, 260)]
    {
        let scalar =
            Scalar::at(&buffer(rig.device(), offset + 64, usage | BufferUsages::COPY_DST), offset);
        rig.write_scalar(&scalar, camera).unwrap();
        let projected = apply(&rig, &project, &points, |call| call.arg("camera", &scalar));
        assert_eq!(projected.unwrap(), expected, "{usage:?} at {offset}");
    }
}

#[test]
#[ignore = "slow"]
fn composed_maps_share_arguments_and_keep_all_else_private() {
    let rig = Path::PLAIN.rig();
    // Some of these names are also those of the crate's own WGSL.
    let step = |helper: &str| {
        Map::<u32, u32>::wgsl("return combine(x) + params + u32(thread.position.y);")
            .helpers(format!("const TILE = 10u; fn combine(v: u32) -> u32 {{ return {helper}; }}"))
            .constant("thread", Particle { mass: 9.0, position: [0.0, 100.0, 0.0] })
            .param::<u32>("params")
    };
    let transform = Transform::new(rig.context(), step("v * TILE").then(step("v + TILE"))).unwrap();
    assert_eq!(
        apply(&rig, &transform, &[1, 2], |c| c.arg("params", 1000u32)).unwrap(),
        [2220, 2230]
    );
}

/// A map of the item, its index and a parameter, and its twin.
fn bucket() -> Map<[u32; 2], u32> {
    let first = Map::<[u32; 2], u32>::wgsl("return x.x ^ x.y;");
    first.then(Map::wgsl("return (x >> shift) + i / 1000u;").param::<u32>("shift"))
}

fn bucketed(t: &mut Trial<'_>) -> (Slice<[u32; 2]>, Vec<u32>, Scalar<u32>) {
    let ((input, items), shift) = (t.input::<[u32; 2]>("input"), t.rng.pick(&[1, 30]));
    let buckets = items.iter().zip(0..).map(|([a, b], i)| ((a ^ b) >> shift) + i / 1000);
    (input, buckets.collect(), t.scalar("shift", shift))
}

#[test]
#[ignore = "slow"]
fn a_map_fuses_into_reduce_and_scan() {
    for path in [Path::SUBGROUPS_SINGLE_PASS, Path::PLAIN] {
        let rig = path.small_tiles().rig();
        let reduce = Reduce::builder(Monoid::sum()).map(bucket()).build(rig.context()).unwrap();
        let scan = Scan::builder(Monoid::sum()).map(bucket()).build(rig.context()).unwrap();
        let both: Exercise = Box::new(move |t| {
            let (input, buckets, shift) = bucketed(t);
            let totals = reference::running_totals(&buckets, 0, u32::wrapping_add);
            let output = t.output("output", input.capacity());
            t.expect(&output, &totals[1..]);
            let reduce = reduce.bind(&input, &t.result("result", totals[buckets.len()]));
            let scan = scan.bind(&input, &output).arg("shift", &shift).plan()?;
            Ok(reduce.arg("shift", &shift).plan()?.then(scan))
        });
        rig.fuzz(12, &both);
    }
}

#[test]
#[ignore = "slow"]
fn a_map_fuses_into_run_length_encoding() {
    let rig = Path::SUBGROUPS_SINGLE_PASS.small_tiles().rig();
    let encode = RunLengthEncode::builder().map(bucket()).build(rig.context()).unwrap();
    let fused: Exercise = Box::new(move |t| {
        let (input, buckets, shift) = bucketed(t);
        let runs = reference::runs(&buckets);
        let [values, lengths] = ["values", "lengths"].map(|name| t.output(name, input.capacity()));
        t.expect(&values, &runs.values);
        t.expect(&lengths, &runs.lengths);
        let call = encode.bind(&input, &t.count("run_count", runs.values.len()));
        call.values(&values).lengths(&lengths).arg("shift", &shift).plan()
    });
    rig.fuzz(15, &fused);
}

const PARAMS: [&str; 12] = ["p0", "p1", "p2", "p3", "p4", "p5", "p6", "p7", "p8", "p9", "pa", "pb"];

/// Reads these tables, and more parameters than a default device has storage bindings.
fn hungry(tables: &[&str]) -> Map<u32, u32> {
    let terms = tables.iter().map(|name| format!("{name}(x)")).chain(PARAMS.map(String::from));
    let map = Map::wgsl(format!("return {};", Vec::from_iter(terms).join(" + ")));
    let map = tables.iter().fold(map, |map, name| map.table::<u32>(name));
    PARAMS.iter().fold(map, |map, name| map.param::<u32>(name))
}

#[test]
#[ignore = "slow"]
fn many_parameters_each_in_a_buffer_of_its_own() {
    let rig = Path::PLAIN.rig();
    let transform = Transform::new(rig.context(), hungry(&[])).unwrap();
    let sum = apply(&rig, &transform, &[0], |call| {
        let params = PARAMS.iter().zip(0..);
        params.fold(call, |call, (name, k)| call.arg(name, &rig.scalar(1u32 << k).unwrap()))
    });
    assert_eq!(sum.unwrap(), [0xfff]);
}

#[test]
#[ignore = "slow"]
fn two_tables_fit_every_primitive_with_every_option() {
    for path in [Path::PLAIN, Path::SUBGROUPS_SINGLE_PASS] {
        let rig = path.private_rig(&NOOP, |_| ());
        let (cx, map) = (rig.context(), || hungry(&["left", "right"]));
        let scalar = || rig.scalar(0u32).unwrap();
        let slice = || rig.zeroed::<u32>(100_000).unwrap().with_len(&scalar());
        let cuts = || Segments::offsets(&rig.zeroed(999).unwrap()).with_count(&scalar());
        macro_rules! fits {
            ($builder:expr, |$primitive:ident| $call:expr) => {
                let $primitive = $builder.map(map()).build(cx).unwrap();
                let call = $call.arg("left", &slice()).arg("right", &slice());
                let plan = PARAMS.iter().fold(call, |call, name| call.arg(name, &scalar())).plan();
                assert_eq!(plan.err(), None);
            };
        }
        fits!(Reduce::builder(Monoid::sum()), |p| p.bind(&slice(), &scalar()).initial(&scalar()));
        fits!(Scan::builder(Monoid::sum()), |p| {
            p.bind(&slice(), &slice()).initial(&scalar()).total(&scalar())
        });
        fits!(RunLengthEncode::builder(), |p| {
            let call = p.bind(&slice(), &scalar()).written(&scalar());
            call.values(&slice()).lengths(&slice()).offsets(&slice())
        });
        fits!(Select::builder(Predicate::wgsl("return x > 0u;")), |p| {
            let call = p.bind(&slice(), &slice(), &scalar()).written(&scalar());
            call.indices(&slice()).rejected(&slice())
        });
        fits!(RadixSort::builder(), |p| {
            let call = p.bind(&slice()).output(&slice()).indices(&slice());
            call.values(&slice()).output_values(&slice())
        });
        fits!(ReduceByKey::builder(Monoid::sum()), |p| {
            p.bind(&slice(), &slice(), &slice(), &scalar()).keys(&slice()).written(&scalar())
        });
        fits!(ScanByKey::builder(Monoid::sum()), |p| p.bind(&slice(), &slice(), &slice()));
        fits!(SegmentedReduce::builder(Monoid::sum()), |p| p.bind(&slice(), &cuts(), &slice()));
        fits!(SegmentedScan::builder(Monoid::sum()), |p| p.bind(&slice(), &cuts(), &slice()));
        fits!(SegmentedSort::builder(), |p| p.bind(&slice(), &cuts()).indices(&slice()));
        fits!(Histogram::builder(), |p| p.bind(&slice(), &slice().take(9), Bins::edges(&slice())));
        fits!(ArgReduce::builder(), |p| p.bind(&slice(), &scalar()).value(&scalar()));
        fits!(Scatter::builder(), |p| p.bind(&slice(), &slice(), &slice()));
        fits!(RunLengthDecode::builder(), |p| {
            let call = p.bind(&slice(), &scalar()).written(&scalar());
            call.values(&slice(), &slice()).run_indices(&slice()).ranks(&slice())
        });
        for k in [100, 5000] {
            fits!(TopK::builder(), |p| {
                let call = p.bind(&slice(), &slice().take(k)).k(&scalar()).written(&scalar());
                call.values(&slice(), &slice()).indices(&slice())
            });
        }
        fits!(SortedSearch::builder(), |p| p.bind(&slice(), &slice(), &slice()));
        fits!(Merge::builder(), |p| {
            let call = p.bind(&slice().take(50_000), &slice().take(50_000), &slice());
            call.values(&slice(), &slice(), &slice()).written(&scalar())
        });
    }
}

#[test]
#[ignore = "slow"]
fn two_tables_fit_a_map_or_an_emit_with_any_segments() {
    let rig = Path::PLAIN_SINGLE_PASS.private_rig(&NOOP, |_| ());
    let (cx, map) = (rig.context(), || hungry(&["left", "right"]));
    let (scalar, sum) = (|| rig.scalar(0u32).unwrap(), Monoid::<u32>::sum);
    let words = |len| rig.zeroed::<u32>(100_000).unwrap().take(len);
    let room = || words(100_000);
    macro_rules! fits {
        ($builder:expr => $($option:ident)*, |$p:ident, $input:ident, $cuts:ident| $call:expr) => {$(
            let $p = $builder.$option(map()).build(cx).unwrap();
            let offsets = Segments::offsets(&words(2999)).with_count(&scalar());
            let all = [Segments::fixed(9), offsets, Segments::ranges(&words(999), &words(999))];
            for (kind, $cuts) in all.iter().enumerate() {
                for len in [0, 5000] {
                    let $input = &words(len).with_len(&scalar());
                    let call = $call.arg("left", &room()).arg("right", &room());
                    let plan = PARAMS.iter().fold(call, |call, name| call.arg(name, &scalar())).plan();
                    assert_eq!(plan.err(), None, "{} of {len} in kind {kind}", stringify!($option));
                }
            }
        )*};
    }
    fits!(SegmentedReduce::builder(sum()) => map emit, |p, input, cuts| p.bind(input, cuts, &room()));
    fits!(SegmentedScan::builder(sum()) => map emit, |p, input, cuts| p.bind(input, cuts, &room()));
    fits!(SegmentedSort::builder() => map, |p, input, cuts| p.bind(input, cuts).indices(&room()));
    fits!(SegmentedArgReduce::builder() => map emit, |p, input, cuts| {
        p.bind(input, cuts, &room()).local_indices(&room()).values(&room())
    });
    fits!(SegmentedTopK::builder() => map, |p, input, cuts| {
        let call = p.bind(input, cuts, 3, &room()).indices(&room()).local_indices(&room());
        call.k_per_segment(&room()).values(&room(), &room())
    });
}

#[test]
#[ignore = "slow"]
fn too_many_tables_are_refused() {
    let (rig, tables) = (Path::PLAIN.rig(), ["t0", "t1", "t2", "t3", "t4", "t5", "t6", "t7"]);
    let limit = "max_storage_buffers_per_shader_stage";
    let slice = || rig.zeroed::<u32>(4).unwrap();
    let plan = Transform::new(rig.context(), hungry(&tables)).and_then(|transform| {
        let call = transform.bind(&slice(), &slice());
        let call = tables.iter().fold(call, |call, name| call.arg(name, &slice()));
        PARAMS.iter().fold(call, |call, name| call.arg(name, 0u32)).plan()
    });
    assert_refused!(plan, Limit, limit);
}

#[test]
#[ignore = "slow"]
fn missing_unknown_and_mistyped_arguments_are_refused() {
    let rig = Path::PLAIN.rig();
    let map = Map::<u32, u32>::wgsl("return lookup(x) + by;").param::<u32>("by");
    let transform = Transform::new(rig.context(), map.table::<u32>("lookup")).unwrap();
    let [input, output, table] = [(); 3].map(|()| rig.zeroed::<u32>(4).unwrap());
    let call = || transform.bind(&input, &output).arg("lookup", &table);
    let whole = || call().arg("by", 1u32);

    assert_refused!(call().plan(), Argument, "`by`", "not bound", "`lookup`");
    assert_refused!(whole().arg("bye", 1u32).plan(), Argument, "`bye`", "unknown", "`by`");
    assert_refused!(call().arg("by", 1.0f32).plan(), Argument, "`by`", "f32", "u32");
    assert_refused!(call().arg("by", &table).plan(), Argument, "`by`", "Slice");
    assert_refused!(whole().arg("lookup", 1u32).plan(), Argument, "`lookup`", "Slice<u32>");
    assert_refused!(whole().arg("lookup", &output).plan(), Overlap, "`lookup`", "`output`");
}

#[test]
#[ignore = "slow"]
fn bad_names_are_refused() {
    let rig = Path::PLAIN.rig();
    let build = |map| Transform::new(rig.context(), map);
    let map = || Map::<u32, u32>::wgsl("return x;");
    assert_refused!(build(map().param::<u32>("x")), Argument, "`x`");
    assert_refused!(build(map().constant("two words", 2u32)), Argument, "`two words`");
    let twice = map().param::<u32>("by").then(map().param::<f32>("by"));
    assert_refused!(build(twice), Argument, "`by`", "u32", "f32");
    assert_refused!(build(Map::choose("which", [])), Shader, "choose");
}

#[test]
#[ignore = "slow"]
fn bad_wgsl_quotes_the_users_line() {
    let rig = Path::PLAIN.rig();
    let cx = rig.context();
    for (body, line) in [
        ("let y = x;\nreturn y +* 2u;", "line 2: return y +* 2u;"),
        ("let y = missing(x);\nreturn y;", "line 1: let y = missing(x);"),
        ("let y = x;\n\nreturn y * 1.5f;", "line 3: return y * 1.5f;"),
        ("return vec2(x);", "line 1: return vec2(x);"),
        ("return x", "line 1: return x"),
        ("if x > 1u {\nreturn x;", "line 2: return x;"),
        ("let y = x;", "line 1: let y = x;"),
    ] {
        let map = Map::<u32, u32>::wgsl("return x;").then(Map::<u32, u32>::wgsl(body));
        assert_refused!(Transform::new(cx, map), Shader, line);
    }

    let helper = "fn twice(v: u32) -> u32 {\nreturn v + w;\n}";
    let map = Map::<u32, u32>::wgsl("return twice(x);").helpers(helper);
    assert_refused!(RadixSort::builder().map(map).build(cx), Shader, "line 2: return v + w;");
    assert_refused!(Reduce::new(cx, Monoid::wgsl(0u32, "return a + c;")), Shader, "return a + c;");
    assert_refused!(
        Select::new(cx, Predicate::<u32>::wgsl("return x;")),
        Shader,
        "line 1: return x;"
    );
}

#[test]
#[ignore = "slow"]
fn names_that_wgsl_already_has_break_nothing_else() {
    #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(C)]
    struct Probe {
        active: u32,
        height: f32,
    }
    upsweep::element!(Probe { active, height });

    let rig = Path::PLAIN.rig();
    let clamped = Map::<Probe, f32>::wgsl("return f32(x.active_) * clamp(x.height, min, max);");
    let map =
        clamped.param::<f32>("min").param::<f32>("max").then(Map::wgsl("return max(x, 1.0);"));
    let reduce = Reduce::builder(Monoid::<f32>::max()).map(map).build(rig.context()).unwrap();
    let probes = [(0, 9.0), (1, 7.0), (1, 3.0)].map(|(active, height)| Probe { active, height });
    let (probes, result) = (rig.upload(&probes).unwrap(), rig.scalar(0.0).unwrap());
    rig.run(&reduce.bind(&probes, &result).arg("min", 2f32).arg("max", 5f32).plan().unwrap())
        .unwrap();
    assert_eq!(rig.read_scalar_blocking(&result).unwrap(), 5.0);
}

#[test]
#[ignore = "slow"]
fn an_undeclared_name_is_never_one_of_the_kernels() {
    let rig = Path::SUBGROUPS.rig();
    for name in ["lanes", "thread", "TILE", "params.len"] {
        let body = format!("return x * {name};");
        assert_refused!(Transform::new(rig.context(), Map::<u32, u32>::wgsl(&body)), Shader, &body);
    }
}

#[test]
#[ignore = "slow"]
fn a_lone_workgroup_leaves_the_users_own_params_alone() {
    let rig = Path::PLAIN_SINGLE_PASS.small_tiles().tune("inlined_groups", "1").rig();
    let map = Map::<u32, u32>::wgsl("let params = Sizes(x); return params.len;");
    let copy = Transform::new(rig.context(), map.helpers("struct Sizes { len: u32 }")).unwrap();
    let (len, output) = (rig.scalar(2).unwrap(), rig.upload(&[9; 3]).unwrap());
    rig.run(&copy.bind(Indices::new(3).with_len(&len), &output).plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&output).unwrap(), [0, 1, 9]);
}
