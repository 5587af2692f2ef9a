// `workgroup_scan(x)` scans one value from each thread, in thread order, by a tree that is always the
// same. Every thread of the workgroup must call it.

struct Scanned {
    // The total of the threads below this one.
    before: Acc,
    total: Acc,
}

//# if SUBGROUPS
// Where the compiler may be Metal's, every lane stores its subgroup's total: `broadcast.wgsl` says why.
var<workgroup> subgroup_totals: array<AccBits, {{ either(hardware.may_be_metal(), "THREADS", "THREADS / MIN_SUBGROUP") }}>;

fn from_lane(x: Acc, source: u32) -> Acc {
    var bits = Acc_bits(x);
//#   if acc.words() <= 4
    bits = subgroupShuffle(bits, source);
//#   else
    bits[k] = subgroupShuffle(bits[k], source); //# unroll k < acc.words()
//#   end
    return Acc_from(bits);
}

// Scans within aligned teams of `width` lanes, which is a power of two.
fn subgroup_scan(x: Acc, width: u32) -> Scanned {
    let member = lane & (width - 1u);
    var through = x;
//#   unroll step < MAX_SUBGROUP.ilog2()
    if width > (1u << step) {
        let earlier = from_lane(through, (lane - (1u << step)) & (lanes - 1u));
        if member >= (1u << step) {
            through = Acc_combine(earlier, through);
        }
    }
//#   end
    var before = from_lane(through, (lane - 1u) & (lanes - 1u));
    if member == 0u {
        before = Acc_identity();
    }
    return Scanned(before, from_lane(through, lane | (width - 1u)));
}

// Widens the scan of each subgroup to aligned teams of `width` threads, which are whole subgroups or
// parts of one. Each thread adds up its team's totals by itself, since those loads overlap and
// shuffles would wait for each other.
fn across_subgroups(mine: Scanned, width: u32) -> Scanned {
    workgroupBarrier();
//#   if hardware.may_be_metal()
    subgroup_totals[thread] = Acc_bits(mine.total);
//#   else
    if lane == 0u {
        subgroup_totals[subgroup] = Acc_bits(mine.total);
    }
//#   end
    workgroupBarrier();
    if width <= lanes {
        return mine;
    }
    let count = width / lanes;
//#   let most = THREADS / MIN_SUBGROUP
//#   if most > 8 && most <= MIN_SUBGROUP && THREADS.is_power_of_two()
    // So many totals are scanned faster by shuffles.
    let other = lane % (THREADS / lanes);
    let totals = subgroup_scan(Acc_from(subgroup_totals[other{{ either(hardware.may_be_metal(), " * lanes", "") }}]), count);
    return Scanned(Acc_combine(from_lane(totals.before, subgroup), mine.before), from_lane(totals.total, subgroup));
//#   else
    let first = select(subgroup & ~(count - 1u), 0u, width == THREADS);
    var all = Scanned(Acc_identity(), Acc_identity());
//#   let are_many = most > 16
//#   unroll eight < (most + 7) / 8 unless are_many
    if 8u * eight < count {
//#     if are_many
        // Each eight is added up apart, or rounding errors would grow with their number.
        let earlier = all.total;
        all.total = Acc_identity();
//#     end
//#     unroll k < most.min(8)
        let other = 8u * eight + k;
        if first + other == subgroup {
            all.before = all.total;
        }
        if other < count {
            all.total = Acc_combine(all.total, Acc_from(subgroup_totals[{{ either(hardware.may_be_metal(), "(first + other) * lanes", "first + other") }}]));
        }
//#     end
//#     if are_many
        if (subgroup - first) / 8u == eight {
            all.before = Acc_combine(earlier, all.before);
        }
        all.total = Acc_combine(earlier, all.total);
//#     end
    }
//#   end
    return Scanned(Acc_combine(all.before, mine.before), all.total);
//#   end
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
        return Acc_identity();
    }
    return Acc_from(thread_totals[thread - distance]);
}

// Hillis and Steele's scan within aligned teams of `width`, four ways at each step to halve the barriers.
fn scan_in_memory(x: Acc, width: u32) -> Scanned {
    let member = thread % width;
    var through = x;
    share_total(through);
    for (var reach = 1u; reach < width; reach *= 4u) {
        let far = Acc_combine(total_behind(3u * reach, member), total_behind(2u * reach, member));
        through = Acc_combine(far, Acc_combine(total_behind(reach, member), through));
        share_total(through);
    }
    return Scanned(total_behind(1u, member), Acc_from(thread_totals[thread - member + width - 1u]));
}

fn workgroup_scan(x: Acc) -> Scanned {
    return scan_in_memory(x, THREADS);
}
//# end
