//! The paths through the kernels.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use upsweep::wgpu::{self, Features, Limits};
use upsweep::{Context, ContextBuilder, Gpu};

use super::audit::Flag;
use super::machine::Machine;
use super::metal::Metal;
use super::{Emulation, NOOP, REAL, Rig};

/// Which of the kernels' implementations run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    /// With the feature, if the adapter has it.
    subgroups: bool,
    single_pass: bool,
    rows: Rows,
    /// Otherwise a GPU's row gives the tiles of large inputs to those of a test.
    by_capacity: bool,
    audited: bool,
    on_metal: bool,
    /// The back end to write shaders for, and the widths of subgroup to claim.
    dialect: Option<wgpu::Backend>,
    widths: Option<(u32, u32)>,
    groups_per_dimension: Option<u32>,
    tuning: Vec<(&'static str, &'static str)>,
}

/// Whose tuning rows the kernels take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Rows {
    Own,
    /// With the adapter's limits, in place of WebGPU's default ones.
    Nvidia,
    /// A vendor and a name.
    Of(u32, &'static str),
}

pub const PATHS: [Path; 5] = [
    Path::SUBGROUPS,
    Path::PLAIN_SINGLE_PASS,
    Path::SUBGROUPS_SINGLE_PASS,
    Path::PLAIN,
    Path::NVIDIA,
];

const SMALL_TILES: [(&str, &str); 36] = [
    ("Axis", "64x1x2"),
    ("most_row_steps", "3"),
    ("unbalanced_items", "1000"),
    ("RowSelect", "128x1x2"),
    ("ScatterFew", "64x2x1"),
    ("RowTopK", "128x1x4"),
    ("MergeSort", "64x1x5"),
    ("merge_searches", "512"),
    ("RowReduce", "64x1x2"),
    ("RowScan", "128x1x2"),
    ("row_steps", "2"),
    ("Search", "128x2x1"),
    ("SortRows", "256x1x2"),
    ("SortNetwork", "32x1x4"),
    ("searching_tiles", "8"),
    ("Reduce", "256x1x1"),
    ("Scan", "256x1x1"),
    ("KeyedReduce", "256x1x2"),
    ("SegmentedReduce", "256x1x2"),
    ("Compact", "64x4x4"),
    ("SortKeys", "256x2x2"),
    ("SortCountedKeys", "256x2x2"),
    ("SortPairs", "256x2x2"),
    ("sampled_items", "3000"),
    ("bucket_wave", "8"),
    ("SortDraw", "128x1x1"),
    ("SortRankSamples", "64x2x1"),
    ("SortDeal", "256x1x3"),
    ("SortBuckets", "256x1x3"),
    ("MergeBuckets", "128x1x3"),
    ("SortOneTile", "256x1x2"),
    ("SortShortSegments", "256x1x2"),
    ("Merge", "256x1x3"),
    ("Pyramid", "32x2x1"),
    ("ForEach", "128x2x1"),
    ("TopKRank", "128x4x1"),
];

type Opened = (Gpu, Option<Flag>);
static SHARED: LazyLock<Mutex<HashMap<Path, Opened>>> = LazyLock::new(Mutex::default);

/// With these devices still open, the process has crashed at exit on NVIDIA's driver. Handlers run in reverse
/// order, so one that is added once a device is open runs before the driver's own.
fn close_shared_at_exit() {
    unsafe extern "C" {
        safe fn atexit(handler: extern "C" fn()) -> i32;
    }
    extern "C" fn close() {
        // The main thread has lost its thread-local variables by now.
        _ = std::thread::spawn(|| SHARED.lock().map(|mut all| all.clear()).is_ok()).join();
    }
    if cfg!(target_os = "linux") && REAL.adapter.get_info().vendor == 0x10de {
        atexit(close);
    }
}

impl Path {
    pub const PLAIN: Self = Self::new(false, false, Rows::Own);
    pub const PLAIN_SINGLE_PASS: Self = Self::new(false, true, Rows::Own);
    pub const SUBGROUPS: Self = Self::new(true, false, Rows::Own);
    pub const SUBGROUPS_SINGLE_PASS: Self = Self::new(true, true, Rows::Own);
    pub const NVIDIA: Self = Self::new(true, true, Rows::Nvidia);
    pub const OTHER_GPUS: Self = Self::new(true, true, Rows::Of(0, ""));
    /// A Mac, on the [model of Metal](super::metal).
    pub const METAL: Self = Self::new(true, true, Rows::Of(0x106b, "Apple M1")).on_metal();

    const fn new(subgroups: bool, single_pass: bool, rows: Rows) -> Self {
        Self {
            subgroups,
            single_pass,
            rows,
            by_capacity: false,
            audited: false,
            on_metal: false,
            dialect: None,
            widths: None,
            groups_per_dimension: None,
            tuning: Vec::new(),
        }
    }

    const fn on_metal(mut self) -> Self {
        (self.on_metal, self.dialect) = (true, Some(wgpu::Backend::Metal));
        self
    }

    pub fn without_subgroups(self) -> Self {
        Self { subgroups: false, ..self }
    }

    pub fn row_of(self, vendor: u32, name: &'static str) -> Self {
        Self { rows: Rows::Of(vendor, name), ..self }
    }

    pub fn by_capacity(self) -> Self {
        Self { by_capacity: true, ..self }
    }

    pub fn multi_pass(self) -> Self {
        Self { single_pass: false, ..self }
    }

    pub fn in_dialect_of(self, backend: wgpu::Backend) -> Self {
        Self { dialect: Some(backend), ..self }
    }

    /// For shaders that are not run.
    pub fn with_widths(self, narrowest: u32, widest: u32) -> Self {
        Self { widths: Some((narrowest, widest)), ..self }
    }

    /// Replaces a tuning number.
    pub fn tune(mut self, name: &'static str, value: &'static str) -> Self {
        self.tuning.push((name, value));
        self
    }

    /// Tiles of 256 items in scans and reductions, and of about 1,024 in the rest. Such shaders are
    /// not the ones that ship, so nothing is lost by auditing them.
    pub fn small_tiles(mut self) -> Self {
        self.tuning.extend(SMALL_TILES);
        Self { audited: true, ..self }
    }

    /// A device that launches at most so many workgroups along a dimension.
    pub fn folded_at(self, groups: u32) -> Self {
        Self { groups_per_dimension: Some(groups), ..self }
    }

    /// The device and the context that all tests of this path share.
    pub fn rig(&self) -> Rig {
        if let Some(path) = self.for_metal() {
            return path.metal_rig();
        }
        let mut shared = SHARED.lock().unwrap();
        let (gpu, flag) = shared.entry(self.clone()).or_insert_with(|| {
            let (builder, queue) = self.open(&REAL, |_| ());
            close_shared_at_exit();
            if !self.audited && std::env::var_os("UPSWEEP_AUDIT").is_none() {
                return (Gpu::from_context(&builder.build(), &queue), None);
            }
            let flag = Flag::new(builder.clone().build().device());
            (Gpu::from_context(&flag.watch(builder).build(), &queue), Some(flag))
        });
        Rig::new(self, &REAL, gpu.clone(), flag.clone())
    }

    /// The path for the model of Metal, if this is one or `UPSWEEP_METAL` asks for it.
    fn for_metal(&self) -> Option<Self> {
        let moved = self.clone().on_metal();
        match std::env::var("UPSWEEP_METAL").as_deref() {
            _ if self.on_metal => Some(self.clone()),
            Ok("native") => Some(moved),
            Ok("browser") => Some(moved.in_dialect_of(wgpu::Backend::BrowserWebGpu)),
            Ok(other) => panic!("UPSWEEP_METAL is {other}, and must be native or browser"),
            Err(_) => None,
        }
    }

    /// It has a device of its own, since the model's work does not go through a queue.
    fn metal_rig(self) -> Rig {
        // Metal reports these widths, whatever the GPU.
        let path = if self.subgroups { self.with_widths(4, 64) } else { self };
        let rig = path.private_rig(&NOOP, |_| ());
        let metal = Metal::new(rig.device(), path.dialect == Some(wgpu::Backend::BrowserWebGpu));
        rig.with_metal(metal)
    }

    /// A context on a device of its own, whose limits `adjust` may change. It is never audited.
    pub fn private_rig(&self, machine: &'static Machine, adjust: impl FnOnce(&mut Limits)) -> Rig {
        let (builder, queue) = self.open(machine, adjust);
        Rig::new(self, machine, Gpu::from_context(&builder.build(), &queue), None)
    }

    /// A new device.
    pub fn open(
        &self,
        on: &Machine,
        adjust: impl FnOnce(&mut Limits),
    ) -> (ContextBuilder, wgpu::Queue) {
        let adapter = &on.adapter;
        let emulation = Emulation::from_env().filter(|_| self.subgroups);
        let features = match (self.subgroups, self.on_metal) {
            (false, _) => Features::empty(),
            (true, false) => Context::features(adapter),
            // The model has only 32-bit numbers.
            (true, true) => Features::SUBGROUP,
        };
        let roomy = self.rows == Rows::Nvidia || emulation.is_some();
        let mut limits = if roomy { Context::limits(adapter) } else { Limits::default() };
        if let Some(groups) = self.groups_per_dimension {
            limits.max_compute_workgroups_per_dimension = groups;
        }
        adjust(&mut limits);
        let (device, queue) = on.open(features, limits);

        let mut builder = Context::builder(&device).single_pass(self.single_pass);
        builder = match self.rows {
            Rows::Own => builder,
            Rows::Nvidia => builder.tuned_for(0x10de, "H100"),
            Rows::Of(vendor, name) => builder.tuned_for(vendor, name),
        };
        if self.rows != Rows::Own && !self.by_capacity {
            builder = builder.tune("least_capacity", &u32::MAX.to_string()).unwrap();
        }
        if adapter.get_info().device_type == wgpu::DeviceType::Cpu {
            // Kernels that read their own scalars would double what each test has it compile.
            builder = builder.tune("inlined_groups", "0").unwrap();
        }
        // So that inputs of a test's size reach both ways to sort, and to fold segments. Arm's row only sorts in passes.
        if !matches!(self.rows, Rows::Of(0x13b5, _)) {
            builder = builder.tune("sampled_items", "17000").unwrap();
        }
        builder = builder.tune("unbalanced_items", "5000").unwrap();
        if let Some(backend) = self.dialect {
            builder = builder.in_dialect_of(backend);
        }
        if let Some((narrowest, widest)) = self.widths {
            builder = builder.subgroup_widths(narrowest, widest);
        }
        for &(name, value) in &self.tuning {
            builder = builder.tune(name, value).unwrap();
        }
        if let Some(emulation) = emulation {
            builder = emulation.apply(builder);
        }
        (builder, queue)
    }
}

/// A rig for each path.
pub fn rigs() -> impl Iterator<Item = Rig> {
    PATHS.into_iter().map(|path| path.rig())
}

/// The paths in turn, for variants that are too many to run on all of them. It has small tiles,
/// which compile several times faster.
pub fn spread(turn: usize) -> Rig {
    PATHS[turn % PATHS.len()].clone().small_tiles().rig()
}
