// Merges two sorted inputs, with a first among equals. Each tile finds how much of a lies before it, unless
// `splits` says so, and then does the same for its threads in workgroup memory.

//# use launch, inputs
//# use MergePath { name: "split", a_first: "a_first", by: Probes::Workgroup }, TileMerge {}

fn process(tile: u32) {
    let count = items_in(tile);
//# if splits.is_some()
    let a_start = load_splits(tile);
    let a_end = select(param_a_len(), load_splits_clamped(tile + 1u), tile + 1u < param_splits_len());
//# else
    reset_max();
    workgroupBarrier();
    let a_start = split(tile * TILE, param_a_len(), param_b_len());
    let diagonal = tile * TILE + count;
    let least = max(a_start, diagonal - min(diagonal, param_b_len()));
    let a_end = split_within(least, min(a_start + count, param_a_len()), diagonal);
//# end
    let b_start = tile * TILE - a_start;
    // The clamp matters only if the inputs are not sorted, and keeps the reads inside them.
    let a_count = clamp(a_end - min(a_end, a_start), count - min(count, param_b_len() - b_start), count);

    // These are the tile's share of a, and then its share of b.
    var keys: array<Key, ITEMS>;
//# unroll k < ITEMS
    let at = k * THREADS + thread;
    if at < a_count {
        keys[k] = a_key(a_start + at);
    } else if at < count {
        keys[k] = b_key(b_start + at - a_count);
    }
//# end
    staged[k * THREADS + thread] = keys[k]; //# unroll k < ITEMS
    workgroupBarrier();

    let merged = merge_staged(0u, a_count, count, min(thread * ITEMS, count));
//# if output.is_some()
    restage(merged.items);
//#   full_tile_if count == TILE
    store_output(tile * TILE + k * THREADS + thread, decode(staged[k * THREADS + thread])); //# unroll k < ITEMS
//#   end
//# end
//# if let Some(MergedColumn { values, item_words, .. }) = &column
//#   let first_word = either(inputs.comparison.key_words() > 1, ".x", "")
    keys[k] = Key(merged.origins[k]); //# unroll k < ITEMS
    restage(keys);
//#   if values.words() <= 2 && item_words.is_none()
    // All loads come first, so that they are in flight together.
    var values: array<{{ values.bits() }}, ITEMS>;
//#     unroll k < ITEMS
    let origin = staged[k * THREADS + thread]{{ first_word }};
    if origin < a_count {
        values[k] = load_a_values_clamped(a_start + origin);
    } else {
        values[k] = load_b_values_clamped(b_start + origin - a_count);
    }
//#     end
//#     full_tile_if count == TILE
    store_values(tile * TILE + k * THREADS + thread, values[k]); //# unroll k < ITEMS
//#     end
//#   else
//#     use Move { from: "a_values", to: "values", by_words: item_words.is_some() }
//#     use Move { from: "b_values", to: "values", by_words: item_words.is_some() }
//#     unroll k < ITEMS
    let origin = staged[k * THREADS + thread]{{ first_word }};
    let place = tile * TILE + k * THREADS + thread;
    if k * THREADS + thread < count {
        if origin < a_count {
            move_a_values_to_values(a_start + origin, place);
        } else {
            move_b_values_to_values(b_start + origin - a_count, place);
        }
    }
//#     end
//#   end
//# end
}
