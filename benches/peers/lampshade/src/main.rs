//! Usage: `time-lampshade [LOG2_SIZE]...`
//!
//! Prints `library,case,items,microseconds` for those cases of `gpu_time` that lampshade has.

mod rig;

use lampshade::{
    Compactor, Histogram, KeyValueSoaSorter, Reducer, RunLengthEncoder, RunLengthOutputBuffers,
    Scanner, Sorter, U32Reduction,
};

use rig::Rig;

fn mix(seed: u32) -> u32 {
    let mut h = seed + 1;
    h = (h ^ h >> 16).wrapping_mul(0x7feb352d);
    h = (h ^ h >> 15).wrapping_mul(0x846ca68b);
    h ^ h >> 16
}

fn time_cases(rig: &Rig, n: u32) {
    let cx = &rig.cx;
    let [input, output, extra] = [n; 3].map(|n| rig.storage(n));
    let count = rig.storage(256);
    // Random words, equal within runs of `run` items, and-ed with `mask`.
    let fill = |buffer, run: u32, mask: u32| {
        let words = Vec::from_iter((0..n).map(|i| mix(i / run) & mask));
        cx.queue.write_buffer(buffer, 0, bytemuck::cast_slice(&words));
    };

    fill(&input, 1, !0);
    let mut reducer = Reducer::from_context(cx);
    rig.report("reduce", n, |e| reducer.record_reduce(e, &input, &count, n, U32Reduction::Sum));
    let mut scanner = Scanner::from_context(cx);
    rig.report("scan", n, |e| scanner.record_exclusive_scan(e, &input, &output, n));

    let mut sorter = Sorter::from_context(cx);
    rig.report("sort_keys", n, |e| sorter.record_sort(e, &input, &output, n));
    cx.queue.write_buffer(&count, 0, &n.to_le_bytes());
    rig.report("sort_keys:gpu_count", n, |e| {
        sorter.record_sort_counted(e, &input, &output, &count, n)
    });
    let mut sorter = KeyValueSoaSorter::from_context(cx);
    rig.report_after(
        "sort_pairs",
        n,
        |e| e.copy_buffer_to_buffer(&input, 0, &output, 0, None),
        |e| sorter.record_sort(e, &output, &extra, n),
    );

    // lampshade has no predicate here, so it gets the mask ready-made.
    fill(&extra, 1, 1);
    let mut compactor = Compactor::from_context(cx);
    rig.report("select_half", n, |e| {
        compactor.record_compact(e, &input, &extra, &output, &count, n)
    });

    let mut encoder = RunLengthEncoder::from_context(cx);
    for run in [1, 8] {
        fill(&input, run, !0);
        rig.report(&format!("rle_run{run}"), n, |e| {
            encoder.record_encode(
                e,
                &input,
                RunLengthOutputBuffers::new(&output, &extra, &count),
                n,
            )
        });
    }

    fill(&input, 1, 255);
    let histogram = Histogram::from_context(cx);
    rig.report("histogram_256", n, |e| histogram.record_histogram(e, &input, &count, n, 256));
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut sizes: Vec<u32> =
        std::env::args().skip(1).map(|arg| arg.parse()).collect::<Result<_, _>>()?;
    if sizes.is_empty() {
        sizes = vec![16, 20, 24];
    }
    let rig = Rig::new()?;
    eprintln!("{}", rig.cx.adapter_info.name);
    println!("library,case,items,microseconds");
    for log in sizes {
        time_cases(&rig, 1 << log);
    }
    Ok(())
}
