// Sorts a bucket of numbers by bins.

//# let key_words = bucket.dealing.sampled.key_words()
//# use launch, bucket, Bins { key_words }

fn get_word(at: u32) -> u32 {
    return atomicLoad(&arena[at]);
}

fn put_word(at: u32, word: u32) {
    atomicStore(&arena[at], word);
}

fn value_of(item: Dealt) -> u32 {
    return {{ either(sorted_values.is_some(), "item[KEY_WORDS]", "0u") }};
}

var<private> values: array<u32, ITEMS>;

fn load_list() {
    // Otherwise a compiler keeps the earlier contents in registers, in case the thread holds fewer items.
    keys[k] = Key(0u); //# unroll k < ITEMS
    values[k] = 0u; //# unroll k < ITEMS
//# unroll k < ITEMS while holds(k)
    let item = load_dealt(sources[k]);
    keys[k] = key_of(item);
    values[k] = value_of(item);
//# end
}

// The first and the last bucket have only one splitter, so the top words of their keys give the other bound.
// These are the complement of the least, and the greatest.
var<workgroup> extremes: array<atomic<u32>, 2>;

fn offer_extremes() {
    var mine = vec2u();
//# unroll k < ITEMS while holds(k)
    let top = top_word(compared(keys[k]));
    mine = max(mine, vec2(~top, top));
//# end
    atomicMax(&extremes[0], mine.x);
    atomicMax(&extremes[1], mine.y);
}

fn least_key() -> Key {
    return Key({{ either(key_words == 2, "0u, ", "") }}~atomicLoad(&extremes[0]));
}

fn greatest_key() -> Key {
    return Key({{ either(key_words == 2, "~0u, ", "") }}atomicLoad(&extremes[1])) & param_mask();
}

fn store_item(place: u32, item: Dealt) {
    store_sorted_keys_unchecked(place, decode(key_of(item))); //# if sorted_keys.is_some()
    store_sorted_values_unchecked(place, value_of(item)); //# if sorted_values.is_some()
}

// Puts a word for each item into the arena, in the order of the `ranks`.
fn put_words(words: array<u32, ITEMS>) {
    put_word(ranks[k], words[k]); //# unroll k < ITEMS while holds(k)
    workgroupBarrier();
}

// Stores the items of the list from `first` on. They are loaded again, which spares registers.
fn store_list(first: u32) {
    load_list();
//# if sorted_keys.is_some()
    put_key(ranks[k], keys[k]); //# unroll k < ITEMS while holds(k)
    workgroupBarrier();
//#   unroll k < ITEMS while holds(k)
    if position(k) < count {
        store_sorted_keys_unchecked(first + position(k), decode(get_key(position(k))));
    }
//#   end
    workgroupBarrier(); //# if sorted_values.is_some()
//# end
//# if sorted_values.is_some()
    put_words(values);
//#   unroll k < ITEMS while holds(k)
    if position(k) < count {
        store_sorted_values_unchecked(first + position(k), get_word(position(k)));
    }
//#   end
//# end
}

fn sort_list(bucket: u32, first: u32, spills: bool) {
    let is_last = bucket == param_buckets() - 1u;
    let lower = load_splitter_keys(bucket);
    let upper = load_splitter_keys_clamped(bucket + 1u);
    load_list();
    if thread < 2u {
        atomicStore(&extremes[thread], 0u);
    }
    workgroupBarrier();
    clear_bins();
    if (bucket == 0u) | is_last {
        offer_extremes();
    }
    workgroupBarrier();
    rank_keys(select(lower, least_key(), bucket == 0u), select(upper, greatest_key(), is_last));
    if spills {
        put_words(sources);
        for (var at = thread; at < count; at += THREADS) {
            store_spilled_unchecked(first + at, get_word(at));
        }
    } else {
        store_list(first);
    }
}
