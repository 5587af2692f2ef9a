// Opens every kernel. It calls the kernel's `process(group)` once for each of `param_groups()` workgroups.
//
// Workgroup memory starts as garbage. No index may be out of range, even if what it loads goes
// unused: WGSL lets that end the thread, and FXC lets it spoil the load beside it.

//# use Formulas {}
//# let numbers_subgroups = hardware.is_browser() && !hardware.offers_subgroup_id

// This is set inside a `full_tile_if`, where every index is known to be in range.
var<private> full_tile: bool;

// The thread's index in its workgroup. A kernel with a monoid may scan with subgroups, so it counts by
// subgroup and lane, since nothing ties those to the invocation index.
var<private> thread: u32;
//# if HAS_LANES
var<private> lane: u32;
var<private> lanes: u32;
var<private> subgroup: u32;
//#   if numbers_subgroups

var<workgroup> subgroups_numbered: atomic<u32>;

// Chrome before 144 has no `subgroup_id`. Any numbering gives the same results.
fn number_subgroups(index: u32) -> u32 {
    if index == 0u {
        atomicStore(&subgroups_numbered, 0u);
    }
    workgroupBarrier();
    var number = 0u;
    if lane == 0u {
        number = atomicAdd(&subgroups_numbered, 1u);
    }
    return subgroupShuffle(number, 0u);
}
//#   end
//# end

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(local_invocation_index) index: u32,
//# if HAS_LANES
    @builtin(subgroup_invocation_id) my_lane: u32,
    @builtin(subgroup_size) my_lanes: u32,
    @builtin(subgroup_id) my_subgroup: u32, //# if !numbers_subgroups
) {
    lanes = select(my_lanes, MAX_SUBGROUP, MIN_SUBGROUP == MAX_SUBGROUP);
    lane = my_lane;
    subgroup = {{ either(numbers_subgroups, "number_subgroups(index)", "my_subgroup") }};
    thread = subgroup * lanes + lane;
//# else
) {
    thread = index;
//# end
    let group = id.y * param_grid_width() + id.x;
    if group < param_groups() {
        process(group);
    }
//# if REPORTS
    if (group == 0u) & (index == 0u) {
        store_reported(0u, param_reported());
    }
//# end
//# if PASSES_ON
    // Each order names a formula in its low byte, and above that the parameter which a later kernel reads it from.
    if (id.x == param_grid_width() - 1u) & (id.y == 0u) {
        for (var at = param_first_order() + index; at < param_later_len(); at += THREADS) {
            let order = load_later(at);
            store_later(order >> 8u, formula_number(order & 255u));
        }
    }
//# end
}

// Where in its tile the thread's chunk of a `round` starts. Loads of such chunks cost no more than
// striped ones, and leave fewer values to pass between threads.
fn chunk_offset(round: u32) -> u32 {
    return (round * THREADS + thread) * CHUNK;
}

fn chunk_start(tile: u32, round: u32) -> u32 {
    return tile * TILE + chunk_offset(round);
}

// An index of workgroup memory that skips one in 32, which keeps strided threads in different banks.
// `padded_len` gives the length of such an array.
fn padded(at: u32) -> u32 {
    return at + (at >> 5u);
}
