//! `Transform`.

use upsweep::{Context, Indices, Input, Map, Slice, Transform};

use crate::support::{Exercise, Path, assert_refused, spread};

/// With the index, a parameter and a table.
pub fn exercise(cx: &Context) -> Exercise {
    let map = Map::<u32, u32>::wgsl("return x * by + i + lookup(x % 8u);");
    let transform = Transform::new(cx, map.param::<u32>("by").table::<u32>("lookup")).unwrap();
    Box::new(move |t| {
        let (input, items) = t.input::<u32>("input");
        let (by, lookup) = (t.value::<u32>(), t.items::<u32>(6));
        let mapped = items.iter().zip(0..).map(|(&x, i)| {
            let entry = lookup.get(x as usize % 8).unwrap_or(&0);
            x.wrapping_mul(by).wrapping_add(i).wrapping_add(*entry)
        });
        let call = |output| transform.bind(&input, output);
        let table = t.given("lookup", &lookup);
        let scalar = t.rng.one_in(2).then(|| t.scalar("by", by));
        let output = t.output("output", input.capacity());
        t.expect(&output, &Vec::from_iter(mapped));
        match scalar {
            Some(by) => call(&output).arg("lookup", &table).arg("by", &by).plan(),
            None => call(&output).arg("lookup", &table).arg("by", by).plan(),
        }
    })
}

#[test]
fn maps_each_item() {
    let rig = Path::PLAIN.rig();
    rig.boundaries(&exercise(rig.context()));
    let rig = Path::NVIDIA.rig();
    rig.fuzz(20, &exercise(rig.context()));
}

#[test]
fn in_place_between_types_of_one_size() {
    let rig = spread(0);
    let transform = Transform::new(rig.context(), Map::wgsl("return f32(x >> 8u);")).unwrap();
    let convert: Exercise = Box::new(move |t| {
        let (input, items) = t.input::<u32>("input");
        let output = Slice::at(input.buffer(), input.offset(), input.capacity());
        t.expect(&output, &Vec::from_iter(items.iter().map(|x| (x >> 8) as f32)));
        transform.bind(&input, &output).plan()
    });
    rig.fuzz(15, &convert);
}

#[test]
fn in_place_between_sizes_is_refused() {
    let rig = Path::PLAIN.rig();
    let widen = Transform::new(rig.context(), Map::<u32, u64>::widen()).unwrap();
    let wide = rig.zeroed(8).unwrap();
    let narrow = Slice::new(wide.buffer()).take(8);
    assert_refused!(widen.bind(&narrow, &wide).plan(), Overlap, "`input`", "`output`");
}

#[test]
fn fills_counts_and_gathers_over_indices() {
    let rig = Path::PLAIN.rig();
    let (source, len) = (rig.upload(&[5u32, 6, 7]).unwrap(), rig.scalar(4).unwrap());
    for (body, expected) in [
        ("return 8u;", [8, 8, 8, 8, 1]),
        ("return x + i;", [0, 2, 4, 6, 1]),
        ("return source(2u - x);", [7, 6, 5, 0, 1]),
    ] {
        let transform = Transform::new(rig.context(), Map::wgsl(body).table::<u32>("source"));
        let (transform, output) = (transform.unwrap(), rig.upload(&[1u32; 5]).unwrap());
        let call = transform.bind(Indices::new(5).with_len(&len), &output).arg("source", &source);
        rig.run(&call.plan().unwrap()).unwrap();
        assert_eq!(rig.read_blocking(&output).unwrap(), expected);
    }
}

#[test]
fn writes_to_a_column_of_its_input() {
    let rig = Path::PLAIN.rig();
    let step = Map::wgsl("return x.first + x.second * x.third;");
    let step = Transform::new(rig.context(), step).unwrap();
    let both = rig.upload(&[1.0, 2.0, 3.0, 4.0f32]).unwrap();
    let (speeds, places) = (both.range(..2), both.range(2..));
    let input = Input::zip3(&places, &speeds, &places);
    rig.run(&step.bind(&input, &places).plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&both).unwrap(), [1.0, 2.0, 6.0, 12.0]);
    assert_refused!(step.bind(&input, &both.range(1..)).plan(), Overlap, "`input`", "`output`");
}

#[test]
fn clamps_a_counter() {
    let rig = Path::PLAIN.rig();
    let clamp = Transform::<u32>::new(rig.context(), Map::wgsl("return min(x, 5u);")).unwrap();
    let count = rig.scalar(9).unwrap();
    rig.run(&clamp.bind(&count.as_slice(), &count.as_slice()).plan().unwrap()).unwrap();
    assert_eq!(rig.read_scalar_blocking(&count).unwrap(), 5);
}
