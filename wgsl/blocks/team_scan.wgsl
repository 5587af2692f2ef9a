// `team_scan(x)` scans one value from each thread, within aligned teams of TEAM threads. That is a power of
// two, and all teams have the same tree. Every thread of the workgroup must call it.

//# use WorkgroupScan { acc }

fn team_scan(x: Acc) -> Scanned {
//# if team == THREADS
    return workgroup_scan(x);
//# else if team == 1
    return Scanned(Acc_identity(), x);
//# else if !SUBGROUPS
    return scan_in_memory(x, TEAM);
//# else
    let mine = subgroup_scan(x, min(lanes, TEAM));
    return {{ either(team <= MIN_SUBGROUP, "mine", "across_subgroups(mine, TEAM)") }};
//# end
}
