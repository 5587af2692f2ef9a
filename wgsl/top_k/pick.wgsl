// Picks the `param_k()` first ranked keys of each row, or of each part of one, in order.
//
// A team lists the best key of each thread, and ranks the list by counting. The kth of those is a threshold:
// every top-k key is at least that good, and few others are. So the team lists the keys that reach it, and
// ranks again. If those overflow the list, the threshold rises past half of it, and the team tries again.

//# use launch, Broadcast {}, Ranked { encoding: &encoding }, teams, results

const_assert ITEMS <= 32u;

// A team has an entry of `listed` and of `in_order` for each of its threads. k is at most half as many.
var<workgroup> listed: array<Ranked, THREADS>;
var<workgroup> in_order: array<Ranked, THREADS>;
// How many keys each team has wanted to list, in all its tries.
var<workgroup> wanted: array<atomic<u32>, THREADS / 4u>;

var<private> held: array<Ranked, ITEMS>;

// Returns the first of the thread's keys.
fn load_keys(part: Part) -> Ranked {
    held[k] = NOBODY; //# unroll k < ITEMS
    if part.count > 0u {
//# unroll k < ITEMS
        let at = k * team_size() + member;
        held[k] = select(held[k], load_input(part.start + min(at, part.count - 1u) * spacing()), at < part.count);
//# end
    }
    var first = held[0];
    first = Acc_combine(first, held[k + 1u]); //# unroll k < ITEMS - 1
    return first;
}

// Sorts the first `count` keys of the team's list.
fn rank_list(count: u32) {
    let mine = listed[thread];
    if (member < count) & (index_in(mine) != ~0u) {
        var rank = 0u;
        for (var at = 0u; at < count; at += 4u) {
            rank += u32(beats(listed[teammate(at + j)], mine) & (at + j < count)); //# unroll j < 4
        }
        in_order[teammate(rank)] = mine;
    }
    workgroupBarrier();
}

// Lists the thread's keys that reach the `threshold`. Returns whether the list has overflowed.
fn list_keys(threshold: Ranked, earlier: u32) -> bool {
    var reach = 0u;
    reach |= u32(!beats(threshold, held[k]) & (index_in(held[k]) != ~0u)) << k; //# unroll k < ITEMS
    if reach == 0u {
        return false;
    }
    var at = atomicAdd(&wanted[own_team], countOneBits(reach)) - earlier;
//# unroll k < ITEMS
    if (reach & (1u << k)) != 0u {
        if at < team_size() {
            listed[teammate(at)] = held[k];
        }
        at++;
    }
//# end
    return at > team_size();
}

fn process(group: u32) {
    join_team();
    let team = group * teams_each() + own_team;
    listed[thread] = load_keys(part_of(team));
    in_order[thread] = NOBODY;
    atomicStore(&wanted[own_team], 0u);
    reset_max();
    workgroupBarrier();

    var count = team_size();
    var earlier = 0u;
    var is_complete = false;
    loop {
        rank_list(min(count, team_size()));
        if is_complete {
            break;
        }
        let overflows = list_keys(in_order[teammate(param_k() - 1u)], earlier);
        is_complete = workgroup_max(u32(overflows)) == 0u;
        count = atomicLoad(&wanted[own_team]) - earlier;
        earlier += count;
    }
    if member < param_k() {
        store_result(team, member, param_k(), in_order[thread]);
    }
}
