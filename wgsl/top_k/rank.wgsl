// Sorts a few candidates by counting, for each, those that come before it: by key, and then by
// index in the input. A team of threads shares that work, and the first k go straight to their places.

//# include "runtime/entry.wgsl"
//# include "lib/order.wgsl"

const TEAMS = THREADS / TEAM;

var<workgroup> ranks: array<atomic<u32>, TEAMS>;

fn run(group: u32) {
    let count = {{ "min(load_count(0u), param_candidates_len())" if ports.count else "param_candidates_len()" }};
    let team = thread / TEAM;
    let mine = group * TEAMS + team;
    let is_leader = thread % TEAM == 0u;
    if is_leader {
        atomicStore(&ranks[team], 0u);
    }
    let bits = load_candidates_clamped(mine);
    let origin = load_origins_clamped(mine);
    var before = 0u;
    for (var first = thread % TEAM; (first < count) & (mine < count); first += TEAM * ITEMS) {
//# filter unroll("k", ITEMS)
        let other = min(first + k * TEAM, count - 1u);
        let key = encode(load_candidates(other));
        let wins_tie = all(key == encode(bits)) & (load_origins(other) < origin);
        before += u32((first + k * TEAM < count) & (precedes(key, encode(bits)) | wins_tie));
//# endfilter
    }
    workgroupBarrier();
    atomicAdd(&ranks[team], before);
    workgroupBarrier();
    if is_leader & (mine < count) {
        let rank = atomicLoad(&ranks[team]);
        store_keys(rank, bits);
        store_indices(rank, origin);
    }
}
