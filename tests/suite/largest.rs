//! Each primitive on the largest slice that the device can bind.
//!
//! That is too much for a CPU reference, so inputs and results are formulas of the index `i` and
//! the length `n`. Shaders that owe nothing to the crate write and check them.

use upsweep::wgpu::DeviceType;
use upsweep::*;

use crate::support::{Path, REAL, Rig};

struct Largest {
    rig: Rig,
    n: u32,
}

/// With the default limits and with the adapter's. Software drivers cannot look back so far.
fn each_device() -> impl Iterator<Item = Largest> {
    let software = REAL.adapter.get_info().device_type == DeviceType::Cpu;
    [Path::PLAIN].into_iter().chain((!software).then_some(Path::NVIDIA)).map(|path| {
        let rig = path.private_rig(&REAL, |_| ());
        let n = rig.context().max_capacity::<u32>();
        Largest { rig, n }
    })
}

impl Largest {
    /// Runs `statement` for each `i` below `len`, and returns what it leaves in `tally`.
    fn for_each(&self, items: &Slice<u32>, len: u32, statement: &str) -> u32 {
        let source = format!(
            "@group(0) @binding(0) var<storage, read_write> items: array<u32>;
            @group(0) @binding(1) var<storage, read_write> tally: atomic<u32>;
            @compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3u) {{
                var n = {}u;
                _ = &tally;
                for (var i = id.x; i < {len}u; i += 4096u * 256u) {{ {statement} }}
            }}",
            self.n
        );
        let tally = self.count();
        self.rig.run_wgsl(&source, &[items.buffer(), tally.buffer()], 4096);
        self.read(&tally)
    }

    /// `n` items.
    fn filled(&self, formula: &str) -> Slice<u32> {
        let items = self.rig.zeroed(self.n).unwrap();
        self.for_each(&items, self.n, &format!("items[i] = {formula};"));
        items
    }

    fn output(&self) -> Slice<u32> {
        self.filled("0xdeadbeefu")
    }

    fn count(&self) -> Scalar<u32> {
        self.rig.scalar(0).unwrap()
    }

    fn run(&self, plan: Result<Plan>) {
        self.rig.run(&plan.unwrap()).unwrap();
    }

    fn read(&self, scalar: &Scalar<u32>) -> u32 {
        self.rig.read_scalar_blocking(scalar).unwrap()
    }

    /// The first `len` items follow `formula`, and the rest are as [`Self::output`] left them.
    #[track_caller]
    fn expect(&self, items: &Slice<u32>, len: u32, formula: &str) {
        let check = format!(
            "if items[i] == select(0xdeadbeefu, {formula}, i < {len}u) {{ atomicAdd(&tally, 1u); }}"
        );
        assert_eq!(self.for_each(items, self.n, &check), self.n, "right items of {formula}");
    }
}

macro_rules! largest {
    ($(fn $name:ident($device:ident, $cx:ident) $body:block)*) => {$(
        #[test]
        #[ignore = "takes a real GPU and gigabytes of its memory"]
        fn $name() {
            for $device in each_device() {
                let $cx = $device.rig.context();
                $body
            }
        }
    )*};
}

largest! {
    fn reduce(d, cx) {
        let (items, result) = (d.filled("2u * i + 1u"), d.count());
        d.run(Reduce::new(cx, Monoid::sum()).unwrap().bind(&items, &result).plan());
        assert_eq!(d.read(&result), d.n.wrapping_mul(d.n));
    }

    fn scan(d, cx) {
        let (items, output) = (d.filled("2u * i + 1u"), d.output());
        let scan = Scan::exclusive(cx, Monoid::sum()).unwrap();
        let all = items.with_len(&d.rig.scalar(u32::MAX).unwrap());
        d.run(scan.bind(&all, &output).plan());
        d.expect(&output, d.n, "i * i");
        d.run(scan.bind(&items, &items).plan());
        d.expect(&items, d.n, "i * i");
    }

    fn sort(d, cx) {
        // Falling pairs of equal keys, spread over all four digits.
        let (keys, indices) = (d.filled("(n - 1u - i) / 2u * 7u"), d.output());
        d.run(RadixSort::new(cx).unwrap().bind(&keys).indices(&indices).plan());
        d.expect(&keys, d.n, "i / 2u * 7u");
        d.expect(&indices, d.n, "n - 1u - min(i ^ 1u, n - 1u)");
    }

    fn run_length_encode(d, cx) {
        let encode = RunLengthEncode::new(cx).unwrap();
        for run in [1, 3, d.n] {
            let (items, count) = (d.filled(&format!("~(i / {run}u)")), d.count());
            let (values, lengths) = (d.output(), d.output());
            d.run(encode.bind(&items, &count).values(&values).lengths(&lengths).plan());
            assert_eq!(d.read(&count), d.n.div_ceil(run));
            d.expect(&values, d.n.div_ceil(run), "~i");
            d.expect(&lengths, d.n.div_ceil(run), &format!("min({run}u, n - i * {run}u)"));
        }
    }

    fn transform(d, cx) {
        let (items, output) = (d.filled("~i"), d.output());
        let map = Map::<u32, u32>::wgsl("return x - i;");
        d.run(Transform::new(cx, map).unwrap().bind(&items, &output).plan());
        d.expect(&output, d.n, "~i - i");
    }

    fn scatter(d, cx) {
        let (items, indices, output) = (d.filled("3u * i"), d.filled("n - 1u - i"), d.output());
        d.run(Scatter::new(cx).unwrap().bind(&items, &indices, &output).plan());
        d.expect(&output, d.n, "3u * (n - 1u - i)");
    }

    fn select(d, cx) {
        let (items, kept, rejected, count) = (d.filled("~i"), d.output(), d.output(), d.count());
        let select = Select::new(cx, Predicate::wgsl("return ~x % 3u == 0u;")).unwrap();
        d.run(select.bind(&items, &kept, &count).rejected(&rejected).plan());
        assert_eq!(d.read(&count), d.n.div_ceil(3));
        d.expect(&kept, d.n.div_ceil(3), "~(3u * i)");
        d.expect(&rejected, d.n - d.n.div_ceil(3), "~(i + i / 2u + 1u)");
    }

    fn as_many_indices_as_a_u32_counts(d, cx) {
        let (all, output, count) = (Indices::new(u32::MAX), d.output(), d.count());
        let ends = Select::new(cx, Predicate::wgsl("return x + 4u < 9u;")).unwrap();
        d.run(ends.bind(&all, &output, &count).plan());
        assert_eq!(d.read(&count), 8);
        d.expect(&output, 8, "select(i - 9u, i, i < 5u)");

        let quarters = RunLengthEncode::builder().map(Map::<u32, u32>::wgsl("return x >> 30u;"));
        let output = d.output();
        d.run(quarters.build(cx).unwrap().bind(&all, &count).lengths(&output).plan());
        d.expect(&output, 4, "(1u << 30u) - u32(i == 3u)");

        let (last, output) = (ReduceByKey::new(cx, Monoid::max()).unwrap(), d.output());
        d.run(last.bind(&all, &all, &output.take(4), &count).plan());
        assert_eq!(d.read(&count), u32::MAX);
        d.expect(&output, 4, "i");

        let (halves, output) = (Segments::fixed(1 << 31), d.output());
        let last = SegmentedReduce::new(cx, Monoid::max()).unwrap();
        d.run(last.bind(Indices::new(u32::MAX - 3), &halves, &output).plan());
        d.expect(&output, 2, "select(0x7fffffffu, ~4u, i == 1u)");
    }

    fn arg_reduce(d, cx) {
        let (items, index) = (d.filled("min(i, n - 2u)"), d.count());
        d.run(ArgReduce::max(cx).unwrap().bind(&items, &index).plan());
        assert_eq!(d.read(&index), d.n - 2);
    }

    fn kernel(d, cx) {
        let (items, output) = (d.filled("~i"), d.output());
        let kernel = Kernel::new(cx, crate::kernel::MULTIPLY, "main").unwrap();
        let call = kernel.bind().arg("over", &items).arg("output", &output).arg("by", 3u32);
        d.run(call.over(&items.with_len(&d.rig.scalar(d.n - 1).unwrap())).plan());
        d.expect(&output, d.n - 1, "~i * 3u + i");
    }

    fn reduce_by_key(d, cx) {
        let (keys, values, sums, count) = (d.filled("i / 3u"), d.filled("i"), d.output(), d.count());
        let reduce = ReduceByKey::new(cx, Monoid::max()).unwrap();
        d.run(reduce.bind(&keys, &values, &sums, &count).plan());
        assert_eq!(d.read(&count), d.n.div_ceil(3));
        d.expect(&sums, d.n.div_ceil(3), "min(3u * i + 2u, n - 1u)");
    }

    fn scan_by_key(d, cx) {
        let (keys, values, output) = (d.filled("i / 100003u"), d.filled("3u"), d.output());
        d.run(ScanByKey::exclusive(cx, Monoid::sum()).unwrap().bind(&keys, &values, &output).plan());
        d.expect(&output, d.n, "i % 100003u * 3u");
    }

    fn segmented_reduce(d, cx) {
        // As many segments as can be bound: pairs of items, and then empty ones.
        let (items, offsets, output) = (d.filled("i + 1u"), d.filled("min(2u * i, n)"), d.output());
        let reduce = SegmentedReduce::new(cx, Monoid::max()).unwrap();
        d.run(reduce.bind(&items, &Segments::offsets(&offsets), &output).plan());
        d.expect(&output, d.n - 1, "select(0u, min(2u * i + 2u, n), 2u * i < n)");
    }

    fn segmented_scan(d, cx) {
        let (items, output) = (d.filled("3u"), d.output());
        let scan = SegmentedScan::exclusive(cx, Monoid::sum()).unwrap();
        d.run(scan.bind(&items, &Segments::fixed(100_003), &output).plan());
        d.expect(&output, d.n, "i % 100003u * 3u");
    }

    fn segmented_sort(d, cx) {
        for width in [1000, 6000, d.n / 3] {
            let keys = d.filled("~i");
            d.run(SegmentedSort::new(cx).unwrap().bind(&keys, &Segments::fixed(width)).plan());
            d.expect(&keys, d.n, &format!("~(min(i / {width}u * {width}u + {width}u, n) - 1u - i % {width}u)"));
        }
    }

    fn run_length_decode(d, cx) {
        let (lengths, count) = (d.filled("i % 2u * 2u"), d.count());
        let (runs, ranks, decode) = (d.output(), d.output(), RunLengthDecode::new(cx).unwrap());
        d.run(decode.bind(&lengths, &count).run_indices(&runs).ranks(&ranks).plan());
        assert_eq!(d.read(&count), d.n & !1);
        d.expect(&runs, d.n & !1, "i | 1u");
        d.expect(&ranks, d.n & !1, "i % 2u");
    }

    fn histogram(d, cx) {
        let histogram = Histogram::new(cx).unwrap();
        for bins in [1, 251, d.n] {
            let (items, counts) = (d.filled(&format!("i % {bins}u")), d.output());
            d.run(histogram.bind(&items, &counts.take(bins), Bins::even(0..bins)).plan());
            d.expect(&counts, bins, &format!("(n - 1u - i) / {bins}u + 1u"));
        }
    }

    fn top_k(d, cx) {
        let (keys, top) = (d.filled("(n - 1u - i) / 2u * 7u"), TopK::smallest(cx).unwrap());
        for k in [1000, d.n / 3, d.n] {
            let (output, indices) = (d.output(), d.output());
            d.run(top.bind(&keys, &output.take(k)).indices(&indices).plan());
            d.expect(&output, k, "i / 2u * 7u");
            d.expect(&indices, k, "n - 1u - min(i ^ 1u, n - 1u)");
        }
    }

    fn merge(d, cx) {
        let (even, odd, output) = (d.filled("2u * i"), d.filled("2u * i + 1u"), d.output());
        let (a, b) = (even.take(d.n.div_ceil(2)), odd.take(d.n / 2));
        d.run(Merge::new(cx).unwrap().bind(&a, &b, &output).plan());
        d.expect(&output, d.n, "i");
    }

    fn sorted_search(d, cx) {
        let (haystack, needles, output) = (d.filled("i / 2u * 3u"), d.filled("2u * i"), d.output());
        d.run(SortedSearch::lower_bound(cx).unwrap().bind(&haystack, &needles, &output).plan());
        d.expect(&output, d.n, "min((2u * i + 2u) / 3u * 2u, n)");
    }
}
