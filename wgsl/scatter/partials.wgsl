// A team of threads adds up each column of the partial totals, in the order of the rows, and combines that into the
// output. A place that has no items keeps its bits, where the identity would change -0.0 or NaN.

//# use launch, TeamScan { acc: &acc }

var<workgroup> has_items: array<atomic<u32>, THREADS>;

fn process(group: u32) {
    let member = thread & (param_team() - 1u);
    let column = group * (THREADS / param_team()) + thread / param_team();
    let place = column / param_components() * param_place_words() + param_first_word() + column % param_components();
    let earlier = Acc_from(load_earlier_clamped(place));
    atomicStore(&has_items[thread], 0u);
    workgroupBarrier();
    var mine = Acc_identity();
//# unroll k < ITEMS
    let row = member * ITEMS + k;
    let bits = load_partial_clamped(row * param_columns() + column);
    let is_filled = {{ either(filled.is_some(), "load_filled_clamped(row * param_columns() + column)", "bits") }} != 0u;
    if (row < param_rows()) & is_filled {
        mine = Acc_combine(mine, Acc_from(bits));
        atomicStore(&has_items[thread - member], 1u);
    }
//# end
    workgroupBarrier();
    let is_wanted = (atomicLoad(&has_items[thread]) != 0u) & (column < param_columns());
    let total = team_scan(mine, param_team()).total;
    if is_wanted {
        store_output(place, Acc_bits(Acc_combine(earlier, total)));
    }
}
