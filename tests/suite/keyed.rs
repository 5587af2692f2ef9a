//! `ReduceByKey` and `ScanByKey`.

use upsweep::{Context, Element, ReduceByKey, ScanByKey};

use crate::support::{Exercise, Op, spread};
use crate::{monoids, reference, scan};

pub fn reduce_exercise<K: Element, T: Element>(cx: &Context, op: Op<T>) -> Exercise {
    let reduce = ReduceByKey::<K, T>::new(cx, op.monoid.clone()).unwrap();
    Box::new(move |t| {
        let (input, keys) = t.input("keys");
        let (runs, values) = (reference::runs(&keys), op.items(t, keys.len() as u32));
        let segments = reference::segments(&runs.offsets, keys.len());
        let totals = reference::reduce_each(&values, &segments, op.identity, op.combine);

        let values = t.companion("values", &values, input.capacity());
        let (output, unique) =
            (t.short_output("output", totals.len()), t.short_output("unique", totals.len()));
        let written = totals.len().min(output.capacity().min(unique.capacity()) as usize);
        t.expect(&unique, &runs.values[..written]);
        t.expect(&output, &totals[..written]);
        let call = reduce.bind(&input, &values, &output, &t.count("count", totals.len()));
        call.keys(&unique).written(&t.count("written", written)).plan()
    })
}

pub fn scan_exercise<K: Element, T: Element>(
    cx: &Context,
    op: Op<T>,
    options: scan::Options,
) -> Exercise {
    let build = if options.exclusive { ScanByKey::<K, T>::exclusive } else { ScanByKey::inclusive };
    let scan = build(cx, op.monoid.clone()).unwrap();
    Box::new(move |t| {
        let (input, keys) = t.input("keys");
        let segments = reference::segments(&reference::runs(&keys).offsets, keys.len());
        let items = op.items(t, keys.len() as u32);
        let values = t.companion("values", &items, input.capacity());
        let output =
            if options.in_place { values.clone() } else { t.output("output", input.capacity()) };
        t.expect(
            &output,
            &reference::scan_each(&items, &segments, op.identity, op.combine, options.exclusive),
        );
        scan.bind(&input, &values, &output).plan()
    })
}

#[test]
fn reduces_each_run_in_order() {
    let rig = spread(0);
    rig.fuzz(20, &reduce_exercise::<u64, _>(rig.context(), monoids::affine()));
}

#[test]
fn scans_each_run_in_place() {
    let rig = spread(1);
    rig.fuzz(20, &scan_exercise::<u32, _>(rig.context(), monoids::affine(), scan::IN_PLACE));
}
