//! Calls that go on from an earlier one's result.

use upsweep::*;

use crate::reference::{self, gather};
use crate::support::{Case, Exercise, Trial, assert_refused, spread};

/// The case's items, and those in three pieces with where each starts. Some may be empty.
fn pieces<T: Element>(t: &mut Trial<'_>) -> (Vec<T>, [(u32, Slice<T>); 3]) {
    let (len, items) = (t.case.len, t.items::<T>(t.case.len));
    let mut cuts = [0, t.rng.magnitude(len), t.rng.below(len + 1), len];
    cuts.sort_unstable();
    let pieces = [0, 1, 2]
        .map(|k| (cuts[k], t.given("input", &items[cuts[k] as usize..cuts[k + 1] as usize])));
    (items, pieces)
}

#[test]
fn a_selection_appends() {
    let rig = spread(1);
    let select =
        Select::new(rig.context(), Predicate::<u32>::wgsl("return x % 3u == 0u;")).unwrap();
    let exercise: Exercise = Box::new(move |t| {
        let (items, pieces) = pieces::<u32>(t);
        let kept = gather(&items, &reference::partition(&items, |x, _| x % 3 == 0).0);
        let (output, count) = (t.short_output("output", kept.len()), t.scalar("count", 0));
        let room = kept.len().min(output.capacity() as usize);
        t.expect(&output, &kept[..room]);
        t.expect_scalar(&count, kept.len() as u32);
        let written = t.count("written", room);
        pieces
            .iter()
            .map(|(_, piece)| select.bind(piece, &output, &count).append().written(&written).plan())
            .collect()
    });
    rig.fuzz(40, &exercise);
}

#[test]
fn an_arg_reduce_resumes() {
    let rig = spread(2);
    let (least, any) = (ArgReduce::<f32>::min(rig.context()).unwrap(), rig.zeroed(3).unwrap());
    let call = least.bind(&rig.zeroed(1).unwrap(), &any.first()).resume(&any.range(1..).first());
    assert_refused!(call.plan(), Argument, "`value` is missing");

    let exercise: Exercise = Box::new(move |t| {
        let (items, pieces) = pieces::<f32>(t);
        let (index, value) = (t.scalar("index", u32::MAX), t.scalar("value", f32::INFINITY));
        if let Some(at) = reference::arg_extreme(&items, false) {
            t.expect_scalar(&index, at);
            t.expect_scalar(&value, items[at as usize]);
        }
        let call = |(first, piece): &(u32, Slice<f32>)| {
            least.bind(piece, &index).value(&value).resume(&t.scalar("first", *first)).plan()
        };
        pieces.iter().map(call).collect()
    });
    rig.fuzz(30, &exercise);
}

#[test]
fn an_item_past_the_last_index_changes_nothing() -> Result<()> {
    let rig = spread(2);
    let (least, index, value) =
        (ArgReduce::<f32>::min(rig.context())?, rig.scalar(5)?, rig.scalar(7.0)?);
    let call = least.bind(&rig.upload(&[9.0, 9.0, 1.0])?, &index).value(&value);
    rig.run(&call.resume(&rig.scalar(u32::MAX - 1)?).plan()?)?;
    assert_eq!((rig.read_scalar_blocking(&index)?, rig.read_scalar_blocking(&value)?), (5, 7.0));
    Ok(())
}

#[test]
fn a_histogram_accumulates() {
    let rig = spread(0);
    let histogram = Histogram::<u32>::new(rig.context()).unwrap();
    let exercise: Exercise = Box::new(move |t| {
        let ((items, pieces), bins) = (pieces::<u32>(t), t.rng.pick(&[5, 3000]));
        let counts = t.used_output("counts", &vec![7; bins as usize]);
        let expected = reference::even_histogram(&items, 9..u32::MAX, bins);
        t.expect(&counts, &Vec::from_iter(expected.iter().map(|count| count + 7)));
        pieces
            .iter()
            .map(|(_, piece)| {
                histogram.bind(piece, &counts, Bins::even(9..u32::MAX)).accumulate().plan()
            })
            .collect()
    });
    rig.fuzz_with(20, Case::strategy(12_000), &exercise);
}
