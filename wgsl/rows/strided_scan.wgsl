// `team_scan`, as `blocks/team_scan.wgsl` has it, for teams of any size whose members lie apart. It needs `teams.wgsl`.

struct Scanned {
    before: Acc,
    total: Acc,
}

var<workgroup> member_totals: array<AccBits, THREADS>;

// Each round joins eight blocks of members, all of whom know the total of their own.
fn team_scan(x: Acc, team: u32) -> Scanned {
    var all = Scanned(Acc_identity(), x);
    for (var shift = 0u; (1u << shift) < team; shift += 3u) {
        workgroupBarrier();
        member_totals[thread] = Acc_bits(all.total);
        workgroupBarrier();
        let own = member >> shift;
        var eight = Scanned(Acc_identity(), Acc_identity());
//# unroll k < 8
        let other = ((own & ~7u) + k) << shift;
        let total = Acc_from(member_totals[teammate(min(other, team - 1u))]);
        if k == own % 8u {
            eight.before = eight.total;
        }
        if other < team {
            eight.total = Acc_combine(eight.total, total);
        }
//# end
        all = Scanned(Acc_combine(eight.before, all.before), eight.total);
    }
    return all;
}
