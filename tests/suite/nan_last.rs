//! numpy's order of floats.

use upsweep::*;

use crate::reference::{self, gather, nan_last};
use crate::support::{Case, Exercise, Shape, spread};

const AWKWARD: [Shape; 2] = [Shape::Extremes, Shape::Uniform];

fn order<K: Copy + Into<f64>>(keys: &[K], descending: bool) -> Vec<u32> {
    let rising = |a: &K, b: &K| nan_last((*a).into(), (*b).into());
    reference::order_by(keys, |a, b| if descending { rising(b, a) } else { rising(a, b) })
}

#[test]
#[ignore = "slow"]
fn all_that_orders_floats_can_put_nan_last() -> Result<()> {
    let rig = spread(1);
    let cx = rig.context();
    let (sort, rows) = (
        RadixSort::builder().nan_last().build(cx)?,
        SegmentedSort::builder().descending().nan_last().build(cx)?,
    );
    let (top, each) =
        (TopK::builder().nan_last().build(cx)?, SegmentedTopK::builder().nan_last().build(cx)?);
    let (arg, args) = (
        ArgReduce::builder().nan_last().max().build(cx)?,
        SegmentedArgReduce::builder().max().nan_last().build(cx)?,
    );
    let (merge, search) = (
        Merge::builder().nan_last().build(cx)?,
        SortedSearch::<f32>::builder().nan_last().build(cx)?,
    );
    let exercise: Exercise = Box::new(move |t| {
        let (input, keys) = t.input::<f32>("keys");
        let ([rising, falling], len) =
            ([false, true].map(|it| order(&keys, it)), keys.len() as u32);
        let (sorted, all) = (gather(&keys, &rising), Segments::fixed(len));
        let (in_order, both) = (t.exactly("a", &sorted), sorted.repeat(2));
        let [up, down, best, best_of_row, merged] = [
            &sorted,
            &gather(&keys, &falling),
            &gather(&keys, &falling[..9]),
            &gather(&keys, &falling[..9]),
            &gather(&both, &order(&both, false)),
        ]
        .map(|items| {
            let output = t.sized_output("output", items.len() as u32);
            t.expect(&output, items);
            output
        });
        let below =
            |&x: &f32| sorted.partition_point(|&it| nan_last(it.into(), x.into()).is_lt()) as u32;
        let (bounds, first) = (t.output("output", len), t.output("indices", 1));
        t.expect(&bounds, &Vec::from_iter(keys.iter().map(below)));
        t.expect(&first, &falling[..1]);
        let plans = [
            sort.bind(&input).output(&up).plan()?,
            rows.bind(&input, &all).output(&down).plan()?,
            top.bind(&input, &best).plan()?,
            each.bind(&input, &all, 9, &best_of_row).plan()?,
            ArgReduce::<f32>::bind(&arg, &input, &t.result("index", falling[0])).plan()?,
            SegmentedArgReduce::<f32>::bind(&args, &input, &all, &first).plan()?,
            merge.bind(&in_order, &in_order, &merged).plan()?,
            search.bind(&in_order, &input, &bounds).plan()?,
        ];
        Ok(plans.into_iter().collect())
    });
    AWKWARD.into_iter().for_each(|shape| rig.check(Case { shape, ..Case::of(400) }, &exercise));
    Ok(())
}

#[test]
#[ignore = "slow"]
fn wide_and_narrow_floats_keep_their_bits() -> Result<()> {
    fn check<K: Key + Into<f64>>(keys: &[K]) -> Result<()> {
        let rig = spread(1);
        let (sort, slice) =
            (RadixSort::<K>::builder().nan_last().build(rig.context())?, rig.upload(keys)?);
        rig.run(&sort.bind(&slice).plan()?)?;
        let [found, expected] = [rig.read_blocking(&slice)?, gather(keys, &order(keys, false))];
        assert_eq!(bytemuck::cast_slice::<K, u8>(&found), bytemuck::cast_slice::<K, u8>(&expected));
        Ok(())
    }
    let keys = [-f64::NAN, 0.0, f64::INFINITY, -0.0, f64::NAN, 0.0, -1.0, f64::NEG_INFINITY];
    check(&keys).and(check(&keys.map(half::f16::from_f64)))
}

#[test]
#[ignore = "slow"]
fn a_maximum_finds_nan() -> Result<()> {
    let rig = spread(1);
    let op = Monoid::<f32>::max().helpers("const UNUSED = 1;").zip(Monoid::max_f64()).nan_last();
    let items = rig.upload(&[(1.0, 2.0), (-f32::NAN, 1.0), (9.0, -f64::NAN)])?;
    rig.run(&Scan::inclusive(rig.context(), op)?.bind(&items, &items).plan()?)?;
    assert_eq!(format!("{:?}", rig.read_blocking(&items)?), "[(1.0, 2.0), (NaN, 2.0), (NaN, NaN)]");
    Ok(())
}

#[test]
#[ignore = "slow"]
fn extremes_take_nan_as_the_least_or_the_greatest() -> Result<()> {
    let rig = spread(1);
    let singles = Monoid::<f32>::min().zip(Monoid::<half::f16>::max());
    let op = singles.zip(Monoid::min_f64().zip(Monoid::max_f64()));
    let item = |x: f64| ((x as f32, half::f16::from_f64(x)), (x, x));
    let items = rig.upload(&[f64::NAN, -f64::NAN, 1.0, f64::INFINITY].map(item))?;
    let nan = f64::NAN;
    for (op, expected) in [
        (op.clone().nan_last(), [[nan, nan], [nan, nan], [1.0, nan], [1.0, nan]]),
        (op.nan_last().nan_first(), [[nan, nan], [nan, nan], [nan, 1.0], [nan, f64::INFINITY]]),
    ] {
        let output = rig.zeroed(4)?;
        rig.run(&Scan::inclusive(rig.context(), op)?.bind(&items, &output).plan()?)?;
        let expected = expected
            .map(|[least, most]| ((least as f32, half::f16::from_f64(most)), (least, most)));
        assert_eq!(format!("{:?}", rig.read_blocking(&output)?), format!("{expected:?}"));
    }
    let (least, result) =
        (Reduce::new(rig.context(), Monoid::min().nan_last())?, rig.scalar(0.0f32)?);
    rig.run(&least.bind(&rig.upload(&[f32::NAN; 2])?, &result).plan()?)?;
    assert!(rig.read_scalar_blocking(&result)?.is_nan());
    Ok(())
}

#[test]
#[ignore = "slow"]
fn an_arg_minimum_finds_the_first_nan_if_that_is_least() -> Result<()> {
    let rig = spread(1);
    let items = rig.upload(&[f32::NEG_INFINITY, f32::NAN, -f32::NAN, 1.0, 0.0, -0.0])?;
    let (index, indices) = (rig.scalar(9)?, rig.zeroed(2)?);
    let whole = ArgReduce::builder().nan_first().build(rig.context())?;
    let by_row = SegmentedArgReduce::builder().nan_first().build(rig.context())?;
    rig.run(&whole.bind(&items, &index).plan()?)?;
    rig.run(&by_row.bind(&items, &Segments::fixed(3), &indices).plan()?)?;
    assert_eq!((rig.read_scalar_blocking(&index)?, rig.read_blocking(&indices)?), (1, vec![1, 4]));
    Ok(())
}

#[test]
#[ignore = "slow"]
fn an_arg_minimum_finds_nan_only_if_there_is_nothing_else() -> Result<()> {
    let rig = spread(1);
    let least = ArgReduce::<f32>::builder().nan_last().build(rig.context())?;
    for (items, first) in [([-f32::NAN, 0.0, -0.0], 1), ([f32::NAN, -f32::NAN, f32::NAN], 0)] {
        let index = rig.scalar(9)?;
        rig.run(&least.bind(&rig.upload(&items)?, &index).plan()?)?;
        assert_eq!(rig.read_scalar_blocking(&index)?, first);
    }
    Ok(())
}

#[test]
#[ignore = "slow"]
fn a_block_sorts_so_too() -> Result<()> {
    let rig = spread(1);
    let shader = "@group(0) @binding(0) var<storage, read_write> keys: array<u32>;
        @compute @workgroup_size(5) fn main(@builtin(local_invocation_index) i: u32) {
            keys[i] = by_sort(array(bitcast<f32>(keys[i])), i).origins[0];
        }";
    let rising = Block::sort::<f32>("by", 5, 1).nan_last();
    for (block, order) in
        [(rising.clone().descending(), [0, 2, 1, 3, 4]), (rising, [4, 1, 3, 2, 0])]
    {
        let keys = rig.upload(&[-f32::NAN, 0.0, f32::INFINITY, -0.0, -1.0].map(f32::to_bits))?;
        let kernel = Kernel::new(rig.context(), &block.add_to(rig.context(), shader)?, "main")?;
        rig.run(&kernel.bind().arg("keys", &keys).workgroups(1, 1, 1).plan()?)?;
        assert_eq!(rig.read_blocking(&keys)?, order);
    }
    Ok(())
}
