//! What is refused, and how the error says so.

use upsweep::wgpu::{BufferUsages, Limits};
use upsweep::{
    Arg, Kernel, Map, Monoid, RadixSort, Reduce, RunLengthEncode, Scalar, Scan, Scatter,
    ScatterReduce, Select, Slice,
};

use crate::support::{NOOP, Path, Rig, assert_refused, buffer};

struct Kit {
    rig: Rig,
    reduce: Reduce<u32>,
    scan: Scan<u32>,
    sort: RadixSort<u32>,
    encode: RunLengthEncode<u32>,
    /// Of 100 items each.
    slices: [Slice<u32>; 3],
    count: Scalar<u32>,
}

fn kit() -> Kit {
    let rig = Path::PLAIN.rig();
    let cx = rig.context();
    Kit {
        reduce: Reduce::new(cx, Monoid::sum()).unwrap(),
        scan: Scan::exclusive(cx, Monoid::sum()).unwrap(),
        sort: RadixSort::new(cx).unwrap(),
        encode: RunLengthEncode::new(cx).unwrap(),
        slices: [(); 3].map(|()| rig.zeroed(100).unwrap()),
        count: rig.scalar(0).unwrap(),
        rig,
    }
}

impl Kit {
    /// Passes `bad` as each argument in turn, and has `check` look at the error and the name.
    fn in_every_role(
        &self,
        bad: &Slice<u32>,
        check: impl Fn(upsweep::Result<upsweep::Plan>, &str),
    ) {
        let Self { reduce, scan, sort, encode, slices: [a, b, c], count, .. } = self;
        let scalar = &Scalar::at(bad.buffer(), bad.offset());
        check(reduce.bind(bad, count).plan(), "`input`");
        check(reduce.bind(&a.with_len(scalar), count).plan(), "`input's length`");
        check(reduce.bind(a, scalar).plan(), "`result`");
        check(reduce.bind(a, count).initial(scalar).plan(), "`initial`");
        check(scan.bind(bad, a).plan(), "`input`");
        check(scan.bind(a, bad).plan(), "`output`");
        check(scan.bind(a, b).initial(scalar).plan(), "`initial`");
        check(scan.bind(a, b).total(scalar).plan(), "`total`");
        check(sort.bind(bad).plan(), "`keys`");
        check(sort.bind(a).values(bad).plan(), "`values`");
        check(sort.bind(a).indices(bad).plan(), "`indices`");
        check(sort.bind(a).output(bad).plan(), "`output`");
        check(sort.bind(a).values(b).output(c).output_values(bad).plan(), "`output_values`");
        check(encode.bind(bad, count).plan(), "`input`");
        check(encode.bind(a, scalar).plan(), "`run_count`");
        check(encode.bind(a, count).values(bad).plan(), "`values`");
        check(encode.bind(a, count).lengths(bad).plan(), "`lengths`");
        check(encode.bind(a, count).offsets(bad).plan(), "`offsets`");
        check(encode.bind(a, count).written(scalar).plan(), "`written`");
    }
}

#[test]
fn a_missing_usage() {
    let kit = kit();
    let vertices = Slice::new(&buffer(kit.rig.device(), 400, BufferUsages::VERTEX));
    kit.in_every_role(&vertices, |plan, name| assert_refused!(plan, Usage, name, "STORAGE"));

    let uniform = Scalar::at(&buffer(kit.rig.device(), 16, BufferUsages::UNIFORM), 0);
    assert_refused!(kit.reduce.bind(&kit.slices[0], &uniform).plan(), Usage, "`result`", "STORAGE");
}

#[test]
fn a_view_outside_its_buffer() {
    let kit = kit();
    let small = buffer(kit.rig.device(), 400, BufferUsages::STORAGE);
    kit.in_every_role(&Slice::at(&small, 400, 100), |plan, name| {
        assert_refused!(plan, OutOfBounds, name, "bytes 400..", "0..400");
    });
    kit.in_every_role(&Slice::at(&small, u64::MAX - 3, u32::MAX), |plan, name| {
        assert_refused!(plan, OutOfBounds, name);
    });
}

#[test]
fn a_range_outside_its_slice() {
    let Kit { reduce, sort, slices: [a, b, _], count, .. } = &kit();
    let sum = |slice: Slice<u32>| reduce.bind(&slice, count).plan();
    assert_refused!(sum(a.range(90..101)), OutOfBounds, "`input`", "90..101", "0..100");
    assert_refused!(sum(a.take(10).range(5..20).take(1)), OutOfBounds, "5..20", "0..10");
    assert_refused!(sum(a.range(..=u32::MAX)), OutOfBounds, "`input`");
    assert_refused!(reduce.bind(a, &b.take(0).first()).plan(), OutOfBounds, "`result`");
    assert_refused!(sort.bind(a).bits(8..33).plan(), OutOfBounds, "`bits`", "8..33", "0..32");

    let backwards = std::ops::Range { start: 9, end: 3 };
    assert_refused!(sum(a.range(backwards.clone())), OutOfBounds, "`input`", "9..3");
    assert_refused!(sort.bind(a).bits(backwards).plan(), OutOfBounds, "`bits`", "9..3");
}

#[test]
fn a_misaligned_offset() {
    let kit = kit();
    let odd = Slice::at(&buffer(kit.rig.device(), 800, BufferUsages::STORAGE), 6, 100);
    kit.in_every_role(&odd, |plan, name| {
        assert_refused!(plan, Misaligned, name, "byte 6", "multiple of 4");
    });
}

#[test]
fn a_destroyed_buffer() {
    let kit = kit();
    let destroyed = buffer(kit.rig.device(), 400, BufferUsages::STORAGE);
    destroyed.destroy();
    kit.in_every_role(&Slice::new(&destroyed), |plan, name| {
        assert_refused!(plan, Argument, name, "destroyed");
    });
}

#[test]
fn a_buffer_of_another_device() {
    let kit = kit();
    let foreign = Slice::new(&buffer(kit.rig.stranger(), 400, BufferUsages::STORAGE));
    kit.in_every_role(&foreign, |plan, name| {
        assert_refused!(plan, Argument, name, "another device")
    });
}

#[test]
fn an_output_that_is_too_small() {
    let Kit { scan, sort, encode, slices: [a, b, c], count, .. } = &kit();
    let short = &b.take(99);
    assert_refused!(scan.bind(a, short).plan(), TooSmall, "`output`", "99", "100");
    assert_refused!(scan.bind(&a.with_len(count), short).plan(), TooSmall, "`output`");
    assert_refused!(sort.bind(a).output(short).plan(), TooSmall, "`output`", "99", "100");
    assert_refused!(sort.bind(a).values(short).plan(), TooSmall, "`values`", "99", "100");
    assert_refused!(sort.bind(a).indices(short).plan(), TooSmall, "`indices`", "99", "100");
    assert_refused!(
        sort.bind(a).values(c).output_values(short).plan(),
        TooSmall,
        "`output_values`"
    );
    assert_refused!(encode.bind(a, count).offsets(&b.take(0)).plan(), TooSmall, "`offsets`");
}

#[test]
fn overlapping_arguments() {
    let Kit { reduce, scan, sort, encode, slices: [a, b, _], count, .. } = &kit();
    let (front, back) = (&a.range(..60), &a.range(40..));
    assert_refused!(scan.bind(front, back).plan(), Overlap, "`input`", "`output`", "160..240");
    assert_refused!(scan.bind(back, front).plan(), Overlap, "`input`", "`output`");
    assert_refused!(scan.bind(a, b).total(&b.first()).plan(), Overlap, "`output`", "`total`");
    assert_refused!(reduce.bind(a, &back.first()).plan(), Overlap, "`input`", "`result`");
    assert_refused!(sort.bind(front).output(back).plan(), Overlap, "`keys`", "`output`");
    assert_refused!(sort.bind(a).values(a).plan(), Overlap, "`keys`", "`values`");
    assert_refused!(sort.bind(a).indices(a).plan(), Overlap, "`keys`", "`indices`");
    assert_refused!(sort.bind(a).values(b).indices(b).plan(), Overlap, "`values`", "`indices`");
    assert_refused!(encode.bind(a, count).values(a).plan(), Overlap, "`input`", "`values`");
    let both = encode.bind(a, count).values(b).lengths(b);
    assert_refused!(both.plan(), Overlap, "`values`", "`lengths`");
    assert_refused!(
        encode.bind(a, count).written(count).plan(),
        Overlap,
        "`run_count`",
        "`written`"
    );
}

#[test]
fn sorted_values_with_nowhere_to_go() {
    let Kit { sort, slices: [a, b, c], .. } = &kit();
    assert_refused!(sort.bind(a).values(b).output(c).plan(), Argument, "`output_values`");
    assert_refused!(sort.bind(a).output_values(b).plan(), Argument, "`output_values`", ".values");
    let floats = Slice::<f32>::new(c.buffer());
    assert_refused!(sort.bind(a).values(b).output_values(&floats).plan(), Argument, "f32", "u32");
}

#[test]
fn a_gpu_length_on_the_indices_or_the_flags_alone() -> upsweep::Result<()> {
    let Kit { rig, slices: [a, b, c], count, .. } = &kit();
    let cx = rig.context();
    let (store, add) = (Scatter::new(cx)?, ScatterReduce::new(cx, Monoid::sum())?);
    let (select, kept) = (Select::flagged(cx)?, rig.scalar(0)?);
    let plans = |items: &Slice<u32>| {
        let directions = &b.with_len(count);
        [
            (store.bind(items, directions, c).plan(), "`indices`"),
            (add.bind(items, directions, c).plan(), "`indices`"),
            (select.bind(items, c, &kept).flags(directions).plan(), "`flags`"),
        ]
    };
    for (plan, name) in plans(a) {
        assert_refused!(plan, Argument, name, "put the length on `input`");
    }
    plans(&a.with_len(count)).into_iter().try_for_each(|(plan, _)| plan.map(drop))
}

#[test]
fn an_argument_that_nothing_declares() {
    let Kit { reduce, slices: [a, ..], count, .. } = &kit();
    assert_refused!(reduce.bind(a, count).arg("by", 1u32).plan(), Argument, "`by`", "unknown");
}

#[test]
fn a_refusal_records_nothing() {
    let Kit { rig, sort, slices: [a, b, _], .. } = &kit();
    let keys = Vec::from_iter((0..100).rev());
    rig.write(a, &keys).unwrap();
    let mut encoder = rig.encoder();
    assert_refused!(sort.bind(a).values(&b.take(5)).record(&mut encoder), TooSmall);
    assert_refused!(sort.bind(a).arg("by", 1u32).record(&mut encoder), Argument);
    rig.queue().submit([encoder.finish()]);
    assert_eq!(rig.read_blocking(a).unwrap(), keys);
}

#[test]
fn a_slice_past_the_binding_limit() {
    let limit = "max_storage_buffer_binding_size";
    let rig = Path::PLAIN.private_rig(&NOOP, |l| l.max_storage_buffer_binding_size = 1 << 16);
    let (items, count) = (rig.zeroed::<u32>(16_385).unwrap(), rig.scalar(0).unwrap());
    let reduce = Reduce::new(rig.context(), Monoid::sum()).unwrap();
    assert!(reduce.bind(&items.take(16_384), &count).plan().is_ok());
    assert_refused!(reduce.bind(&items, &count).plan(), Limit, "`input`", limit, "65540", "65536");
    let sort = RadixSort::new(rig.context()).unwrap();
    assert_refused!(sort.bind(&items).plan(), Limit, "`keys`", limit);
}

#[test]
fn a_limit_below_what_a_kernel_needs() {
    type Lower = fn(&mut Limits);
    let lowered: [(&str, Lower); 4] = [
        ("max_compute_workgroup_storage_size", |l| l.max_compute_workgroup_storage_size = 1024),
        ("max_compute_invocations_per_workgroup", |l| l.max_compute_invocations_per_workgroup = 32),
        ("max_compute_workgroup_size_x", |l| l.max_compute_workgroup_size_x = 32),
        ("max_storage_buffers_per_shader_stage", |l| *l = Limits::downlevel_defaults()),
    ];
    for (limit, lower) in lowered {
        let rig = Path::PLAIN.private_rig(&NOOP, lower);
        let (keys, values) = (rig.zeroed::<u32>(9000).unwrap(), rig.zeroed::<u32>(9000).unwrap());
        let sort = RadixSort::new(rig.context());
        assert_refused!(
            sort.and_then(|sort| sort.bind(&keys).values(&values).plan()),
            Limit,
            limit
        );
    }

    let rig = Path::PLAIN.folded_at(2).private_rig(&NOOP, |_| ());
    let (items, count) = (rig.zeroed::<u32>(1 << 20).unwrap(), rig.scalar(0).unwrap());
    let reduce = Reduce::new(rig.context(), Monoid::sum()).unwrap();
    let limit = "max_compute_workgroups_per_dimension";
    assert_refused!(reduce.bind(&items, &count).plan(), Limit, limit);
}

#[test]
fn too_many_dynamic_offsets_pass_a_limit() -> upsweep::Result<()> {
    let rig = Path::PLAIN.rig();
    let names = ["a", "b", "c", "d", "e"];
    let declare = |(k, name)| format!("@group(0) @binding({k}) var<storage> {name}: array<u32>;");
    let shader = String::from_iter(names.iter().enumerate().map(declare))
        + "@compute @workgroup_size(1) fn main() { _ = a[0] + b[0] + c[0] + d[0] + e[0]; }";
    let (kernel, slice) = (Kernel::new(rig.context(), &shader, "main")?, rig.zeroed::<u32>(1)?);
    let call = names.iter().fold(kernel.bind(), |call, name| call.arg(name, Arg::dynamic(&slice)));
    assert_refused!(
        call.workgroups(1, 1, 1).plan(),
        Limit,
        "max_dynamic_storage_buffers",
        "fewer arguments"
    );
    Ok(())
}

#[test]
fn too_many_tables_are_named_and_unwrap_shows_the_message() {
    let rig = Path::PLAIN.rig();
    let names = ["a", "b", "c", "d", "e", "f", "g"];
    let map = Map::<u32, u32>::wgsl(format!("return {}(x);", names.join("(x) + ")));
    let map = names.iter().fold(map, |map, name| map.table::<u32>(name));
    let sort = RadixSort::builder().map(map).build(rig.context());
    let slice = || rig.zeroed::<u32>(9).unwrap();
    let plan = sort.and_then(|sort| {
        names.iter().fold(sort.bind(&slice()), |call, name| call.arg(name, &slice())).plan()
    });
    assert_refused!(plan.clone(), Limit, "sort, which binds `keys`", "`g`", "fewer tables");
    let error = plan.unwrap_err();
    assert_eq!(format!("{error:?}"), error.to_string());
}
