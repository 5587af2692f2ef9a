// `Block::reduce` and `Block::scan`, for a user's own shader.

//# use WorkgroupScan { acc: &acc }

alias Item = Acc;

var<private> thread: u32;
//# if SUBGROUPS
var<private> lane: u32;
var<private> lanes: u32;
var<private> subgroup: u32;
//# end

// Built-in values reach only the entry point, so this takes subgroups to be filled in the order of
// `index`. Nothing promises that, and the self-check tries it.
fn scan_at(x: Acc, index: u32) -> Scanned {
    thread = index;
//# if SUBGROUPS
    lanes = {{ either(MIN_SUBGROUP == MAX_SUBGROUP, "MAX_SUBGROUP", "subgroupAdd(1u)") }};
    lane = index % lanes;
    subgroup = index / lanes;
//# end
    return workgroup_scan(x);
}

// A total of small floats is rounded once, here.
fn result(total: Acc) -> Acc {
    return {{ either(round_to_item.is_some(), "Acc_from(widen(round_to_item(Acc_bits(total), 0u), 0u))", "total") }};
}

//# if reduces
fn reduce(x: Acc, index: u32) -> Acc {
    return result(scan_at(x, index).total);
}
//# else
struct Scan {
    exclusive: Acc,
    inclusive: Acc,
    total: Acc,
}

fn scan(x: Acc, index: u32) -> Scan {
    let scanned = scan_at(x, index);
    return Scan(result(scanned.before), result(Acc_combine(scanned.before, x)), result(scanned.total));
}
//# end
