//! Monoids, maps and inputs that are zipped.

use upsweep::*;

use crate::support::Path;

#[test]
fn several_columns_take_one_pass_on_a_default_device() -> Result<()> {
    let rig = Path::PLAIN_SINGLE_PASS.small_tiles().rig();
    let (ages, prices) = (
        Vec::from_iter((0..3000).map(|k| (k % 200) as u8)),
        Vec::from_iter((0..3000).map(f64::from)),
    );
    type Row = ((u8, f64), [i32; 2]);
    let count = Map::<Row, u32>::wgsl("return 1u;");
    let columns =
        count.zip(Map::wgsl("return x;")).zip(Map::<Row, f64>::wgsl("return x.first.second;"));
    let latest = Monoid::wgsl([-1, -1], "return select(a, b, b.x >= least);").param::<i32>("least");
    let op = Monoid::<u32>::sum()
        .zip(Monoid::<u8>::max().zip(Monoid::sum_f64()).zip(latest))
        .zip(Monoid::min_f64());
    let reduce = Reduce::builder(op).map(columns).build(rig.context())?;

    let places = rig.upload(&Vec::from_iter((0..3005).map(|k| [k % 7 - 3, k])))?;
    let rows = Input::zip(Input::zip(&rig.upload(&ages)?, &rig.upload(&prices)?), &places);
    let result = rig.zeroed(1)?.first();
    let plan = reduce.bind(&rows, &result).arg("least", 3).plan()?;
    rig.run(&plan)?;
    assert_eq!(rig.read_scalar_blocking(&result)?, ((3000, ((199, 4_498_500.0), [3, 2995])), 0.0));
    assert_eq!(plan.steps().count(), 1);
    Ok(())
}

#[test]
fn pairs_are_reduced_by_key() -> Result<()> {
    let rig = Path::PLAIN_SINGLE_PASS.small_tiles().rig();
    let reduce = ReduceByKey::new(rig.context(), Monoid::<i32>::sum().zip(Monoid::<i32>::min()))?;
    // The bytes beside a small number are padding.
    let words = rig.upload(&[1u32 << 24 | 7, 5, 1 << 24 | 8, 5, 2 << 24, 5])?;
    let (keys, values) = (Slice::<(u8, u32)>::new(words.buffer()), rig.upload(&[4, -1, 9])?);
    let (totals, count) = (rig.zeroed(2)?, rig.scalar(0)?);
    rig.run(&reduce.bind(&keys, Input::zip(&values, &values), &totals, &count).plan()?)?;
    assert_eq!(rig.read_blocking(&totals)?, [(3, -1), (9, 9)]);
    Ok(())
}

/// The least of these lengths is a deeper formula than one setup dispatch can evaluate. If each has a buffer of its
/// own, it also reads more than that dispatch can bind.
#[test]
#[ignore = "slow"]
fn a_zip_is_as_long_as_the_shortest_of_many_gpu_lengths() -> Result<()> {
    macro_rules! zip {
        ($each:ident: $only:literal) => { $each($only) };
        ($each:ident: $first:literal $($rest:literal)+) => {
            Input::zip($each($first), zip!($each: $($rest)+))
        };
    }
    let rig = Path::PLAIN.rig();
    let count =
        Reduce::builder(Monoid::<u32>::sum()).map(Map::wgsl("return 1u;")).build(rig.context())?;
    let shared = rig.upload(&[99u32; 16])?;
    let together = Vec::from_iter((0..15).map(|k| shared.range(k..).first()));
    let apart = Vec::from_iter((0..15).map(|_| rig.scalar(99).unwrap()));
    for lens in [together, apart] {
        let (part, total) =
            (|k: usize| Indices::new(100).with_len(&lens[k]), shared.range(15..).first());
        let plan = count.bind(zip!(part: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14), &total).plan()?;
        for (len, least) in lens.iter().zip(40..) {
            rig.write_scalar(len, least)?;
            rig.run(&plan)?;
            assert_eq!(rig.read_scalar_blocking(&total)?, least);
            rig.write_scalar(len, 99)?;
        }
    }
    Ok(())
}
