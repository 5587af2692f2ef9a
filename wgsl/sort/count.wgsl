// Without look-back: counts one place's digits in each tile, into a row of `tile_counts` for each digit.

//# include "runtime/entry.wgsl"
//# include "lib/spans.wgsl"

fn run(tile: u32) {
    choose_place(param_place());
    count_digits(span_of(tile));
    if thread < RADIX {
        store_tile_counts(thread * param_tiles() + tile, atomicLoad(&by_digit[thread]));
    }
}
