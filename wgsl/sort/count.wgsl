// Counts the digits of one pass in each tile. The counts of a digit lie side by side in `tile_counts`.

//# use launch, spans, CountDigits { is_fallback: false }

fn process(tile: u32) {
    choose_pass(param_pass_number());
    count_digits(span_of(tile));
    if thread < RADIX {
        store_tile_counts(thread * param_tiles() + tile, atomicLoad(&by_digit[thread]));
    }
}
