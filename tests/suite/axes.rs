//! `Segments::axis`, and local indices.

use upsweep::*;

use crate::reference::{self, Ordered, gather};
use crate::support::{Case, Exercise, Length, Op, Path, Trial, assert_refused, spread};
use crate::{monoids, scan, segmented};

/// An array of about the case's length, as it lies and as its lines along the middle axis.
pub struct Array<T> {
    pub slice: Slice<T>,
    pub items: Vec<T>,
    pub segments: Segments,
    /// The indices of each line's items.
    pub lines: Vec<Vec<u32>>,
    pub shape: [u32; 3],
}

/// Chooses the sizes along and after the axis.
pub type Sizes = fn(&mut Trial<'_>) -> [u32; 2];

pub fn any_lines(t: &mut Trial<'_>) -> [u32; 2] {
    let inner = 1 + t.rng.magnitude(t.case.len.min(300));
    [1 + t.rng.magnitude(t.case.len / inner), inner]
}

/// So few that each takes several tiles.
pub fn long_lines(t: &mut Trial<'_>) -> [u32; 2] {
    let inner = 2 + t.rng.below(4);
    [1 + t.case.len / inner / (1 + t.rng.below(2)), inner]
}

impl<T: Element> Array<T> {
    pub fn new(
        t: &mut Trial<'_>,
        name: &'static str,
        sizes: Sizes,
        items: impl FnOnce(&mut Trial<'_>, u32) -> Vec<T>,
    ) -> Self {
        let [width, inner] = sizes(t);
        let (block, live) = (width * inner, t.case.len.div_ceil(width * inner));
        let (outer, len) = match t.case.length {
            Length::Host => (live, None),
            Length::Gpu(spare) => {
                (live + 1 + spare / block, Some(live * block + t.rng.below(block)))
            }
            Length::Above(excess) => (live, Some((live * block).saturating_add(excess))),
        };
        let items = items(t, outer * block);
        let slice = t.exactly(name, &items);
        let slice =
            len.map_or(slice.clone(), |len| slice.with_len(&t.at_most(name, len, outer * block)));
        let line =
            |s: u32| Vec::from_iter((0..width).map(|k| s / inner * block + k * inner + s % inner));
        let shape = [outer, width, inner];
        Self {
            slice,
            items,
            segments: Segments::axis(&shape, 1),
            lines: (0..live * inner).map(line).collect(),
            shape,
        }
    }

    /// The results for each line, all equally many, laid out as the array is.
    pub fn interleaved<R: Copy>(&self, of_line: impl Fn(&[u32], Vec<T>) -> Vec<R>) -> Vec<R> {
        let results =
            Vec::from_iter(self.lines.iter().map(|line| of_line(line, gather(&self.items, line))));
        let blocks = results.chunks(self.shape[2] as usize);
        blocks
            .flat_map(|lines| {
                (0..lines[0].len()).flat_map(move |k| lines.iter().map(move |it| it[k]))
            })
            .collect()
    }
}

pub fn scan_exercise<T: Element>(cx: &Context, op: Op<T>, options: scan::Options) -> Exercise {
    let build = if options.exclusive { SegmentedScan::exclusive } else { SegmentedScan::inclusive };
    let scan = build(cx, op.monoid.clone()).unwrap();
    Box::new(move |t| {
        let (array, initial) =
            (Array::new(t, "input", any_lines, |t, len| op.items(t, len)), op.initial(t));
        let output = if options.in_place {
            array.slice.clone()
        } else {
            t.output("output", array.slice.capacity())
        };
        let scanned = array.interleaved(|line, items| {
            reference::running_totals(&items, initial, op.combine)
                [usize::from(!options.exclusive)..][..line.len()]
                .into()
        });
        t.expect(&output, &scanned);
        let call = scan.bind(&array.slice, &array.segments, &output);
        if array.items.is_empty() { call } else { call.initial(&t.scalar("initial", initial)) }
            .plan()
    })
}

#[test]
#[ignore = "slow"]
fn lines_are_scanned_and_reduced_in_order() {
    for (rig, options) in [(spread(0), scan::IN_PLACE), (Path::OTHER_GPUS.rig(), scan::INCLUSIVE)] {
        rig.fuzz(24, &scan_exercise(rig.context(), monoids::affine(), options));
        let (op, reduce) = (
            monoids::affine(),
            SegmentedReduce::new(rig.context(), monoids::affine().monoid).unwrap(),
        );
        let exercise: Exercise = Box::new(move |t| {
            let array = Array::new(t, "input", any_lines, |t, len| op.items(t, len));
            let output = t.output("output", array.shape[0] * array.shape[2]);
            t.expect(
                &output,
                &array.interleaved(|_, items| {
                    vec![reference::reduce(&items, op.identity, op.combine)]
                }),
            );
            reduce.bind(&array.slice, &array.segments, &output).plan()
        });
        rig.fuzz(24, &exercise);
    }
}

/// With values and local indices.
pub fn sort_exercise<K: Key + Ordered>(cx: &Context, sizes: Sizes) -> Exercise {
    let sort = SegmentedSort::<K>::new(cx).unwrap();
    Box::new(move |t| {
        let array = Array::new(t, "keys", sizes, |t, len| t.items::<K>(len));
        let local = array.interleaved(|_, keys| reference::sort_order(&keys, false, None));
        let order = array
            .interleaved(|line, keys| gather(line, &reference::sort_order(&keys, false, None)));
        let items = t.items::<[u32; 3]>(array.slice.capacity());
        let (values, at) =
            (t.exactly("values", &items), t.output("local_indices", array.slice.capacity()));
        t.unspecified(&at.range(order.len() as u32..));
        t.expect(&array.slice, &gather(&array.items, &order));
        t.expect(&values, &gather(&items, &order));
        t.expect(&at, &local);
        sort.bind(&array.slice, &array.segments).values(&values).local_indices(&at).plan()
    })
}

#[test]
#[ignore = "slow"]
fn lines_are_sorted_with_their_values_and_local_indices() {
    for (trials, rig) in [(30, spread(1)), (8, Path::OTHER_GPUS.rig())] {
        rig.fuzz_with(
            trials,
            Case::strategy(9000),
            &sort_exercise::<i64>(rig.context(), any_lines),
        );
    }
}

/// Matrices that are wider than they are long, and whose sides no patch divides.
#[test]
#[ignore = "slow"]
fn many_long_lines_are_sorted_in_a_transposed_copy() {
    let rig = spread(1);
    let shapes: [Sizes; 2] = [|_| [257, 300], |_| [300, 33]];
    for sizes in shapes {
        let exercise = sort_exercise::<u32>(rig.context(), sizes);
        let mut trial = Trial::new(&rig, Case { length: Length::Gpu(0), ..Case::of(30_000) });
        let plan = trial.step(&exercise).unwrap();
        assert!(plan.steps().any(|step| step.label.ends_with("transpose")));
        trial.finish();
    }
}

#[test]
#[ignore = "slow"]
fn indices_are_local_to_uneven_segments_too() {
    let rig = spread(1);
    let sort = SegmentedSort::<u32>::new(rig.context()).unwrap();
    let exercise: Exercise = Box::new(move |t| {
        let (input, keys) = t.input("keys");
        let cuts = segmented::by_offsets(t, keys.len() as u32, input.capacity());
        let mut local = vec![u32::MAX; keys.len()];
        for range in cuts.ranges {
            local.splice(range.clone(), reference::sort_order(&keys[range], false, None));
        }
        let order = t.output("order", input.capacity());
        t.expect(&order, &local);
        sort.argsort(&input, &cuts.segments, &order).local_indices(&order).plan()
    });
    rig.fuzz_with(16, Case::strategy(3000), &exercise);
}

#[test]
#[ignore = "slow"]
fn empty_axes_work_and_wrong_shapes_are_refused() -> Result<()> {
    let rig = spread(0);
    let (reduce, output) =
        (SegmentedReduce::new(rig.context(), Monoid::<u32>::product())?, rig.zeroed(7)?);
    let plan = |len, segments: Segments| reduce.bind(Indices::new(len), &segments, &output).plan();
    rig.run(
        &plan(0, Segments::axis(&[2, 0, 3], 1))?.then(plan(0, Segments::axis(&[9, 9, 0], 1))?),
    )?;
    assert_eq!(rig.read_blocking(&output)?, [1, 1, 1, 1, 1, 1, 0]);

    let (rows, len) = (Segments::axis(&[2, 3], 1).with_count(&rig.scalar(2)?), rig.scalar(4)?);
    rig.run(&reduce.bind(&rig.upload(&[2; 6])?.with_len(&len), &rows, &output).plan()?)?;
    assert_eq!(rig.read_blocking(&output.take(2))?, [8, 1], "only whole rows count");

    assert_refused!(plan(6, Segments::axis(&[2, 3], 2)), Argument, "no axis 2");
    assert_refused!(plan(7, Segments::axis(&[2, 3], 0)), Argument, "of 6 items", "room for 7");
    assert_refused!(plan(0, Segments::axis(&[!0, !0, 0, !0], 2)), Argument, "more than a u32");
    assert_refused!(plan(16, Segments::axis(&[2, 8], 0)), TooSmall, "output");
    assert_refused!(
        plan(6, Segments::axis(&[2, 3], 0).with_count(&output.first())),
        Argument,
        "GPU length"
    );
    Ok(())
}
