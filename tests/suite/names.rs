//! Users' names, among their own and the crate's.

use std::collections::BTreeSet;

use upsweep::__private::naga::keywords::wgsl::{BUILTIN_IDENTIFIERS, RESERVED};
use upsweep::*;

use crate::support::{NOOP, Path, Rng, assert_refused};

/// What `map` makes of 5, 7 and 9, if each of `params` is 7.
fn mapped(map: Map<u32, u32>, params: &[&str]) -> Result<Vec<u32>> {
    let rig = Path::PLAIN.rig();
    let map = params.iter().fold(map, |map, name| map.param::<u32>(name));
    let (transform, items) = (Transform::new(rig.context(), map)?, rig.upload(&[5, 7, 9])?);
    let call = transform.bind(&items, &items);
    rig.run(&params.iter().fold(call, |call, name| call.arg(name, 7u32)).plan()?)?;
    rig.read_blocking(&items)
}

#[test]
fn a_local_is_never_taken_for_a_parameter_or_a_constant() {
    #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(C)]
    struct Rating {
        user_id: u32,
        __pad: u32,
    }
    upsweep::element!(Rating { user_id, __pad });

    let rig = Path::PLAIN.small_tiles().rig();
    let body = "let user_id = x.user_id + x.__pad; return user_id == id;";
    let select = Select::new(rig.context(), Predicate::<Rating>::wgsl(body).param::<u32>("id"));
    let ratings = rig.upload(&[5, 7, 9].map(|user_id| Rating { user_id, __pad: 0 })).unwrap();
    let (kept, count) = (rig.zeroed(3).unwrap(), rig.scalar(0).unwrap());
    rig.run(&select.unwrap().bind(&ratings, &kept, &count).arg("id", 7u32).plan().unwrap())
        .unwrap();
    assert_eq!(rig.read_scalar_blocking(&count), Ok(1));

    let shadows = String::from_iter((0..6).map(|k| format!("let user{k}_c = x;")));
    let map = Map::wgsl(shadows + "return x + c;").constant("c", 100u32);
    assert_eq!(mapped(map, &[]).unwrap(), [105, 107, 109]);
}

#[test]
fn an_undeclared_name_is_refused_as_it_was_written() {
    for name in ["user_id", "user1_id", "Out", "In_from", "identity", "map", "user_", "param_arg0"]
    {
        let map = Map::<u32, u32>::wgsl(format!("return {name}() + id;")).param::<u32>("id");
        let sum = Reduce::builder(Monoid::sum()).map(map).build(Path::PLAIN.rig().context());
        assert_refused!(sum, Shader, &format!("identifier: `{name}`"));
    }
}

#[test]
fn any_valid_wgsl_is_read_as_wgsl_reads_it() {
    let sized = "struct Padded { @size(16) size: u32 }";
    let cases: [(&str, &str, &[&str]); 8] = [
        ("return x + Padded(size).size;", sized, &["size"]),
        ("let मूल्य2 = x; return मूल्य2 + मूल्य;", "", &["मूल्य"]),
        ("// by\rreturn x + by;", "", &["by"]),
        ("// by\u{2028}return x /* /* by */ by */ + by;", "", &["by"]),
        ("\u{feff}return x + seven();", "\u{feff}fn seven() -> u32 { return 7u; }", &[]),
        ("return x + u32(0x1p0f) * p0f + u32(0e1);", "", &["p0f", "e1"]),
        ("var<function> y = x; return y + function;", "", &["function"]),
        ("switch x { case 0u, default { return x + default; } }", "", &["default"]),
    ];
    for (body, helpers, params) in cases {
        let params = Vec::from_iter(params.iter().copied());
        assert_eq!(
            mapped(Map::wgsl(body).helpers(helpers), &params),
            Ok(vec![12, 14, 16]),
            "{body}"
        );
    }

    let rig = Path::PLAIN.rig();
    let chosen = Map::choose("default", ["return 1u;", "return 2u;"].map(Map::<u32, u32>::wgsl));
    let (choose, items) = (Transform::new(rig.context(), chosen).unwrap(), rig.zeroed(1).unwrap());
    rig.run(&choose.bind(&items, &items).arg("default", 0u32).plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&items).unwrap(), [1]);
}

#[test]
fn a_helper_is_seen_by_the_stages_so_far() {
    let call = || Map::<u32, u32>::wgsl("return next(x);");
    let helper = |by: u32| format!("fn next(v: u32) -> u32 {{ return v + {by}u; }}");
    assert_eq!(mapped(call().then(call()).helpers(helper(1)), &[]).unwrap(), [7, 9, 11]);
    let own = call().helpers(helper(10)).then(call()).helpers(helper(1));
    assert_eq!(mapped(own, &[]).unwrap(), [16, 18, 20]);
    assert_refused!(mapped(call().helpers(helper(1)).then(call()), &[]), Shader, "`next`");
}

/// `$0` to `$4` are locals, a parameter of a helper and a member.
const BODY: &str = "
    let $0 = x * by + c;
    var $1 = Pair($0, table(1u));
    for (var $2 = 0u; $2 < 2u; $2++) { $1.$4 += twice($0) + $2; }
    return $1.$4 + $1.second + add_64(vec2($0), vec2(1u)).x;";
const HELPERS: &str = "
    struct Pair { $4: u32, second: u32 }
    fn twice($3: u32) -> u32 { return $3 * 2u + c; }";

fn with_locals(names: &[&str]) -> Map<u32, u32> {
    let fill = |text: &str| {
        let locals = names.iter().enumerate();
        locals.fold(text.to_owned(), |text, (k, name)| text.replace(&format!("${k}"), name))
    };
    let map = Map::<u32, u32>::wgsl(fill(BODY)).helpers(fill(HELPERS)).constant("c", 3u32);
    map.param::<u32>("by")
        .table::<u32>("table")
        .then(Map::wgsl("return x + c;").constant("c", 1u32))
}

fn words(text: &str) -> BTreeSet<&str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| word.starts_with(char::is_alphabetic)).collect()
}

#[test]
fn renaming_locals_never_changes_a_result() {
    // Every word of the linked shaders: the kernel's names, and what the operator's became.
    let linked = Path::SUBGROUPS.private_rig(&NOOP, |_| ());
    let sum = |names: &[&str], cx| Reduce::builder(Monoid::sum()).map(with_locals(names)).build(cx);
    let _kept = sum(&["p", "q", "r", "s", "t"], linked.context()).unwrap();
    let text = String::from_iter(linked.context().shaders().into_iter().map(|(_, text)| text));
    let taken = &words(BODY) | &words(HELPERS);
    let is_free = |name: &&str| {
        let is_wgsl = RESERVED.contains(name) || BUILTIN_IDENTIFIERS.contains(name);
        !is_wgsl && !taken.contains(name) && *name != "i"
    };
    let all = Vec::from_iter(words(&text).into_iter().filter(is_free));
    let prefixed = Vec::from_iter(all.iter().copied().filter(|name| name.starts_with("user")));
    assert!(prefixed.len() > 8 && all.contains(&"thread"), "{all:?}");

    let (rig, mut rng) = (Path::PLAIN.small_tiles().rig(), Rng(12));
    let (table, total) = (rig.upload(&[0u32, 1000]).unwrap(), rig.scalar(0).unwrap());
    let expected = (0..10).map(|x| 7 * x + 3).map(|v| v + 2 * (2 * v + 3) + 1 + 1000 + v + 1 + 1);
    for _ in 0..24 {
        let mut names = Vec::new();
        while names.len() < 5 {
            let pool = if rng.one_in(2) { &prefixed } else { &all };
            names.extend(Some(rng.pick(pool)).filter(|name| !names.contains(name)));
        }
        let sum = sum(&names, rig.context()).unwrap_or_else(|error| panic!("{names:?}: {error}"));
        let call = sum.bind(Indices::new(10), &total).arg("by", 7u32).arg("table", &table);
        rig.run(&call.plan().unwrap()).unwrap();
        assert_eq!(rig.read_scalar_blocking(&total), Ok(expected.clone().sum()), "{names:?}");
    }
}

/// The rig translates each shader to HLSL, where a zero of an alias of the type would clash with these.
#[test]
fn operators_may_use_zero_values() {
    let rig = Path::PLAIN.small_tiles().rig();
    let (keys, cx) = (rig.upload(&[3u32, 1, 2]).unwrap(), rig.context());
    let map = || Map::<u32, u64>::wgsl("return vec2(x, u32()) | vec2u() | vec3u().xy;");
    let (top, counts) = (rig.zeroed(2).unwrap(), rig.zeroed(2).unwrap());
    let largest = TopK::builder().map(map()).build(cx).unwrap();
    let histogram = Histogram::builder().map(map()).build(cx).unwrap();
    rig.run(&largest.bind(&keys, &top).plan().unwrap()).unwrap();
    rig.run(&histogram.bind(&keys, &counts, Bins::even(0..4u64)).plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&top).unwrap(), [3, 2]);
    assert_eq!(rig.read_blocking(&counts).unwrap(), [1, 2]);
}

#[test]
fn one_file_of_helpers_serves_with_and_without_its_struct() {
    #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(C)]
    struct Aabb {
        low: [f32; 2],
        high: [f32; 2],
        flags: u32,
    }
    upsweep::element!(Aabb { low, high, .. });
    const HELPERS: &str = "struct Aabb { low: vec2f, @size(16) high: vec2<f32>, };
        fn around(at: vec2f) -> Aabb { return Aabb(at - 1.0, at + 1.0); }
        fn area(box: Aabb) -> f32 { return (box.high - box.low).x * (box.high - box.low).y; }";
    let rig = Path::PLAIN.rig();
    let (points, boxes, areas) =
        (rig.upload(&[[3.0, 4.0f32]]).unwrap(), rig.zeroed(1).unwrap(), rig.zeroed(2).unwrap());
    let grow = |helpers: &str| {
        Transform::new(rig.context(), Map::<_, Aabb>::wgsl("return around(x);").helpers(helpers))
    };
    let measure =
        Transform::new(rig.context(), Map::<Aabb, f32>::wgsl("return area(x);").helpers(HELPERS));
    let both = Transform::new(rig.context(), Map::wgsl("return area(around(x));").helpers(HELPERS));
    let plans = [
        grow(HELPERS).unwrap().bind(&points, &boxes).plan(),
        measure.unwrap().bind(&boxes, &areas).plan(),
        both.unwrap().bind(&points, &areas.range(1..)).plan(),
    ];
    plans.into_iter().for_each(|plan| rig.run(&plan.unwrap()).unwrap());
    assert_eq!(
        rig.read_blocking(&boxes).unwrap(),
        [Aabb { low: [2.0, 3.0], high: [4.0, 5.0], flags: 0 }]
    );
    assert_eq!(rig.read_blocking(&areas).unwrap(), [4.0; 2]);
    assert_refused!(
        grow(&HELPERS.replace("high", "top")),
        Shader,
        "the very members that `element!` lists"
    );
}
