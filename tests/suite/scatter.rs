//! `Scatter`.

use upsweep::{Context, Element, Map, Scatter};

use crate::support::types::Body;
use crate::support::{Case, Exercise, Path, Shape, Trial};

/// To distinct places, with some indices out of range.
pub fn exercise<T: Element>(cx: &Context) -> Exercise {
    let scatter = Scatter::new(cx).unwrap();
    Box::new(move |t| {
        let (input, items) = t.input::<T>("input");
        let len = items.len() as u32;
        let mut indices = Vec::from_iter(0..len + 9);
        (1..len + 9).for_each(|k| indices.swap(k as usize, t.rng.below(k + 1) as usize));
        indices.truncate(items.len());
        for index in indices.iter_mut().step_by(50) {
            // Some of these come back into range if they are multiplied by the item's size.
            *index |= t.rng.pick(&[0, 1 << 29, 1 << 30, 1 << 31, u32::MAX]);
        }

        let capacity = t.rng.pick(&[0, len / 2, len, len + 20]);
        let mut expected: Vec<T> = t.rng.items(Shape::Uniform, capacity);
        let output = t.used_output("output", &expected);
        for (&item, &index) in items.iter().zip(&indices).filter(|(_, index)| **index < capacity) {
            expected[index as usize] = item;
        }
        t.expect(&output, &expected);
        scatter.bind(&input, &t.directions("indices", &indices, input.capacity()), &output).plan()
    })
}

#[test]
fn drops_indices_out_of_range() {
    let rig = Path::PLAIN.rig();
    rig.boundaries(&exercise::<u32>(rig.context()));
    rig.fuzz(10, &exercise::<u64>(rig.context()));
    rig.fuzz(10, &exercise::<[f32; 3]>(rig.context()));
    rig.fuzz_with(10, Case::strategy(3000), &exercise::<Body>(rig.context()));
}

#[test]
fn each_word_comes_from_one_of_its_writers() {
    let rig = Path::PLAIN.rig();
    let scatter = Scatter::<[u32; 3]>::new(rig.context()).unwrap();
    let mut t = Trial::new(&rig, Case::of(5000));
    let items = t.exactly("input", &Vec::from_iter((0..5000).map(|i| [i, i + 5000, i + 10_000])));
    let indices = t.exactly("indices", &Vec::from_iter((0..5000).map(|i| i % 10)));
    let output = t.sized_output("output", 10);
    t.unspecified(&output);
    let contested = output.clone();
    let exercise: Exercise = Box::new(move |_| scatter.bind(&items, &indices, &contested).plan());
    t.step(&exercise);
    t.finish();
    for (words, index) in rig.read_blocking(&output).unwrap().into_iter().zip(0..) {
        assert_eq!(words.map(|word| (word / 5000, word % 10)), [0, 1, 2].map(|k| (k, index)));
    }
}

#[test]
fn a_map_computes_the_indices() -> upsweep::Result<()> {
    fn check<T: upsweep::Storable + PartialEq + std::fmt::Debug>(
        of: fn(u32) -> T,
    ) -> upsweep::Result<()> {
        let rig = Path::PLAIN.rig();
        let pixel = Map::<[f32; 2], u32>::wgsl("return u32(x.y) * 2u + u32(x.x) + i / 3u * 99u;");
        let scatter = Scatter::builder().map_indices(pixel).build(rig.context())?;
        let points = rig.upload(&[[1.5, 1.5], [0.5, 0.0], [0.0, 1.0], [1.0, 0.0]])?;
        let (items, output) = (rig.upload(&[1, 2, 3, 4].map(of))?, rig.upload(&[9; 4].map(of))?);
        rig.run(&scatter.bind(&items, &points, &output).plan()?)?;
        assert_eq!(rig.read_blocking(&output)?, [2, 9, 3, 1].map(of));
        Ok(())
    }
    check(|k| k).and(check(|k| k as u8)).and(check(|k| [k; 12]))
}
