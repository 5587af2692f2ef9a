// `team_scan`, as `blocks/team_scan.wgsl` has it, for teams of any size whose members lie apart. It needs `teams.wgsl`.

struct Scanned {
    before: Acc,
    total: Acc,
}

var<workgroup> member_totals: array<AccBits, THREADS>;

fn team_scan(x: Acc, team: u32) -> Scanned {
    if team == 1u {
        return Scanned(Acc_identity(), x);
    }
    workgroupBarrier();
    member_totals[thread] = Acc_bits(x);
    workgroupBarrier();
    var all = Scanned(Acc_identity(), Acc_identity());
    // Each eight is added up apart, or rounding errors would grow with their number.
    for (var first = 0u; first < team; first += 8u) {
        var eight = Scanned(Acc_identity(), Acc_identity());
//# unroll k < 8
        let other = Acc_from(member_totals[teammate(min(first + k, team - 1u))]);
        if first + k == member {
            eight.before = eight.total;
        }
        if first + k < team {
            eight.total = Acc_combine(eight.total, other);
        }
//# end
        if member - first < 8u {
            all.before = Acc_combine(all.total, eight.before);
        }
        all.total = Acc_combine(all.total, eight.total);
    }
    return all;
}
