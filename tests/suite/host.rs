//! `Gpu`, and what `Context` asks of an adapter.

use std::process::Command;

use upsweep::wgpu::{BufferUsages, Features};
use upsweep::{Context, Gpu, Monoid, Reduce, Slice};

use crate::support::types::Kib128;
use crate::support::{NOOP, Path, REAL, assert_refused, buffer};

#[test]
fn a_new_gpu_takes_the_best_of_its_adapter() {
    let gpu = Gpu::new_blocking().unwrap();
    let (limits, best) = (gpu.device().limits(), REAL.adapter.limits());
    assert!(gpu.device().features().contains(REAL.adapter.features() & Features::SUBGROUP));
    assert_eq!(limits.max_storage_buffer_binding_size, best.max_storage_buffer_binding_size);
    assert_eq!(gpu.context().alignment(), u64::from(limits.min_storage_buffer_offset_alignment));

    let sum = Reduce::new(gpu.context(), Monoid::sum()).unwrap();
    let (items, result) = (gpu.upload(&[1u32, 2, 3]).unwrap(), gpu.scalar(0).unwrap());
    gpu.run(&sum.bind(&items, &result).plan().unwrap()).unwrap();
    assert_eq!(pollster::block_on(gpu.read_scalar(&result)), Ok(6));
}

#[test]
fn a_context_can_leave_subgroups_unused() {
    let rig = Path::SUBGROUPS.private_rig(&NOOP, |_| ());
    for subgroups in [false, true] {
        let cx = Context::builder(rig.device()).subgroups(subgroups).build();
        Reduce::new(&cx, Monoid::<u32>::sum()).unwrap();
        let used =
            cx.shaders().iter().any(|(_, source)| source.contains("@builtin(subgroup_size)"));
        assert_eq!(used, subgroups);
    }
}

#[test]
fn uploads_writes_and_reads() {
    let gpu = Path::PLAIN.rig();
    let items = gpu.upload(&[[1u32, 2, 3], [4, 5, 6], [7, 8, 9]]).unwrap();
    assert_eq!((items.capacity(), items.range(1..).offset()), (3, 12));
    gpu.write(&items.range(1..), &[[0; 3]]).unwrap();
    gpu.write(&items, &[]).unwrap();
    assert_eq!(pollster::block_on(gpu.read(&items)).unwrap(), [[1, 2, 3], [0; 3], [7, 8, 9]]);
    assert_eq!(gpu.read_scalar_blocking(&items.range(2..).first()), Ok([7, 8, 9]));
    assert_eq!(gpu.read_blocking(&gpu.zeroed::<i64>(2).unwrap()), Ok(vec![0, 0]));
    assert_eq!(gpu.read_blocking(&gpu.upload::<f64>(&[]).unwrap()), Ok(vec![]));
}

#[test]
fn reads_honour_a_gpu_length() {
    let gpu = Path::PLAIN.rig();
    let items = gpu.upload(&[10u32, 11, 12, 13]).unwrap();
    for (len, expected) in [(0, &[][..]), (1, &[]), (3, &[11, 12]), (u32::MAX, &[11, 12, 13])] {
        let live = items.with_len(&gpu.scalar(len).unwrap()).range(1..);
        assert_eq!(gpu.read_blocking(&live).unwrap(), expected);
    }
}

#[test]
fn bad_transfers_are_refused() {
    let gpu = Path::PLAIN.rig();
    let items = gpu.zeroed::<u32>(2).unwrap();
    let sealed = Slice::<u32>::new(&buffer(gpu.device(), 8, BufferUsages::STORAGE));
    assert_refused!(gpu.write(&items, &[1, 2, 3]), TooSmall, "`slice`", "2", "3");
    assert_refused!(gpu.write(&sealed, &[1]), Usage, "`slice`", "COPY_DST");
    assert_refused!(gpu.read_blocking(&sealed), Usage, "`slice`", "COPY_SRC");
    assert_refused!(gpu.read_blocking(&items.with_len(&sealed.first())), Usage, "length");
    assert_refused!(gpu.read_scalar_blocking(&sealed.first()), Usage, "`scalar`", "COPY_SRC");
    assert_refused!(gpu.read_blocking(&items.range(1..3)), OutOfBounds, "`slice`");
    assert_refused!(gpu.zeroed::<u64>(u32::MAX), Limit, "max_buffer_size");
}

#[test]
fn a_buffer_destroyed_after_planning_is_an_error() {
    let gpu = Path::PLAIN.rig();
    let (items, result) = (gpu.upload(&[1u32]).unwrap(), gpu.scalar(7).unwrap());
    let plan = Reduce::new(gpu.context(), Monoid::sum()).unwrap().bind(&items, &result).plan();
    items.buffer().destroy();
    assert_refused!(gpu.run(&plan.unwrap()), Device, "destroyed");
    assert_refused!(gpu.write(&items, &[2]), Device, "destroyed");
    assert_refused!(gpu.read_blocking(&items), Device, "destroyed");
    assert_eq!(gpu.read_scalar_blocking(&result), Ok(7));
}

#[test]
fn a_lost_device_gives_errors() {
    let gpu = Path::PLAIN.private_rig(&REAL, |_| ());
    let sum = Reduce::new(gpu.context(), Monoid::sum()).unwrap();
    let (items, result) = (gpu.upload(&[1u32]).unwrap(), gpu.scalar(0).unwrap());
    let plan = sum.bind(&items, &result).plan().unwrap();
    gpu.run(&plan).unwrap();
    gpu.device().destroy();

    assert_refused!(gpu.read_blocking(&items), Device);
    assert_refused!(gpu.read_blocking(&items.take(0)), Device);
    assert_refused!(gpu.read_scalar_blocking(&result), Device);
    assert_refused!(gpu.run(&plan), Device);
    assert_refused!(gpu.write(&items, &[2]), Device);
    assert_refused!(gpu.upload(&[1u32]), Device);
    assert_refused!(gpu.zeroed::<u32>(1), Device);
    assert_refused!(sum.bind(&items, &result).plan(), Device);
}

#[test]
fn a_failed_allocation_is_an_error() {
    let gpu = Path::PLAIN.private_rig(&NOOP, |limits| limits.max_buffer_size = 1 << 52);
    // 512 TiB, which is more than a process can address, so no memory is ever touched.
    assert_refused!(gpu.zeroed::<Kib128>(u32::MAX), OutOfMemory);
}

/// The environment is the process's, so the test runs itself again in another.
#[test]
fn no_adapter_is_an_error() {
    if std::env::var_os("UPSWEEP_WITHOUT_ADAPTER").is_some() {
        return assert_refused!(Gpu::new_blocking(), NoAdapter, "install");
    }
    let child = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "host::no_adapter_is_an_error"])
        .envs([("UPSWEEP_WITHOUT_ADAPTER", "1"), ("WGPU_BACKEND", "webgpu")])
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&child.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}");
}
