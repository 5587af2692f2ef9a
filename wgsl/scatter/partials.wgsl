// A team of threads adds up each column of the partial totals, in the order of the rows, and combines that into the
// output. A place that has no items keeps its bits, where the identity would change -0.0 or NaN.

//# use launch, TeamScan { acc: &acc }

// The first row that has a column, and the row after the last.
//# if let Rows::Grouped { stretches } = &rows
//#   use stretches
fn rows_of(column: u32) -> vec2u {
    let slice = column / param_row_columns();
    return vec2(first_stretch(slice), first_stretch(slice + 1u));
}
//# else
fn rows_of(column: u32) -> vec2u {
    return vec2(0u, param_rows());
}
//# end

var<workgroup> has_items: array<atomic<u32>, THREADS>;

fn process(group: u32) {
    let member = thread & (param_team() - 1u);
    let own = group * (THREADS / param_team()) + thread / param_team();
    let column = min(own, param_count() - 1u);
    let place = column / param_components() * param_place_words() + param_first_word() + column % param_components();
    let earlier = Acc_from(load_earlier_clamped(place));
    atomicStore(&has_items[thread], 0u);
    workgroupBarrier();

    let rows = rows_of(column);
    let mine = min(rows.x + vec2(member, member + 1u) * formula_divideup(rows.y - rows.x, param_team()), rows.yy);
    var total = Acc_identity();
    for (var first = mine.x; first < mine.y; first += ITEMS) {
        var some = Acc_identity();
        var are_filled = false;
//# unroll k < ITEMS
        let at = min(first + k, mine.y - 1u) * param_row_columns() + column % param_row_columns();
        let bits = load_partial(at);
        if (first + k < mine.y) & ({{ either(filled.is_some(), "load_filled(at)", "bits") }} != 0u) {
            some = Acc_combine(some, Acc_from(bits));
            are_filled = true;
        }
//# end
        total = Acc_combine(total, some);
        if are_filled {
            atomicStore(&has_items[thread - member], 1u);
        }
    }
    workgroupBarrier();
    let is_wanted = (atomicLoad(&has_items[thread]) != 0u) & (own < param_count());
    total = team_scan(total, param_team()).total;
    if is_wanted {
        store_output(place, Acc_bits(Acc_combine(earlier, total)));
    }
}
