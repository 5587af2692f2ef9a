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
    return {{ "mine" if TEAM <= MIN_SUBGROUP else "across_subgroups(mine, TEAM)" }};
//# endif
}
//# endfilter
//# endmacro
