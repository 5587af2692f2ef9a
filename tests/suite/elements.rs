//! Structs and matrices, through the primitives.

use std::array::from_fn;

use upsweep::{Map, Monoid, Predicate, RadixSort, Reduce, ScanByKey, Select, Transform};

use crate::reference::{self, gather};
use crate::support::types::{Aabb, Body, Bytes512, Matrix, Particle, particles, whole};
use crate::support::{Case, Exercise, Op, Path, assert_refused};
use crate::{reduce, run_length_encode, scan, select};

#[test]
#[ignore = "slow"]
fn fields_are_read_and_written_at_their_rust_offsets() {
    let rig = Path::PLAIN.rig();
    let shuffle = Map::<Body, Body>::wgsl(
        "let p = x.particle;
        return Body(x.id.yx, -x.charge, Particle(p.position.z, vec3(p.mass, p.position.xy)), i);",
    );
    let shuffle = Transform::new(rig.context(), shuffle).unwrap();
    let exercise: Exercise = Box::new(move |t| {
        let particles = particles(&mut t.rng, t.case.len).into_iter();
        let body = |particle| Body { particle, charge: t.rng.below(99) as i32, ..t.value() };
        let bodies = Vec::from_iter(particles.map(body));
        let shuffled = bodies.iter().zip(0..).map(|(body, flags)| {
            let Particle { mass, position: [x, y, z] } = body.particle;
            let particle = Particle { mass: z, position: [mass, x, y] };
            Body { id: body.id.rotate_left(32), charge: -body.charge, particle, flags }
        });
        let input = t.given("input", &bodies);
        let output = t.output("output", input.capacity());
        t.expect(&output, &Vec::from_iter(shuffled));
        shuffle.bind(&input, &output).plan()
    });
    rig.fuzz_with(10, Case::strategy(3000), &exercise);
}

#[test]
#[ignore = "slow"]
fn fields_may_be_listed_in_any_order() {
    #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(C)]
    struct Pair {
        first: u32,
        second: [i32; 2],
    }
    upsweep::element!(Pair { second, first });

    let rig = Path::PLAIN.rig();
    let bump = Transform::new(rig.context(), Map::wgsl("return Pair(-x.second, x.first + 1u);"));
    let pairs = rig.upload(&[Pair { first: 1, second: [3, 4] }]).unwrap();
    rig.run(&bump.unwrap().bind(&pairs, &pairs).plan().unwrap()).unwrap();
    assert_eq!(rig.read_blocking(&pairs).unwrap(), [Pair { first: 2, second: [-3, -4] }]);
}

fn boxes() -> Op<Aabb> {
    let empty = Aabb { lo: [1e9; 3], hi: [-1e9; 3] };
    let monoid = Monoid::wgsl(empty, "return Aabb(min(a.lo, b.lo), max(a.hi, b.hi));");
    Op::new(monoid, empty, |a, b| Aabb {
        lo: from_fn(|k| a.lo[k].min(b.lo[k])),
        hi: from_fn(|k| a.hi[k].max(b.hi[k])),
    })
    .tamed(|rng, boxes| bytemuck::cast_slice_mut(boxes).fill_with(|| rng.below(1 << 20) as f32))
}

#[test]
#[ignore = "slow"]
fn bounds_particles_in_a_box() {
    let (rig, op) = (Path::SUBGROUPS.small_tiles().rig(), boxes());
    let point = Map::<Particle, Aabb>::wgsl("return Aabb(x.position, x.position);");
    let bound = Reduce::builder(op.monoid.clone()).map(point).build(rig.context()).unwrap();
    let exercise: Exercise = Box::new(move |t| {
        let particles = particles(&mut t.rng, t.case.len);
        let points =
            Vec::from_iter(particles.iter().map(|p| Aabb { lo: p.position, hi: p.position }));
        let bounds = reference::reduce(&points, op.identity, op.combine);
        bound.bind(&t.given("input", &particles), &t.result("result", bounds)).plan()
    });
    rig.fuzz_with(12, Case::strategy(5000), &exercise);
}

#[test]
#[ignore = "slow"]
fn scans_structs() {
    let rig = Path::SUBGROUPS.small_tiles().rig();
    rig.fuzz_with(
        10,
        Case::strategy(3000),
        &scan::exercise(rig.context(), boxes(), scan::EXCLUSIVE),
    );
}

#[test]
#[ignore = "slow"]
fn multiplies_matrices_by_columns() {
    let identity: Matrix = from_fn(|column| from_fn(|row| f32::from(column == row)));
    let product = Op::new(Monoid::wgsl(identity, "return a * b;"), identity, |a, b| {
        from_fn(|column| from_fn(|row| (0..4).fold(0.0, |sum, k| sum + a[k][row] * b[column][k])))
    });
    // Permutations of the axes with a shift: exact, never -0.0, and not commutative.
    let product = product.tamed(|rng, matrices| {
        matrices.fill_with(|| {
            let mut matrix: Matrix = from_fn(|column| from_fn(|row| f32::from(column == row)));
            matrix.swap(rng.below(3) as usize, rng.below(3) as usize);
            matrix[3][rng.below(3) as usize] = whole(rng).abs();
            matrix
        });
    });
    let (rig, cases) = (Path::PLAIN.rig(), || Case::strategy(1000));
    rig.fuzz_with(8, cases(), &reduce::exercise(rig.context(), product.clone()));
    rig.fuzz_with(8, cases(), &scan::exercise(rig.context(), product, scan::INCLUSIVE));
}

#[test]
#[ignore = "slow"]
fn filters_particles() {
    let rig = Path::NVIDIA.small_tiles().rig();
    let above = Predicate::<Particle>::wgsl("return x.position.y > x.mass;");
    let above = Select::new(rig.context(), above).unwrap();
    let exercise: Exercise = Box::new(move |t| {
        let particles = particles(&mut t.rng, t.case.len);
        let input = t.given("input", &particles);
        let parts = reference::partition(&particles, |p, _| p.position[1] > p.mass);
        select::bind(t, &above, &input, &particles, parts, &["rejected"]).plan()
    });
    rig.fuzz(10, &exercise);
}

#[test]
#[ignore = "slow"]
fn sorts_particles_by_a_computed_key() {
    let rig = Path::SUBGROUPS_SINGLE_PASS.small_tiles().rig();
    let depth = Map::<Particle, f32>::wgsl("return abs(x.position.z - eye) + f32(i % 2u);");
    let sort = RadixSort::builder().descending().map(depth.param::<f32>("eye"));
    let sort = sort.build(rig.context()).unwrap();
    let exercise: Exercise = Box::new(move |t| {
        let (particles, eye) = (particles(&mut t.rng, t.case.len), whole(&mut t.rng));
        let depth = |(p, i): (&Particle, u32)| (p.position[2] - eye).abs() + (i % 2) as f32;
        let depths = Vec::from_iter(particles.iter().zip(0..).map(depth));
        let order = reference::sort_order(&depths, true, None);

        let input = t.given("keys", &particles);
        let output =
            if t.rng.one_in(2) { input.clone() } else { t.output("output", input.capacity()) };
        t.expect(&output, &gather(&particles, &order));
        let call = sort.bind(&input).output(&output).arg("eye", &t.scalar("eye", eye));
        if t.rng.one_in(2) {
            return call.plan();
        }
        let indices = t.output("indices", input.capacity());
        t.expect(&indices, &order);
        call.indices(&indices).plan()
    });
    rig.fuzz_with(16, Case::strategy(6000), &exercise);
}

#[test]
#[ignore = "slow"]
fn encodes_runs_of_structs() {
    let rig = Path::SUBGROUPS_SINGLE_PASS.small_tiles().rig();
    let encode = run_length_encode::exercise::<Particle>(rig.context(), &["values"]);
    rig.fuzz_with(10, Case::strategy(3000), &encode);
}

#[test]
#[ignore = "slow"]
fn an_element_too_large_for_workgroup_memory_is_refused() {
    let rig = Path::PLAIN.rig();
    let latest = Monoid::<Bytes512>::wgsl(bytemuck::Zeroable::zeroed(), "return b;");
    let limit = "max_compute_workgroup_storage_size";
    assert_refused!(ScanByKey::<u32, _>::inclusive(rig.context(), latest), Limit, limit, "16384");
}
