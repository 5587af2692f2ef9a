//! `Select`.

use upsweep::{Bound, Context, Element, Indices, Map, Predicate, Select, Slice};

use crate::reference::{gather, partition};
use crate::support::{Case, Exercise, Path, Trial, rigs, spread};

pub const ALL: &[&str] = &["indices", "rejected"];

/// Binds outputs, and expects in them those of `emitted` that `kept` and `dropped` list.
pub fn bind<'a, T: Element, In: Element, Out: Element>(
    t: &mut Trial<'_>,
    select: &'a Select<T, In, Out>,
    input: &Slice<In>,
    emitted: &[Out],
    (kept, dropped): (Vec<u32>, Vec<u32>),
    outputs: &[&str],
) -> Bound<'a, Select<T, In, Out>> {
    let output = t.short_output("output", kept.len());
    let mut written = kept.len().min(output.capacity() as usize);
    let mut call = select.bind(input, &output, &t.count("count", kept.len()));
    if outputs.contains(&"rejected") {
        let rejected = t.short_output("rejected", dropped.len());
        let room = dropped.len().min(rejected.capacity() as usize);
        t.expect(&rejected, &gather(emitted, &dropped[..room]));
        call = call.rejected(&rejected);
    }
    if outputs.contains(&"indices") {
        let indices = t.short_output("indices", kept.len());
        written = written.min(indices.capacity() as usize);
        t.expect(&indices, &kept[..written]);
        call = call.indices(&indices);
    }
    t.expect(&output, &gather(emitted, &kept[..written]));
    if t.rng.one_in(2) {
        call = call.written(&t.count("written", written));
    }
    call
}

/// Keeps none, a few, about as many as a tile can list, half, most or all of the items.
pub fn exercise(cx: &Context, outputs: &'static [&'static str]) -> Exercise {
    let predicate =
        Predicate::wgsl("return (x * 0x9e3779b9u) >> 24u < share;").param::<u32>("share");
    let select = Select::new(cx, predicate).unwrap();
    Box::new(move |t| {
        let (input, items) = t.input::<u32>("input");
        let share = t.rng.pick(&[0, 1, 32, 64, 128, 250, 256u32]);
        let parts = partition(&items, |x, _| x.wrapping_mul(0x9e37_79b9) >> 24 < share);
        bind(t, &select, &input, &items, parts, outputs).arg("share", share).plan()
    })
}

#[test]
fn selects_on_every_path() {
    for (turn, rig) in rigs().enumerate() {
        let select = exercise(rig.context(), [&[], ALL][turn % 2]);
        rig.boundaries(&select);
        rig.fuzz(20, &select);
    }
}

#[test]
fn indices_or_rejected_items_alone() {
    for (turn, outputs) in [(1, &["indices"]), (2, &["rejected"])] {
        let rig = spread(turn);
        rig.fuzz(20, &exercise(rig.context(), outputs));
    }
}

#[test]
fn a_tile_of_tiles_and_one_more() {
    let rig = Path::SUBGROUPS.small_tiles().rig();
    let select = exercise(rig.context(), ALL);
    Case::around_a_tile_of_tiles(1024).step_by(2).for_each(|case| rig.check(case, &select));
}

#[test]
fn maps_what_it_reads_and_what_it_writes() {
    let rig = Path::SUBGROUPS_SINGLE_PASS.rig();
    let select = Select::builder(Predicate::<i32>::wgsl("return x < 0 || i % 7u == 0u;"))
        .map(Map::<[u32; 2], i32>::wgsl("return bitcast<i32>(x.x ^ x.y);"))
        .emit(Map::<i32, i32>::wgsl("return ~x;"))
        .emit(Map::<i32, [i32; 3]>::wgsl("return vec3(x, i32(i), 5);"))
        .build(rig.context())
        .unwrap();
    let fused: Exercise = Box::new(move |t| {
        let (input, items) = t.input::<[u32; 2]>("input");
        let mapped = Vec::from_iter(items.iter().map(|[a, b]| (a ^ b) as i32));
        let emitted = Vec::from_iter(mapped.iter().zip(0..).map(|(x, i)| [!x, i, 5]));
        let parts = partition(&mapped, |x, i| x < 0 || i % 7 == 0);
        bind(t, &select, &input, &emitted, parts, ALL).plan()
    });
    rig.fuzz(15, &fused);
}

#[test]
fn predicates_combine() {
    let rig = Path::PLAIN_SINGLE_PASS.rig();
    let divisible = |by: u32| Predicate::<u32>::wgsl("return x % by == 0u;").constant("by", by);
    let large = Predicate::wgsl("return x >= least;").param::<u32>("least");
    let select = Select::new(rig.context(), (divisible(2) & !divisible(3)) | large).unwrap();
    let (kept, count) = (rig.zeroed(30).unwrap(), rig.scalar(0).unwrap());
    let call = select.bind(Indices::new(30), &kept, &count).arg("least", 27u32);
    rig.run(&call.plan().unwrap()).unwrap();
    let expected = [2, 4, 8, 10, 14, 16, 20, 22, 26, 27, 28, 29];
    assert_eq!(rig.read_blocking(&kept.with_len(&count)).unwrap(), expected);
}

/// Over its own input, whose items past the count must stay.
pub fn in_place_exercise(cx: &Context) -> Exercise {
    let select = Select::new(cx, Predicate::<[u32; 2]>::wgsl("return x.x % 3u > 0u;")).unwrap();
    Box::new(move |t| {
        let (input, items) = t.input::<[u32; 2]>("input");
        let (kept, _) = partition(&items, |x, _| x[0] % 3 > 0);
        t.expect(&input, &gather(&items, &kept));
        select.bind(&input, &input, &t.count("count", kept.len())).plan()
    })
}

#[test]
fn particles_die_in_place_frame_after_frame() {
    let rig = Path::NVIDIA.small_tiles().rig();
    let aged =
        Select::builder(Predicate::<u32>::wgsl("return x > 0u;")).emit(Map::wgsl("return x - 1u;"));
    let mut lives = Vec::from_iter((0..5000u32).map(|k| k * 7 % 4));
    let (particles, alive) = (rig.upload(&lives).unwrap(), rig.scalar(5000).unwrap());
    let live = particles.with_len(&alive);
    let plan = aged.build(rig.context()).unwrap().bind(&live, &particles, &alive).plan().unwrap();
    for _ in 0..5 {
        rig.run(&plan).unwrap();
        lives = lives.into_iter().filter_map(|life| life.checked_sub(1)).collect();
        assert_eq!(rig.read_blocking(&live).unwrap(), lives);
    }
}

/// With so many columns, of which every second is in place unless the call appends.
pub fn columns_exercise(cx: &Context, columns: usize, appends: bool) -> Exercise {
    let select = Select::new(cx, Predicate::wgsl("return x % 3u == 0u;")).unwrap();
    Box::new(move |t| {
        let (input, items) = t.input::<u32>("input");
        let (kept, _) = partition(&items, |x, _| x % 3 == 0);
        let earlier = if appends { t.rng.below(4) } else { 0 };
        let (output, count) =
            (t.short_output("output", kept.len() + 3), t.scalar("count", earlier));
        t.expect_scalar(&count, earlier + kept.len() as u32);
        let (mut call, mut room) = (select.bind(&input, &output, &count), output.capacity());
        let mut all = Vec::new();
        for column in 0..columns {
            let values = t.items::<[u32; 2]>(items.len() as u32);
            let from = t.companion("values", &values, input.capacity());
            let in_place = column % 2 == 1 && !appends;
            let to = if in_place {
                from.clone()
            } else {
                t.short_output("output_values", kept.len() + 3)
            };
            (call, room) = (call.values(&from, &to), room.min(to.capacity()));
            all.push((values, to));
        }
        let first = earlier.min(room);
        let kept = &kept[..kept.len().min((room - first) as usize)];
        all.iter().for_each(|(values, to)| t.expect(&to.range(first..), &gather(values, kept)));
        t.expect(&output.range(first..), &gather(&items, kept));
        if appends { call.append() } else { call }.plan()
    })
}

#[test]
#[ignore = "slow"]
fn carries_any_number_of_columns() {
    let rig = Path::PLAIN_SINGLE_PASS.small_tiles().rig();
    for (columns, appends) in [(1, true), (5, true), (9, false)] {
        rig.fuzz_with(12, Case::strategy(3000), &columns_exercise(rig.context(), columns, appends));
    }
}

#[test]
fn columns_may_be_small_or_long() {
    let rig = spread(1);
    let select = Select::new(rig.context(), Predicate::<u32>::wgsl("return x > 0u;")).unwrap();
    let (items, count) = (rig.upload(&[0, 4, 0, 5]).unwrap(), rig.scalar(0).unwrap());
    let (small, long) = (rig.upload(&[1, 2, 3, 4u8]).unwrap(), [1, 2, 3, 4u32].map(|it| [it; 500]));
    let (from, to) = (rig.upload(&long).unwrap(), rig.zeroed(4).unwrap());
    let call = select.bind(&items, &items, &count).values(&small, &small).values(&from, &to);
    rig.run(&call.plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&items).unwrap(), [4, 5, 0, 5]);
    assert_eq!(rig.read_blocking(&small).unwrap(), [2, 4, 3, 4]);
    assert!(rig.read_blocking(&to).unwrap() == [long[1], long[3], [0; 500], [0; 500]]);
}
