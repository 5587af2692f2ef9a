// Moves an item between ports. Long ones come BY_WORDS, in a loop that is the same for any size.

// The loop takes four words a turn, since older lavapipe ends a thread's loops after 65,535 turns
// in all. It may move the last word more than once.
//# macro move_item(to, to_index, source, from_index)
//#   if BY_WORDS
    for (var four = 0u; four < param_item_words(); four += 4u) {
//#     filter unroll("j", 4)
        let word = min(four + j, param_item_words() - 1u);
        let bits = load_{{ source }}(({{ from_index }}) * param_item_words() + word);
        store_{{ to }}(({{ to_index }}) * param_item_words() + word, bits);
//#     endfilter
    }
//#   else
    store_{{ to }}({{ to_index }}, load_{{ source }}({{ from_index }}));
//#   endif
//# endmacro
