// Stable selection. A rejected item's rank is its index less the number selected before it, so one
// scan serves both outputs.

//# use launch, compaction, column.as_ref().map(Carried::mover)
//# if by_words.is_some()
//#   use Move { from: "input_words", to: "output", by_words: true }
//#   use rejected.as_ref().map(|_| Move { from: "input_words", to: "rejected", by_words: true })
//# end

alias Item = {{ input.bits() }};

fn item(i: u32) -> Item {
    return load_input(i);
}

fn marks(first: u32) -> u32 {
    var selected = 0u;
//# unroll k < CHUNK unless compaction.rolled
    let i = clamped(first + k);
//#   if let Some(flags) = &flags
    let is_flagged = any(load_flags(i) != {{ flags.bits() }}());
    selected |= u32(is_flagged & predicate(load_input(i), i)) << k;
//#   else
    selected |= u32(predicate(load_input(i), i)) << k;
//#   end
//# end
    return selected;
}

fn summary(selected: u32, first: u32) -> Acc {
    return countOneBits(selected);
}

fn marks_in(selected: Acc) -> u32 {
    return selected;
}

fn emit(i: u32, value: Item, is_selected: bool, before: Acc) {
    let bits = {{ either(emitted.is_some(), "emitted(value, i)", "value") }};
    let rank = select(i - before, before{{ either(appending.is_some(), " + param_skipped()", "") }}, is_selected);
    if is_selected {
        {{ either(by_words.is_some(), "move_input_words_to_output(i, rank)", "store_output(rank, bits)") }};
        store_indices(rank, i); //# if indices.is_some()
        move_values_to_output_values(i, rank); //# if column.is_some()
//# if rejected.is_some()
    } else {
        {{ either(by_words.is_some(), "move_input_words_to_rejected(i, rank)", "store_rejected(rank, bits)") }};
//# end
    }
}

fn store_tile(tile: u32, before: u32, selected: u32) {
    emit_tile(tile, before);
    if is_last(tile) && thread == 0u {
        store_count(0u, {{ either(appending.is_some(), "formula_add(param_earlier(), before + selected)", "before + selected") }});
    }
}
