// Scans rows whose items lie `param_inner()` apart, or each part of one. Each thread of a row's team takes ITEMS
// neighbours at a time.

//# use launch, teams, scan, StridedScan {}

fn process(group: u32) {
    join_team();
    let team = group * teams_each() + own_team;
    let part = part_of(team);
    let end = longest(part);
    var carry = carry_into(team);
    for (var done = 0u; done < end; done += team_size() * ITEMS) {
        let first = done + member * ITEMS;
        var through: array<Acc, ITEMS>;
//# unroll k < ITEMS
        let i = part.start + (first + k) * param_inner();
        through[k] = Acc_from(load_input(min(i, param_items() - 1u)));
        if first + k >= part.count {
            through[k] = Acc_identity();
        }
//# end
        through[k + 1u] = Acc_combine(through[k], through[k + 1u]); //# unroll k < ITEMS - 1
        let scanned = team_scan(through[ITEMS - 1u], team_size());
        let before = Acc_combine(carry, scanned.before);
        carry = Acc_combine(carry, scanned.total);
        var shifted = before;
//# unroll k < ITEMS
        let result = Acc_combine(before, through[k]);
        if first + k < part.count {
            store_output(part.start + (first + k) * param_inner(), Acc_bits({{ either(scan.exclusive, "shifted", "result") }}));
        }
        shifted = result;
//# end
    }
}
