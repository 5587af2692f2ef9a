// Reduces each row, or each part of one, by a tree that the width alone decides.

//# use launch, teams, results, TeamScan { acc: &teams.acc, team: teams.team }

// The total of the thread's items among the STEP from `first`. They are neighbours only if order matters.
fn own_total(part: Part, first: u32) -> Acc {
    var items: array<Acc, ITEMS>;
//# unroll k < ITEMS
    let at = first + {{ either(teams.acc.commutative, "k * TEAM + member()", "member() * ITEMS + k") }};
    items[k] = Acc_from(load_input(min(part.start + at, param_items() - 1u)));
    if at >= part.count {
        items[k] = Acc_identity();
    }
//# end
    var total = items[0];
    total = Acc_combine(total, items[k + 1u]); //# unroll k < ITEMS - 1
    return total;
}

fn process(group: u32) {
    let team = group * TEAMS + own_team();
    let part = part_of(team);
    var total = initial();
    for (var first = 0u; first < select(param_part_width(), 0u, param_items() == 0u); first += STEP) {
        total = Acc_combine(total, team_scan(own_total(part, first)).total);
    }
    if member() == 0u {
        store_result(team, 0u, 1u, total);
    }
}
