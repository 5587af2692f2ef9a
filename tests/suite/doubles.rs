//! Arithmetic, comparisons and extremes of `f64`, with the device's feature and without.

use upsweep::wgpu::{Features, Limits};
use upsweep::*;

use crate::support::{Op, Path, REAL, Rng, Shape, spread};
use crate::{reduce, scan};

fn pairs() -> Vec<(f64, f64)> {
    let mut rng = Rng(8);
    let mut pairs: Vec<(f64, f64)> = Vec::new();
    for shape in [Shape::Uniform, Shape::Extremes] {
        let [a, b] = [(); 2].map(|()| rng.items::<u64>(shape, 4000));
        for (a, b) in a.into_iter().zip(b) {
            // Most random pairs are too far apart to round, or to cancel.
            let near = (a ^ (b >> rng.below(64))).wrapping_add(u64::from(rng.below(60)) << 52);
            let subnormal = |bits: u64| bits & !(0x7fe << 52);
            let moderate = |bits: u64| bits & !(0x7c0 << 52) | 0x3c0 << 52;
            let short = |bits: u64, zeros: u32| bits >> zeros << zeros;
            let all = [
                (a, b),
                (a, near),
                (a, a ^ 1 << 63 ^ (b >> (12 + rng.below(52)))),
                (subnormal(a), subnormal(b)),
                // Products and quotients that are subnormal, exact or halfway between two floats.
                (subnormal(a), moderate(b)),
                (short(a, 25), short(moderate(b), 27)),
                (short(subnormal(a), 1), short(moderate(b), 51)),
            ];
            pairs.extend(all.map(|(a, b)| (f64::from_bits(a), f64::from_bits(b))));
        }
    }
    let sizes = [0.0, 5e-324, f64::MIN_POSITIVE, 0.5, 1.0, 3.0, 2f64.powi(970), f64::MAX];
    let sizes = sizes.into_iter().chain([f64::INFINITY, f64::NAN]);
    let edges = Vec::from_iter(sizes.flat_map(|size| [size, -size]));
    pairs.extend(edges.iter().flat_map(|&a| edges.iter().map(move |&b| (a, b))));
    pairs
}

fn check(gpu: &Gpu, wgsl: &str, rust: fn(f64, f64) -> f64) {
    let map = Map::wgsl(format!("let a = x.first; let b = x.second; return {wgsl};"));
    let (transform, pairs) = (Transform::new(gpu.context(), map).unwrap(), pairs());
    let results = gpu.zeroed::<f64>(pairs.len() as u32).unwrap();
    gpu.run(&transform.bind(&gpu.upload(&pairs).unwrap(), &results).plan().unwrap()).unwrap();
    let bits = |x: f64| if x.is_nan() { !0 } else { x.to_bits() };
    for ((a, b), found) in pairs.into_iter().zip(gpu.read_blocking(&results).unwrap()) {
        assert_eq!(bits(found), bits(rust(a, b)), "{wgsl} of {a:e} and {b:e}");
    }
}

fn check_additions(gpu: &Gpu) {
    check(gpu, "add_f64(a, b)", |a, b| a + b);
    check(gpu, "subtract_f64(a, b)", |a, b| a - b);
    // What a driver would simplify, or fuse.
    check(gpu, "add_f64(a, vec2u())", |a, _| a + 0.0);
    check(gpu, "subtract_f64(add_f64(a, b), b)", |a, b| (a + b) - b);
    check(gpu, "subtract_f64(add_f64(a, f64_from_i32(9)), f64_from_i32(9))", |a, _| {
        (a + 9.0) - 9.0
    });
    check(gpu, "add_f64(multiply_f64(a, b), a)", |a, b| a * b + a);
}

#[test]
fn arithmetic_is_that_of_ieee_754_on_any_device() {
    let rig = Path::PLAIN.rig();
    check_additions(&rig);
    check(&rig, "multiply_f64(a, b)", |a, b| a * b);
    check(&rig, "divide_f64(a, b)", |a, b| a / b);
    check(&rig, "negate_f64(a)", |a, _| -a);
    check(&rig, "abs_f64(a)", |a, _| a.abs());
}

#[test]
fn comparisons_are_those_of_ieee_754() {
    let names = ["equal", "not_equal", "less_than", "less_equal", "greater_than", "greater_equal"];
    let bits = names.iter().zip(0..).map(|(name, k)| format!("(u32({name}_f64(a, b)) << {k}u)"));
    check(
        &Path::PLAIN.rig(),
        &format!("f64_from_u32({})", Vec::from_iter(bits).join(" | ")),
        |a, b| {
            let truths = [a == b, a != b, a < b, a <= b, a > b, a >= b];
            truths.into_iter().zip(0..).map(|(truth, k)| u32::from(truth) << k).sum::<u32>().into()
        },
    );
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
