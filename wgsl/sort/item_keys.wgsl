// The keys of a sort by a user's comparison. A key is an item, an item and its index, or an index into `items`.

//# use comparison

//# if let Some(items) = &items
fn item_of(key: Key) -> {{ items.bits() }} {
    return load_items_clamped(key);
}
//# else
fn item_of(key: Key) -> {{ bits_type(item_words) }} {
    return key{{ first_words(item_words, comparison.key_words()) }};
}
//# end
