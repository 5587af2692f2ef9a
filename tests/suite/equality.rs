//! Which keys are equal, for runs and the primitives by key.

use bytemuck::{Pod, Zeroable, cast, cast_slice};
use half::{bf16, f16};
use upsweep::*;

use crate::reference::Equal;
use crate::support::types::{Body, Kib8, Particle, Ragged};
use crate::support::{Case, Op, Rig, Shape, assert_refused, spread};
use crate::{keyed, run_length_encode, scan};

impl Equal for f16 {
    fn equals(&self, other: &Self) -> bool {
        self.to_f32().equals(&other.to_f32())
    }
}

impl Equal for Particle {
    fn equals(&self, other: &Self) -> bool {
        cast::<_, [f32; 4]>(*self).equals(&cast(*other))
    }
}

impl Equal for Body {
    fn equals(&self, other: &Self) -> bool {
        let integers = |it: &Self| (it.id, it.charge, it.flags);
        integers(self) == integers(other) && self.particle.equals(&other.particle)
    }
}

impl Equal for Ragged {
    fn equals(&self, other: &Self) -> bool {
        let floats = |it: &Self| cast::<_, [f32; 64]>([it.left, it.right]);
        (self.scale, self.offset) == (other.scale, other.offset)
            && floats(self).equals(&floats(other))
    }
}

/// The lengths of the runs of `keys`, which all three primitives must agree on.
fn lengths<K: Storable>(rig: &Rig, keys: &impl AsInput<K>, len: u32) -> Result<Vec<u32>> {
    let (cx, ones) = (rig.context(), rig.upload(&vec![1u32; len as usize])?);
    let [lengths, totals, ranks] = [(); 3].map(|()| rig.zeroed::<u32>(len).unwrap());
    let (runs, groups) = (rig.scalar(0)?, rig.scalar(0)?);
    rig.run(&Plan::from_iter([
        RunLengthEncode::new(cx)?.bind(keys.as_input(), &runs).lengths(&lengths).plan()?,
        ReduceByKey::new(cx, Monoid::sum())?.bind(keys, &ones, &totals, &groups).plan()?,
        ScanByKey::exclusive(cx, Monoid::sum())?.bind(keys, &ones, &ranks).plan()?,
    ]))?;
    let lengths = rig.read_blocking(&lengths.with_len(&runs))?;
    assert_eq!(rig.read_blocking(&totals.with_len(&groups))?, lengths);
    assert_eq!(rig.read_blocking(&ranks)?, Vec::from_iter(lengths.iter().flat_map(|&len| 0..len)));
    Ok(lengths)
}

#[test]
#[ignore = "slow"]
fn unique_after_a_sort_has_one_zero() -> Result<()> {
    let rig = spread(0);
    let items = rig.upload(&[0.0f32, -0.0, 0.0, -0.0, 0.0, 1.0])?;
    let (count, unique) = (rig.scalar(0)?, rig.zeroed(6)?);
    let sort = RadixSort::builder().nan_last().build(rig.context())?.bind(&items).plan()?;
    let encode = RunLengthEncode::new(rig.context())?;
    rig.run(&sort.then(encode.bind(&items, &count).values(&unique).plan()?))?;
    assert_eq!(format!("{:?}", rig.read_blocking(&unique.with_len(&count))?), "[0.0, 1.0]");
    Ok(())
}

#[test]
#[ignore = "slow"]
fn the_zeros_are_one_key_and_so_are_the_nans() -> Result<()> {
    fn check<K: Storable>(rig: &Rig, convert: fn(f64) -> K, least: K, odd_nan: K) -> Result<()> {
        let [zero, negative, nan, up, down] =
            [0.0, -0.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY].map(convert);
        let keys = [negative, zero, least, nan, convert(-f64::NAN), odd_nan, up, down];
        assert_eq!(lengths(rig, &rig.upload(&keys)?, 8)?, [2, 1, 3, 1, 1]);
        Ok(())
    }
    let rig = spread(0);
    check(&rig, |x| x as f32, f32::from_bits(1), f32::from_bits(0x7f80_0001))?;
    check(&rig, |x| x, f64::from_bits(1), f64::from_bits(0x7ff0_0000_0000_0001))?;
    check(&rig, f16::from_f64, f16::from_bits(1), f16::from_bits(0x7c01))?;
    check(&rig, bf16::from_f64, bf16::from_bits(1), bf16::from_bits(0x7f81))
}

#[test]
#[ignore = "slow"]
fn integers_keep_those_bits_apart_and_padding_does_not_count() -> Result<()> {
    let rig = spread(0);
    // A byte is the top of its word in a pair, and the rest of that is padding.
    let words = [[0, 0, 0], [0xff, 0, 1 << 31], [0, 1 << 31, 0], [1 << 24, 1 << 31, 0u32]];
    let keys = Slice::<(u8, (u32, f32))>::new(rig.upload(&words)?.buffer());
    assert_eq!(lengths(&rig, &keys, 4)?, [2, 1, 1]);
    Ok(())
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Long {
    samples: [f32; 17],
    id: u32,
    weight: f64,
}
element!(Long { samples, id, weight });

#[test]
#[ignore = "slow"]
fn long_keys_are_compared_by_value_too() -> Result<()> {
    let (rig, zero) = (spread(0), Long::zeroed());
    let nan = Long { weight: f64::NAN, ..zero };
    let keys = rig.upload(&[
        Long { samples: [-0.0; 17], weight: -0.0, ..zero },
        zero,
        Long { id: 1 << 31, ..zero },
        Long { weight: f64::from_bits(1), ..zero },
        nan,
        Long { weight: f64::from_bits(0xfff0_0000_0000_0001), ..zero },
    ])?;
    assert_eq!(lengths(&rig, &keys, 6)?, [2, 1, 1, 2]);
    let tagged = Input::zip(&keys, &rig.upload(&[0u8, 0, 0, 0, 0, 1])?);
    assert_eq!(lengths(&rig, &tagged, 6)?, [2, 1, 1, 1, 1]);
    Ok(())
}

#[test]
#[ignore = "slow"]
fn structs_and_long_keys_match_the_reference() {
    let rig = spread(1);
    let (cx, sum) = (rig.context(), Op::<u32>::sum);
    for exercise in [
        run_length_encode::exercise::<Body>(cx, &["values"]),
        run_length_encode::exercise::<[f32; 17]>(cx, run_length_encode::ALL),
        keyed::reduce_exercise::<[f32; 17], u32>(cx, sum()),
        keyed::scan_exercise::<[f32; 17], u32>(cx, sum(), scan::INCLUSIVE),
    ] {
        rig.check(Case { shape: Shape::Extremes, ..Case::of(2000) }, &exercise);
        rig.fuzz_with(8, Case::strategy(2500), &exercise);
    }
}

#[test]
#[ignore = "slow"]
fn the_longest_key_is_encoded_and_a_longer_one_refused() -> Result<()> {
    let rig = spread(0);
    let mut items = vec![[7u32; 2047]; 3];
    items[2][2046] = 8;
    let (count, values) = (rig.scalar(0)?, rig.zeroed(3)?);
    let encode = RunLengthEncode::new(rig.context())?;
    rig.run(&encode.bind(&rig.upload(&items)?, &count).values(&values).plan()?)?;
    let found = rig.read_blocking(&values.with_len(&count))?;
    assert!(cast_slice::<_, u32>(&found) == cast_slice::<_, u32>(&items[1..]));

    assert_refused!(RunLengthEncode::<Kib8>::new(rig.context()), Limit, "`Kib8`", "8188");
    let by_key = ReduceByKey::<Kib8, u32>::new(rig.context(), Monoid::sum());
    assert_refused!(by_key, Limit, "`Kib8`", "8188");
    Ok(())
}
