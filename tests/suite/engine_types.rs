//! The types that renderers bring: encase's structs, glam's, long arrays, tuples and hidden fields.

use bytemuck::{Pod, Zeroable};
use encase::ShaderType;
use glam::{Affine3A, IVec3, Mat3, Mat3A, Mat4, Quat, Vec2, Vec3, Vec3A, Vec4, vec3};
use upsweep::*;

use crate::support::{Path, Rig, assert_refused};

fn rig() -> Rig {
    Path::SUBGROUPS_SINGLE_PASS.rig()
}

fn mapped<A: Storable, B: Storable>(rig: &Rig, items: &[A], body: &str) -> Vec<B> {
    let output = rig.zeroed(items.len() as u32).unwrap();
    let transform = Transform::new(rig.context(), Map::wgsl(body)).unwrap();
    rig.run(&transform.bind(&rig.upload(items).unwrap(), &output).plan().unwrap()).unwrap();
    rig.read_blocking(&output).unwrap()
}

fn reduced<T: Storable>(rig: &Rig, items: &[T], op: Monoid<T>) -> T {
    let (reduce, result) =
        (Reduce::new(rig.context(), op).unwrap(), rig.zeroed(1).unwrap().first());
    rig.run(&reduce.bind(&rig.upload(items).unwrap(), &result).plan().unwrap()).unwrap();
    rig.read_scalar_blocking(&result).unwrap()
}

/// 28 bytes in Rust, and 48 in a buffer.
#[derive(Clone, Debug, PartialEq, ShaderType)]
struct Light {
    power: f32,
    position: Vec3,
    colour: Vec3,
}
element!(encase Light { power, position, colour });

const LIGHT: &str = "struct Light { power: f32, position: vec3f, colour: vec3f }";

fn lights(len: u16) -> Vec<Light> {
    let light =
        |k: f32| Light { power: k, position: vec3(k, 1.0, -k), colour: Vec3::splat(k + 0.5) };
    (0..len).map(f32::from).map(light).collect()
}

#[test]
#[ignore = "slow"]
fn a_shader_type_is_selected_sorted_and_a_parameter() {
    let (rig, lights) = (rig(), lights(3000));
    let (cx, input, count) = (rig.context(), rig.upload(&lights).unwrap(), rig.scalar(0).unwrap());
    assert_eq!((size_of::<Light>(), input.buffer().size()), (28, 48 * 3000));

    let brighter =
        Predicate::<Light>::wgsl("return x.colour.z > bar.colour.x;").param::<Light>("bar");
    let select = Select::new(cx, brighter).unwrap();
    let selected =
        select.bind(&input, &input, &count).arg("bar", lights[999].clone()).plan().unwrap();
    let sort = RadixSort::builder().map(Map::<Light, f32>::wgsl("return x.position.z;"));
    let live = input.with_len(&count);
    rig.run(&selected.then(sort.build(cx).unwrap().bind(&live).plan().unwrap())).unwrap();
    assert!(rig.read_blocking(&live).unwrap().iter().eq(lights[1000..].iter().rev()));
}

#[test]
#[ignore = "slow"]
fn a_kernel_takes_shader_types_as_they_are() {
    let (rig, mut lights) = (rig(), lights(9));
    let shader = format!(
        "{LIGHT} @group(0) @binding(0) var<uniform> sun: Light;
        @group(0) @binding(1) var<storage, read_write> lights: array<Light>;
        @compute @workgroup_size(9) fn main(@builtin(local_invocation_index) i: u32) {{
            lights[i].colour = lights[i].position * sun.colour;
        }}"
    );
    let (kernel, slice) =
        (Kernel::new(rig.context(), &shader, "main").unwrap(), rig.upload(&lights).unwrap());
    let call = kernel.bind().arg("sun", lights[2].clone()).arg("lights", &slice);
    rig.run(&call.workgroups(1, 1, 1).plan().unwrap()).unwrap();
    lights.iter_mut().for_each(|light| light.colour = light.position * 2.5);
    assert_eq!(rig.read_blocking(&slice).unwrap(), lights);
}

#[test]
#[ignore = "slow"]
fn a_kernel_refuses_fields_that_lie_elsewhere() {
    macro_rules! pod {
        ($name:ident { $($field:ident: $type:ty),* }) => {
            #[derive(Clone, Copy, Pod, Zeroable)]
            #[repr(C)]
            struct $name { $($field: $type),* }
            element!($name { $($field),* });
        };
    }
    pod!(Tight { power: f32, position: [f32; 3], colour: [f32; 3], padding: [u32; 5] });
    pod!(Renamed { a: f32, b: Vec3, c: Vec3, _d: [u32; 5] });
    pod!(Padded { power: f32, _a: [u32; 3], position: Vec3, _b: u32, colour: Vec4 });
    pod!(Mixed { power: f32, at: Vec3, tint: Vec3, padding: [u32; 5] });
    pod!(Filled { a: f32, b: Vec3, c: Vec3, fill: [u32; 5] });
    pod!(Turn { by: Mat3, padding: [u32; 3] });

    let rig = rig();
    let plan = |declared: &str, value: Arg| {
        let shader = format!(
            "{LIGHT} struct Turn {{ by: mat3x3f }} @group(0) @binding(0) var<storage> it: {declared};
            @compute @workgroup_size(1) fn main() {{ _ = &it; }}"
        );
        Kernel::new(rig.context(), &shader, "main")
            .unwrap()
            .bind()
            .arg("it", value)
            .workgroups(1, 1, 1)
            .plan()
    };
    let (scalar, slice) = (rig.scalar(Tight::zeroed()).unwrap(), rig.zeroed::<Tight>(2).unwrap());
    let at_4 = "`Tight.position` is at byte 4 in Rust, and at 16 in WGSL";
    assert_refused!(plan("Light", Tight::zeroed().into()), Argument, at_4);
    assert_refused!(plan("Light", (&scalar).into()), Argument, at_4);
    assert_refused!(plan("array<Light>", (&slice).into()), Argument, at_4);
    assert_refused!(plan("Light", Renamed::zeroed().into()), Argument, "`Renamed.b` is at byte 4");
    assert_refused!(plan("Turn", Turn::zeroed().into()), Argument, "`Turn.by` has columns of 12");
    assert_refused!(plan("Light", Mixed::zeroed().into()), Argument, "`Mixed.at` is at byte 4");
    assert_refused!(plan("Light", Filled::zeroed().into()), Argument, "`colour` at 32");
    assert_refused!(plan("mat3x4f", [[0f32; 3]; 4].into()), Argument, "columns of 12");

    #[derive(Clone, Copy, Pod, Zeroable)]
    #[repr(C)]
    struct Backwards {
        a: f32,
        _a: [u32; 3],
        b: Vec3,
        _b: u32,
        c: Vec3,
        _c: u32,
    }
    element!(Backwards { c, b, a, .. });
    for right in [Padded::zeroed().into(), Backwards::zeroed().into(), [0u32; 12].into()] {
        assert_eq!(plan("Light", right).err(), None);
    }
    assert_eq!(plan("mat3x3f", Mat3A::IDENTITY.into()).err(), None);
}

#[test]
#[ignore = "slow"]
fn encase_pads_matrices_arrays_and_inner_structs() {
    #[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, ShaderType)]
    #[repr(C)]
    struct Pin {
        weight: f32,
        at: Vec2,
    }
    element!(Pin { weight, at });
    #[derive(Clone, Debug, PartialEq, ShaderType)]
    struct Body {
        #[shader(size(20))]
        id: u32,
        turn: Mat3,
        corners: [Vec3; 2],
        lamp: Light,
        pins: [Pin; 2],
    }
    element!(encase Body { pins, lamp, corners, turn, id });

    let (turn, pin) = (Mat3::from_cols_array(&[1., 2., 3., 4., 5., 6., 7., 8., 9.]), |x| Pin {
        weight: x,
        at: Vec2::new(x, -x),
    });
    let body = Body {
        id: 7,
        turn,
        corners: [Vec3::X, Vec3::NEG_Z],
        lamp: lights(3).remove(2),
        pins: [pin(1.0), pin(2.0)],
    };
    let (rig, bodies) = (rig(), [body.clone(), body.clone()]);
    let turned =
        "var y = x; y.corners[0] = x.turn * x.corners[1] + x.lamp.colour; y.id += i; return y;";
    let expected = Body { id: 8, corners: [vec3(-4.5, -5.5, -6.5), Vec3::NEG_Z], ..body };
    assert_eq!(mapped::<_, Body>(&rig, &bodies, turned)[1], expected);
    assert_eq!(mapped::<_, Pin>(&rig, &bodies, "return x.pins[i];"), [pin(1.0), pin(2.0)]);
}

#[test]
#[ignore = "slow"]
fn hidden_fields_are_carried_inside_encases_structs() {
    #[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, ShaderType)]
    #[repr(C)]
    struct Pin {
        id: u32,
        weight: f32,
        size: f32,
        at: Vec2,
    }
    element!(Pin { id, .. });
    #[derive(Clone, Debug, PartialEq, ShaderType)]
    struct Lamp {
        id: u32,
        glow: f32,
        at: Vec3,
        lights: [Light; 2],
    }
    element!(encase Lamp { id, .. });
    #[derive(Clone, Debug, PartialEq, ShaderType)]
    struct Board {
        id: u32,
        lamp: Lamp,
        pin: Pin,
    }
    element!(encase Board { id, lamp, pin });

    let lamp = Lamp { id: 2, glow: 3.0, at: Vec3::NEG_ONE, lights: lights(2).try_into().unwrap() };
    let pin = Pin { id: 4, weight: 5.0, size: 6.0, at: Vec2::new(7.0, 8.0) };
    let (rig, boards) = (rig(), [Board { id: 1, lamp: lamp.clone(), pin }]);
    assert_eq!(mapped::<_, Board>(&rig, &boards, "return x;"), boards);
    assert_eq!(mapped::<_, Lamp>(&rig, &boards, "return x.lamp;"), [lamp]);
}

#[test]
#[ignore = "slow"]
fn padding_does_not_part_equal_keys() {
    let (rig, sum) = (rig(), Monoid::<u32>::sum);
    let keys = [(1.0, 5.0), (1.0, 6.0), (2.0, 6.0)].map(|(x, w)| Vec4::new(x, 0.0, 0.0, w));
    let keys = Slice::<Vec3A>::new(rig.upload(&keys).unwrap().buffer());
    let (cx, ones, count) = (rig.context(), rig.upload(&[1; 3]).unwrap(), rig.scalar(0).unwrap());
    let [lengths, totals, ranks] = [(); 3].map(|()| rig.zeroed(3).unwrap());
    for plan in [
        RunLengthEncode::new(cx).unwrap().bind(&keys, &count).lengths(&lengths).plan(),
        ReduceByKey::new(cx, sum()).unwrap().bind(&keys, &ones, &totals, &count).plan(),
        ScanByKey::inclusive(cx, sum()).unwrap().bind(&keys, &ones, &ranks).plan(),
    ] {
        rig.run(&plan.unwrap()).unwrap();
    }
    let found = [lengths, totals, ranks].map(|it| rig.read_blocking(&it).unwrap());
    assert_eq!(found, [[2, 1, 0], [2, 1, 0], [1, 2, 1]]);
}

#[test]
#[ignore = "slow"]
fn glams_types_have_sums_extremes_and_their_own_products() {
    let rig = rig();
    let points = Vec::from_iter((0..700u16).map(f32::from).map(|k| vec3(k, -k, 1.0)));
    assert_eq!(reduced(&rig, &points, Monoid::sum()), points.iter().sum::<Vec3>());
    let padded = Vec::from_iter(points.iter().copied().map(Vec3A::from));
    assert_eq!(reduced(&rig, &padded, Monoid::min()), Vec3A::new(0.0, -699.0, 1.0));
    let cells = Vec::from_iter(points.iter().map(|point| point.as_ivec3()));
    assert_eq!(reduced(&rig, &cells, Monoid::max()), IVec3::new(699, 0, 1));
    let squares = Vec::from_iter(points.iter().map(|&point| Mat3::from_diagonal(point)));
    assert_eq!(reduced(&rig, &squares, Monoid::sum()), squares.iter().sum::<Mat3>());

    let turns =
        [Quat::from_rotation_x(0.3), Quat::from_rotation_y(1.1), Quat::from_rotation_z(-2.0)];
    assert!(reduced(&rig, &turns, Monoid::product()).abs_diff_eq(turns.iter().product(), 1e-6));
    let moves = turns.map(|turn| Mat4::from_rotation_translation(turn, Vec3::Y));
    assert!(reduced(&rig, &moves, Monoid::product()).abs_diff_eq(moves.iter().product(), 1e-5));
    let shift = Affine3A::from_translation(vec3(1.0, 2.0, 3.0));
    assert_eq!(mapped::<_, Vec3>(&rig, &[shift], "return x * vec4(1.0);"), [vec3(2.0, 3.0, 4.0)]);
}

#[test]
#[ignore = "slow"]
fn arrays_have_any_length_and_matrices_any_shape() {
    let rig = rig();
    let harmonics = [1.0, 2.0].map(|scale| std::array::from_fn::<f32, 48, _>(|k| scale * k as f32));
    assert_eq!(mapped::<_, f32>(&rig, &harmonics, "return x[47u - i];"), [47.0, 92.0]);
    let long = [std::array::from_fn::<_, 70, _>(|k| [k as u32, 7])];
    let (mut expected, changed) = (long, "var y = x; y[69].y = x[68].x; return y;");
    expected[0][69][1] = 68;
    assert_eq!(mapped::<_, [[u32; 2]; 70]>(&rig, &long, changed), expected);
    assert_eq!(mapped::<_, [i32; 1]>(&rig, &[[5i32]], "return array(-x[0]);"), [[-5]]);

    let rows = [[1.0, 0.0, 0.0, 5.0], [0.0, 2.0, 0.0, 6.0], [0.0, 0.0, 3.0, 7.0]];
    assert_eq!(mapped::<_, [f32; 3]>(&rig, &[rows], "return vec4(1.0) * x;"), [[6.0, 8.0, 10.0]]);
    let (square, transposed) =
        ([[1., 2., 3.], [4., 5., 6.], [7., 8., 9.]], [[1., 4., 7.], [2., 5., 8.], [3., 6., 9.]]);
    assert_eq!(mapped::<_, [[f32; 3]; 3]>(&rig, &[square], "return transpose(x);"), [transposed]);
}

#[test]
#[ignore = "slow"]
fn tuples_get_names_and_hidden_fields_are_carried() {
    #[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
    #[repr(C)]
    struct Entry(f32, u32, [u8; 4]);
    element!(Entry(key, index, ..));
    #[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
    #[repr(C)]
    struct Splat {
        colour: [u8; 4],
        depth: f32,
        covariance: [u16; 6],
        entry: Entry,
    }
    element!(Splat { depth, entry, .. });

    let (rig, entry) = (rig(), Entry(0.5, 3, [1, 2, 3, 4]));
    let splat = Splat { colour: [9, 8, 7, 6], depth: 2.0, covariance: [0x7fff; 6], entry };
    let moved = mapped::<_, Splat>(&rig, &[splat], "var y = x; y.depth = x.entry.key; return y;");
    assert_eq!(moved, [Splat { depth: 0.5, ..splat }]);
    let made = "if i == 0u { return Splat(); } return Splat(1, Entry(x.key, i));";
    let expected = Splat { depth: 1.0, entry: Entry(0.5, 1, [0; 4]), ..Splat::zeroed() };
    assert_eq!(mapped::<_, Splat>(&rig, &[entry; 2], made), [Splat::zeroed(), expected]);
}

/// Literals, and bounds that say only `Element` or `Component`, mean what they always did.
#[test]
#[ignore = "slow"]
fn old_calls_infer_their_types() {
    fn vectors<T: Component>(rig: &Rig) -> Slice<[T; 3]> {
        rig.upload(&[[T::zeroed(); 3]]).unwrap()
    }
    fn bytes<T: Element>(slice: &Slice<T>) -> u64 {
        size_of::<T>() as u64 * u64::from(slice.capacity())
    }
    let rig = rig();
    let sizes = [
        bytes(&rig.upload(&[[0.5, 1.0]]).unwrap()),
        bytes(&rig.upload(&[[[0.5; 4]; 4]]).unwrap()),
        bytes(&vectors::<i32>(&rig)),
    ];
    assert_eq!(sizes, [8, 64, 12]);
}
