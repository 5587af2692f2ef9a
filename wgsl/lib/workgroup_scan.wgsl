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
// Where the compiler may be Metal's, every lane stores its subgroup's total: `broadcast.wgsl` says why.
var<workgroup> subgroup_totals: array<AccBits, {{ "THREADS" if MAY_BE_METAL else "THREADS / MIN_SUBGROUP" }}>;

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

// Widens the scan of each subgroup to aligned teams of `width` threads, which are whole subgroups or
// parts of one. Each thread adds up its team's totals by itself, since those loads overlap and
// shuffles would wait for each other.
fn across_subgroups(mine: Scanned, width: u32) -> Scanned {
    workgroupBarrier();
//#   if MAY_BE_METAL
    subgroup_totals[thread] = Acc_bits(mine.total);
//#   else
    if lane == 0u {
        subgroup_totals[subgroup] = Acc_bits(mine.total);
    }
//#   endif
    workgroupBarrier();
    if width <= lanes {
        return mine;
    }
    let count = width / lanes;
    let first = select(subgroup & ~(count - 1u), 0u, width == THREADS);
    var all = Scanned(identity(), identity());
//#   set most = THREADS // MIN_SUBGROUP
//#   set are_many = most > 16
//#   filter unroll("eight", (most + 7) // 8, are_many)
    if 8u * eight < count {
//#     if are_many
        // Each eight is added up apart, or rounding errors would grow with their number.
        let earlier = all.total;
        all.total = identity();
//#     endif
//#     filter unroll("k", most | at_most(8))
        let other = 8u * eight + k;
        if first + other == subgroup {
            all.before = all.total;
        }
        if other < count {
            all.total = combine(all.total, Acc_from(subgroup_totals[{{ "(first + other) * lanes" if MAY_BE_METAL else "first + other" }}]));
        }
//#     endfilter
//#     if are_many
        if (subgroup - first) / 8u == eight {
            all.before = combine(earlier, all.before);
        }
        all.total = combine(earlier, all.total);
//#     endif
    }
//#   endfilter
    return Scanned(combine(all.before, mine.before), all.total);
}

fn workgroup_scan(x: Acc) -> Scanned {
    return across_subgroups(subgroup_scan(x, lanes), THREADS);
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
