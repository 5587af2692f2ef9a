//! Options that are given twice.

use upsweep::*;

use crate::support::{NOOP, Path, assert_refused, spread};

#[test]
#[ignore = "slow"]
fn a_second_map_is_refused() {
    let rig = Path::PLAIN.private_rig(&NOOP, |_| ());
    let (map, sum) = (|| Map::<u32, u32>::wgsl("return x + 1u;"), Monoid::<u32>::sum);
    macro_rules! check {
        ($($builder:expr => $($option:ident)*;)*) => {$($(
            let built = $builder.$option(map()).$option(map()).build(rig.context());
            assert_refused!(built, Argument, concat!("`", stringify!($option), "`"), "`Map::then`");
        )*)*};
    }
    check! {
        Reduce::builder(sum()) => map;
        Scan::builder(sum()) => map;
        ReduceByKey::<u32, _>::builder(sum()) => map;
        ScanByKey::<u32, _>::builder(sum()) => map;
        SegmentedReduce::builder(sum()) => map;
        SegmentedScan::builder(sum()) => map;
        ScatterReduce::builder(sum()) => map map_indices;
        Scatter::<u32>::builder() => map map_indices;
        ArgReduce::builder() => map;
        SegmentedArgReduce::builder() => map;
        RadixSort::builder() => map;
        SegmentedSort::builder() => map;
        TopK::builder() => map;
        SegmentedTopK::builder() => map;
        Merge::builder() => map;
        SortedSearch::builder() => map map_haystack;
        Select::builder(Predicate::wgsl("return true;")) => map;
        RunLengthEncode::builder() => map;
        RunLengthDecode::builder() => map;
        Histogram::builder() => map;
    }
}

#[test]
#[ignore = "slow"]
fn joined_maps_and_emits_run_as_written() -> Result<()> {
    let rig = spread(0);
    let [shift, square] = ["return x - 10;", "return x * x;"].map(Map::<i32, i32>::wgsl);
    let (items, squares, total) = (rig.upload(&[9, 11])?, rig.zeroed(2)?, rig.scalar(0)?);
    let reduce = Reduce::builder(Monoid::sum()).map(shift.clone().then(square.clone()));
    let select = Select::builder(Predicate::wgsl("return true;")).emit(shift).emit(square);
    rig.run(&reduce.build(rig.context())?.bind(&items, &total).plan()?)?;
    rig.run(&select.build(rig.context())?.bind(&items, &squares, &rig.scalar(0)?).plan()?)?;
    assert_eq!((rig.read_scalar_blocking(&total)?, rig.read_blocking(&squares)?), (2, vec![1, 1]));
    Ok(())
}

#[test]
#[ignore = "slow"]
fn no_slice_or_scalar_is_dropped() -> Result<()> {
    let rig = Path::PLAIN.small_tiles().private_rig(&NOOP, |_| ());
    let (cx, sum, rows) = (rig.context(), Monoid::<u32>::sum, Segments::fixed(3));
    let (slice, scalar) = (|| rig.zeroed::<u32>(9).unwrap(), || rig.scalar(0u32).unwrap());
    macro_rules! check {
        ($($call:expr => $($option:ident($argument:ident))*;)*) => {$({
            let check = |call: Result<Plan>, name: &str| assert_refused!(call, Argument, name, "given twice");
            $(check($call.$option(&$argument()).$option(&$argument()).plan(), concat!("`", stringify!($option), "`"));)*
        })*};
    }
    let (a, b, c, one) = (&slice(), &slice(), &slice(), &scalar());
    let select = Select::new(cx, Predicate::wgsl("return true;"))?;
    let merge_sort = MergeSort::new(cx, Less::wgsl("return a < b;"))?;
    check! {
        Reduce::new(cx, sum())?.bind(a, one) => initial(scalar);
        Scan::inclusive(cx, sum())?.bind(a, b) => initial(scalar) total(scalar);
        ReduceByKey::new(cx, sum())?.bind(a, b, c, one) => initial(scalar) keys(slice) written(scalar);
        ScanByKey::inclusive(cx, sum())?.bind(a, b, c) => initial(scalar);
        SegmentedReduce::new(cx, sum())?.bind(a, &rows, b) => initial(scalar);
        SegmentedScan::inclusive(cx, sum())?.bind(a, &rows, b) => initial(scalar);
        ArgReduce::min(cx)?.bind(a, one) => value(scalar) resume(scalar);
        SegmentedArgReduce::min(cx)?.bind(a, &rows, b) => local_indices(slice);
        RadixSort::new(cx)?.bind(a) => indices(slice) output(slice);
        SegmentedSort::new(cx)?.bind(a, &rows) => indices(slice) output(slice) local_indices(slice);
        merge_sort.bind(a) => indices(slice) output(slice);
        TopK::largest(cx)?.bind(a, b) => indices(slice) k(scalar) written(scalar);
        SegmentedTopK::largest(cx)?.bind(a, &rows, 1, b) => indices(slice) local_indices(slice) k(scalar) k_per_segment(slice);
        Merge::new(cx)?.bind(a, b, c) => written(scalar);
        SortedSearch::lower_bound(cx)?.bind(a, b, c) => upper_bounds(slice);
        select.bind(a, b, one) => flags(slice) indices(slice) rejected(slice) written(scalar);
        RunLengthEncode::new(cx)?.bind(a, one) => lengths(slice) offsets(slice) written(scalar);
        RunLengthDecode::new(cx)?.bind(a, one) => run_indices(slice) ranks(slice) written(scalar);
        DispatchArgs::new(cx)?.bind(a, 64, &rig.scalar([0; 3])?) => len(scalar);
    }

    let shader = "@group(0) @binding(0) var<storage, read_write> output: array<u32>;
        @compute @workgroup_size(1) fn main() { output[0] = 1u; }";
    let kernel = Kernel::new(cx, shader, "main")?;
    let call =
        |second| kernel.bind().arg("output", a).arg("output", second).workgroups(1, 1, 1).plan();
    assert_refused!(call(b), Argument, "`output`", "given twice");
    // The very same slice drops nothing.
    call(a).and(select.bind(a, b, one).indices(c).indices(c).plan()).map(drop)
}

#[test]
#[ignore = "slow"]
fn each_values_of_an_arg_reduction_gets_the_items() -> Result<()> {
    let rig = spread(0);
    let (least, items) =
        (SegmentedArgReduce::min(rig.context())?, rig.upload(&[4.0, 2.0, f32::NAN])?);
    for segments in [Segments::fixed(2), Segments::offsets(&rig.upload(&[0, 2, 3])?)] {
        let (indices, first, second) = (rig.zeroed(2)?, rig.zeroed(2)?, rig.zeroed(2)?);
        rig.run(&least.bind(&items, &segments, &indices).values(&first).values(&second).plan()?)?;
        assert_eq!(
            [rig.read_blocking(&first)?, rig.read_blocking(&second)?],
            [[2.0, f32::INFINITY]; 2]
        );
    }
    Ok(())
}
