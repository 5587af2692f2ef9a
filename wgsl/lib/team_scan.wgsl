// `team_scan(x)` scans one value from each thread by `op`, within aligned teams of TEAM threads, a
// power of two. All teams have the same tree. Every thread of the workgroup must call it.

//# from "lib/workgroup_scan.wgsl" import workgroup_scan

//# macro team_scan(op, prefix="")
//# filter instance(prefix, op)
{{ workgroup_scan(op) }}

fn team_scan(x: Acc) -> Scanned {
//# if TEAM == THREADS
    return workgroup_scan(x);
//# elif TEAM == 1
    return Scanned(identity(), x);
//# elif not SUBGROUPS
    return scan_in_memory(x, TEAM);
//# else
    let mine = subgroup_scan(x, min(lanes, TEAM));
//#   if TEAM <= MIN_SUBGROUP
    return mine;
//#   else
    share_totals(mine.total);
    if TEAM <= lanes {
        return mine;
    }
    var all = Scanned(identity(), identity());
    let first = subgroup & ~(TEAM / lanes - 1u);
    for (var other = first; other < first + TEAM / lanes; other++) {
        if other == subgroup {
            all.before = all.total;
        }
        all.total = combine(all.total, Acc_from(subgroup_totals[other]));
    }
    return Scanned(combine(all.before, mine.before), all.total);
//#   endif
//# endif
}
//# endfilter
//# endmacro
