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
    let scanned = team_scan(through[ITEMS - 1u], param_team());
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

// A workgroup has several rows only if they fit its tile together.
fn process(group: u32) {
    join_team();
    let first = part_of(group * param_teams_each());
    let mine = part_of(group * param_teams_each() + own_team);
//# if let RowLayout::Listed { .. } = teams.layout
    let end = longest(first);
//# else
    let end = select(min(param_items() - first.start, param_teams_each() * param_width()), first.count, param_teams_each() == 1u);
//# end
    var carry = carry_into(group);
    for (var done = 0u; done < end; done += TILE) {
        let ahead = Part(mine.start - first.start, mine.count - done);
        carry = scan_step(first.start + done, min(end - done, TILE), ahead, carry);
    }
}
