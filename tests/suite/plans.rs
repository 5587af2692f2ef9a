//! Plans: however they are recorded and submitted, each behaves as if alone.

use upsweep::{Monoid, Plan, RadixSort, Reduce, RunLengthEncode, Scalar, Scan, Slice, wgpu};

use crate::support::{Case, Path, REAL, Rig, Rng, Shape, Trial};
use crate::{catalogue, reference};

/// Sorts keys, encodes the runs and scans their lengths, with every length on the GPU.
struct Job {
    plan: Plan,
    keys: Slice<u32>,
    len: Scalar<u32>,
    starts: Slice<u32>,
}

impl Job {
    const CAPACITY: u32 = 12_000;

    fn new(rig: &Rig) -> Self {
        let cx = rig.context();
        let [keys, values, lengths, starts] = [(); 4].map(|()| rig.zeroed(Self::CAPACITY).unwrap());
        let counters = rig.zeroed::<u32>(2).unwrap();
        let (len, runs) = (counters.first(), counters.range(1..).first());
        let live = keys.with_len(&len);

        let sort = RadixSort::new(cx).unwrap().bind(&live).plan().unwrap();
        let encode = RunLengthEncode::new(cx).unwrap();
        let encode = encode.bind(&live, &runs).values(&values).lengths(&lengths).plan().unwrap();
        let scan = Scan::exclusive(cx, Monoid::sum()).unwrap();
        let scan = scan.bind(&lengths.with_len(&runs), &starts).plan().unwrap();
        Self { plan: sort.then(encode).then(scan), keys, len, starts: starts.with_len(&runs) }
    }

    /// Uploads `len` keys, and returns where their runs must start.
    fn load(&self, rig: &Rig, len: u32) -> Vec<u32> {
        let mut rng = Rng(len.into());
        let mut keys = Vec::from_iter((0..len).map(|_| rng.below(999).wrapping_mul(0x9e37_79b9)));
        rig.write(&self.keys, &keys).unwrap();
        rig.write_scalar(&self.len, len).unwrap();
        keys.sort();
        let mut starts = reference::runs(&keys).offsets;
        starts.pop();
        starts
    }

    fn encoded(&self, rig: &Rig) -> wgpu::CommandBuffer {
        let mut encoder = rig.encoder();
        self.plan.record(&mut encoder);
        encoder.finish()
    }

    fn starts(&self, rig: &Rig) -> Vec<u32> {
        rig.read_blocking(&self.starts).unwrap()
    }
}

#[test]
#[ignore = "slow"]
fn a_plan_reads_its_lengths_each_time_it_runs() {
    for path in [Path::SUBGROUPS, Path::NVIDIA] {
        let rig = path.rig();
        let job = Job::new(&rig);
        for len in [Job::CAPACITY, 0, 5121, 1] {
            let expected = job.load(&rig, len);
            rig.run(&job.plan).unwrap();
            assert_eq!(job.starts(&rig), expected, "{len} keys on {:?}", rig.path);
        }
    }
}

/// Posts outlast a run, and their tags come round again after four.
#[test]
#[ignore = "slow"]
fn a_look_back_never_takes_an_earlier_runs_post() {
    let path = Path::SUBGROUPS_SINGLE_PASS.small_tiles().tune("supertile", "8");
    let (rig, mut rng) = (path.tune("direct_groups", "1000").rig(), Rng(8));
    let (items, sums) = (rig.zeroed::<u32>(9000).unwrap(), rig.zeroed(9000).unwrap());
    let len = rig.scalar(0).unwrap();
    let scan = Scan::inclusive(rig.context(), Monoid::max()).unwrap();
    let plan = scan.bind(&items.with_len(&len), &sums).plan().unwrap();
    // Short runs leave the later tiles idle for 1 to 5 runs. A stale maximum would be too great.
    let lens = (1..=5)
        .flat_map(|idle| (0..=idle).map(|run| if run == 0 { 9000 } else { 300 * (run - 1) }));
    for (n, greatest) in lens.chain([9000]).zip((1..30).rev()) {
        let mut expected = Vec::from_iter((0..n).map(|i| (greatest << 20) + rng.below(1 + 9 * i)));
        rig.write(&items, &expected).unwrap();
        rig.write_scalar(&len, n).unwrap();
        rig.run(&plan).unwrap();
        (1..expected.len()).for_each(|i| expected[i] = expected[i].max(expected[i - 1]));
        assert!(rig.read_blocking(&sums.take(n)).unwrap() == expected, "at {greatest}");
    }
}

#[test]
#[ignore = "slow"]
fn frames_reduce_scan_and_compact_in_one_dispatch() -> upsweep::Result<()> {
    use upsweep::*;

    let path = Path::OTHER_GPUS.by_capacity().tune("inlined_groups", "100000");
    let rig = path.private_rig(&crate::support::NOOP, |_| ());
    let (cx, sum) = (rig.context(), Monoid::<f32>::sum);
    let [items, a] = [(); 2].map(|()| rig.zeroed::<f32>(1 << 22).unwrap());
    let (len, count, total) = (rig.scalar(0u32)?, rig.scalar(0u32)?, rig.scalar(0.0)?);
    for input in [items.take(10_000), items.with_len(&len), items] {
        let plans = [
            Reduce::new(cx, sum())?.bind(&input, &total).plan()?,
            Scan::exclusive(cx, sum())?.bind(&input, &a).plan()?,
            RunLengthEncode::new(cx)?.bind(&input, &count).values(&a).plan()?,
            Select::new(cx, Predicate::wgsl("return x > 9;"))?.bind(&input, &a, &count).plan()?,
        ];
        assert_eq!(plans.map(|plan| plan.dispatches()), [(1, 0); 4]);
    }
    Ok(())
}

#[test]
#[ignore = "slow"]
fn plans_share_an_encoder_and_repeat_in_it() {
    let rig = Path::NVIDIA.rig();
    let jobs = [Job::new(&rig), Job::new(&rig)];
    let expected = [jobs[0].load(&rig, 11_000), jobs[1].load(&rig, 300)];
    let mut encoder = rig.encoder();
    [0, 1, 0, 0].into_iter().for_each(|k| jobs[k].plan.record(&mut encoder));
    rig.queue().submit([encoder.finish()]);
    assert_eq!(jobs.map(|job| job.starts(&rig)), expected);
}

#[test]
#[ignore = "slow"]
fn records_with_different_arguments_share_an_encoder_or_a_pass() {
    let rig = Path::SUBGROUPS_SINGLE_PASS.rig();
    let scan = Scan::exclusive(rig.context(), Monoid::sum()).unwrap();
    let ones = rig.upload(&[1u32; 20_000]).unwrap();
    let outputs = [20_000, 5, 9000, 17_000].map(|len| rig.zeroed(len).unwrap());
    let call = |k: usize| scan.bind(&ones.take(outputs[k].capacity()), &outputs[k]);

    let mut encoder = rig.encoder();
    (0..2).for_each(|k| call(k).record(&mut encoder).unwrap());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    (2..4).for_each(|k| call(k).record(&mut pass).unwrap());
    drop(pass);
    rig.queue().submit([encoder.finish()]);
    for output in &outputs {
        assert_eq!(rig.read_blocking(output).unwrap(), Vec::from_iter(0..output.capacity()));
    }
}

#[test]
#[ignore = "slow"]
fn encoders_may_be_reordered_or_dropped() {
    let rig = Path::PLAIN_SINGLE_PASS.rig();
    let jobs = [(); 3].map(|()| Job::new(&rig));
    let expected =
        [9000, 7000, 11_000].into_iter().zip(&jobs).map(|(len, job)| job.load(&rig, len));
    let expected = Vec::from_iter(expected);
    let [first, dropped, last] = jobs.each_ref().map(|job| job.encoded(&rig));
    drop(dropped);
    rig.queue().submit([last]);
    rig.queue().submit([first]);
    assert_eq!(jobs[0].starts(&rig), expected[0]);
    assert_eq!(jobs[1].starts(&rig), [0; 0]);
    assert_eq!(jobs[2].starts(&rig), expected[2]);
}

#[test]
#[ignore = "slow"]
fn threads_build_plan_and_record_on_one_context() {
    let rig = &Path::SUBGROUPS.rig();
    let work = |len| {
        let job = Job::new(rig);
        (job.encoded(rig), job.load(rig, len), job)
    };
    let done = std::thread::scope(|scope| {
        let threads = [100, 6000, 8000, 12_000].map(|len| scope.spawn(move || work(len)));
        threads.map(|thread| thread.join().unwrap())
    });
    for (commands, expected, job) in done {
        rig.queue().submit([commands]);
        assert_eq!(job.starts(rig), expected);
    }
}

#[test]
#[ignore = "slow"]
fn chains_pass_results_and_counts_along() {
    let (rig, mut rng) = (Path::PLAIN_SINGLE_PASS.small_tiles().rig(), Rng(6));
    let exercises = catalogue::all(rig.context());
    for len in [0, 40, 900, 2500, 3000, 5000] {
        let mut trial =
            Trial::new(&rig, Case { shape: Shape::Runs, ..Case::random(len, &mut rng) });
        for _ in 0..8 {
            trial.step(&exercises[rng.below(exercises.len() as u32) as usize]);
        }
        trial.finish();
    }
}

#[test]
#[ignore = "slow"]
fn a_plan_outlives_its_scratch_pool_and_its_primitives() {
    let rig = Path::SUBGROUPS.private_rig(&REAL, |_| ());
    let job = Job::new(&rig);
    let expected = job.load(&rig, 10_000);
    assert!(rig.context().scratch_bytes() > 0);
    rig.context().trim();
    assert_eq!(rig.context().scratch_bytes(), 0);
    rig.run(&job.plan).unwrap();
    assert_eq!(job.starts(&rig), expected);
}

#[test]
#[ignore = "slow"]
fn recording_creates_no_gpu_object() {
    let rig = Path::NVIDIA.tune("direct_groups", "0").small_tiles().private_rig(&REAL, |_| ());
    let idle = rig.objects();
    let (job, mut encoder) = (Job::new(&rig), rig.encoder());
    let planned = rig.objects();
    assert!(planned.bind_groups > idle.bind_groups, "wgpu's counters are off");

    job.plan.record(&mut encoder);
    job.plan.record(&mut encoder.begin_compute_pass(&Default::default()));
    assert_eq!(rig.objects(), planned);
}

#[test]
#[ignore = "slow"]
fn empty_buffers_are_valid_arguments() {
    let rig = Path::PLAIN.rig();
    let cx = rig.context();
    let [empty, a, b] = [(); 3].map(|()| rig.zeroed::<u32>(0).unwrap());
    for empty in [empty.with_len(&rig.scalar(9).unwrap()), empty] {
        let results = rig.upload(&[7u32; 4]).unwrap();
        let result = |k: u32| results.range(k..).first();
        let encode = RunLengthEncode::new(cx).unwrap();
        for plan in [
            Reduce::new(cx, Monoid::sum()).unwrap().bind(&empty, &result(0)).plan(),
            Scan::exclusive(cx, Monoid::sum()).unwrap().bind(&empty, &a).total(&result(1)).plan(),
            encode.bind(&empty, &result(2)).values(&a).lengths(&b).written(&result(3)).plan(),
            RadixSort::new(cx).unwrap().bind(&empty).values(&a).plan(),
        ] {
            rig.run(&plan.unwrap()).unwrap();
        }
        assert_eq!(rig.read_blocking(&results).unwrap(), [0; 4]);
    }
}

#[test]
#[ignore = "slow"]
fn ranges_intersect_with_a_length_in_a_storage_or_uniform_buffer() {
    let rig = Path::PLAIN.rig();
    let sum = Reduce::new(rig.context(), Monoid::sum()).unwrap();
    let (items, result) = (rig.upload(&Vec::from_iter(0..100)).unwrap(), rig.scalar(0u32).unwrap());
    for usage in [wgpu::BufferUsages::STORAGE, wgpu::BufferUsages::UNIFORM] {
        let counts =
            crate::support::buffer(rig.device(), 272, usage | wgpu::BufferUsages::COPY_DST);
        rig.write(&Slice::at(&counts, 268, 1), &[50u32]).unwrap();
        let len = Scalar::at(&counts, 268);
        for (slice, live) in [
            (items.with_len(&len), 0..50),
            (items.with_len(&len).take(20), 0..20),
            (items.with_len(&len).take(500), 0..50),
            (items.with_len(&len).range(10..80), 10..50),
            (items.with_len(&len).range(10..).range(5..=24), 15..35),
            (items.with_len(&len).range(60..), 0..0),
            (items.range(10..).with_len(&len), 10..60),
        ] {
            rig.run(&sum.bind(&slice, &result).plan().unwrap()).unwrap();
            assert_eq!(rig.read_scalar_blocking(&result), Ok(live.clone().sum()), "{live:?}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn an_input_that_fits_a_workgroup_takes_one_dispatch() -> upsweep::Result<()> {
    use upsweep::*;

    let rig =
        Path::NVIDIA.tune("inlined_groups", "1000").private_rig(&crate::support::NOOP, |_| ());
    let (cx, sum) = (rig.context(), Monoid::<u32>::sum);
    let [items, a, b, c] = [(); 4].map(|()| rig.zeroed::<u32>(1024).unwrap());
    let [len, initial, result] = [(); 3].map(|()| rig.scalar(0u32).unwrap());
    let cuts = Segments::offsets(&c.take(50));
    for input in [&items, &items.with_len(&len)] {
        let plans = [
            Reduce::new(cx, sum())?.bind(input, &result).initial(&initial).plan()?,
            Scan::exclusive(cx, sum())?.bind(input, &a).total(&result).plan()?,
            RadixSort::new(cx)?.bind(input).values(&a).plan()?,
            RunLengthEncode::new(cx)?.bind(input, &result).values(&a).lengths(&b).plan()?,
            Select::new(cx, Predicate::wgsl("return x > 9u;"))?.bind(input, &a, &result).plan()?,
            Histogram::new(cx)?.bind(input, &a.take(256), Bins::even(0..256)).plan()?,
            ReduceByKey::new(cx, sum())?.bind(input, &a, &b, &result).keys(&c).plan()?,
            ScanByKey::inclusive(cx, sum())?.bind(input, &a, &b).plan()?,
            SegmentedReduce::new(cx, sum())?.bind(input, &cuts, &a).plan()?,
            SegmentedScan::inclusive(cx, sum())?.bind(input, &cuts, &a).plan()?,
            SegmentedSort::new(cx)?.bind(input, &cuts).values(&a).plan()?,
            TopK::largest(cx)?.bind(input, &a.take(9)).indices(&b).plan()?,
            Merge::new(cx)?.bind(&input.take(500), &a.take(500), &b).plan()?,
            ArgReduce::min(cx)?.bind(input, &result).plan()?,
            Transform::new(cx, Map::wgsl("return x;"))?.bind(input, &a).plan()?,
        ];
        assert_eq!(plans.map(|plan| plan.dispatches()), [(1, 0); 15]);
    }
    Ok(())
}

#[test]
#[ignore = "slow"]
fn any_number_of_plans_collect_into_one() {
    let rig = Path::PLAIN.rig();
    let next =
        upsweep::Transform::new(rig.context(), upsweep::Map::<u32, u32>::wgsl("return x + 1u;"));
    let items = rig.upload(&[0, 10]).unwrap();
    let step = next.unwrap().bind(&items, &items).plan().unwrap();
    for steps in [0, 5] {
        rig.run(&std::iter::repeat_n(&step, steps).collect()).unwrap();
        assert_eq!(rig.read_blocking(&items), Ok(vec![steps as u32, 10 + steps as u32]));
    }
}
