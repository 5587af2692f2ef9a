// `workgroup_scan(x)` scans one value from each thread by the monoid `op`, in thread order, by a tree
// that is the same on every run. Every thread of the workgroup must call it.

//# macro workgroup_scan(op, prefix="")
//# filter instance(prefix, op)
struct Scanned {
    // The threads below this one.
    before: Acc,
    total: Acc,
}

//# if SUBGROUPS
var<workgroup> subgroup_totals: array<AccBits, THREADS / MIN_SUBGROUP>;

fn from_lane(x: Acc, source: u32) -> Acc {
    var bits = Acc_bits(x);
//#   if op.words <= 4
    bits = subgroupShuffle(bits, source);
//#   else
//#     filter unroll("k", op.words)
    bits[k] = subgroupShuffle(bits[k], source);
//#     endfilter
//#   endif
    return Acc_from(bits);
}

// Within aligned teams of `width` lanes, a power of two.
fn subgroup_scan(x: Acc, width: u32) -> Scanned {
    let member = lane & (width - 1u);
    var through = x;
//#   filter unroll("step", MAX_SUBGROUP | log2)
    if width > (1u << step) {
        let earlier = from_lane(through, (lane - (1u << step)) & (lanes - 1u));
        if member >= (1u << step) {
            through = combine(earlier, through);
        }
    }
//#   endfilter
    var before = from_lane(through, (lane - 1u) & (lanes - 1u));
    if member == 0u {
        before = identity();
    }
    return Scanned(before, from_lane(through, lane | (width - 1u)));
}

fn share_totals(total: Acc) {
    workgroupBarrier();
    if lane == 0u {
        subgroup_totals[subgroup] = Acc_bits(total);
    }
    workgroupBarrier();
}

fn workgroup_scan(x: Acc) -> Scanned {
    let mine = subgroup_scan(x, lanes);
    share_totals(mine.total);

    // Each subgroup scans all the totals, in several rounds if they outnumber its lanes.
    var all = Scanned(identity(), identity());
//#   set rounds = (THREADS // MIN_SUBGROUP + MIN_SUBGROUP - 1) // MIN_SUBGROUP
//#   filter unroll("round", rounds, rounds > 1)
    let first = round * lanes;
    if first * lanes < THREADS {
        var total = identity();
        if (first + lane) * lanes < THREADS {
            total = Acc_from(subgroup_totals[first + lane]);
        }
        let scanned = subgroup_scan(total, lanes);
        let before = from_lane(scanned.before, subgroup & (lanes - 1u));
        if subgroup >= first && subgroup < first + lanes {
            all.before = combine(all.total, before);
        }
        all.total = combine(all.total, scanned.total);
    }
//#   endfilter
    return Scanned(combine(all.before, mine.before), all.total);
}
//# else
var<workgroup> thread_totals: array<AccBits, THREADS>;

fn share_total(x: Acc) {
    workgroupBarrier();
    thread_totals[thread] = Acc_bits(x);
    workgroupBarrier();
}

fn total_behind(distance: u32, member: u32) -> Acc {
    if member < distance {
        return identity();
    }
    return Acc_from(thread_totals[thread - distance]);
}

// Hillis and Steele's scan within aligned teams of `width`, four ways at each step to halve the barriers.
fn scan_in_memory(x: Acc, width: u32) -> Scanned {
    let member = thread % width;
    var through = x;
    share_total(through);
    for (var reach = 1u; reach < width; reach *= 4u) {
        let far = combine(total_behind(3u * reach, member), total_behind(2u * reach, member));
        through = combine(far, combine(total_behind(reach, member), through));
        share_total(through);
    }
    return Scanned(total_behind(1u, member), Acc_from(thread_totals[thread - member + width - 1u]));
}

fn workgroup_scan(x: Acc) -> Scanned {
    return scan_in_memory(x, THREADS);
}
//# endif
//# endfilter
//# endmacro
