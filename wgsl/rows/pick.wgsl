// Picks the `param_k()` first ranked keys of each row, or of each part of one, in order. A team holds
// its keys in registers and finds their least k times. Only the thread that had it looks again.

//# include "runtime/entry.wgsl"
//# include "lib/rows.wgsl"
//# from "lib/team_scan.wgsl" import team_scan

{{ team_scan(Acc) }}

const INDEX = {{ Acc.words - 1 }}u;

var<private> held: array<Acc, ITEMS>;

// Drops the key with this index, and returns the first of the rest.
fn first_without(index: u32) -> Acc {
    var first = Acc_identity();
//# filter unroll("k", ITEMS)
    held[k] = select(held[k], Acc_identity(), held[k][INDEX] == index);
    first = Acc_combine(first, held[k]);
//# endfilter
    return first;
}

fn run(group: u32) {
    let team = group * TEAMS + thread / TEAM;
    let part = part_of(team);
//# filter unroll("k", ITEMS)
    held[k] = Acc_identity();
//# endfilter
    if part.count > 0u {
//# filter unroll("k", ITEMS)
        let at = k * TEAM + thread % TEAM;
        held[k] = select(held[k], load_input(part.start + min(at, part.count - 1u)), at < part.count);
//# endfilter
    }
    var mine = first_without(~0u);
    for (var place = 0u; place < param_k(); place++) {
        let winner = team_scan(mine).total;
        if (thread % TEAM == 0u) & (team < param_teams()) {
            store_output(team * param_k() + place, winner);
        }
        if mine[INDEX] == winner[INDEX] {
            mine = first_without(winner[INDEX]);
        }
    }
}
