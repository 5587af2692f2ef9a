// Reduces each row, or each part of one.

//# use launch, teams, results
//# let (is_strided, in_any_order) = (matches!(teams.layout, RowLayout::Strided { .. }), teams.acc.commutative)
//# use is_strided.then_some(StridedScan {}), (!is_strided).then_some(TeamScan { acc: &teams.acc })

// The total of the thread's items in the step from `first`. They are neighbours only if order matters.
fn own_total(part: Part, first: u32) -> Acc {
//# if let RowLayout::Listed { .. } = teams.layout
    // Most threads of a short row's workgroup have nothing.
    if first + member * {{ either(in_any_order, "1u", "ITEMS") }} >= part.count {
        return Acc_identity();
    }
//# end
    var items: array<Acc, ITEMS>;
//# unroll k < ITEMS
    let at = first + {{ either(in_any_order, "k * team_size() + member", "member * ITEMS + k") }};
    items[k] = Acc_from(load_input(min(part.start + at * spacing(), param_items() - 1u)));
    if at >= part.count {
        items[k] = Acc_identity();
    }
//# end
    var total = items[0];
    total = Acc_combine(total, items[k + 1u]); //# unroll k < ITEMS - 1
    return total;
}

fn process(group: u32) {
    join_team();
    let team = group * teams_each() + own_team;
    let part = part_of(team);
    let end = longest(part);
    var total = Acc_identity();
    for (var first = 0u; first < end; first += team_size() * ITEMS) {
        total = Acc_combine(total, {{ either(in_any_order, "own_total(part, first)", "team_scan(own_total(part, first), team_size()).total") }});
    }
    total = team_scan(total, team_size()).total; //# if in_any_order
    if member == 0u {
        store_result(team, 0u, 1u, Acc_combine(Acc_from(param_initial()), total));
    }
}
