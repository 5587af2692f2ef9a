//! 64-bit and 16-bit numbers in users' operators.

use std::fmt::Debug;

use upsweep::wgpu::{Features, Limits};
use upsweep::{Context, Element, Gpu, Map, Monoid, Reduce, Transform};

use crate::support::{NOOP, Path, REAL, Rng};

pub const ENABLE_F64: &str = if cfg!(feature = "wgpu-30") { "" } else { "enable wgpu_f64;" };

#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Two {
    a: u64,
    b: u64,
}
upsweep::element!(Two { a, b });

/// Bits of every magnitude, with runs of ones and zeros that make carries and ties.
fn samples() -> Vec<Two> {
    let mut rng = Rng(64);
    let edges = [0.0, f64::INFINITY, f64::NAN, 1e-45, 7e-46, 1e-39, 3.4028236e38, 9.3e18, 1.9e19];
    let edges = [&edges[..], &[0.5, 1.0, 2f64.powi(63), 2f64.powi(64)]].concat();
    let mut sample = || {
        let random = u64::from(rng.word()) << 32 | u64::from(rng.word());
        let shaped = (random >> rng.below(64)) << rng.below(64);
        let near = (f64::from(f32::from_bits(rng.word())).to_bits()) ^ (shaped >> 35);
        let edge = rng.pick(&edges);
        let bits =
            rng.pick(&[random, shaped, near, edge.to_bits(), (edge as f32).to_bits().into()]);
        rng.pick(&[bits, bits, !bits, bits.wrapping_neg(), bits ^ 1 << 63, bits ^ 1 << 31])
    };
    let mut pairs = Vec::from_iter((0..20_000).map(|_| Two { a: sample(), b: sample() }));
    pairs.iter_mut().step_by(5).for_each(|two| two.b = two.a ^ (two.b >> 33));
    // Each of the integers at which a digit of a quotient is guessed too great, with each other.
    let words = [0, 1, 0xffff, 0x7fff_ffff, 0x8000_0000, 0x8000_ffff, 0xffff_0000, 0xffff_ffff];
    let edges = Vec::from_iter(words.iter().flat_map(|high| words.map(|low| high << 32 | low)));
    pairs.extend(edges.iter().flat_map(|&a| edges.iter().map(move |&b| Two { a, b })));
    pairs
}

/// `wgsl` and `rust` have the bits `a` and `b`, and `f` with the low bits of `a`.
fn check<T: Element + PartialEq + Debug>(gpu: &Gpu, wgsl: &str, rust: fn(u64, u64, f32) -> T) {
    let body = format!("let a = x.a.xy; let b = x.b.xy; let f = bitcast<f32>(a.x); return {wgsl};");
    let transform = Transform::new(gpu.context(), Map::<Two, T>::wgsl(body)).unwrap();
    let pairs = samples();
    let (input, output) = (gpu.upload(&pairs).unwrap(), gpu.zeroed(pairs.len() as u32).unwrap());
    gpu.run(&transform.bind(&input, &output).plan().unwrap()).unwrap();
    for (two, found) in pairs.iter().zip(gpu.read_blocking(&output).unwrap()) {
        let expected = rust(two.a, two.b, f32::from_bits(two.a as u32));
        // Only NaN differs from itself, and its bits are not promised.
        #[expect(clippy::eq_op)]
        let both_nan = found != found && expected != expected;
        let same = bytemuck::bytes_of(&found) == bytemuck::bytes_of(&expected);
        assert!(same || both_nan, "{wgsl} of {two:x?} is {found:?}, not {expected:?}");
    }
}

#[test]
fn the_functions_agree_with_rust() {
    let rig = Path::PLAIN.rig();
    check(&rig, "add_64(a, b)", |a, b, _| a.wrapping_add(b));
    check(&rig, "subtract_64(a, b)", |a, b, _| a.wrapping_sub(b));
    check(&rig, "multiply_64(a, b)", |a, b, _| a.wrapping_mul(b));
    check(&rig, "vec3u(vec3(less_u64(a, b), less_i64(a, b), less_f64(a, b)))", |a, b, _| {
        let floats = f64::from_bits(a).total_cmp(&f64::from_bits(b));
        [a < b, (a as i64) < b as i64, floats.is_lt()].map(u32::from)
    });
    check(&rig, "f32_from_u64(a)", |a, _, _| a as f32);
    check(&rig, "f32_from_i64(a)", |a, _, _| a as i64 as f32);
    check(&rig, "f32_from_f64(a)", |a, _, _| f64::from_bits(a) as f32);
    check(&rig, "u64_from_f32(f)", |_, _, f| f as u64);
    check(&rig, "i64_from_f32(f)", |_, _, f| f as i64);
    check(&rig, "f64_from_f32(f)", |_, _, f| f64::from(f));
    check(&rig, "i64_from_i32(bitcast<i32>(a.x))", |a, _, _| i64::from(a as i32));
}

#[test]
fn integers_divide_shift_and_compare_as_in_rust() {
    let rig = Path::PLAIN.rig();
    // WGSL divides by 1 in place of 0.
    check(&rig, "divide_u64(a, b)", |a, b, _| a / b.max(1));
    check(&rig, "remainder_u64(a, b)", |a, b, _| a % b.max(1));
    check(&rig, "divide_i64(a, b)", |a, b, _| (a as i64).wrapping_div(b.max(1) as i64));
    check(&rig, "remainder_i64(a, b)", |a, b, _| (a as i64).wrapping_rem(b.max(1) as i64));
    check(&rig, "shift_left_64(a, b.x)", |a, b, _| a.wrapping_shl(b as u32));
    check(&rig, "shift_right_u64(a, b.x)", |a, b, _| a.wrapping_shr(b as u32));
    check(&rig, "shift_right_i64(a, b.x)", |a, b, _| (a as i64).wrapping_shr(b as u32));
    check(&rig, "Two(min_u64(a, b), max_u64(a, b))", |a, b, _| Two { a: a.min(b), b: a.max(b) });
    check(&rig, "Two(min_i64(a, b), max_i64(a, b))", |a, b, _| Two {
        a: (a as i64).min(b as i64) as u64,
        b: (a as i64).max(b as i64) as u64,
    });
    check(&rig, "Two(negate_64(a), abs_i64(a))", |a, _, _| Two {
        a: a.wrapping_neg(),
        b: (a as i64).unsigned_abs(),
    });
}

#[test]
fn doubles_and_integers_convert_as_in_rust() {
    let rig = Path::PLAIN.rig();
    check(&rig, "f64_from_u64(a)", |a, _, _| a as f64);
    check(&rig, "f64_from_i64(a)", |a, _, _| a as i64 as f64);
    check(&rig, "f64_from_u32(a.x)", |a, _, _| f64::from(a as u32));
    check(&rig, "f64_from_i32(bitcast<i32>(a.x))", |a, _, _| f64::from(a as i32));
    check(&rig, "u64_from_f64(a)", |a, _, _| f64::from_bits(a) as u64);
    check(&rig, "i64_from_f64(a)", |a, _, _| f64::from_bits(a) as i64);
}

#[test]
fn floats_are_classified_as_in_rust() {
    let rig = Path::PLAIN.rig();
    check(&rig, "vec3u(vec3(is_nan(f), is_infinite(f), is_finite(f)))", |_, _, f| {
        [f.is_nan(), f.is_infinite(), f.is_finite()].map(u32::from)
    });
    check(&rig, "vec3u(vec3(is_nan_f64(a), is_infinite_f64(a), is_finite_f64(a)))", |a, _, _| {
        let a = f64::from_bits(a);
        [a.is_nan(), a.is_infinite(), a.is_finite()].map(u32::from)
    });
}

#[test]
fn a_shader_has_only_the_functions_that_it_reaches() {
    let rig = Path::PLAIN.private_rig(&NOOP, |_| ());
    let _kept = Transform::new(rig.context(), Map::<i64, i64>::wgsl("return abs_i64(x);")).unwrap();
    let text = String::from_iter(rig.context().shaders().into_iter().map(|(_, text)| text));
    assert!(text.contains("subtract_64") && !text.contains("add_64") && !text.contains("f64"));
}

#[test]
fn a_monoid_carries_between_words() {
    let rig = Path::PLAIN.small_tiles().rig();
    let sum = Reduce::new(rig.context(), Monoid::wgsl(0i64, "return add_64(a, b);")).unwrap();
    let (items, total) = (rig.upload(&[-1, 2]).unwrap(), rig.scalar(0).unwrap());
    rig.run(&sum.bind(&items, &total).plan().unwrap()).unwrap();
    assert_eq!(rig.read_scalar_blocking(&total), Ok(1));
}

#[test]
fn a_users_own_function_of_the_same_name_wins() {
    let rig = Path::PLAIN.rig();
    let own = "fn add_64(a: u32, b: u32) -> u32 { return a - b; }
        fn is_nan(is_finite: u32) -> u32 { return is_finite; }";
    let body = "let is_infinite = is_nan(x); return add_64(is_infinite, divide_u64);";
    let map = Map::<u32, u32>::wgsl(body).helpers(own).constant("divide_u64", 1u32);
    let (transform, items) = (Transform::new(rig.context(), map), rig.upload(&[5]).unwrap());
    rig.run(&transform.unwrap().bind(&items, &items).plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&items).unwrap(), [4]);
}

/// Each type either works or is refused by the name of its feature, as the adapter has it.
#[test]
fn the_devices_own_types_work_in_operators() {
    let wanted = Features::SHADER_F16 | Features::SHADER_INT64 | Features::SHADER_F64;
    let (device, queue) = REAL.open(REAL.adapter.features() & wanted, Limits::default());
    let gpu = Gpu::from_context(&Context::new(&device), &queue);
    for (feature, directive, body) in [
        ("SHADER_F16", "enable f16;", "return u32(f16(x) * 1.5h);"),
        ("SHADER_INT64", "", "return u32((i64(x) * 0x180000000li) >> 32u);"),
        ("SHADER_F64", ENABLE_F64, "return u32((f64(x) * 1.5lf + 1e12lf) - 1e12lf);"),
    ] {
        let stage = || Map::<u32, u32>::wgsl(body).helpers(directive);
        let built = Transform::new(gpu.context(), stage().then(stage()));
        if !device.features().contains(Features::from_name(feature).unwrap()) {
            assert!(built.unwrap_err().to_string().contains(feature));
            continue;
        }
        let items = gpu.upload(&[4, 40]).unwrap();
        gpu.run(&built.unwrap().bind(&items, &items).plan().unwrap()).unwrap();
        assert_eq!(gpu.read_blocking(&items).unwrap(), [9, 90], "{feature}");
    }
}
