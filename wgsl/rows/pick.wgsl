// Picks the `param_k()` first ranked keys of each row, or of each part of one, in order.
//
// A team lists the first key of each thread, and ranks the list by counting. Its kth is a bar that the
// k first keys all reach, and few others. So the team lists the keys that do, and ranks again. If those
// overflow the list, the bar rises past half of it, and they try once more.

//# include "runtime/entry.wgsl"
//# include "lib/broadcast.wgsl"
//# include "lib/ranked.wgsl"
//# include "lib/rows.wgsl"

const_assert TEAM % 4u == 0u && ITEMS <= 32u;

// A team has its threads' entries of the first two, and k is at most half as many.
var<workgroup> listed: array<Ranked, THREADS>;
var<workgroup> in_order: array<Ranked, THREADS>;
// How many keys it has wanted to list, in all rounds.
var<workgroup> wanted: array<atomic<u32>, TEAMS>;

var<private> held: array<Ranked, ITEMS>;

// Returns the first of the thread's keys.
fn load_keys(part: Part) -> Ranked {
//# filter unroll("k", ITEMS)
    held[k] = NOBODY;
//# endfilter
    if part.count > 0u {
//# filter unroll("k", ITEMS)
        let at = k * TEAM + member();
        held[k] = select(held[k], load_input(part.start + min(at, part.count - 1u) * spacing()), at < part.count);
//# endfilter
    }
    var first = held[0];
//# filter unroll("k", ITEMS - 1)
    first = Acc_combine(first, held[k + 1u]);
//# endfilter
    return first;
}

// Sorts the first `count` keys of the team's list.
fn rank_list(count: u32) {
    let mine = listed[thread];
    if (member() < count) & (index_in(mine) != ~0u) {
        var rank = 0u;
        for (var at = 0u; at < count; at += 4u) {
//# filter unroll("j", 4)
            rank += u32(beats(listed[teammate(at + j)], mine) & (at + j < count));
//# endfilter
        }
        in_order[teammate(rank)] = mine;
    }
    workgroupBarrier();
}

// Lists the thread's keys that reach the `bar`. Returns whether the list has overflowed.
fn list_keys(bar: Ranked, earlier: u32) -> bool {
    var reach = 0u;
//# filter unroll("k", ITEMS)
    reach |= u32(!beats(bar, held[k]) & (index_in(held[k]) != ~0u)) << k;
//# endfilter
    if reach == 0u {
        return false;
    }
    var at = atomicAdd(&wanted[own_team()], countOneBits(reach)) - earlier;
//# filter unroll("k", ITEMS)
    if (reach & (1u << k)) != 0u {
        if at < TEAM {
            listed[teammate(at)] = held[k];
        }
        at++;
    }
//# endfilter
    return at > TEAM;
}

fn run(group: u32) {
    let team = group * TEAMS + own_team();
    listed[thread] = load_keys(part_of(team));
    in_order[thread] = NOBODY;
    atomicStore(&wanted[own_team()], 0u);
    reset_max();
    workgroupBarrier();

    var count = TEAM;
    var earlier = 0u;
    var is_complete = false;
    loop {
        rank_list(min(count, TEAM));
        if is_complete {
            break;
        }
        let overflows = list_keys(in_order[teammate(param_k() - 1u)], earlier);
        is_complete = workgroup_max(u32(overflows)) == 0u;
        count = atomicLoad(&wanted[own_team()]) - earlier;
        earlier += count;
    }
    if member() < param_k() {
        store_result(team, member(), param_k(), in_order[thread]);
    }
}
