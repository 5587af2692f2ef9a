//! A `Kernel`'s `override` constants, and launches from the caller's arguments.

use upsweep::wgpu::BufferUsages;
use upsweep::{DispatchArgs, Indices, Kernel, Scalar};

use crate::support::{Path, assert_refused, buffer};

const TUNABLE: &str = "override WIDTH = 8u;
    @id(7)
    override scale: f32;
    override shift: i32 = 1; override negate = false; override twice = 2 * shift;
    @group(0) @binding(0) var<storage, read_write> data: array<f32>;
    @compute @workgroup_size(WIDTH) fn main(@builtin(global_invocation_id) id: vec3u) {
        let i = upsweep_item(id);
        if i < upsweep_len() { data[i] = select(1.0, -1.0, negate) * scale * data[i] + f32(twice); }
    }";

#[test]
fn constants_set_overrides_by_name_or_id() {
    let (rig, constants) =
        (Path::PLAIN.rig(), [("WIDTH", 2.0), ("7", 0.5), ("shift", -3.0), ("negate", 1.0)]);
    let kernel = Kernel::with_constants(rig.context(), TUNABLE, "main", &constants).unwrap();
    let data = rig.upload(&[2.0f32, 4.0, 6.0]).unwrap();
    let plan = kernel.bind().arg("data", &data).over(&data).plan().unwrap();
    rig.run(&plan).unwrap();
    assert_eq!(rig.read_blocking(&data).unwrap(), [-7.0, -8.0, -9.0]);
    assert_eq!(plan.steps().next().unwrap().workgroups, Some([2, 1, 1]));
}

#[test]
fn constants_that_cannot_work_are_refused() {
    let rig = Path::PLAIN.rig();
    let with = |name, value| {
        Kernel::with_constants(rig.context(), TUNABLE, "main", &[("scale", 1.0), (name, value)])
    };
    assert_refused!(with("width", 1.0), Argument, "`WIDTH`, `scale`");
    for (name, value) in
        [("WIDTH", -1.0), ("shift", 0.5), ("shift", 3e9), ("scale", 1e39), ("scale", f64::NAN)]
    {
        assert_refused!(with(name, value), Argument, "can hold");
    }
    assert_refused!(with("WIDTH", 9999.0), Limit, "max_compute");
}

#[test]
fn a_kernel_launches_from_indirect_arguments() {
    let shader = "@group(0) @binding(0) var<storage, read_write> groups: atomic<u32>;
        @compute @workgroup_size(1) fn main() { atomicAdd(&groups, 1u); }";
    let rig = Path::PLAIN.rig();
    let (cx, groups, len) = (rig.context(), rig.scalar(0u32).unwrap(), rig.scalar(700).unwrap());
    let kernel = Kernel::new(cx, shader, "main").unwrap();
    let memory = buffer(rig.device(), 512, BufferUsages::STORAGE | BufferUsages::INDIRECT);
    let (arguments, items) = (Scalar::at(&memory, 260), Indices::new(1000).with_len(&len));
    let sized = DispatchArgs::new(cx).unwrap().bind(&items, 64, &arguments).plan().unwrap();
    let call = || kernel.bind().arg("groups", &groups).indirect(&arguments);
    rig.run(&sized.then(call().plan().unwrap())).unwrap();
    assert_eq!(rig.read_scalar_blocking(&groups).unwrap(), 11);

    assert_refused!(call().indirect(&rig.scalar([1; 3]).unwrap()).plan(), Usage, "INDIRECT");
    assert_refused!(call().indirect(&Scalar::at(&memory, 504)).plan(), OutOfBounds, "indirect");
    let beside = kernel.bind().arg("groups", &Scalar::<u32>::at(&memory, 0));
    assert_refused!(beside.indirect(&arguments).plan(), Overlap, "groups");
}
