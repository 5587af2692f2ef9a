// Scans each row, or each part of one from its entry in `carries`. A workgroup's items lie side by
// side, and go through its memory both ways, so that loads and stores coalesce at any width.

//# include "runtime/entry.wgsl"
//# include "lib/rows.wgsl"
//# from "lib/team_scan.wgsl" import team_scan

{{ team_scan(Acc) }}

var<workgroup> staged: array<AccBits, {{ TILE | padded }}>;

// Scans `count` items from `start`, of which the thread's team has `mine`. Returns the total after them.
fn scan_step(start: u32, count: u32, mine: Part, carry: Acc) -> Acc {
    var moving: array<AccBits, ITEMS>;
//# filter unroll("k", ITEMS)
    moving[k] = load_input(start + min(k * THREADS + thread, count - 1u));
//# endfilter
//# filter unroll("k", ITEMS)
    staged[padded(k * THREADS + thread)] = moving[k];
//# endfilter
    workgroupBarrier();

    let first = thread % TEAM * ITEMS;
    var through: array<Acc, ITEMS>;
//# filter unroll("k", ITEMS)
    through[k] = Acc_identity();
    if first + k < mine.count {
        through[k] = Acc_from(staged[padded(mine.start + first + k)]);
    }
//# endfilter
//# filter unroll("k", ITEMS - 1)
    through[k + 1u] = Acc_combine(through[k], through[k + 1u]);
//# endfilter
    let scanned = team_scan(through[ITEMS - 1u]);
    let before = Acc_combine(carry, scanned.before);
    var shifted = before;
//# filter unroll("k", ITEMS)
    let result = Acc_combine(before, through[k]);
    if first + k < mine.count {
        staged[padded(mine.start + first + k)] = Acc_bits({{ "shifted" if EXCLUSIVE else "result" }});
    }
    shifted = result;
//# endfilter
    workgroupBarrier();

//# filter unroll("k", ITEMS) | full_tile_if("count == TILE")
    if full_tile | (k * THREADS + thread < count) {
        store_output_unchecked(start + k * THREADS + thread, staged[padded(k * THREADS + thread)]);
    }
//# endfilter
    return Acc_combine(carry, scanned.total);
}

fn run(group: u32) {
    let first = part_of(group * TEAMS);
//# if TEAM == THREADS
    var carry = {{ "Acc_from(load_carries(group))" if ports.carries else "initial()" }};
    for (var done = 0u; done < first.count; done += STEP) {
        let count = min(first.count - done, STEP);
        carry = scan_step(first.start + done, count, Part(0u, count), carry);
    }
//# else
    let mine = part_of(group * TEAMS + thread / TEAM);
    if first.count > 0u {
        let count = min(param_items() - first.start, TEAMS * param_width());
        scan_step(first.start, count, Part(mine.start - first.start, mine.count), initial());
    }
//# endif
}
