// Opens every kernel: declares the parameters and ports of its dispatch, and calls its
// `fn run(group: u32)` once for each of `param_groups()` workgroups.
//
// Workgroup memory starts as garbage. No index may be out of range, even if what it loads goes
// unused: WGSL lets that end the thread, and FXC lets it spoil the load beside it.

//# include "runtime/params.wgsl"
//# include "runtime/ports.wgsl"
//# include "runtime/tiles.wgsl"

// The thread's place in its workgroup. A kernel with a monoid may scan with subgroups, so it counts by
// subgroup and lane, since nothing ties those to the invocation index.
//# set has_lanes = SUBGROUPS and HAS_MONOID
var<private> thread: u32;
//# if has_lanes
var<private> lane: u32;
var<private> lanes: u32;
var<private> subgroup: u32;
//#   if NUMBERS_SUBGROUPS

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
//#   endif
//# endif

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) id: vec3u,
    @builtin(local_invocation_index) index: u32,
//# if has_lanes
    @builtin(subgroup_invocation_id) my_lane: u32,
    @builtin(subgroup_size) my_lanes: u32,
//#   if not NUMBERS_SUBGROUPS
    @builtin(subgroup_id) my_subgroup: u32,
//#   endif
) {
    lanes = select(my_lanes, MAX_SUBGROUP, MIN_SUBGROUP == MAX_SUBGROUP);
    lane = my_lane;
    subgroup = {{ "number_subgroups(index)" if NUMBERS_SUBGROUPS else "my_subgroup" }};
    thread = subgroup * lanes + lane;
//# else
) {
    thread = index;
//# endif
    let group = id.y * param_grid_width() + id.x;
    if group < param_groups() {
        run(group);
    }
}
