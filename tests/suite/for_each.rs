//! `ForEach` and `Fill`.

use upsweep::{Action, Context, Fill, ForEach, Indices, Input, Scalar, Slice, wgpu};

use crate::support::{Exercise, Path, assert_refused, spread};

/// With an output, an atomic that is signed, and a queue.
pub fn exercise(cx: &Context) -> Exercise {
    let body = "set_doubled(i, 2u * x); min_least(x % 9u, bitcast<i32>(x));
        for (var k = 0u; k < x % 16u / 5u * burst; k++) { push_queue(vec2(7u, burst)); }";
    let action = Action::<u32>::wgsl(body).param::<u32>("burst").output::<u32>("doubled");
    let each = ForEach::new(cx, action.atomic::<i32>("least").queue::<[u32; 2]>("queue")).unwrap();
    Box::new(move |t| {
        let ((input, items), burst) = (t.input::<u32>("input"), t.rng.pick(&[1, 1, 3u32]));
        let mut least = t.items::<i32>(7);
        let atomics = t.used_output("least", &least);
        least.resize(atomics.capacity() as usize, 0);
        for &x in &items {
            least.get_mut(x as usize % 9).into_iter().for_each(|it| *it = (x as i32).min(*it));
        }
        t.expect(&atomics, &least);

        let (earlier, pushed) =
            (t.rng.below(3), items.iter().map(|x| x % 16 / 5 * burst).sum::<u32>());
        let (queue, count) =
            (t.short_output("queue", (earlier + pushed) as usize), t.scalar("queue", earlier));
        let kept = earlier.min(queue.capacity())..queue.capacity().min(earlier + pushed);
        t.expect(&queue.range(kept.clone()), &vec![[7, burst]; kept.len()]);
        t.expect_scalar(&count, earlier + pushed);

        let doubled = t.short_output("doubled", items.len());
        let expected = items.iter().take(doubled.capacity() as usize).map(|x| x.wrapping_mul(2));
        t.expect(&doubled, &Vec::from_iter(expected));
        let call = each.bind(&input).arg("burst", burst).arg("doubled", &doubled);
        call.arg("least", &atomics).arg("queue", &queue.with_len(&count)).plan()
    })
}

pub fn fill_exercise(cx: &Context) -> Exercise {
    let fill = Fill::new(cx).unwrap();
    Box::new(move |t| {
        let ((output, items), value) = (t.input::<[u32; 3]>("output"), t.value());
        t.expect(&output, &vec![value; items.len()]);
        match t.rng.one_in(2) && output.capacity() > 0 {
            true => fill.bind(&output, &t.scalar("value", value)).plan(),
            false => fill.bind(&output, value).plan(),
        }
    })
}

#[test]
fn acts_on_each_item() {
    let rig = Path::NVIDIA.rig();
    rig.fuzz(20, &exercise(rig.context()));
}

/// Some workgroups overrun their staging memory, and the widest items have none.
#[test]
fn queues_get_every_item_once() {
    let rig = spread(0);
    let body = "for (var k = 0u; k < x % 1024u / 128u; k++) { push_pairs(vec2(x, k)); }
        if x % 3u == 0u { var wide: array<u32, 40>; wide[39] = x; push_wide(wide); push_bytes(x); }";
    let action = Action::wgsl(body).queue::<[u32; 2]>("pairs").queue::<[u32; 40]>("wide");
    let each = ForEach::new(rig.context(), action.queue::<u8>("bytes")).unwrap();
    let counts = rig.zeroed::<u32>(3).unwrap();
    let count = |k: u32| counts.range(k..).first();
    let pairs = rig.zeroed::<[u32; 2]>(20_000).unwrap().with_len(&count(0));
    let wide = rig.zeroed::<[u32; 40]>(1000).unwrap().with_len(&count(1));
    let bytes = rig.zeroed::<u8>(1000).unwrap().with_len(&count(2));
    let call = each.bind(Indices::new(3000)).arg("pairs", &pairs).arg("wide", &wide);
    rig.run(&call.arg("bytes", &bytes.range(10..)).plan().unwrap()).unwrap();

    let mut found = rig.read_blocking(&pairs).unwrap();
    found.sort();
    assert!(found.into_iter().eq((0..3000).flat_map(|x| (0..x % 1024 / 128).map(move |k| [x, k]))));
    let mut found = Vec::from_iter(rig.read_blocking(&wide).unwrap().iter().map(|it| it[39]));
    found.sort();
    assert!(found.into_iter().eq((0..3000).step_by(3)));
    // The first ten places of the count lie before that slice.
    let found = rig.read_blocking(&bytes).unwrap();
    assert_eq!((found.len(), &found[..10]), (1000, &[0; 10][..]));
    assert!(found[10..].iter().filter(|&&byte| byte != 0).count() > 980);
}

#[test]
fn the_length_of_a_queue_never_wraps() {
    let rig = spread(0);
    let each =
        ForEach::new(rig.context(), Action::wgsl("push_all(x + 1u);").queue::<u32>("all")).unwrap();
    let (count, items) = (rig.scalar(u32::MAX).unwrap(), rig.zeroed::<u32>(4).unwrap());
    rig.run(&each.bind(Indices::new(9)).arg("all", &items.with_len(&count)).plan().unwrap())
        .unwrap();
    assert_eq!(rig.read_scalar_blocking(&count).unwrap(), u32::MAX);
    assert_eq!(rig.read_blocking(&items).unwrap(), [0; 4]);
}

#[test]
fn every_atomic_returns_what_was_there() {
    let rig = spread(1);
    let body =
        "add_words(0u, 2u); min_words(1u, x + 5u); max_words(2u, x); or_words(3u, 1u << (x % 8u));
        and_words(4u, ~(1u << (x % 4u))); xor_words(5u, x); add_words(99u, 1u);
        add_words(7u, exchange_words(6u, 3u));
        if compare_exchange_words(8u, 0u, 9u) == 0u { add_words(9u, 1u); }
        add_signed(0u, -1); min_signed(1u, 7 - i32(x)); max_signed(2u, i32(x) - 2000);
        add_floats(0u, 0.5); min_floats(1u, 7.0 - f32(x)); max_floats(2u, f32(x) - 2000.0);
        set_tickets(add_next(0u, 1u), words(10u) + words(11u));";
    let action = Action::wgsl(body).atomic::<u32>("words").atomic::<i32>("signed");
    let action = action.atomic::<f32>("floats").atomic::<u32>("next").output::<u32>("tickets");
    let each = ForEach::new(rig.context(), action).unwrap();
    let words = rig.upload(&[1, 99, 0, 0, 0xff, 0, 4, 0, 0, 0, 6u32]).unwrap();
    let (signed, floats) =
        (rig.upload(&[0, 0, i32::MIN]).unwrap(), rig.upload(&[0.0, 0.0, -1e9f32]).unwrap());
    let (next, tickets) = (rig.scalar(0u32).unwrap(), rig.zeroed::<u32>(999).unwrap());
    let call = each.bind(Indices::new(999)).arg("words", &words).arg("signed", &signed);
    let call = call.arg("floats", &floats).arg("next", &next).arg("tickets", &tickets);
    rig.run(&call.plan().unwrap()).unwrap();
    let expected = [1999, 5, 998, 0xff, 0xf0, 999, 3, 4 + 3 * 998, 9, 1, 6];
    assert_eq!(rig.read_blocking(&words).unwrap(), expected);
    assert_eq!(rig.read_blocking(&signed).unwrap(), [-999, -991, -1002]);
    assert_eq!(rig.read_blocking(&floats).unwrap(), [499.5, -991.0, -1002.0]);
    assert_eq!(rig.read_blocking(&tickets).unwrap(), [6; 999]);
}

#[test]
fn writes_to_the_columns_of_its_input() {
    let rig = spread(1);
    let body =
        "set_at(i, add_f64(x.first, f64_from_f32(x.second))); set_speed(i, speed(i) * f32(n));";
    let action = Action::wgsl(body).input_len("n").output::<f64>("at").output::<f32>("speed");
    let each = ForEach::new(rig.context(), action).unwrap();
    let (at, speed) =
        (rig.upload(&[1e10, 2.0, 3.0f64]).unwrap(), rig.upload(&[0.5, 1.0, 2.0f32]).unwrap());
    let input = Input::zip(&at.with_len(&rig.scalar(2).unwrap()), &speed);
    rig.run(&each.bind(&input).arg("at", &at).arg("speed", &speed).plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&at).unwrap(), [1e10 + 0.5, 3.0, 3.0]);
    assert_eq!(rig.read_blocking(&speed).unwrap(), [1.0, 2.0, 2.0]);
}

#[test]
fn fills_in_the_arguments_of_draws() {
    use wgpu::util::DrawIndexedIndirectArgs as Draw;
    let rig = spread(0);
    let action = Action::wgsl(
        "var draw = x; draw.base_vertex -= 2; draw.instance_count = i; set_draws(i, draw);",
    );
    let each = ForEach::new(rig.context(), action.output::<Draw>("draws")).unwrap();
    let draws = rig.zeroed::<Draw>(2).unwrap();
    let fill = Fill::new(rig.context())
        .unwrap()
        .bind(&draws, Draw { index_count: 36, ..Draw::default() })
        .plan();
    rig.run(&fill.unwrap().then(each.bind(&draws).arg("draws", &draws).plan().unwrap())).unwrap();
    let words = rig.read_blocking(&Slice::<i32>::new(draws.buffer())).unwrap();
    assert_eq!(words, [36, 0, 0, -2, 0, 36, 1, 0, -2, 0]);
}

#[test]
fn a_fill_leaves_the_neighbours_of_small_items() {
    let (rig, bytes) = (spread(0), [1, 2, 3, 4, 5, 6, 7, 8u8]);
    let (fill, slice) = (Fill::new(rig.context()).unwrap(), rig.upload(&bytes).unwrap());
    let third = Scalar::at(slice.buffer(), 2);
    rig.run(&fill.bind(&slice.range(1..6), &third).plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&slice).unwrap(), [1, 3, 3, 3, 3, 3, 7, 8]);
}

#[test]
fn what_would_lose_a_write_is_refused() {
    let rig = spread(0);
    let action = Action::<u32>::wgsl("set_a(i, t(x)); set_b(i, x); push_q(x);").table::<u32>("t");
    let each =
        ForEach::new(rig.context(), action.output::<u32>("a").output::<u32>("b").queue::<u32>("q"));
    let ([input, t, a, b, q], count) =
        ([(); 5].map(|()| rig.zeroed::<u32>(8).unwrap()), rig.scalar(0).unwrap());
    let (each, queue) = (each.unwrap(), q.with_len(&count));
    let call = |t: &Slice<u32>, a: &Slice<u32>, b: &Slice<u32>, q: &Slice<u32>| {
        each.bind(&input).arg("t", t).arg("a", a).arg("b", b).arg("q", q)
    };
    assert_refused!(call(&t, &a, &a, &queue).plan(), Overlap, "`a`", "`b`");
    assert_refused!(call(&t, &input, &input, &queue).plan(), Overlap);
    assert_refused!(call(&t, &input.range(1..), &b, &queue).plan(), Overlap, "`input`", "`a`");
    assert_refused!(call(&a, &a, &b, &queue).plan(), Overlap, "`t`", "`a`");
    assert_refused!(call(&t, &a, &b, &input.with_len(&count)).plan(), Overlap, "`input`", "`q`");
    assert_refused!(call(&t, &a, &b, &q.with_len(&a.first())).plan(), Overlap, "`q's length`");
    assert_refused!(call(&t, &a, &b, &q).plan(), Argument, "`q`", "with a GPU length");
    assert_refused!(call(&t, &a, &b, &queue).arg("a", &q).plan(), Argument, "`a`", "twice");

    let action =
        Action::<u32>::wgsl("set_a(i, input(x));").table::<u32>("input").output::<u32>("a");
    let each = ForEach::new(rig.context(), action).unwrap();
    assert_refused!(each.bind(&a).arg("input", &a).arg("a", &a).plan(), Overlap);
    let each =
        ForEach::new(rig.context(), Action::wgsl("set_a(i, x.first);").output::<u32>("a")).unwrap();
    let two_sizes = Input::zip(&a, &Slice::<u64>::new(a.buffer()));
    assert_refused!(each.bind(two_sizes).arg("a", &a).plan(), Overlap, "`input`", "`a`");
}

#[test]
fn mistakes_in_an_action_are_named() {
    let rig = spread(0);
    let built = |action: Action<u64>| ForEach::new(rig.context(), action);
    assert_refused!(built(Action::wgsl("add_a(i, 1u);").output::<u32>("a")), Shader, "`add_a`");
    assert_refused!(built(Action::wgsl("set_a(i, x + 1u);").output::<u64>("a")), Shader, "add_64");
    assert_refused!(built(Action::wgsl("set_a(i, x);").output::<f64>("a")), Shader, "f64_from_u64");
    assert_refused!(built(Action::wgsl("").output::<u32>("a").queue::<u32>("a")), Argument, "`a`");
}
