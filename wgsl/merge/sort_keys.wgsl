// The keys of a merge sort. A key is an item, an item and its index, or an index into `items`.

//# use comparison

//# if let Some(items) = &items
fn item_of(key: Key) -> {{ items.bits() }} {
    return load_items_clamped(key);
}
//# else
fn item_of(key: Key) -> {{ bits_type(item_words) }} {
    return key{{ if item_words == comparison.key_words() { "" } else { [".x", ".xy", ".xyz"][item_words as usize - 1] } }};
}
//# end

// Where each thread has cut the first of two lists.
var<workgroup> cuts: array<u32, THREADS>;
