//! WGSL's own operations on 64-bit numbers, and floats compared with themselves: valid WGSL with a
//! wrong answer, which a build refuses.

use bytemuck::{Pod, Zeroable};
use upsweep::*;

use crate::support::{NOOP, Path, assert_refused};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Sale {
    price: f64,
    time: i64,
    id: u64,
    cell: [u32; 2],
}
upsweep::element!(Sale { price, time, id, cell });

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Priced {
    price: f64,
    unseen: u64,
}
upsweep::element!(Priced { price, .. });

const HELPERS: &str = "
    struct Boxed { inside: vec2u }
    var<private> kept: vec2u;
    fn same(v: vec2u) -> vec2u { return v; }
    fn through(v: vec2u) -> vec2u { return same(v); }
    fn flipped(v: vec2u) -> vec2u { return v ^ vec2(0u, 1u << 31u); }
    fn fill(p: ptr<function, vec2u>, v: vec2u) { *p = v; }
    fn doubled(v: vec2u) -> vec2u { return v + v; }
    fn squared(v: vec2u) -> vec2u { return multiply_64(v, v); }";

fn cx() -> Context {
    Context::new(Path::OTHER_GPUS.private_rig(&NOOP, |_| ()).device())
}

fn build<A: Storable, B: Storable>(body: &str) -> Result<()> {
    let map = Map::<A, B>::wgsl(body).helpers(HELPERS).constant("step", 5i64);
    let map = map.param::<u64>("limit").table::<f64>("rates").table::<Sale>("sales");
    Transform::new(&cx(), map).map(drop)
}

#[test]
fn each_operation_names_its_function() {
    for (expression, function) in [
        ("x.price + 1", "`add_f64`"),
        ("x.price - x.price", "`subtract_f64`"),
        ("x.price * 2.0", "`multiply_f64`"),
        ("x.price / x.price", "`divide_f64`"),
        ("-x.price", "`negate_f64`"),
        ("abs(x.price)", "`abs_f64`"),
        ("sqrt(x.price)", "`f32_from_f64`"),
        ("f32(x.price)", "`f32_from_f64`"),
        ("vec2f(x.price)", "`f32_from_f64`"),
        ("x.price > 0.5", "`greater_than_f64`"),
        ("all(x.price <= rates(0))", "`less_equal_f64`"),
        ("all(x.price == rates(0))", "`equal_f64`"),
        ("any(x.price != x.price)", "`is_nan_f64`"),
        ("add_f64(x.price, 1.0)", "f64_from_f32"),
        ("x.time / 1000", "`divide_i64`"),
        ("x.time * x.time", "`multiply_64`"),
        ("x.time >> vec2(3u)", "`shift_right_i64`"),
        ("max(x.time, step)", "`max_i64`"),
        ("clamp(x.id, limit, limit)", "`min_u64` and `max_u64`"),
        ("vec2i(x.time)", "`f32_from_i64`"),
        ("x.id % 10u", "`remainder_u64`"),
        ("x.id << 3u", "`shift_left_64`"),
        ("any(x.id < limit)", "`less_u64`"),
        ("divide_i64(x.time, vec2(1000))", "i64_from_i32"),
        ("add_64(x.id, through(vec2u(i)))", "both words"),
        ("all(x.id == vec2(5))", "u64_from_u32"),
        ("multiply_f64(x.price, vec2(2))", "f64_from_f32"),
        ("x.id & 1u", "vec2(low, high)"),
        ("x.id == 5", "`all(a == b)`"),
        ("all(x.id != limit)", "`any(a != b)`"),
        ("select(x.id, limit, x.id == vec2u())", "`all(a == b)`"),
        ("add_64(x.price, x.price)", "`add_f64`"),
        ("less_f64(x.time, step)", "`less_i64`"),
        ("f32_from_f64(x.id)", "`f32_from_u64`"),
        ("multiply_f64(x.price, step)", "`f64_from_i64`"),
        ("Sale(x.time, x.time, x.id, x.cell)", "`f64_from_i64`"),
    ] {
        let built = build::<Sale, u32>(&format!("let y = 0;\nlet z = {expression};\nreturn 0u;"));
        assert_refused!(built, Shader, function, &format!("line 2: let z = {expression};"));
    }
}

#[test]
fn a_number_is_followed_wherever_it_goes() {
    for statements in [
        "let v = step;",
        "let v = limit;",
        "let v = rates(i);",
        "let v = sales(i).time;",
        "let v = f64_from_f32(1.0);",
        "let v = add_64(x.cell, x.cell);",
        "let v = vec2u(x.id);",
        "let v = ~x.id & x.cell;",
        "let v = flipped(x.price);",
        "var copy = x; let v = copy.id;",
        "var v = x.cell; if i > 0u { v = x.id; }",
        "var v = x.id; if i > 0u { v = x.cell; }",
        "var v = x.id; v.x = 0u;",
        "var v = x.cell; var w = x.cell; for (var k = 0; k < 2; k++) { v = w; w = x.id; }",
        "var w = x.id; let p = &w; let v = *p;",
        "var v: vec2u; fill(&v, x.id);",
        "let v = select(x.cell, x.id, i > 0u);",
        "let v = array(x.cell, x.id)[i];",
        "var all: array<array<vec2u, 2>, 2>; all[i][1] = x.id; let v = all[0][i];",
        "let v = Boxed(x.id).inside;",
        "var b: Boxed; b.inside = x.id; let c = b; let v = c.inside;",
        "kept = x.id; let v = kept;",
        "let v = through(x.id);",
    ] {
        let built = build::<Sale, [u32; 2]>(&format!("{statements}\nreturn v + 1u;"));
        assert_refused!(built, Shader, "`add_", "line 2: return v + 1u;");
    }
    assert_refused!(build::<f64, f64>("return doubled(x);"), Shader, "`add_f64`", "return v + v;");
    assert_refused!(
        build::<f64, i64>("return squared(x);"),
        Shader,
        "`multiply_f64`",
        "fn squared"
    );
    assert_refused!(build::<(u8, i64), i64>("return x.second * 2;"), Shader, "`multiply_64`");
    let looped = "var v = x; for (var k = 0; k < 2; k++) { v = add_64(v, step); } return v;";
    assert_refused!(build::<f64, i64>(looped), Shader, "`add_f64`");
    assert_refused!(build::<u64, u64>("var v = x; v += 1; return v;"), Shader, "`add_64`");
}

#[test]
fn every_kind_of_operator_is_checked() {
    let cx = &cx();
    assert_refused!(Reduce::new(cx, Monoid::wgsl(0u64, "return a + b;")), Shader, "`add_64`");
    let zipped = Monoid::<u32>::sum().zip(Monoid::wgsl(0.0, "return max(a, b);"));
    assert_refused!(Reduce::new(cx, zipped), Shader, "`max_f64`");
    assert_refused!(MergeSort::new(cx, Less::<i64>::wgsl("return a < b;")), Shader, "`less_i64`");
    let positive = Predicate::<f64>::wgsl("return x > 0.0;");
    assert_refused!(Select::new(cx, positive), Shader, "`greater_than_f64`");
    let chained = Map::<i32, i64>::widen().then(Map::<i64, i64>::wgsl("return x - 1;"));
    assert_refused!(Transform::new(cx, chained), Shader, "`subtract_64`");
}

#[test]
fn a_float_is_not_returned_as_an_integer_or_the_reverse() {
    assert_refused!(build::<i64, f64>("return x;"), Shader, "`f64_from_i64`", "line 1: return x;");
    assert_refused!(build::<f64, u64>("return same(x);"), Shader, "`u64_from_f64`", "`.xy`");
    assert_refused!(build::<i32, f64>("return i64_from_i32(x);"), Shader, "`f64_from_i64`");
    assert_refused!(build::<u64, Priced>("return Priced(x);"), Shader, "`f64_from_u64`", "line 1");
    assert_refused!(build::<u32, u64>("return vec2u(x);"), Shader, "both words", "u64_from_u32");
    let assigned = "var s = x; s.time = s.price; return s;";
    assert_refused!(build::<Sale, Sale>(assigned), Shader, "`i64_from_f64`");
}

#[test]
fn a_constant_that_is_an_f64_by_default_is_told_its_suffix() {
    let cx = &cx();
    for body in ["return x - vec2f(pivot).x;", "return x - pivot;", "return max(x, pivot);"] {
        let map = || Map::<f32, f32>::wgsl(body);
        let constant = Transform::new(cx, map().constant("pivot", 0.25));
        assert_refused!(constant, Shader, ".constant(\"pivot\", 0.25f32)", body);
        let param = Transform::new(cx, map().param::<f64>("pivot"));
        assert_refused!(param, Shader, ".param::<f32>(\"pivot\")", "0.5f32");
    }
}

#[test]
fn what_is_right_on_words_is_left_alone() {
    for body in [
        "return vec2(x.id.x + 1u, x.id[1] * 2u);",
        "return x.id.xy + x.price.yx * bitcast<vec2u>(bitcast<vec2i>(x.time) >> vec2(1u));",
        "return x.cell * 2u;",
        "return (x.id & limit) | ~(x.id ^ x.time);",
        "return select(x.id, limit, all(x.id == limit) || any(x.time != step));",
        "return select(x.time, x.id, less_u64(x.time, x.id));",
        "return add_64(x.id, vec2(1u, 0u));",
        "return add_64(add_64(vec2(0), vec2(~0u)), select(x.id, limit, all(x.cell == vec2(5u))));",
        "return add_64(x.cell * vec2(3u), x.id & vec2(0xffu));",
        "return x.price.xy;",
        "return flipped(x.price);",
        "var key = x.price; key.y ^= 1u << 31u; return shift_right_u64(key, 3u);",
        "let sum = add_f64(through(x.price), rates(0)); return add_64(through(x.id), same(x.cell) + 1u);",
        "var v = x.price; v = i64_from_f64(v); return squared(v);",
        "var v = x.cell; v *= 2u; v = add_64(v, x.id); return doubled(x.cell);",
        "var v: vec2u; var w: vec2u; fill(&v, x.id); fill(&w, x.cell); return v ^ (w + 1u);",
        "return Sale(vec2(0u, 1u), x.id, x.time, x.price).cell + 1u;",
    ] {
        assert_eq!(build::<Sale, u64>(body), Ok(()), "{body}");
    }
    assert_eq!(build::<f64, [u32; 2]>("return x;"), Ok(()));
    assert_eq!(build::<[u32; 2], f64>("return x + 1u;"), Ok(()));
    assert_eq!(build::<f64, f64>("return flipped(x);"), Ok(()));
}

#[test]
fn a_long_way_is_followed_to_its_end() {
    let pass = |k: u32| format!("fn f{}(v: vec2u) -> vec2u {{ return f{k}(v); }}\n", k + 1);
    let helpers =
        String::from_iter((0..2000).map(pass)) + "fn f0(v: vec2u) -> vec2u { return v / 2; }";
    let map = Map::<i64, i64>::wgsl("return f2000(x);").helpers(helpers);
    assert_refused!(Transform::new(&cx(), map), Shader, "`divide_i64`", "line 2001");
}

#[test]
fn a_float_is_not_compared_with_itself() {
    for test in [
        "x.y != x.y",
        "!(x.y == x.y)",
        "v != v",
        "w == w",
        "v >= v",
        "(v + 1.0) != (v + 1.0)",
        "sqrt(x[i]) != sqrt( x[i] )",
        "any(x != x)",
    ] {
        let body = format!("let v = x.x; var w = v;\nreturn u32({test});");
        assert_refused!(build::<[f32; 3], u32>(&body), Shader, "`is_nan`", "line 2");
    }
    let own = Predicate::<f32>::wgsl("return bad(x);")
        .helpers("fn bad(v: f32) -> bool { return v != v; }");
    assert_refused!(Select::new(&cx(), own), Shader, "`is_nan`", "fn bad");

    let changed =
        "var w = x.x; let old = w; w *= 2.0; return u32(old != w || x.x == x.y || i == i);";
    assert_eq!(build::<[f32; 3], u32>(changed), Ok(()));
}
