// Combines each total into its own place of the output.

//# include "runtime/entry.wgsl"

fn run(tile: u32) {
//# filter unroll("k", ITEMS)
    let i = tile * TILE + k * THREADS + thread;
    if in_bounds(i) {
        let place = {{ "load_places(i)" if ports.places else "i" }};
        // Without places, the sum of a group that has no items is 0. Adding that would change -0.0.
        if {{ "place < param_output_len()" if ports.places else "load_totals(i) != 0u" }} {
            store_output(place, Acc_bits(Acc_combine(Acc_from(load_output(place)), Acc_from(load_totals(i)))));
        }
    }
//# endfilter
}
