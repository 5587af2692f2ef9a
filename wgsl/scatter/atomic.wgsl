// Combines numbers by atomics: into COUNTERS `totals` of the workgroup, and a BATCH at a time into the output.
//
// WGSL has no atomics for floats. Those of one sign compare as their bits do, or the other way round, so an atomic
// minimum or maximum of the bits mostly leaves the better number. A thread sees from the old bits whether it has.
// If not, it tries again with the better of the two, which is the old number if it has displaced that.

//# let is_signed = signed_atomics && matches!(update, Update::Native { .. })
alias Total = {{ either(is_signed, "i32", "u32") }};

var<workgroup> totals: array<atomic<Total>, COUNTERS>;

fn clear_total(counter: u32) {
    atomicStore(&totals[counter], bitcast<Total>(EMPTY));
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
    atomic{{ operation }}(&totals[counter], Total(x));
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

// In workgroup memory it costs little to look first, and then few threads have to exchange.
fn update_total(counter: u32, x: u32) {
    var placed = total_in(counter);
    var best = best_of(select(placed, x, placed == EMPTY), x);
    while best != placed {
        placed = best;
        let old = atomicExchange(&totals[counter], placed);
        best = best_of(select(old, placed, old == EMPTY), placed);
    }
}

// Whether the output's atomics take the bits `a` as above `b`. They are signed for a minimum, and else unsigned. So
// the first try can miss a place of the other sign, but never displaces a better number.
fn is_above(a: u32, b: u32) -> bool {
    return {{ either(signed_atomics, "i32(a) > i32(b)", "a > b") }};
}

fn update_output() {
    // Whether each try is by an atomic maximum.
    var raises: array<bool, BATCH>;
    raises[k] = (i32(numbers[k].bits) < 0) == SIGNED_ATOMICS; //# unroll k < batch
    var is_done = false;
    while !is_done {
        // All tries are under way before the first is looked at. With one variable for both kinds, each would wait.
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
        let left = select(found, numbers[k].bits, is_above(numbers[k].bits, found) == raises[k]);
        let best = best_of(found, numbers[k].bits);
        numbers[k] = Number(select(numbers[k].word, NOWHERE, left == best), best);
        raises[k] = is_above(best, left);
        is_done &= numbers[k].word == NOWHERE;
//#   end
    }
}
//# end
