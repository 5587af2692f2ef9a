// Combines each of an item's WORDS numbers into the output by atomics. With COUNTERS, each workgroup combines many
// tiles in its own memory, and passes that on once.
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

fn process(group: u32) {
    let end = param_output_len();
//# if counters > 0
    for (var word = thread; word < end + WORDS; word += THREADS) {
        atomicStore(&totals[word], EMPTY);
    }
    workgroupBarrier();
//# end
    for (var tile = group; tile < param_tiles(); tile += param_groups()) {
        // Each number, and its word of the output. What has no place gets a word from the end on.
        var numbers: array<vec2u, ITEMS * WORDS>;
//# unroll k < ITEMS
        let i = tile * TILE + k * THREADS + thread;
        let first = select(end, min(load_indices(clamped(i)), end / WORDS) * WORDS, in_bounds(i));
        let item = load_input(clamped(i));
        numbers[k] = vec2(first, item); //# if words == 1
        numbers[k * WORDS + {{ c }}u] = vec2(first + {{ c }}u, item[{{ c }}]); //# for c in (0..words).filter(|_| words > 1)
//# end
//# if counters > 0
        // The counters after the last place take what has none, which spares a branch.
        update_totals(numbers[k].x, numbers[k].y); //# unroll k < ITEMS * words
//# else if matches!(update, Update::Native { .. })
//#   unroll k < ITEMS * words
        if numbers[k].x < end {
            update_output(numbers[k].x, numbers[k].y);
        }
//#   end
//# else
        // All loads are under way before the first exchange.
        var seen: array<u32, ITEMS * WORDS>;
        seen[k] = load_output_clamped(numbers[k].x); //# unroll k < ITEMS * words
//#   unroll k < ITEMS * words
        if numbers[k].x < end {
            improve_output(numbers[k].x, seen[k], numbers[k].y);
        }
//#   end
//# end
    }
//# if counters > 0
    workgroupBarrier();
    for (var word = thread; word < end; word += THREADS) {
        let total = load_totals(word);
        if total != EMPTY {
            update_output(word, total);
        }
    }
//# end
}
