// Scans each row, or each part of one. A workgroup's items lie side by side, and go through its memory both
// ways, so that loads and stores coalesce at any width.

//# use launch, teams, scan, TeamScan { acc: &teams.acc }

var<workgroup> staged: array<AccBits, {{ padded_len(TILE) }}>;

// Scans `count` items from `start`, of which the thread's team has `mine`. Returns the total after them.
fn scan_step(start: u32, count: u32, mine: Part, carry: Acc) -> Acc {
    var moving: array<AccBits, ITEMS>;
    moving[k] = load_input(start + min(k * THREADS + thread, count - 1u)); //# unroll k < ITEMS
    staged[padded(k * THREADS + thread)] = moving[k]; //# unroll k < ITEMS
    workgroupBarrier();

    let first = member * ITEMS;
    var through: array<Acc, ITEMS>;
//# unroll k < ITEMS
    through[k] = Acc_identity();
    if first + k < mine.count {
        through[k] = Acc_from(staged[padded(mine.start + first + k)]);
    }
//# end
    through[k + 1u] = Acc_combine(through[k], through[k + 1u]); //# unroll k < ITEMS - 1
    let scanned = team_scan(through[ITEMS - 1u], team_size());
    let before = Acc_combine(carry, scanned.before);
    var shifted = before;
//# unroll k < ITEMS
    let result = Acc_combine(before, through[k]);
    if first + k < mine.count {
        staged[padded(mine.start + first + k)] = Acc_bits({{ either(scan.exclusive, "shifted", "result") }});
    }
    shifted = result;
//# end
    workgroupBarrier();

//# full_tile_if count == TILE
//#   unroll k < ITEMS
    if full_tile | (k * THREADS + thread < count) {
        store_output_unchecked(start + k * THREADS + thread, staged[padded(k * THREADS + thread)]);
    }
//#   end
//# end
    return Acc_combine(carry, scanned.total);
}

fn process(group: u32) {
    join_team();
    let first = part_of(group * teams_each());
//# if teams.fixed_team == THREADS
    let end = {{ either(matches!(teams.layout, RowLayout::Listed { .. }), "longest(first)", "first.count") }};
    var carry = carry_into(group);
    for (var done = 0u; done < end; done += TILE) {
        let count = min(end - done, TILE);
        carry = scan_step(first.start + done, count, Part(0u, count), carry);
    }
//# else
    // The workgroup's rows fit its tile together.
    let mine = part_of(group * teams_each() + own_team);
    if first.count > 0u {
        let count = min(param_items() - first.start, teams_each() * param_width());
        scan_step(first.start, count, Part(mine.start - first.start, mine.count), carry_into(group));
    }
//# end
}
