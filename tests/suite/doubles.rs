//! Sums and extremes of `f64`, with the device's feature and without.

use upsweep::wgpu::{Features, Limits};
use upsweep::*;

use crate::support::{Op, REAL, Rng, Shape, spread};
use crate::{reduce, scan};

fn check_additions(gpu: &Gpu) {
    let mut rng = Rng(8);
    let mut pairs: Vec<(f64, f64)> = Vec::new();
    for shape in [Shape::Uniform, Shape::Extremes] {
        let [a, b] = [(); 2].map(|()| rng.items::<u64>(shape, 4000));
        for (a, b) in a.into_iter().zip(b) {
            // Most random pairs are too far apart to round, or to cancel.
            let near = (a ^ (b >> rng.below(64))).wrapping_add(u64::from(rng.below(60)) << 52);
            let subnormal = |bits: u64| bits & !(0x7fe << 52);
            let all = [
                (a, b),
                (a, near),
                (a, a ^ 1 << 63 ^ (b >> (12 + rng.below(52)))),
                (subnormal(a), subnormal(b)),
            ];
            pairs.extend(all.map(|(a, b)| (f64::from_bits(a), f64::from_bits(b))));
        }
    }
    pairs.extend([(-0.0, -0.0), (1.0, -1.0), (f64::MAX, f64::MAX), (f64::MAX, 2f64.powi(970))]);
    let add =
        Transform::new(gpu.context(), Map::wgsl("return add_f64(x.first, x.second);")).unwrap();
    let sums = gpu.zeroed::<f64>(pairs.len() as u32).unwrap();
    gpu.run(&add.bind(&gpu.upload(&pairs).unwrap(), &sums).plan().unwrap()).unwrap();
    let bits = |x: f64| if x.is_nan() { !0 } else { x.to_bits() };
    for ((a, b), sum) in pairs.into_iter().zip(gpu.read_blocking(&sums).unwrap()) {
        assert_eq!(bits(sum), bits(a + b), "{a:e} + {b:e}");
    }
}

#[test]
fn addition_is_that_of_ieee_754_on_any_device() {
    check_additions(&spread(0));
}

#[test]
fn it_is_native_where_the_device_has_the_features() {
    let wanted = Features::SHADER_F64 | Features::SHADER_INT64;
    let (device, queue) = REAL.open(REAL.adapter.features() & wanted, Limits::default());
    let gpu = Gpu::from_device(&device, &queue);
    check_additions(&gpu);
    let is_native = gpu.context().shaders().iter().any(|(_, text)| text.contains("bitcast<f64>"));
    assert_eq!(is_native, device.features().contains(wanted));
}

#[test]
fn they_are_summed_and_their_extremes_skip_nan() {
    fn least(a: f64, b: f64) -> f64 {
        [a, b].into_iter().filter(|x| !x.is_nan()).min_by(f64::total_cmp).unwrap_or(f64::INFINITY)
    }
    let (rig, other) = (spread(1), spread(2));
    let sum = Op::new(Monoid::sum_f64(), 0.0, |a, b| a + b)
        .tamed(|rng, items| items.fill_with(|| f64::from(rng.word() as i32) / 4.0));
    rig.fuzz(10, &scan::exercise(rig.context(), sum, scan::INCLUSIVE));
    let min = Op::new(Monoid::min_f64(), f64::INFINITY, least);
    let max = Op::new(Monoid::max_f64(), f64::NEG_INFINITY, |a, b| -least(-a, -b));
    for op in [min, max] {
        other.fuzz(16, &reduce::exercise(other.context(), op));
    }
}
