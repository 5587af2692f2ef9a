//! Long chains, deep text and wide elements: they work up to a limit, and are refused past it.

use std::array::from_fn;

use bytemuck::Zeroable;
use upsweep::*;

use crate::specification::variable_bytes;
use crate::support::types::{Bytes512, Kib2, Kib32, Matrices, Ragged, whole};
use crate::support::{Case, Exercise, NOOP, Op, Path, REAL, Rig, Rng, assert_refused, buffer};
use crate::{
    merge, reduce, reference, run_length_decode, run_length_encode, scan, scatter, select,
};

fn noop() -> Rig {
    Path::OTHER_GPUS.private_rig(&NOOP, |_| ())
}

/// The bytes of all shaders that `build` compiles.
fn shader_bytes<P>(build: impl FnOnce(&Context) -> Result<P>) -> usize {
    let rig = noop();
    let _kept = build(rig.context()).unwrap();
    rig.context().shaders().iter().map(|(_, text)| text.len()).sum()
}

fn any_of(count: u32) -> Predicate<u32> {
    let equals = |k: u32| Predicate::wgsl(format!("return x == {}u;", 3 * k));
    (0..count).map(equals).reduce(|a, b| a | b).unwrap()
}

fn selected(rig: &Rig, predicate: Predicate<u32>, len: u32) -> Vec<u32> {
    let select = Select::new(rig.context(), predicate).unwrap();
    let (kept, count) = (rig.zeroed(len).unwrap(), rig.scalar(0).unwrap());
    rig.run(&select.bind(Indices::new(len), &kept, &count).plan().unwrap()).unwrap();
    rig.read_blocking(&kept.with_len(&count)).unwrap()
}

#[test]
#[ignore = "slow"]
fn a_long_chain_works_and_grows_linearly() {
    let rig = Path::PLAIN.small_tiles().rig();
    assert_eq!(selected(&rig, any_of(100), 999), Vec::from_iter((0..300).step_by(3)));
    let [short, long] = [100, 1000].map(|count| shader_bytes(|cx| Select::new(cx, any_of(count))));
    assert!(long < 10 * short, "{short} and {long} bytes");
}

#[test]
#[ignore = "slow"]
fn any_tree_of_predicates_gives_what_rust_gives() {
    fn tree(rng: &mut Rng, depth: u32) -> (Predicate<u32>, u64) {
        if depth == 0 || rng.one_in(6) {
            let bit = rng.below(6);
            let truths = (0..64).map(|x: u64| (x >> bit & 1) << x).sum();
            return (Predicate::wgsl(format!("return (x & {}u) != 0u;", 1 << bit)), truths);
        }
        let ((a, in_a), (b, in_b)) = (tree(rng, depth - 1), tree(rng, depth - 1));
        match rng.below(4) {
            0 => (a & b, in_a & in_b),
            1 => (a | b, in_a | in_b),
            2 => (!(a & !b), !(in_a & !in_b)),
            _ => (!(a.constant("unused", 1u32) | b), !(in_a | in_b)),
        }
    }
    let (rig, mut rng) = (Path::PLAIN.small_tiles().rig(), Rng(7));
    for _ in 0..8 {
        let (predicate, truths) = tree(&mut rng, 4);
        let expected = Vec::from_iter((0..64).filter(|x| truths >> x & 1 == 1));
        assert_eq!(selected(&rig, predicate, 64), expected);
    }
}

#[test]
#[ignore = "slow"]
fn too_many_operators_are_refused() {
    let (rig, next) = (noop(), || Map::<u32, u32>::wgsl("return x + 1u;"));
    let cx = rig.context();
    assert_refused!(Select::new(cx, any_of(100_000)), Limit, "100000 operators", "4096");
    let negated = (0..100_000).fold(any_of(1), |predicate, _| !predicate);
    assert_refused!(Select::new(cx, negated), Limit, "operators");
    let doubled = (0..40).fold(next(), |map, _| map.clone().then(map));
    assert_refused!(Transform::new(cx, doubled), Limit, "operators");
    assert_refused!(Transform::new(cx, Map::choose("k", vec![next(); 5000])), Limit, "operators");
}

#[test]
#[ignore = "slow"]
fn deep_text_compiles_or_is_refused() {
    // Not the rig's context, whose shaders it would translate on this thread's stack.
    let cx = &Context::new(noop().device());
    let build = |body: String| Transform::new(cx, Map::<u32, u32>::wgsl(body));
    let sum = |terms: usize| format!("return x{};", " + x".repeat(terms));
    let branches = |count: u32| {
        String::from_iter((0..count).map(|k| format!("if x == {k}u {{ return 1u; }} else ")))
            + "{ return 0u; }"
    };
    assert_eq!(build(sum(1000)).err(), None);
    assert_eq!(build(branches(2000)).err(), None);
    assert_refused!(build(sum(100_000)), Limit, "levels of nesting");
    assert_refused!(build(branches(10_000)), Limit, "`else if`", "levels of nesting");
    let main = format!("fn f(x: u32) -> u32 {{ {} }}", branches(10_000));
    assert_refused!(Kernel::new(cx, &main, "main"), Limit, "levels of nesting");

    let twice = |k: u32| format!("fn f{}(v: u32) -> u32 {{ return f{k}(f{k}(v)); }}\n", k + 1);
    let helpers = String::from_iter((0..50).map(twice)) + "fn f0(v: u32) -> u32 { return v * v; }";
    let map = |depth: u32| Map::<u32, u32>::wgsl(format!("return f{depth}(x);")).helpers(&helpers);
    assert_eq!(Transform::new(cx, map(11)).err(), None);
    for depth in [18, 50] {
        assert_refused!(Transform::new(cx, map(depth)), Limit, "with every call inlined", "262144");
    }
    let main = format!("{helpers} @compute @workgroup_size(1) fn main() {{ _ = f18(1u); }}");
    assert_refused!(Kernel::new(cx, &main, "main"), Limit, "with every call inlined");
}

#[test]
#[ignore = "slow"]
fn what_would_take_a_driver_minutes_is_refused() {
    let cx = &Context::new(noop().device());
    let map = |terms: &str, count| {
        Map::<u32, u32>::wgsl(format!("var v = x; {} return v;", terms.repeat(count)))
    };
    let loads = map("v += next(v);", 600).table::<u32>("next");
    assert_refused!(Transform::new(cx, loads), Limit, "expressions by weight");
    assert_refused!(Transform::new(cx, map("v /= x;", 600)), Limit, "expressions by weight");
    let rows = map("v += rows(v)[0];", 2).table::<[u32; 256]>("rows");
    assert_refused!(Transform::new(cx, rows), Limit, "copies of 1 KiB items");
}

#[test]
#[ignore = "slow"]
fn lavapipe_is_spared_what_it_is_slow_at_or_gets_wrong() {
    let rig = Path::PLAIN.rig();
    let cx = &Context::new(rig.device());
    let check =
        |built: Result<()>, cause: &str| match REAL.adapter.get_info().name.contains("llvmpipe") {
            true => assert_refused!(built, Limit, cause),
            false => assert_eq!(built, Ok(())),
        };
    let body = format!("var v = x; {} return v;", "v += next(v);".repeat(150));
    check(
        Transform::new(cx, Map::<u32, u32>::wgsl(body).table::<u32>("next")).map(drop),
        "by weight",
    );
    let store = Map::<[u32; 128], [u32; 128]>::wgsl("var y = x; y[i] = 3u; return y;");
    check(Transform::new(cx, store).map(drop), "by weight");
    let by_all =
        "for (var k = 0; k < 128; k++) { if a[k] != b[k] { return a[k] < b[k]; } } return false;";
    check(MergeSort::new(cx, Less::<[u32; 128]>::wgsl(by_all)).map(drop), "by weight");

    let arms = |count: u32| {
        let arms = String::from_iter(
            (0..count).map(|k| format!("if x == {k}u {{ return {}u; }} else ", 3 * k)),
        );
        Transform::new(cx, Map::<u32, u32>::wgsl(arms + "{ return 1u; }"))
    };
    check(arms(100).map(drop), "nested branches");
    let output = rig.zeroed(69).unwrap();
    rig.run(&arms(68).unwrap().bind(Indices::new(69), &output).plan().unwrap()).unwrap();
    assert_eq!(
        rig.read_blocking(&output).unwrap(),
        Vec::from_iter((0..68).map(|k| 3 * k).chain([1]))
    );
}

#[test]
#[ignore = "slow"]
fn brackets_of_every_kind_nest_up_to_their_limit() {
    let cx = &Context::new(noop().device());
    let build = |body: String| Transform::new(cx, Map::<u32, u32>::wgsl(body));
    for (before, open, inside, close, after, most) in [
        ("return ", "(", "x", ")", ";", 190),
        ("return ", "abs(", "x", ")", ";", 190),
        ("let a = array(x, x); return ", "a[", "x", "]", ";", 190),
        ("var a: ", "array<", "u32", ", 1>", "; return x;", 190),
        ("var a = x; ", "(", "a", ")", " = 1u; return a;", 190),
        ("var a = x; ", "* &", "a", "", " = 1u; return a;", 95),
        ("", "{", "return x;", "}", "", 125),
        ("", "if x > 0u {", "return x;", "}", "return 0u;", 125),
        ("", "for (var k = 0u; k < x; k++) {", "", "}", "return 0u;", 125),
    ] {
        let body = |n| [before, &open.repeat(n), inside, &close.repeat(n), after].concat();
        assert_eq!(build(body(most)).err(), None, "{open}");
        assert_refused!(build(body(most + 1)), Limit, "levels of nested");
    }
    let mixed = |n| {
        format!(
            "{0}return {1}x{2};{3}",
            "{".repeat(100),
            "(".repeat(n),
            ")".repeat(n),
            "}".repeat(100)
        )
    };
    assert_eq!(build(mixed(90)).err(), None);
    assert_refused!(build(mixed(91)), Limit, "191 levels of nested brackets");
    let inverted = |n| format!("return {}x;", "~".repeat(n));
    assert_eq!(build(inverted(8192)).err(), None);
    assert_refused!(build(inverted(8193)), Limit, "levels of nesting");
}

/// Affine maps in the first and last words, and the latest of the others.
fn composition() -> Op<Ragged> {
    let identity = Ragged { scale: 1, ..Zeroable::zeroed() };
    let body = "return Ragged(b.scale * a.scale, a.left, b.right, b.scale * a.offset + b.offset);";
    let body = format!("if b.scale == 1u {{ return a; }} if a.scale == 1u {{ return b; }} {body}");
    Op::new(Monoid::wgsl(identity, body), identity, |a, b| match (a.scale, b.scale) {
        (_, 1) => a,
        (1, _) => b,
        _ => Ragged {
            scale: b.scale.wrapping_mul(a.scale),
            offset: b.scale.wrapping_mul(a.offset).wrapping_add(b.offset),
            ..Ragged { right: b.right, ..a }
        },
    })
    .tamed(|rng, items| {
        for item in items {
            // An even scale keeps any product from being 1.
            item.scale &= !1;
            (item.left, item.right) =
                bytemuck::cast::<[f32; 64], [Matrices; 2]>(from_fn(|_| whole(rng))).into();
        }
    })
}

#[test]
#[ignore = "slow"]
fn wide_elements_are_scanned_and_reduced() {
    let rig = Path::SUBGROUPS.rig();
    let cases = || Case::strategy(5000);
    rig.fuzz_with(6, cases(), &scan::exercise(rig.context(), composition(), scan::EXCLUSIVE));
    rig.fuzz_with(6, cases(), &reduce::exercise(rig.context(), composition()));
}

#[test]
#[ignore = "slow"]
fn wide_elements_are_moved() {
    let rig = Path::PLAIN_SINGLE_PASS.small_tiles().rig();
    let (cx, cases) = (rig.context(), || Case::strategy(2500));
    rig.fuzz_with(4, cases(), &scatter::exercise::<Kib2>(cx));
    rig.fuzz_with(4, cases(), &merge::exercise::<u32, Ragged>(cx, false));
    rig.fuzz_with(4, cases(), &run_length_decode::exercise::<Ragged>(cx));
    rig.fuzz_with(4, cases(), &run_length_encode::exercise::<Ragged>(cx, &["values"]));

    let odd = Select::new(cx, Predicate::<Ragged>::wgsl("return x.offset % 2u == 1u;")).unwrap();
    let exercise: Exercise = Box::new(move |t| {
        let (input, items) = t.input::<Ragged>("input");
        let parts = reference::partition(&items, |x, _| x.offset % 2 == 1);
        select::bind(t, &odd, &input, &items, parts, select::ALL).plan()
    });
    rig.fuzz_with(6, cases(), &exercise);
}

#[test]
#[ignore = "slow"]
fn what_only_moves_takes_one_shader_for_all_large_sizes() {
    fn plans<V: Element>(cx: &Context) -> Result<impl Sized + use<V>> {
        let zeroed = |size| buffer(cx.device(), size, wgpu::BufferUsages::STORAGE);
        let [a, b, c] = [9, 9, 18].map(|len| Slice::<V>::new(&zeroed(len * size_of::<V>() as u64)));
        let [x, y, z] = [9, 9, 18].map(|len| Slice::<u32>::new(&zeroed(len * 4)));
        Ok([
            Scatter::new(cx)?.bind(&a, &x, &c).plan()?,
            Merge::new(cx)?.bind(&x, &y, &z).values(&a, &b, &c).plan()?,
            RunLengthDecode::new(cx)?.bind(&x, &Scalar::at(&zeroed(4), 0)).values(&a, &c).plan()?,
            RadixSort::new(cx)?.bind(&x).values(&a).plan()?,
            TopK::largest(cx)?.bind(&x, &y).values(&a, &c).plan()?,
        ])
    }
    assert_eq!(shader_bytes(plans::<Bytes512>), shader_bytes(plans::<Kib32>));
}

/// NVIDIA's compiler takes minutes over a kernel that has many long variables.
#[test]
#[ignore = "slow"]
fn long_items_reach_their_operators_through_no_variable() -> Result<()> {
    type Long = [Matrices; 4];
    let rig = noop();
    let (cx, less) = (rig.context(), || Less::<Long>::wgsl("return false;"));
    let other = Map::<Long, Long>::wgsl("return rest(i);").table::<Long>("rest");
    let _built = (
        Transform::new(cx, other)?,
        Scan::builder(Monoid::sum()).map(Map::<[u32; 60], u32>::wgsl("return x[9];")).build(cx)?,
        Select::new(cx, Predicate::<Long>::wgsl("return i > 3u;"))?,
        MergeSort::new(cx, less())?,
        Merge::by(cx, less())?,
    );
    for (label, text) in cx.shaders() {
        // A transform holds its one result in a variable.
        let most = if label == "transform" { 512 } else { 200 };
        assert!(variable_bytes(&text)[0] <= most, "{label}");
    }
    Ok(())
}

#[test]
#[ignore = "slow"]
fn a_long_parameter_comes_whole_from_anywhere() {
    let rig = Path::PLAIN.rig();
    let map = Map::<u32, Ragged>::wgsl("if x == 0u { return given; } return baked;");
    let words: [u32; 66] = from_fn(|k| if k % 3 == 0 { 0 } else { 0x3f80_0000 + k as u32 });
    let value: Ragged = bytemuck::cast(words);
    let copy = Transform::new(rig.context(), map.param::<Ragged>("given").constant("baked", value));
    let (copy, output) = (copy.unwrap(), rig.zeroed(2).unwrap());
    // It straddles two multiples of the alignment, and ends where its buffer does.
    let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
    let uniform = Scalar::at(&buffer(rig.device(), 252 + 264, usage), 252);
    rig.write_scalar(&uniform, value).unwrap();
    for given in [Arg::from(value), (&rig.scalar(value).unwrap()).into(), (&uniform).into()] {
        rig.write(&output, &[Zeroable::zeroed(); 2]).unwrap();
        rig.run(&copy.bind(Indices::new(2), &output).arg("given", given).plan().unwrap()).unwrap();
        assert_eq!(rig.read_blocking(&output).unwrap(), [value; 2]);
    }
}

#[test]
#[ignore = "slow"]
fn operators_see_up_to_1_kib_and_monoids_half_of_that() -> Result<()> {
    let rig = noop();
    let (cx, first) = (rig.context(), Map::<[u32; 256], u32>::wgsl("return x[0];"));
    Select::new(cx, Predicate::<[u32; 256]>::wgsl("return true;"))?;
    Scan::builder(Monoid::sum()).map(first).build(cx)?;
    Scan::inclusive(cx, Monoid::wgsl([0u32; 128], "return b;"))?;
    let select = Select::new(cx, Predicate::<[u32; 257]>::wgsl("return true;"));
    assert_refused!(select, Limit, "`[u32; 257]`", "1028 bytes", "1024");
    assert_refused!(
        Reduce::new(cx, Monoid::wgsl([0u32; 129], "return b;")),
        Limit,
        "516 bytes",
        "512"
    );
    let keyed = ScanByKey::<u32, _>::inclusive(cx, Monoid::wgsl([0u32; 129], "return b;"));
    assert_refused!(keyed, Limit, "`[u32; 129]`", "516 bytes", "512");
    let table = Map::<u32, u32>::wgsl("return x;").table::<Kib32>("table");
    assert_refused!(Transform::new(cx, table), Limit, "`Kib32`");
    Ok(())
}

#[test]
#[ignore = "slow"]
fn flags_select_items_of_any_size() -> Result<()> {
    let rig = Path::PLAIN.small_tiles().rig();
    let rows = [1u32, 2, 3].map(|x| [x; 3000]);
    let (input, output, count) = (rig.upload(&rows)?, rig.zeroed(3)?, rig.scalar(0)?);
    let select = Select::flagged(rig.context())?;
    rig.run(&select.bind(&input, &output, &count).flags(&rig.upload(&[1u8, 0, 1])?).plan()?)?;
    assert!(rig.read_blocking(&output.with_len(&count))? == [rows[0], rows[2]]);
    Ok(())
}

#[test]
#[ignore = "slow"]
fn trim_lets_go_of_the_pipelines_that_nothing_uses() {
    let rig = Path::PLAIN.private_rig(&REAL, |_| ());
    let (cx, items) = (rig.context(), rig.upload(&[1u32]).unwrap());
    let add = |c: u32| Transform::new(cx, Map::wgsl("return x + c;").constant("c", c)).unwrap();
    let (primitive, plan) = (add(10), add(100).bind(&items, &items).plan().unwrap());
    cx.trim();
    let before = rig.objects().pipelines;
    (0..5).for_each(|c| drop(add(c)));
    assert!(rig.objects().pipelines >= before + 5);
    cx.trim();
    assert_eq!(rig.objects().pipelines, before);
    let _again = add(10);
    assert_eq!(rig.objects().pipelines, before);

    rig.run(&plan.then(primitive.bind(&items, &items).plan().unwrap())).unwrap();
    assert_eq!(rig.read_blocking(&items).unwrap(), [111]);
}

#[test]
#[ignore = "slow"]
fn a_long_fold_of_plans_keeps_its_order() {
    let rig = Path::PLAIN.rig();
    let step = Map::<u32, u32>::wgsl("return 3u * x + by;").param::<u32>("by");
    let (step, items) = (Transform::new(rig.context(), step).unwrap(), rig.upload(&[0]).unwrap());
    let plans = [0u32, 1, 2].map(|by| step.bind(&items, &items).arg("by", by).plan().unwrap());
    let fold = |count: usize| (1..count).fold(plans[0].clone(), |all, k| all.then(&plans[k % 3]));
    rig.run(&fold(100)).unwrap();
    let expected = (0..100).fold(0u32, |x, k| x.wrapping_mul(3).wrapping_add(k % 3));
    assert_eq!(rig.read_blocking(&items).unwrap(), [expected]);
    assert_eq!(fold(200_000).dispatches(), (200_000, 0));
}
