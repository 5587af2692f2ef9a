// Combines numbers by atomics: into COUNTERS `totals` of the workgroup, and a BATCH at a time into the output.
//
// WGSL has no atomics for floats. But if a number beats the one that a thread has seen, an atomic minimum or maximum of
// the bits puts it there. If the place has changed meanwhile, the old bits show whether the better number is left. If
// not, the thread tries again with that one, which it may just have displaced. So no extreme is ever lost.

//# let total = either(signed_atomics, "i32", "u32")

var<workgroup> totals: array<atomic<{{ total }}>, COUNTERS>;

fn clear_total(counter: u32) {
    atomicStore(&totals[counter], bitcast<{{ total }}>(EMPTY));
}

fn total_in(counter: u32) -> u32 {
    return u32(atomicLoad(&totals[counter]));
}

const NOWHERE = ~0u;

// The `bits` of a number that is bound for this `word` of the output, or for NOWHERE.
struct Number {
    word: u32,
    bits: u32,
}

fn bound_for(place: u32, component: u32, bits: u32) -> Number {
    return Number(select(NOWHERE, place * param_place_words() + param_first_word() + component, place < param_places()), bits);
}

// What a counter has for a place. With no items, it has nothing.
fn total_for(place: u32, component: u32, counter: u32) -> Number {
    let bits = total_in(counter);
    return bound_for(select(place, NOWHERE, bits == EMPTY), component, bits);
}

var<private> numbers: array<Number, BATCH>;

//# if let Update::Native { operation } = &update
fn update_total(counter: u32, x: u32) {
    atomic{{ operation }}(&totals[counter], {{ total }}(x));
}

fn update_output() {
//#   unroll k < batch
    if numbers[k].word != NOWHERE {
        {{ operation.to_ascii_lowercase() }}_output(numbers[k].word, numbers[k].bits);
    }
//#   end
}
//# else
fn best_of(a: u32, b: u32) -> u32 {
    return Acc_bits(Acc_combine(Acc_from(a), Acc_from(b)));
}

// In workgroup memory an exchange does as well.
fn update_total(counter: u32, x: u32) {
    var placed = total_in(counter);
    var best = best_of(select(placed, x, placed == EMPTY), x);
    while best != placed {
        placed = best;
        let old = atomicExchange(&totals[counter], placed);
        best = best_of(select(old, placed, old == EMPTY), placed);
    }
}

// Whether each number's next try is by an atomic maximum.
var<private> raises: array<bool, BATCH>;

// Returns whether number `k` is done, now that its place has gone from the bits that were `found` to those `left`.
fn review(k: u32, found: u32, left: u32) -> bool {
    let best = best_of(found, numbers[k].bits);
    numbers[k] = Number(select(numbers[k].word, NOWHERE, best == left), best);
    raises[k] = best > left;
    return numbers[k].word == NOWHERE;
}

// In each round, all loads or atomics are under way before the first is looked at.
fn update_output() {
    var seen: array<u32, BATCH>;
//#   unroll k < batch
    if numbers[k].word != NOWHERE {
        seen[k] = load_output(numbers[k].word);
    }
//#   end
    var is_done = true;
    is_done &= review(k, seen[k], seen[k]); //# unroll k < batch
    while !is_done {
        // With one variable for both kinds, the second would wait for the first.
        var raised: array<u32, BATCH>;
        var lowered: array<u32, BATCH>;
//#   unroll k < batch
        if (numbers[k].word != NOWHERE) & raises[k] {
            raised[k] = max_output(numbers[k].word, numbers[k].bits);
        }
        if (numbers[k].word != NOWHERE) & !raises[k] {
            lowered[k] = min_output(numbers[k].word, numbers[k].bits);
        }
//#   end
        is_done = true;
//#   unroll k < batch
        let found = raised[k] | lowered[k];
        is_done &= review(k, found, select(min(found, numbers[k].bits), max(found, numbers[k].bits), raises[k]));
//#   end
    }
}
//# end
