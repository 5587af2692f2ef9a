//! `Transform`.

use upsweep::{Context, Indices, Map, Slice, Transform};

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
