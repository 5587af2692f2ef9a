//! `SortedSearch`.

use upsweep::{Context, Indices, Key, Map, SortedSearch};

use crate::reference::{self, Ordered};
use crate::support::{Exercise, Path, Rng, Shape, spread};

/// In a haystack that holds some of the needles, some of them many times.
pub fn exercise<K: Key + Ordered>(cx: &Context, upper: bool) -> Exercise {
    let search = if upper { SortedSearch::upper_bound(cx) } else { SortedSearch::lower_bound(cx) };
    let search = search.unwrap();
    Box::new(move |t| {
        let ((input, needles), others) = (t.input::<K>("needles"), t.rng.magnitude(t.case.len));
        let mut keys = t.items::<K>(others);
        keys.extend((0..t.rng.magnitude(needles.len() as u32)).map(|_| t.rng.pick(&needles)));
        keys.sort_by(K::compare);
        let (haystack, output) = (t.given("haystack", &keys), t.output("output", input.capacity()));
        let bounds = needles.iter().map(|needle| reference::bound(&keys, needle, upper));
        t.expect(&output, &Vec::from_iter(bounds));
        search.bind(&haystack, &input, &output).plan()
    })
}

#[test]
fn finds_upper_bounds() {
    let rig = spread(0);
    rig.fuzz(25, &exercise::<f64>(rig.context(), true));
}

#[test]
fn finds_lower_bounds() {
    let rig = spread(1);
    rig.fuzz(25, &exercise::<i32>(rig.context(), false));
}

/// Between two of a tile's samples a search interpolates, which uneven keys must not mislead.
#[test]
fn searches_long_stretches_of_any_spread() {
    let (rig, mut rng) = (spread(2), Rng(9));
    let cx = rig.context();
    let searches =
        [SortedSearch::lower_bound(cx), SortedSearch::upper_bound(cx)].map(Result::unwrap);
    let spreads: [fn(u64) -> u64; 5] =
        [|x| x, |x| x >> (x % 64), |x| x % 7, |x| x % 3000 * (u64::MAX / 2999), |x| !(x % 9999)];
    for spread in spreads {
        let mut keys = Vec::from_iter(rng.items(Shape::Uniform, 100_000).into_iter().map(spread));
        let near = |(&key, k): (&u64, u64)| key.wrapping_add(k % 3).wrapping_sub(1);
        let needles = Vec::from_iter(keys.iter().zip(0..1000).map(near));
        keys.sort_unstable();
        let [haystack, input] = [&keys, &needles].map(|items| rig.upload(items).unwrap());
        for (search, upper) in searches.iter().zip([false, true]) {
            let bounds = rig.zeroed(1000).unwrap();
            rig.run(&search.bind(&haystack, &input, &bounds).plan().unwrap()).unwrap();
            let expected = needles.iter().map(|needle| reference::bound(&keys, needle, upper));
            assert_eq!(rig.read_blocking(&bounds).unwrap(), Vec::from_iter(expected));
        }
    }
}

#[test]
fn searches_as_many_keys_as_a_u32_counts() {
    let rig = Path::OTHER_GPUS.rig();
    let search = SortedSearch::lower_bound(rig.context()).unwrap();
    for needles in [[0, 1 << 31, 77], [u32::MAX, u32::MAX - 1, 0]] {
        let (input, bounds) = (rig.upload(&needles).unwrap(), rig.zeroed(3).unwrap());
        rig.run(&search.bind(Indices::new(u32::MAX), &input, &bounds).plan().unwrap()).unwrap();
        assert_eq!(rig.read_blocking(&bounds).unwrap(), needles);
    }
}

#[test]
fn maps_needles_and_haystack() {
    let rig = spread(1);
    let search = SortedSearch::<u32>::builder()
        .map(Map::<u32, u32>::wgsl("return 2u * x;"))
        .map_haystack(Map::<[u32; 2], u32>::wgsl("return x.y;"));
    let (haystack, bounds) =
        (rig.upload(&[[9, 1], [8, 2], [7, 2], [6, 5]]).unwrap(), rig.zeroed(4).unwrap());
    let search = search.upper_bound().build(rig.context()).unwrap();
    rig.run(&search.bind(&haystack, Indices::new(4), &bounds).plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&bounds).unwrap(), [0, 3, 3, 4]);
}
