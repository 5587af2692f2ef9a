// `team_scan(x, team)` scans one value from each thread, within aligned teams of so many threads. That is a power
// of two, and all teams have the same tree. Every thread of the workgroup must call it.

//# use WorkgroupScan { acc }

fn team_scan(x: Acc, team: u32) -> Scanned {
//# if SUBGROUPS
    let mine = subgroup_scan(x, min(lanes, team));
    if team <= MIN_SUBGROUP {
        return mine;
    }
    return across_subgroups(mine, team);
//# else
    return scan_in_memory(x, team);
//# end
}
