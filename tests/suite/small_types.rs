//! Numbers of 8 and 16 bits, at any item of a buffer whose other bytes must not change.

use bytemuck::{cast_slice, pod_collect_to_vec};
use half::{bf16, f16};
use upsweep::*;

use crate::reference::{self, Ordered, gather};
use crate::support::{Exercise, Length, Path, Rig, Trial, assert_refused, spread};

macro_rules! ordered_halves {
    ($($half:ty),*) => {$(
        impl Ordered for $half {
            const ENDS: [Self; 2] = [Self::NEG_INFINITY, Self::INFINITY];

            fn compare(&self, other: &Self) -> std::cmp::Ordering {
                self.total_cmp(other)
            }

            fn encoded(self) -> u64 {
                if self.is_sign_negative() { !self.to_bits() } else { self.to_bits() | 1 << 15 }.into()
            }

            fn is_nan(self) -> bool {
                self.is_nan()
            }
        }
    )*};
}

ordered_halves!(f16, bf16);

fn items<T: Element>(t: &mut Trial<'_>, len: usize) -> Vec<T> {
    cast_slice::<u32, T>(&t.items(len as u32))[..len].into()
}

/// A slice between random bytes. It holds `before`, and must come to start with `after`.
fn placed<T: Element>(
    t: &mut Trial<'_>,
    name: &'static str,
    before: &[T],
    after: &[T],
) -> Slice<T> {
    let lead = t.rng.below(4) as usize * size_of::<T>();
    let mut words =
        Vec::from_iter((0..(lead + size_of_val(before)).div_ceil(4)).map(|_| t.rng.word()));
    let mut put = |items: &[T]| {
        bytemuck::cast_slice_mut(&mut words)[lead..][..size_of_val(items)]
            .copy_from_slice(cast_slice::<T, u8>(items));
        words.clone()
    };
    let whole = t.exactly(name, &put(before));
    t.expect(&whole, &put(after));
    Slice::at(whole.buffer(), whole.offset() + lead as u64, before.len() as u32)
}

/// The same for an input, with the case's kind of length.
fn input<T: Element>(t: &mut Trial<'_>, name: &'static str, before: &[T], after: &[T]) -> Slice<T> {
    let Length::Gpu(spare) = t.case.length else { return placed(t, name, before, after) };
    let all = [before, &items(t, spare as usize)].concat();
    placed(t, name, &all, after).with_len(&t.scalar(name, before.len() as u32))
}

fn output<T: Element>(t: &mut Trial<'_>, name: &'static str, room: u32, after: &[T]) -> Slice<T> {
    let before = items(t, room as usize);
    placed(t, name, &before, after)
}

pub fn sort<K: Key + Ordered, V: Element>(cx: &Context, descending: bool) -> Exercise {
    let builder = RadixSort::<K>::builder();
    let sort = if descending { builder.descending() } else { builder }.build(cx).unwrap();
    Box::new(move |t| {
        let (len, width) = (t.case.len as usize, 8 * size_of::<K>() as u32);
        let (keys, values) = (items::<K>(t, len), items::<V>(t, len));
        let bits = if t.rng.one_in(4) { 3..width - 1 } else { 0..width };
        let order = reference::sort_order(&keys, descending, Some(bits.clone()));
        let keys = input(t, "keys", &keys, &gather(&keys, &order));
        let all = [&values[..], &items(t, keys.capacity() as usize - len)].concat();
        sort.bind(&keys)
            .bits(bits)
            .values(&placed(t, "values", &all, &gather(&values, &order)))
            .plan()
    })
}

/// Bytes are negated in place, and then counted by channel in bins of four values.
pub fn negate_and_count(cx: &Context) -> Exercise {
    let negate = Transform::new(cx, Map::<i8, i8>::wgsl("return -x;")).unwrap();
    let histogram = Histogram::<i8>::new(cx).unwrap();
    Box::new(move |t| {
        let (bytes, channels) = (items::<i8>(t, t.case.len as usize), t.rng.pick(&[1, 3]));
        let negated = Vec::from_iter(bytes.iter().map(|x| x.wrapping_neg()));
        let mut expected = vec![0u32; 50 * channels];
        for (i, &x) in negated.iter().enumerate().filter(|(_, x)| (-100..100).contains(*x)) {
            expected[i % channels * 50 + (i32::from(x) + 100) as usize / 4] += 1;
        }
        let bytes = input(t, "input", &bytes, &negated);
        let counts = output(t, "counts", expected.len() as u32, &expected);
        let count =
            histogram.bind(&bytes, &counts, Bins::even(-100..100)).channels(channels as u32);
        Ok(negate.bind(&bytes, &bytes).plan()?.then(count.plan()?))
    })
}

#[test]
#[ignore = "slow"]
fn keys_and_values_are_sorted_in_place() {
    let (rig, other) = (spread(0), spread(1));
    rig.fuzz(12, &sort::<i8, u16>(rig.context(), true));
    other.fuzz(12, &sort::<f16, u8>(other.context(), false));
}

#[test]
#[ignore = "slow"]
fn a_sort_makes_only_the_passes_that_its_keys_need() {
    fn passes<K: Key>(rig: &Rig) -> usize {
        let (sort, keys) = (RadixSort::<K>::new(rig.context()).unwrap(), rig.zeroed(9000).unwrap());
        sort.bind(&keys).plan().unwrap().steps().filter(|it| it.label.ends_with("scatter")).count()
    }
    let rig =
        Path::OTHER_GPUS.tune("sampled_items", "0").private_rig(&crate::support::NOOP, |_| ());
    assert_eq!([passes::<u8>(&rig), passes::<f16>(&rig), passes::<u32>(&rig)], [1, 2, 4]);
}

#[test]
#[ignore = "slow"]
fn a_scan_wraps_and_takes_small_scalars() {
    let rig = spread(2);
    let scan = Scan::exclusive(rig.context(), Monoid::<i8>::sum()).unwrap();
    let exercise: Exercise = Box::new(move |t| {
        let (all, first) = (items::<i8>(t, t.case.len as usize), t.rng.word() as i8);
        let totals = reference::running_totals(&all, first, i8::wrapping_add);
        let (last, scanned) = totals.split_last().unwrap();
        let (all, total) =
            (input(t, "input", &all, scanned), placed(t, "total", &[first], &[*last]).first());
        scan.bind(&all, &all).initial(&total).total(&total).plan()
    });
    rig.fuzz(20, &exercise);
}

#[test]
#[ignore = "slow"]
fn flags_select() {
    let rig = spread(3);
    let select = Select::<u16>::flagged(rig.context()).unwrap();
    let (all, count) = (rig.zeroed(9).unwrap(), rig.scalar(0).unwrap());
    assert_refused!(select.bind(&all, &all, &count).plan(), Argument, "`.flags(..)`");
    assert_refused!(
        select.bind(&all, &all, &count).flags(&rig.zeroed::<u8>(8).unwrap()).plan(),
        TooSmall,
        "flags"
    );

    let exercise: Exercise = Box::new(move |t| {
        let all = items::<u16>(t, t.case.len as usize);
        let from = input(t, "input", &all, &[]);
        let flags = Vec::from_iter((0..from.capacity()).map(|_| t.rng.pick(&[0u8, 0, 1, 128])));
        let kept = gather(&all, &reference::partition(&all, |_, i| flags[i as usize] != 0).0);
        let (to, flags) =
            (output(t, "output", from.capacity(), &kept), placed(t, "flags", &flags, &[]));
        select.bind(&from, &to, &t.count("count", kept.len())).flags(&flags).plan()
    });
    rig.fuzz(20, &exercise);
}

#[test]
#[ignore = "slow"]
fn they_are_merged_ranked_counted_and_scattered() {
    let rig = spread(1);
    let cx = rig.context();
    let (merge, top) = (Merge::<f16>::new(cx).unwrap(), TopK::<f16>::largest(cx).unwrap());
    let (least, runs) =
        (ArgReduce::<f16>::min(cx).unwrap(), RunLengthEncode::<f16>::new(cx).unwrap());
    let scatter = Scatter::<f16>::new(cx).unwrap();
    let exercise: Exercise = Box::new(move |t| {
        let keys = items::<f16>(t, t.case.len as usize);
        let [rising, falling] = [false, true].map(|it| reference::sort_order(&keys, it, None));
        let (sorted, len) = (gather(&keys, &rising), keys.len() as u32);
        let (from, in_order) = (placed(t, "input", &keys, &[]), placed(t, "a", &sorted, &[]));
        let twice = Vec::from_iter(sorted.iter().flat_map(|&key| [key; 2]));
        let best = gather(&keys, &falling[..keys.len().min(7)]);
        let index = reference::arg_extreme(&keys, false);
        let value = output(t, "value", 1, &[index.map_or(f16::INFINITY, |at| keys[at as usize])]);
        let unique = reference::runs(&sorted).values;
        let plans = [
            merge.bind(&in_order, &in_order, &output(t, "output", 2 * len, &twice)).plan()?,
            top.bind(&from, &output(t, "output", 7, &best)).plan()?,
            least
                .bind(&from, &t.result("index", index.unwrap_or(!0)))
                .value(&value.first())
                .plan()?,
            runs.bind(&in_order, &t.count("run_count", unique.len()))
                .values(&output(t, "values", len, &unique))
                .plan()?,
            scatter
                .bind(
                    &in_order,
                    &t.exactly("indices", &rising),
                    &output(t, "output", len + 3, &keys),
                )
                .plan()?,
        ];
        Ok(plans.into_iter().collect())
    });
    rig.fuzz(12, &exercise);
}

fn mapped<A: Element, B: Element>(rig: &Rig, items: &[A], map: Map<A, B>) -> Vec<B> {
    let (transform, output) =
        (Transform::new(rig.context(), map).unwrap(), rig.zeroed(items.len() as u32).unwrap());
    rig.run(&transform.bind(&rig.upload(items).unwrap(), &output).plan().unwrap()).unwrap();
    rig.read_blocking(&output).unwrap()
}

macro_rules! conversions {
    ($($test:ident: $half:ty),*) => {$(
        /// Every value, and the floats at and beside the middle between each two.
        #[test]
        #[ignore = "slow"]
        fn $test() {
            let (rig, all) = (spread(0), Vec::from_iter((0..=u16::MAX).map(<$half>::from_bits)));
            let bits = |x: f32| if x.is_nan() { !0 } else { x.to_bits() };
            let wide = mapped(&rig, &all, Map::widen());
            assert!(wide.iter().map(|&x| bits(x)).eq(all.iter().map(|x| bits(x.to_f32()))));

            let middles = wide.windows(2).map(|pair| pair[0].midpoint(pair[1])).chain([65_520.0, 1e-30, f32::MAX]);
            let floats = Vec::from_iter(middles.flat_map(|x| [x.next_down(), x, x.next_up()]));
            let narrow: Vec<$half> = mapped(&rig, &floats, Map::wgsl("return x;"));
            for (&x, found) in floats.iter().zip(narrow) {
                assert_eq!(bits(found.to_f32()), bits(<$half>::from_f32(x).to_f32()), "{x:e}");
            }
        }
    )*};
}

conversions!(f16_is_rounded_to_even: f16, bf16_is_rounded_to_even: bf16);

#[test]
#[ignore = "slow"]
fn a_result_is_wrapped_before_the_next_operator_sees_it() {
    let next = Map::<u8, i8>::wgsl("return i32(x) + 1;").then(Map::widen());
    assert_eq!(mapped(&spread(0), &[0, 127, 255], next), [1, -128, 0]);
}

#[test]
#[ignore = "slow"]
fn sums_accumulate_wider_and_monoids_have_their_own_identities() -> Result<()> {
    fn reduced<T: Element, In: Element>(
        rig: &Rig,
        reduce: Reduce<T, In>,
        items: &[In],
    ) -> Result<T> {
        let (result, len) = (rig.zeroed(1)?.first(), rig.scalar(items.len() as u32)?);
        let input = rig.upload(&[items, &[In::zeroed()]].concat())?.with_len(&len);
        rig.run(&reduce.bind(&input, &result).plan()?)?;
        rig.read_scalar_blocking(&result)
    }
    let rig = spread(0);
    let cx = rig.context();
    let wide = Reduce::builder(Monoid::<f32>::sum()).map(Map::<f16, f32>::widen()).build(cx)?;
    assert_eq!(reduced(&rig, wide, &[f16::MAX; 100])?, 6_550_400.0);
    assert_eq!(reduced(&rig, Reduce::new(cx, Monoid::<i16>::min())?, &[])?, i16::MAX);
    assert_eq!(reduced(&rig, Reduce::new(cx, Monoid::<u8>::product())?, &[3, 5, 19])?, 29);
    let halves = [1.5, -4.0].map(f16::from_f32);
    assert_eq!(reduced(&rig, Reduce::new(cx, Monoid::product())?, &halves)?.to_f32(), -6.0);
    assert_eq!(
        reduced(&rig, Reduce::new(cx, Monoid::<bf16>::max())?, &[bf16::NAN])?,
        bf16::NEG_INFINITY
    );
    Ok(())
}

#[test]
#[ignore = "slow"]
fn they_are_parameters_tables_and_bins() -> Result<()> {
    let rig = spread(0);
    let look_up =
        Map::<u32, i32>::wgsl("return t(x) * by + plus;").table::<i8>("t").param::<i16>("by");
    let transform = Transform::new(rig.context(), look_up.param::<i8>("plus"))?;
    let (bytes, output) = (rig.upload(&[9i8, -2, 3, 4, 5])?, rig.zeroed(3)?);
    let call = transform.bind(Indices::new(3), &output).arg("t", &bytes.range(1..3));
    rig.run(&call.arg("by", -300i16).arg("plus", &bytes.range(3..).first()).plan()?)?;
    assert_eq!(rig.read_blocking(&output)?, [604, -896, 4]);

    let halves = rig.upload(&[-1.0, -0.0, 0.33, 0.34, 1.0, 2.0].map(f16::from_f32))?;
    let bins = Bins::even_inclusive(f16::ZERO..=f16::ONE);
    rig.run(
        &Histogram::new(rig.context())?.bind(&halves, &Slice::new(output.buffer()), bins).plan()?,
    )?;
    assert_eq!(rig.read_blocking(&output)?, [2, 1, 1]);
    Ok(())
}

#[test]
#[ignore = "slow"]
fn a_scatter_into_no_bytes_drops_them_all() -> Result<()> {
    let rig = spread(0);
    let (bytes, output) = (rig.upload(&[1u8, 2])?, rig.upload(&[7u8; 4])?);
    let scatter = Scatter::new(rig.context())?;
    rig.run(&scatter.bind(&bytes, Indices::new(2), &output.range(1..1)).plan()?)?;
    assert_eq!(rig.read_blocking(&output)?, [7; 4]);
    Ok(())
}

#[test]
#[ignore = "slow"]
fn the_host_reads_and_writes_any_bytes() -> Result<()> {
    let (rig, mut model) = (spread(0), Vec::from_iter(0..13u8));
    let bytes = rig.upload(&model)?;
    for (start, len) in [(1, 1), (3, 2), (2, 9), (4, 8), (8, 5), (13, 0)] {
        let new = Vec::from_iter((0..len).map(|k| 10 * start as u8 + k));
        rig.write(&bytes.range(start..), &new)?;
        model[start as usize..][..new.len()].copy_from_slice(&new);
        assert_eq!(rig.read_blocking(&bytes)?, model);
        assert_eq!(rig.read_blocking(&bytes.range(start..).take(len.into()))?, new);
    }
    let pairs = Slice::<u16>::at(bytes.buffer(), 2, 3);
    assert_eq!(rig.read_blocking(&pairs)?, pod_collect_to_vec::<u8, u16>(&model[2..8]));
    assert_refused!(
        rig.read_blocking(&Slice::<u16>::at(bytes.buffer(), 1, 3)),
        Misaligned,
        "multiple of 2"
    );

    let widen = Transform::new(rig.context(), Map::<u8, u32>::widen())?;
    assert_refused!(
        widen.bind(&bytes.take(2), &Slice::new(bytes.buffer())).plan(),
        Overlap,
        "output"
    );
    Ok(())
}

#[test]
#[ignore = "slow"]
fn a_length_that_may_take_in_padding_is_refused() -> Result<()> {
    let rig = spread(0);
    let padded = rig.upload(&[-80.0, -73.7, -90.0].map(f16::from_f32))?;
    let (guessed, index) = (Slice::<f16>::new(padded.buffer()), rig.scalar(9)?);
    let greatest = ArgReduce::max(rig.context())?;
    for input in [guessed.clone(), guessed.range(1..), guessed.take(5)] {
        assert_refused!(
            greatest.bind(&input, &index).plan(),
            Argument,
            "`input`",
            "`Slice::at(",
            "`.take(len)`"
        );
    }
    for input in [guessed.take(3), guessed.range(..3), guessed.with_len(&rig.scalar(3)?)] {
        rig.run(&greatest.bind(&input, &index).plan()?)?;
        assert_eq!(rig.read_scalar_blocking(&index)?, 1);
    }
    Ok(())
}

#[test]
#[ignore = "slow"]
fn a_kernel_takes_them_only_as_whole_integer_words() -> Result<()> {
    let rig = spread(0);
    let plan = |declared: &str, arg: Arg| {
        let shader = format!(
            "struct Pair {{ first: u32, second: u32 }} @group(0) @binding(0) var<storage, {declared}>;
            @compute @workgroup_size(1) fn main() {{ _ = &it; }}"
        );
        Kernel::new(rig.context(), &shader, "main")?
            .bind()
            .arg("it", arg)
            .workgroups(1, 1, 1)
            .plan()
    };
    let (bytes, halves, pairs) =
        (rig.zeroed::<u8>(8)?, rig.zeroed::<f16>(2)?, rig.zeroed::<(u8, u32)>(1)?);
    assert_eq!(plan("read_write> it: array<u32", (&bytes).into()).err(), None);
    assert_eq!(plan("read> it: array<u32", (&bytes.take(3)).into()).err(), None);
    assert_refused!(
        plan("read_write> it: array<u32", (&bytes.take(5)).into()),
        Argument,
        "whole words"
    );
    assert_refused!(plan("read> it: array<f32", (&halves).into()), Argument, "Slice<f16>");
    assert_refused!(plan("read> it: array<Pair", (&pairs).into()), Argument, "pair_u8_u32");

    let odd = crate::support::buffer(rig.device(), 6, wgpu::BufferUsages::COPY_SRC);
    assert_refused!(rig.read_blocking(&Slice::<u16>::at(&odd, 0, 3)), Argument, "pad its buffer");
    Ok(())
}
