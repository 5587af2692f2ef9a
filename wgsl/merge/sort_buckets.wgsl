// Sorts a bucket of a sample sort by merges.

//# use launch, bucket, pass, SortStaged {}

fn get_word(at: u32) -> u32 {
    return staged[at]{{ nth_word(0, bucket.dealing.sampled.key_words()) }};
}

fn put_word(at: u32, word: u32) {
    staged[at] = Key(word);
}

fn store_item(place: u32, item: Dealt) {
    store_key(place, key_of(item));
}

// A list that `spills` goes back to where it came from, so that its sources are in order.
fn sort_list(bucket: u32, first: u32, spills: bool) {
    var keys: array<Key, ITEMS>;
    keys[k] = key_of(load_dealt(select(sources[0], sources[k], holds(k)))); //# unroll k < ITEMS
    reset_crossings();
    // This is a barrier too, and shows a compiler that all threads have the same count.
    let listed = broadcast(count);
    stage_loaded(keys);
    sort_staged(listed);
//# unroll k < ITEMS while holds(k)
    if position(k) < count {
        let key = staged[position(k)];
        if spills {
            store_dealt_unchecked(sources[k], Dealt(key{{ either(bucket.dealing.sampled.key_words() == 3, ", 0u", "") }}));
            store_spilled_unchecked(first + position(k), sources[k]);
        } else {
            store_key(first + position(k), key);
        }
    }
//# end
}
