// Moves an item between two ports. A long one goes word by word, in a loop that is the same for any size.

fn move_{{ from }}_to_{{ to }}(from_index: u32, to_index: u32) {
//# if by_words
    // The loop takes four words a turn, since older lavapipe ends a thread's loops after 65,535 turns
    // in all. It may move the last word more than once.
    for (var four = 0u; four < param_item_words(); four += 4u) {
//#   unroll j < 4
        let word = min(four + j, param_item_words() - 1u);
        let bits = load_{{ from }}(from_index * param_item_words() + word);
        store_{{ to }}(to_index * param_item_words() + word, bits);
//#   end
    }
//# else
    store_{{ to }}(to_index, load_{{ from }}(from_index));
//# end
}
