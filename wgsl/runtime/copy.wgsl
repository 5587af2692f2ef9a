// Copies items. A thread stores only where it loaded, so the output may be what the input is computed from.

//# use launch

fn process(tile: u32) {
    let first = tile * TILE + thread;
//# if limit.is_some()
    let end = min(load_count(0u), param_len() / param_item_words()) * param_item_words();
    if tile * TILE >= end {
        return;
    }
//# end
    var items: array<{{ output.bits() }}, ITEMS>;
    items[k] = param_item(); //# unroll k < either(item.is_some(), ITEMS, 0)
//# full_tile_if is_full(tile) unless limit.is_some()
//#   unroll k < either(input.is_some(), ITEMS, 0)
    if in_bounds(first + k * THREADS) {
        items[k] = load_input(first + k * THREADS);
    }
//#   end
//#   unroll k < ITEMS
//#     if limit.is_some()
    store_output(select(~0u, first + k * THREADS, first + k * THREADS < end), items[k]);
//#     else
    store_output(first + k * THREADS, items[k]);
//#     end
//#   end
//# end
}
