//! `Kernel`.

use upsweep::wgpu::{BindingType, BufferBindingType, BufferUsages, Features, Limits};
use upsweep::{Arg, Context, Gpu, Indices, Kernel, Slice};

use crate::support::{Exercise, NOOP, Path, REAL, Rig, assert_refused, buffer};

/// Both arrays are writable, so that they may share a buffer.
pub const MULTIPLY: &str = "
    @group(0) @binding(0) var<storage, read_write> over: array<u32>;
    @group(0) @binding(1) var<storage, read_write> output: array<u32>;
    @group(0) @binding(2) var<uniform> by: u32;
    @compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3u) {
        let i = upsweep_item(id);
        if i < min(upsweep_len(), arrayLength(&output)) { output[i] = over[i] * by + i; }
    }";

pub fn exercise(cx: &Context) -> Exercise {
    let kernel = Kernel::new(cx, MULTIPLY, "main").unwrap();
    Box::new(move |t| {
        t.align_slices();
        let ((input, items), by) = (t.input::<u32>("over"), t.value::<u32>());
        let output = t.output("output", input.capacity());
        let products = items.iter().zip(0..output.capacity());
        t.expect(
            &output,
            &Vec::from_iter(products.map(|(x, i)| x.wrapping_mul(by).wrapping_add(i))),
        );
        let call = kernel.bind().arg("over", &input).arg("output", &output).over(&input);
        if t.rng.one_in(2) { call.arg("by", by) } else { call.arg("by", &t.scalar("by", by)) }
            .plan()
    })
}

/// A kernel of one invocation.
fn single(rig: &Rig, declarations: &str, body: &str) -> Kernel {
    let source = format!("{declarations}\n@compute @workgroup_size(1) fn main() {{ {body} }}");
    Kernel::new(rig.context(), &source, "main").unwrap()
}

#[test]
fn runs_over_an_input() {
    let rig = Path::PLAIN.rig();
    rig.boundaries(&exercise(rig.context()));
}

#[test]
fn writes_and_doubles_in_ten_lines() -> upsweep::Result<()> {
    let gpu = Gpu::new_blocking()?;
    let source = "@group(0) @binding(0) var<storage, read_write> data: array<f32>;
        @compute @workgroup_size(4) fn count(@builtin(local_invocation_index) i: u32) { data[i] = f32(i + 1u); }
        @compute @workgroup_size(4) fn double(@builtin(local_invocation_index) i: u32) { data[i] *= 2.0; }";
    let data = gpu.upload(&[0.5f32; 4])?;
    for (entry_point, expected) in
        [("count", [1.0, 2.0, 3.0, 4.0]), ("double", [2.0, 4.0, 6.0, 8.0])]
    {
        let kernel = Kernel::new(gpu.context(), source, entry_point)?;
        gpu.run(&kernel.bind().arg("data", &data).workgroups(1, 1, 1).plan()?)?;
        assert_eq!(gpu.read_blocking(&data)?, expected);
    }
    Ok(())
}

#[test]
fn visits_each_item_once_past_65535_workgroups() {
    let rig = Path::PLAIN.rig();
    let source = "@group(0) @binding(0) var<storage, read_write> visits: array<atomic<u32>>;
        @compute @workgroup_size(2) fn main(@builtin(global_invocation_id) id: vec3u) {
            if upsweep_item(id) < upsweep_len() { atomicAdd(&visits[upsweep_item(id)], 1u); }
        }";
    let kernel = Kernel::new(rig.context(), source, "main").unwrap();
    let counted = Indices::new(150_000).with_len(&rig.scalar(140_001).unwrap());
    for input in [Indices::new(140_001), counted] {
        let visits = rig.zeroed::<u32>(150_000).unwrap();
        rig.run(&kernel.bind().arg("visits", &visits).over(input).plan().unwrap()).unwrap();
        assert!(rig.read_blocking(&visits).unwrap() == [vec![1; 140_001], vec![0; 9999]].concat());
    }
}

#[test]
fn honours_groups_and_bindings_with_gaps() {
    let rig = Path::PLAIN.rig();
    let declarations = "
        struct Header { count: u32, items: array<u32> }
        @group(3) @binding(9) var<storage, read_write> total: u32;
        @group(0) @binding(5) var<uniform> weights: array<vec4u, 2>;
        @group(0) @binding(2) var<storage> list: Header;
        @group(2) @binding(0) var<storage> unused: array<u32>;";
    let kernel = single(&rig, declarations, "total += list.items[list.count] * weights[1].y;");
    let listed = kernel.bindings().iter().map(|binding| {
        let BindingType::Buffer { ty, .. } = binding.ty else { panic!("{binding:?}") };
        (binding.name.as_str(), binding.group, binding.binding, ty)
    });
    let storage = |read_only| BufferBindingType::Storage { read_only };
    let expected = [
        ("list", 0, 2, storage(true)),
        ("weights", 0, 5, BufferBindingType::Uniform),
        ("total", 3, 9, storage(false)),
    ];
    assert_eq!(Vec::from_iter(listed), expected);

    let weights =
        Slice::new(&buffer(rig.device(), 32, BufferUsages::UNIFORM | BufferUsages::COPY_DST));
    rig.write(&weights, &[[0u32; 4], [0, 10, 0, 0]]).unwrap();
    let (list, totals) = (rig.upload(&[1u32, 5, 6]).unwrap(), rig.upload(&[1u32, 2, 3]).unwrap());
    let call = kernel.bind().arg("list", list.buffer()).arg("weights", &weights);
    let plan = call.arg("total", &totals.range(1..).first()).workgroups(1, 1, 1).plan().unwrap();
    rig.run(&plan.then(&plan)).unwrap();
    assert_eq!(rig.read_blocking(&totals).unwrap(), [1, 122, 3]);
}

#[test]
fn counters_may_share_a_buffer_with_each_other_and_the_data() {
    let rig = Path::PLAIN.rig();
    let declarations = "
        @group(0) @binding(0) var<storage> data: array<u32>;
        @group(0) @binding(1) var<storage, read_write> low: atomic<u32>;
        @group(0) @binding(2) var<storage, read_write> high: u32;
        @group(0) @binding(3) var<storage> step: u32;";
    let kernel =
        single(&rig, declarations, "atomicAdd(&low, data[1]); high += step * arrayLength(&data);");
    let all = rig.upload(&[1u32, 2, 30, 40, 500]).unwrap();
    let at = |k: u32| all.range(k..).first();
    let call = kernel.bind().arg("data", &all.take(2)).arg("low", &at(2)).arg("high", &at(3));
    rig.run(&call.arg("step", &at(4)).workgroups(1, 1, 1).plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&all).unwrap(), [1, 2, 32, 1040, 500]);
}

#[test]
fn arrays_of_buffers_work_where_the_device_has_them() {
    let source = "
        enable wgpu_binding_array;
        struct Part { items: array<u32> }
        @group(0) @binding(0) var<storage> parts: binding_array<Part, 3>;
        @group(1) @binding(0) var<storage, read_write> sums: array<u32>;
        @compute @workgroup_size(8) fn main(@builtin(global_invocation_id) id: vec3u) {
            let i = upsweep_item(id);
            if i < upsweep_len() { sums[i] = parts[0].items[i] + parts[1].items[i] * parts[2].items[i]; }
        }";
    assert_refused!(Kernel::new(Path::PLAIN.rig().context(), source, "main"), Shader);

    let features = Features::BUFFER_BINDING_ARRAY | Features::STORAGE_RESOURCE_BINDING_ARRAY;
    let runs = REAL.adapter.features().contains(features);
    let machine = if runs { &REAL } else { &NOOP };
    let limits = Limits { max_binding_array_elements_per_shader_stage: 3, ..Limits::default() };
    let (device, queue) = machine.open(features, limits);
    let gpu = Gpu::from_device(&device, &queue);
    let kernel = Kernel::new(gpu.context(), source, "main").unwrap();
    assert_eq!(kernel.bindings()[0].count.map(u32::from), Some(3));

    let parts = [[1u32, 2], [3, 4], [5, 6]].map(|items| gpu.upload(&items).unwrap());
    let sums = gpu.zeroed::<u32>(2).unwrap();
    let call = || kernel.bind().arg("sums", &sums).over(&sums);
    assert_refused!(call().arg("parts", &parts[..2]).plan(), Argument, "`parts`", "3 slices");
    gpu.run(&call().arg("parts", &parts[..]).plan().unwrap()).unwrap();
    if runs {
        assert_eq!(gpu.read_blocking(&sums).unwrap(), [16, 26]);
    }
}

#[test]
fn wrong_arguments_are_refused_with_what_the_shader_declares() {
    let rig = Path::PLAIN.rig();
    let declarations = "
        @group(0) @binding(0) var<storage> points: array<vec3f>;
        @group(0) @binding(1) var<storage, read_write> heights: array<f32>;
        @group(0) @binding(2) var<uniform> scale: f32;";
    let kernel = single(&rig, declarations, "heights[0] = points[0].y * scale;");
    let (points, heights) = (rig.zeroed::<[f32; 4]>(64).unwrap(), rig.zeroed::<f32>(64).unwrap());
    let partial = |heights: Arg| kernel.bind().arg("points", &points).arg("heights", heights);
    let writing = |heights| partial(heights).arg("scale", 1.0f32).workgroups(1, 1, 1);
    let call = || writing((&heights).into());
    assert_eq!(call().plan().err(), None);

    let unbound = partial((&heights).into()).workgroups(1, 1, 1).plan();
    assert_refused!(unbound, Argument, "`scale`", "not bound", "`points`", "`heights`");
    assert_refused!(
        call().arg("scales", 1.0f32).plan(),
        Argument,
        "`scales`",
        "`points`",
        "`scale`"
    );
    let packed = Slice::<[f32; 3]>::new(points.buffer());
    assert_refused!(
        call().arg("points", &packed).plan(),
        Argument,
        "[f32; 3]",
        "16-byte",
        "`heights`"
    );
    assert_refused!(call().arg("scale", [1.0f32; 2]).plan(), Argument, "`scale`", "4 bytes");
    assert_refused!(writing(Arg::from(1.0f32)).plan(), Argument, "`heights`");

    assert_refused!(writing(Arg::from(&heights.range(1..))).plan(), Misaligned, "`heights`", "256");
    let pooled = Slice::<f32>::at(points.buffer(), 512, 8);
    let shared = writing(Arg::from(&pooled)).arg("points", &points.take(8));
    assert_refused!(shared.plan(), Overlap, "`points`", "`heights`", "read-only");
}

#[test]
fn wrong_launches_are_refused() {
    let rig = Path::PLAIN.rig();
    let (idle, counted) = (single(&rig, "", ""), Indices::new(9).with_len(&rig.scalar(1).unwrap()));
    assert_refused!(idle.bind().plan(), Argument, "`workgroups`", ".over");
    assert_refused!(idle.bind().workgroups(1, 65_536, 1).plan(), Limit, "`workgroups`", "65536");
    assert_refused!(idle.bind().over(counted).plan(), Argument, "`over`", "upsweep_len");
    assert_refused!(idle.bind().over(Indices::new(65_536)).plan(), Argument, "upsweep_item");

    let asking = single(&rig, "", "_ = upsweep_len();");
    assert_refused!(asking.bind().workgroups(1, 1, 1).plan(), Argument, "`over`");
    let square = Kernel::new(rig.context(), "@compute @workgroup_size(8, 8) fn main() {}", "main");
    assert_refused!(square.unwrap().bind().over(Indices::new(9)).plan(), Argument, "`over`");
}

#[test]
fn bad_shaders_are_refused() {
    let rig = Path::PLAIN.rig();
    let build = |source: &str| Kernel::new(rig.context(), source, "main");
    let main = |size: u32, body: &str| {
        format!("@compute @workgroup_size({size})\nfn main() {{\n{body}\n}}")
    };
    assert_refused!(build(&main(1, "let user_a = b;")), Shader, "line 3: let user_a = b;");
    assert_refused!(build(&main(1, "let a: u32 = 1.5;")), Shader, "line 3: let a: u32 = 1.5;");
    assert_refused!(build("@compute @workgroup_size(1) fn other() {}"), Shader, "`main`", "other");
    assert_refused!(build(""), Shader, "`main`");
    assert_refused!(build(&main(512, "")), Limit, "max_compute_invocations_per_workgroup", "512");

    let hoard = main(1, "hoard[0] = 1u;") + "var<workgroup> hoard: array<u32, 5000>;";
    assert_refused!(build(&hoard), Limit, "max_compute_workgroup_storage_size", "20000");
    let far = main(1, "far = 1u;") + "@group(4) @binding(0) var<storage, read_write> far: u32;";
    assert_refused!(build(&far), Limit, "max_bind_groups");
}

#[test]
fn over_refuses_a_workgroup_size_that_it_cannot_know() {
    let rig = Path::PLAIN.rig();
    let wgsl = "override N = 64u; @compute @workgroup_size(N) fn main() {}";
    let kernel = Kernel::new(rig.context(), wgsl, "main").unwrap();
    assert_refused!(kernel.bind().over(upsweep::Indices::new(9)).plan(), Argument, "override");
}

#[test]
fn an_override_that_is_used_needs_a_value() {
    let rig = Path::PLAIN.rig();
    let build = |body: &str| {
        let wgsl = format!("override n: u32; @compute @workgroup_size(1) fn main() {{ {body} }}");
        Kernel::new(rig.context(), &wgsl, "main")
    };
    assert_refused!(build("var m = n;"), Argument, "with_constants");
    assert_eq!(build("let n = 1u; var m = n;").err(), None);
}

#[test]
fn refuses_an_integer_for_a_float() {
    let rig = Path::PLAIN.rig();
    let kernel = single(&rig, "@group(0) @binding(0) var<uniform> radius: f32;", "let r = radius;");
    let call = kernel.bind().workgroups(1, 1, 1);
    assert_refused!(call.clone().arg("radius", 1).plan(), Argument, "of floats");
    assert!(call.arg("radius", 1.0f32).plan().is_ok());
}
