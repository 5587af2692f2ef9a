//! `Segments::ranges`, with every primitive that takes segments.

use upsweep::{Monoid, SegmentedReduce, SegmentedSort, Segments};

use crate::segmented::{Cuts, reduce_exercise, sort_exercise};
use crate::support::{Case, Path, Trial, assert_refused, spread};
use crate::{monoids, segmented_top_k, sort};

fn cuts(t: &mut Trial<'_>, len: u32, pairs: Vec<[u32; 2]>) -> Cuts {
    let [begins, ends] = [0, 1].map(|side| Vec::from_iter(pairs.iter().map(|pair| pair[side])));
    let begins = t.given("begins", &begins);
    let (ends, most) = (t.companion("ends", &ends, begins.capacity()), begins.capacity());
    let range = |[begin, end]: [u32; 2]| begin.min(len) as usize..end.max(begin).min(len) as usize;
    Cuts {
        segments: Segments::ranges(&begins, &ends),
        ranges: pairs.into_iter().map(range).collect(),
        most,
    }
}

/// Any two numbers, which may reach past the items.
pub fn overlapping(t: &mut Trial<'_>, len: u32, _capacity: u32) -> Cuts {
    let count = t.rng.magnitude(600);
    let range = |_| {
        let begin = t.rng.magnitude(len + 2);
        [begin, (begin + t.rng.magnitude(len + 9)).saturating_sub(2)]
    };
    let pairs = (0..count).map(range).collect();
    cuts(t, len, pairs)
}

/// Slabs in no order, some full and some part empty, and empty ranges anywhere.
pub fn apart(t: &mut Trial<'_>, len: u32, _capacity: u32) -> Cuts {
    let mut starts = Vec::from_iter((0..t.rng.magnitude(len + 10)).map(|_| t.rng.below(len + 3)));
    starts.sort();
    let mut pairs = Vec::from_iter(starts.windows(2).map(|slab| match t.rng.below(4) {
        0 => [slab[0], slab[1]],
        1 => [t.rng.below(len + 1), 0],
        _ => [slab[0], slab[0] + t.rng.below(slab[1] - slab[0] + 1)],
    }));
    pairs.sort_by_cached_key(|_| t.rng.word());
    cuts(t, len, pairs)
}

#[test]
#[ignore = "slow"]
fn reductions_take_ranges_that_overlap() {
    let rig = Path::PLAIN.small_tiles().rig();
    rig.fuzz(24, &reduce_exercise(rig.context(), monoids::affine(), overlapping));
    let least = segmented_top_k::arg_exercise::<f32>(rig.context(), false, overlapping);
    rig.fuzz_with(10, Case::strategy(3000), &least);
}

#[test]
#[ignore = "slow"]
fn sorts_leave_the_gaps_as_they_are() {
    let rig = Path::PLAIN.small_tiles().rig();
    let (cx, cases) = (rig.context(), || Case::strategy(3000));
    rig.fuzz_with(12, cases(), &sort_exercise::<f32, u32>(cx, sort::PAIRS.descending(), apart));
    rig.fuzz_with(8, cases(), &segmented_top_k::exercise::<f32>(cx, true, (apart, 1..6)));
}

#[test]
fn a_count_picks_the_first_ranges_and_gaps_have_no_local_index() {
    let rig = spread(0);
    let (begins, ends) = (rig.upload(&[4, 0, 2]).unwrap(), rig.upload(&[6, 2, 4]).unwrap());
    let ranges = Segments::ranges(&begins, &ends).with_count(&rig.scalar(2).unwrap());
    let (keys, local) = (rig.upload(&[2, 1, 9, 8, 7, 6u64]).unwrap(), rig.zeroed(6).unwrap());
    let sort = SegmentedSort::new(rig.context()).unwrap();
    rig.run(&sort.bind(&keys, &ranges).local_indices(&local).plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&keys).unwrap(), [1, 2, 9, 8, 6, 7]);
    assert_eq!(rig.read_blocking(&local).unwrap(), [1, 0, u32::MAX, u32::MAX, 1, 0]);

    let sum = SegmentedReduce::new(rig.context(), Monoid::sum()).unwrap();
    let short = Segments::ranges(&begins, &ends.take(2));
    assert_refused!(sum.bind(&begins, &short, &local).plan(), TooSmall, "`ends`");
}
