// Each thread reduces a range. At each level of the pyramid it takes the nodes at the range's two ends that no
// node above covers, and goes up with the rest.

//# use launch, pyramid, offsets

const_assert ITEMS == 1u;

fn process(tile: u32) {
    let segment = tile * TILE + thread;
    if !in_bounds(segment) {
        return;
    }
    var first = offset_of(segment);
    var count = formula_subtract(end_of(segment), first);
    var left = {{ either(initial.is_some(), "Acc_from(param_initial())", "Acc_identity()") }};
    var right = Acc_identity();
    for (var level = ground(); count > 0u; level = above(level)) {
        let ahead = select(min((FAN - first % FAN) % FAN, count), count, level.number == param_top());
        let behind = (count - ahead) % FAN;
        left = Acc_combine(left, fold(level, first, ahead));
        right = Acc_combine(fold(level, first + count - behind, behind), right);
        first = (first + ahead) / FAN;
        count = (count - ahead) / FAN;
    }
    store_output(segment, Acc_bits(Acc_combine(left, right)));
}
