//! `Block`, in shaders that plain wgpu compiles.

use upsweep::{Block, Element, Key, Monoid};

use crate::reference::{self, Ordered};
use crate::support::{NOOP, Path, Rig, Rng, Shape, assert_refused};

/// Runs `body` in one workgroup, with `items` and `results`.
fn run<T: Element>(rig: &Rig, blocks: &[Block], threads: u32, items: &[T], body: &str) -> Vec<u32> {
    let shader = format!(
        "@group(0) @binding(0) var<storage, read_write> items: array<u32>;
        @group(0) @binding(1) var<storage, read_write> results: array<u32>;
        @compute @workgroup_size({threads}) fn main(@builtin(local_invocation_index) i: u32) {{ {body} }}"
    );
    let shader = blocks.iter().fold(shader, |it, block| block.add_to(rig.context(), &it).unwrap());
    let (input, results) =
        (rig.upload(items).unwrap(), rig.zeroed(4 * items.len() as u32).unwrap());
    rig.run_wgsl(&shader, &[input.buffer(), results.buffer()], 1);
    rig.read_blocking(&results).unwrap()
}

#[test]
fn a_scan_in_order_and_a_reduction_share_a_shader() {
    let compose = Monoid::wgsl([1u32, 0], "return then(a, b);").helpers(
        "fn then(f: vec2u, g: vec2u) -> vec2u { return vec2(f.x * g.x, f.y * g.x + g.y); }",
    );
    for (path, threads) in
        [(Path::PLAIN, 64), (Path::SUBGROUPS, 256), (Path::SUBGROUPS, 37), (Path::PLAIN, 1)]
    {
        let items: Vec<u32> = Rng(3).items(Shape::Uniform, threads);
        let blocks = [
            Block::scan("maps", threads, compose.clone()),
            Block::reduce("top", threads, Monoid::<u32>::max()),
        ];
        let body = "let scan = maps_scan(maps_Item(3u, items[i]), i);
            results[4u * i] = scan.exclusive.y;
            results[4u * i + 1u] = scan.inclusive.y;
            results[4u * i + 2u] = scan.total.y;
            results[4u * i + 3u] = top_reduce(items[i] / 2u, i) ^ top_reduce(i, i);";
        let after =
            |n: usize| items[..n].iter().fold(0u32, |y, &x| y.wrapping_mul(3).wrapping_add(x));
        let top = (items.iter().max().unwrap() / 2) ^ (threads - 1);
        let expected =
            (0..items.len()).flat_map(|i| [after(i), after(i + 1), after(items.len()), top]);
        assert_eq!(run(&path.rig(), &blocks, threads, &items, body), Vec::from_iter(expected));
    }
}

#[test]
fn a_struct_keeps_the_names_of_its_fields() {
    #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(C)]
    struct Hit {
        user_id: u32,
        t: u32,
    }
    upsweep::element!(Hit { user_id, t });
    let nearest = Monoid::wgsl(Hit { user_id: 0, t: !0 }, "if b.t < a.t { return b; } return a;");
    let body = "results[i] = near_reduce(near_Item(i, items[i]), i).user_id;";
    let blocks = [Block::reduce("near", 4, nearest)];
    assert_eq!(run(&Path::PLAIN.rig(), &blocks, 4, &[7u32, 9, 3, 5], body)[..4], [2; 4]);
}

#[test]
fn subgroups_are_used_where_the_context_has_them() {
    let uses = |path: Path| {
        let rig = path.private_rig(&NOOP, |_| ());
        let text = Block::scan("sum", 256, Monoid::<f32>::sum()).add_to(rig.context(), "").unwrap();
        text.contains("subgroupShuffle")
    };
    assert_eq!([uses(Path::PLAIN), uses(Path::SUBGROUPS)], [false, true]);
}

fn check_sort<K: Key + Ordered>(threads: u32, keys: u32, descending: bool, load: &str) {
    let (rig, len) = (Path::PLAIN.rig(), threads * keys);
    let sort = Block::sort::<K>("by", threads, keys);
    let sort = [if descending { sort.descending() } else { sort }];
    let first = vec![load; keys as usize].join(", ");
    let body = format!(
        "let at = 0u; var keys = array({first});
        for (var k = 0u; k < {keys}u; k++) {{ let at = i * {keys}u + k; keys[k] = {load}; }}
        var sorted = by_sort(keys, i);
        for (var k = 0u; k < {keys}u; k++) {{
            let at = sorted.origins[k];
            results[i * {keys}u + k] = select(~0u, at, all(bits(sorted.keys[k]) == bits({load})));
        }}"
    );
    let body = body.replace("bits(", if size_of::<K>() == 4 { "bitcast<u32>(" } else { "vec2u(" });
    for shape in [Shape::Uniform, Shape::LowByte] {
        let items: Vec<K> = Rng(4).items(shape, len);
        let order = run(&rig, &sort, threads, &items, &body);
        assert_eq!(order[..len as usize], reference::sort_order(&items, descending, None));
    }
}

#[test]
fn sorts_are_stable_at_any_size() {
    check_sort::<f32>(256, 4, false, "bitcast<f32>(items[at])");
    check_sort::<i32>(50, 3, true, "bitcast<i32>(items[at])");
    check_sort::<i64>(7, 1, false, "vec2(items[2u * at], items[2u * at + 1u])");
}

#[test]
fn a_caller_must_be_one_row_of_the_blocks_threads() {
    let rig = Path::PLAIN.rig();
    let added = |size: &str| {
        let shader = format!(
            "const FOUR: u32 = 4; override SET = 4u; const workgroup_size = 4u;
            fn helper(i: u32) -> u32 {{ return s_scan(min(workgroup_size, 8u), i).total; }}
            @compute @workgroup_size(9) fn s_reduce() {{}}
            @compute @workgroup_size({size}) fn main() {{ _ = s_scan(1u, 0u); }}"
        );
        Block::scan("s", 4, Monoid::<u32>::sum()).add_to(rig.context(), &shader)
    };
    let compiled = |size| upsweep::Kernel::new(rig.context(), &added(size)?, "main");
    for (size, cause) in [
        ("4, 2", "2 high"),
        ("2, 2", "2 wide"),
        ("4, 1, FOUR", "4 deep"),
        ("SET", "override `SET`"),
    ] {
        assert_refused!(added(size), Argument, cause, "`@workgroup_size(4)`");
    }
    assert_refused!(compiled("FOUR << 1"), Shader, "needs one row of 4 threads");
    assert_eq!(
        ["FOUR, 1,", "max(FOUR >> 1, 0x4), 1u"].map(|size| compiled(size).err()),
        [None, None]
    );
}

#[test]
#[ignore = "slow"]
fn misuse_is_refused() {
    let rig = Path::PLAIN.rig();
    let (cx, sum) = (rig.context(), Monoid::<u32>::sum);
    let once = Block::scan("a", 64, sum()).add_to(cx, "").unwrap();
    assert_refused!(Block::reduce("a", 64, sum()).add_to(cx, &once), Argument, "choose another");
    let wider = "@compute @workgroup_size(128) fn main() { f(); } fn f() { a_scan(1u, 0u); }";
    assert_refused!(Block::scan("a", 64, sum()).add_to(cx, wider), Argument, "128 wide");
    assert_eq!(Block::scan("b", 64, sum()).add_to(cx, wider).err(), None);
    assert_refused!(Block::scan("2 b", 64, sum()).add_to(cx, ""), Argument, "identifier");
    let scan = || Block::scan("a", 64, sum());
    assert_refused!(scan().descending().add_to(cx, ""), Argument, "`descending`", "sort");
    assert_refused!(scan().nan_last().add_to(cx, ""), Argument, "`nan_last`", "monoid");
    assert_refused!(Block::scan("a", 0, sum()).add_to(cx, ""), Argument, "threads");
    assert_refused!(Block::scan("a", 4096, sum()).add_to(cx, ""), Limit, "invocations");
    assert_refused!(Block::sort::<u64>("a", 256, 32).add_to(cx, ""), Limit, "storage_size");
    assert_refused!(
        Block::scan("a", 64, sum().param::<u32>("p")).add_to(cx, ""),
        Argument,
        "parameter"
    );
    assert_refused!(
        Block::scan("a", 64, Monoid::wgsl(0u32, "return c;")).add_to(cx, ""),
        Shader,
        "return c;"
    );
}
