//! Errors in users' WGSL that naga or wgpu would give with no cause, or no line.

use upsweep::wgpu::TextureViewDimension;
use upsweep::{Context, Kernel, Map, Monoid, Reduce, Transform};

use crate::support::{Path, REAL, assert_refused};
use crate::wide_numbers::ENABLE_F64;

fn transform(body: &str, helpers: &str) -> upsweep::Result<Transform<u32>> {
    Transform::new(&Context::new(Path::PLAIN.rig().device()), Map::wgsl(body).helpers(helpers))
}

fn kernel(wgsl: &str) -> upsweep::Result<Kernel> {
    Kernel::new(Path::PLAIN.rig().context(), wgsl, "main")
}

#[test]
fn a_resource_in_helpers_points_to_the_declarations() {
    for (resource, used) in [
        ("@group(1) @binding(0) var<uniform> scale: u32;", "scale"),
        ("@group(0) @binding(1) var<storage> scale: array<u32>;", "scale[0]"),
        ("@group(3) @binding(7) var scale: texture_2d<u32>;", "textureDimensions(scale).x"),
    ] {
        let built = transform(&format!("return x * {used};"), resource);
        assert_refused!(built, Shader, "`.param`", "`.table`", resource);
    }
    let unset = transform("return x * scale;", "override scale: u32;");
    assert_refused!(unset, Shader, "scale");
}

#[test]
fn a_missing_feature_is_named() {
    let body = "let y = x;\nreturn u32(u64(y));";
    assert_refused!(transform(body, ""), Shader, "SHADER_INT64");
    assert_refused!(transform("return u32(f64(x));", ENABLE_F64), Shader, "SHADER_F64");
    assert_refused!(transform("return u32(f16(x));", "enable f16;"), Shader, "SHADER_F16");
    let main = "@compute @workgroup_size(1) fn main() { var a = 1h; }";
    assert_refused!(
        kernel(&format!("enable f16;\n{main}")),
        Shader,
        "SHADER_F16",
        "line 1: enable"
    );
}

#[test]
fn what_only_fragments_can_do_is_quoted() {
    let slope = transform("let y = f32(x);\nreturn u32(dpdx(y));", "");
    assert_refused!(slope, Shader, "derivatives", "line 2: return u32(dpdx(y));");
    let dropped = transform("return f(x);", "fn f(v: u32) -> u32 {\ndiscard;\nreturn v; }");
    assert_refused!(dropped, Shader, "line 2: discard;");
    let main = "@compute @workgroup_size(1) fn main() {\ndiscard;\n}";
    assert_refused!(kernel(main), Shader, "line 2: discard;");
}

#[test]
fn a_wrong_type_is_named_as_in_wgsl_with_a_remedy() {
    let helpers = "struct S { a: u32 } fn f(v: f32) -> u32 { return 1u; }";
    let mut failures = Vec::new();
    for (statement, cause) in [
        ("let y = x % side;", "`%` cannot take `u32` and `i32`: convert one side with `u32(..)`"),
        ("let y = x * 0.5;", "`f32(..)`"),
        ("let y = x * speed;", "`.param`"),
        ("x += 1u;", "`var y = x;`"),
        ("let y = x < side;", "`<` cannot take `u32` and `i32`: convert"),
        ("let y = x << side;", "`u32(..)`"),
        ("let y = f32(x) & f32(x);", "it takes integers"),
        ("let y = vec2(x) + vec3(x);", "the same number of components"),
        ("let y = x && x;", "a `bool` on each side"),
        ("let y = S(x) * S(x);", "apply it to the numbers"),
        ("let y = S(x) + S(x);", "`S` and `S`"),
        ("let y = !x;", "`bool(..)`"),
        ("if x { }", "`bool(..)`"),
        ("if vec2(x) > vec2(1u) { }", "`all` or `any`"),
        ("var y = 0; y = x;", "`i32(..)`"),
        ("let y: f32 = x;", "`f32(..)`"),
        ("let y = f(x);", "`f32(..)`"),
        ("let y = f();", "give it 1"),
        ("let y = S(side);", "`u32(..)`"),
        ("let y = vec3(x, x);", "give it 3"),
        ("let y = vec2(x, side);", "one type"),
        ("let y = select(x, x, x);", "`bool(..)`"),
        ("let y = select(x, side, true);", "one type"),
        ("let y = min(x, side);", "one type"),
        ("let y = sqrt(x);", "`f32(..)`"),
        ("let y = all(vec2(x));", "compare its components"),
        ("let y = vec2(x)[f32(x)];", "`u32(..)`"),
        ("let y = vec2(x).z;", "`z`"),
        ("let y = array(x, x)[2];", "index"),
        ("let y = side[x];", "takes an index"),
        ("let y = p(side);", "`u32(..)`"),
        ("let y = p[x];", "write `p(x)`"),
        ("let y = by(x);", "`.table`"),
        ("let y = textureLoad(image, x, 0);", "`vec2<u32>(..)`"),
        ("let y = textureLoad(image, vec2(x), 0.5);", "`u32(..)`"),
        ("if x > 0u { return side; }", "`u32(..)`"),
        ("if x > 0u { return; }", "`return` a `u32`"),
    ] {
        let map = Map::<u32, u32>::wgsl(format!("{statement}\nreturn x;")).helpers(helpers);
        let map = map.constant("side", 8).table::<u32>("p").param::<u32>("by");
        let map = map.texture::<f32>("image", TextureViewDimension::D2);
        let message =
            Transform::new(Path::PLAIN.rig().context(), map).expect_err(statement).to_string();
        let said = message.split("\n  line").next().unwrap();
        let is_internal = ["Scalar", "Expression [", "user"].iter().any(|it| said.contains(it));
        failures.extend((is_internal || !said.contains(cause)).then_some(message));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_body_with_no_return_is_told_to_add_one() {
    for body in ["x + 1u", "let y = x;", "x // return", ""] {
        assert_refused!(transform(body, ""), Shader, "write `return ...;`");
    }
}

#[test]
fn text_that_ends_early_is_blamed_on_its_own_last_line() {
    let main = "@compute @workgroup_size(1)\nfn main() {\nlet a = 1;";
    for (wgsl, cause) in [
        (main.to_owned(), "the `{` on line 2 is never closed\n  line 3: let a = 1;"),
        (format!("{main} }} /* more"), "a `/*` is never closed"),
        (format!("{main} }} }}"), "a `}` closes nothing"),
        (format!("{main} }}\nconst b = 2"), "but the text ends\n  line 4: const b = 2"),
    ] {
        let message = kernel(&wgsl).expect_err(cause).to_string();
        assert!(message.contains(cause) && !message.contains("upsweep"), "{message}");
    }
    let escape = transform("return x; } } fn other() { {", "");
    assert_refused!(escape, Shader, "closes nothing");
}

#[test]
fn a_build_on_a_destroyed_device_is_refused() {
    let rig = Path::PLAIN.private_rig(&REAL, |_| ());
    let sum = || Reduce::new(rig.context(), Monoid::<u32>::sum());
    let _cached = sum().unwrap();
    rig.device().destroy();
    assert_refused!(sum(), Device, "destroyed");
    let main = "@compute @workgroup_size(1) fn main() {}";
    assert_refused!(Kernel::new(rig.context(), main, "main"), Device, "destroyed");
}
