// Reduces or scans rows whose items lie `param_inner()` apart, or each part of one. Each thread of a
// row's team takes ITEMS of it at a time.

//# use launch, teams

//# let team = teams.team
//# let scan = if let AxisJob::Scan { scan } = &job { Some(scan) } else { None }
//# if let AxisJob::Reduce { results } = &job
//#   use results
//# end

var<workgroup> member_totals: array<AccBits, THREADS>; //# if team > 1

// Adds the totals of a team to `carry`, and returns the total before the thread's own.
fn share(mine: Acc, carry: ptr<function, Acc>) -> Acc {
    var before = Acc_identity();
    var all = {{ either(team > 1, "Acc_identity()", "mine") }};
//# if team > 1
    workgroupBarrier();
    member_totals[thread] = Acc_bits(mine);
    workgroupBarrier();
//#   unroll other < team
    if other == member() {
        before = all;
    }
    all = Acc_combine(all, Acc_from(member_totals[teammate(other)]));
//#   end
//# end
    before = Acc_combine(*carry, before);
    *carry = Acc_combine(*carry, all);
    return before;
}

fn process(group: u32) {
    let team = group * TEAMS + own_team();
    let part = part_of(team);
    var carry = {{ either(scan.is_some_and(|scan| scan.prefixes.is_some()), "Acc_from(load_prefixes_clamped(team))", "initial()") }};
    for (var done = 0u; done < select(param_part_width(), 0u, param_items() == 0u); done += STEP) {
        let first = done + member() * ITEMS;
        var through: array<Acc, ITEMS>;
//# unroll k < ITEMS
        let i = part.start + (first + k) * param_inner();
        through[k] = Acc_from(load_input(min(i, param_items() - 1u)));
        if first + k >= part.count {
            through[k] = Acc_identity();
        }
//# end
        through[k + 1u] = Acc_combine(through[k], through[k + 1u]); //# unroll k < ITEMS - 1
        let before = share(through[ITEMS - 1u], &carry);
        var shifted = before;
//# if let Some(scan) = scan
//#   unroll k < ITEMS
        let result = Acc_combine(before, through[k]);
        if first + k < part.count {
            store_output(part.start + (first + k) * param_inner(), Acc_bits({{ either(scan.exclusive, "shifted", "result") }}));
        }
        shifted = result;
//#   end
//# end
    }
//# if scan.is_none()
    if member() == 0u {
        store_result(team, 0u, 1u, carry);
    }
//# end
}
