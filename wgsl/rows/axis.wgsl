// Reduces or scans rows whose items lie `param_inner()` apart, or each part of one. Each thread of a
// row's team takes ITEMS of it at a time.

//# include "runtime/entry.wgsl"
//# include "lib/rows.wgsl"

//# set scans = EXCLUSIVE is defined

//# if TEAM > 1
var<workgroup> strip_totals: array<AccBits, THREADS>;
//# endif

// Adds the totals of a team to `carry`, and returns the total before the thread's own.
fn share(mine: Acc, carry: ptr<function, Acc>) -> Acc {
    var before = Acc_identity();
    var all = {{ "Acc_identity()" if TEAM > 1 else "mine" }};
//# if TEAM > 1
    workgroupBarrier();
    strip_totals[thread] = Acc_bits(mine);
    workgroupBarrier();
//#   filter unroll("strip", TEAM)
    if strip == member() {
        before = all;
    }
    all = Acc_combine(all, Acc_from(strip_totals[teammate(strip)]));
//#   endfilter
//# endif
    before = Acc_combine(*carry, before);
    *carry = Acc_combine(*carry, all);
    return before;
}

fn run(group: u32) {
    let team = group * TEAMS + own_team();
    let part = part_of(team);
    var carry = {{ "Acc_from(load_carries_clamped(team))" if ports.carries else "initial()" }};
    for (var done = 0u; done < select(param_part_width(), 0u, param_items() == 0u); done += STEP) {
        let first = done + member() * ITEMS;
        var through: array<Acc, ITEMS>;
//# filter unroll("k", ITEMS)
        let i = part.start + (first + k) * param_inner();
        through[k] = Acc_from(load_input(min(i, param_items() - 1u)));
        if first + k >= part.count {
            through[k] = Acc_identity();
        }
//# endfilter
//# filter unroll("k", ITEMS - 1)
        through[k + 1u] = Acc_combine(through[k], through[k + 1u]);
//# endfilter
        let before = share(through[ITEMS - 1u], &carry);
        var shifted = before;
//# filter unroll("k", ITEMS if scans else 0)
        let result = Acc_combine(before, through[k]);
        if first + k < part.count {
            store_output(part.start + (first + k) * param_inner(), Acc_bits({{ "shifted" if EXCLUSIVE else "result" }}));
        }
        shifted = result;
//# endfilter
    }
//# if not scans
    if member() == 0u {
        store_result(team, 0u, 1u, carry);
    }
//# endif
}
