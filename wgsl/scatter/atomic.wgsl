// Combines each of an item's WORDS numbers into the output by atomics. With COUNTERS, each workgroup combines many
// tiles in its own memory, and passes that on once. That memory holds one of `param_slices()` slices of the places.
//
// WGSL has no atomic minimum or maximum for signed numbers in unsigned words, nor any for floats. So a thread whose
// number beats the one that it has seen exchanges them. If that displaces a better one, it puts that back in the same
// way. Each round leaves it with a better number, so there are few rounds however many threads meet.

//# use launch

//# if counters > 0
var<workgroup> totals: array<atomic<u32>, COUNTERS>;

fn load_totals(word: u32) -> u32 {
    return atomicLoad(&totals[word]);
}

fn exchange_totals(word: u32, x: u32) -> u32 {
    return atomicExchange(&totals[word], x);
}
//# end

//# if let Update::Native { operation } = &update
fn update_output(word: u32, x: u32) {
    if x != EMPTY {
        {{ operation.to_ascii_lowercase() }}_output(word, x);
    }
}

fn update_totals(word: u32, x: u32) { atomic{{ operation }}(&totals[word], x); } //# if counters > 0
//# else
fn best_in_output(there: u32, x: u32) -> u32 {
    return Acc_bits(Acc_combine(Acc_from(there), Acc_from(x)));
}

fn best_in_totals(there: u32, x: u32) -> u32 {
    return best_in_output(select(there, x, there == EMPTY), x);
}

//#   for memory in &["output", "totals"][..either(counters > 0, 2, 1)]
fn improve_{{ memory }}(word: u32, seen: u32, x: u32) {
    var placed = seen;
    var best = best_in_{{ memory }}(seen, x);
    while best != placed {
        placed = best;
        best = best_in_{{ memory }}(exchange_{{ memory }}(word, placed), placed);
    }
}

fn update_{{ memory }}(word: u32, x: u32) {
    improve_{{ memory }}(word, load_{{ memory }}(word), x);
}
//#   end
//# end

fn word_of(place: u32, component: u32) -> u32 {
    return place * param_place_words() + param_first_word() + component;
}

fn process(group: u32) {
    let first = group % param_slices() * (COUNTERS / WORDS);
    let places = {{ either(counters > 0, "min(param_places() - first, COUNTERS / WORDS)", "param_places()") }};
//# if counters > 0
    for (var counter = thread; counter < places * WORDS; counter += THREADS) {
        atomicStore(&totals[counter], EMPTY);
    }
    workgroupBarrier();
//# end
    for (var tile = group / param_slices(); tile < param_tiles(); tile += param_groups() / param_slices()) {
        // Each item, and its place within the slice.
        var items: array<{{ input.bits() }}, ITEMS>;
        var at: array<u32, ITEMS>;
//# unroll k < ITEMS
        let i = tile * TILE + k * THREADS + thread;
        at[k] = select(~0u, load_indices(clamped(i)) - first, in_bounds(i));
        items[k] = load_input(clamped(i));
//# end
//# let (component, looks_first) = (either(words > 1, "[c]", ""), counters == 0 && matches!(update, Update::Exchange { .. }))
//# if looks_first
        // All loads are under way before the first exchange.
        var seen: array<{{ input.bits() }}, ITEMS>;
//#   unroll k < ITEMS
        seen[k]{{ component }} = load_output_clamped(word_of(min(at[k], places), c)); //# unroll c < words
//#   end
//# end
//# unroll k < ITEMS
        if at[k] < places {
//#   unroll c < words
//#     if counters > 0
            update_totals(at[k] * WORDS + c, items[k]{{ component }});
//#     else if looks_first
            improve_output(word_of(at[k], c), seen[k]{{ component }}, items[k]{{ component }});
//#     else
            update_output(word_of(at[k], c), items[k]{{ component }});
//#     end
//#   end
        }
//# end
    }
//# if counters > 0
    workgroupBarrier();
    for (var counter = thread; counter < places * WORDS; counter += THREADS) {
        let total = load_totals(counter);
        if total != EMPTY {
            update_output(word_of(first + counter / WORDS, counter % WORDS), total);
        }
    }
//# end
}
