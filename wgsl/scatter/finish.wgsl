// Combines each total into its place of the output. No two have one place, so it needs no atomics.

//# use launch

fn process(tile: u32) {
//# unroll k < ITEMS
    let i = tile * TILE + k * THREADS + thread;
    if in_bounds(i) {
        let place = load_places(i);
        if place < param_output_len() {
            store_output(place, Acc_bits(Acc_combine(Acc_from(load_earlier(place)), Acc_from(load_totals(i)))));
        }
    }
//# end
}
