// One pass of a radix sort, after Onesweep (Adinets and Merrill). A tile ranks its keys by digit,
// sorts them through workgroup memory, and stores each digit's keys side by side.
//
// Workgroup memory limits occupancy, so keys go through it in ROUNDS rounds of STAGED.

//# use launch, spans, prefix, rank, WorkgroupScan { acc: &acc }

// Staging skips a word in 32. Otherwise the equal counts of sorted input would put a team in one bank.
const STAGED = THREADS * CHUNK;
const PADDED = {{ padded_len(THREADS * CHUNK) }}u;
const STAGED_WORDS = PADDED * KEY_WORDS;

var<private> keys: array<Key, ITEMS>;

fn digit_at(k: u32) -> u32 {
    return digit_of(keys[k]);
}

// Padding ranks last: it has the greatest digit, and lies after every key. With `full_tile_if` or with
// one clamped path, a sort of pairs is 14% slower on an H100.
fn load_tile(span: Span) {
    if span.count == TILE {
        keys[k] = encode(load_keys(span.start + position(k))); //# unroll k < ITEMS
    } else {
//# unroll k < ITEMS
        keys[k] = select(LAST_KEY, encode(load_keys_clamped(span.start + position(k))), position(k) < span.count);
//# end
    }
}

// How the tile's digits are spread. A CONSTANT one is the same in every key of the segment.
const MIXED = 0u;
const SKEWED = 1u;
const CONSTANT = 2u;

fn classify_digits(span: Span, digit_total: u32) -> u32 {
    // Padding is all one digit.
    let skewed = looks_unguessable() | (SUBGROUPS & (span.count < TILE));
    let spread = select(MIXED, SKEWED, skewed & (thread == 0u));
    return workgroup_max(select(spread, CONSTANT, digit_total == span.len));
}

// Copies a tile whose keys all share the digit. Threads past the end copy the last item again.
fn copy_tile(span: Span) {
    let first = opaque(span.start) + thread;
    let last = span.start + span.count - 1u;
//# for (column, port) in [("keys", &spans.keys)].into_iter().chain(values.iter().map(|it| ("values", &it.values)))
//#   let batch = either(port.words() <= 2 && ITEMS % 2 == 0, ITEMS / 2, 1)
//#   unroll batch < ITEMS / batch unless true
    var items: array<{{ port.bits() }}, {{ batch }}>;
    let at = first + batch * {{ batch }}u * THREADS;
    items[k] = load_{{ column }}(min(at + k * THREADS, last)); //# unroll k < batch
    store_sorted_{{ column }}_unchecked(min(at + k * THREADS, last), items[k]); //# unroll k < batch
//#   end
//# end
}

// Where the key goes that has `digit`, and `rank` in the tile.
fn destination(digit: u32, rank: u32) -> u32 {
    let at = atomicLoad(&by_digit[digit]) + rank;
    return {{ either(spans.spans.is_some(), "min(at, param_len() - 1u)", "at") }};
}

fn staged_key(at: u32) -> Key {
    let staged_at = padded(at);
    return Key(atomicLoad(&arena[staged_at]){{ either(spans.digits.encoding.key_words > 1, ", atomicLoad(&arena[PADDED + staged_at])", "") }});
}

// Stores the key that `round` has staged `at`, and returns its digit. `staged` counts the keys
// of this round and of all later ones.
fn store_key(round: u32, at: u32, staged: u32) -> u32 {
    let key = staged_key(at);
    let digit = digit_of(key);
    let to = destination(digit, round * STAGED + at);
//# if let Some(per_word) = sorted_keys.per_word()
    // Small keys of one digit that fill a word are stored together, which spares them the atomics.
    const LAST = {{ per_word - 1 }}u;
    let first = at - sorted_keys_place_in_word(to);
    var word: vec{{ per_word }}u;
    var is_whole = max(first, first + LAST) < min(staged, STAGED);
    is_whole &= to + (first + LAST - at) < param_len(); //# if spans.spans.is_some()
//#   unroll j < per_word
    let neighbour = staged_key(min(first + j, STAGED - 1u));
    word[j] = decode(neighbour);
    is_whole &= (j % LAST != 0u) | (digit_of(neighbour) == digit);
//#   end
    if !is_whole {
        store_sorted_keys_unchecked(to, decode(key));
    } else if first == at {
        store_sorted_keys_word(to, word);
    }
//# else
    store_sorted_keys_unchecked(to, decode(key));
//# end
    return digit;
}

//# if values.is_some()
// The digits of the keys that the thread has stored, four to a word.
var<private> stored_digits: array<u32, (ITEMS + 3u) / 4u>;

fn store_keys(round: u32, staged: u32) {
//#   unroll j < CHUNK
    let k = round * CHUNK + j;
    stored_digits[k >> 2u] |= store_key(round, min(j * THREADS + thread, staged - 1u), staged) << ((k & 3u) * 8u);
//#   end
}
//# else
fn store_keys(round: u32, staged: u32) {
    if staged >= STAGED {
        store_key(round, j * THREADS + thread, staged); //# unroll j < CHUNK
    } else {
        for (var at = thread; at < staged; at += THREADS) {
            store_key(round, at, staged);
        }
    }
}
//# end

fn move_keys(span: Span, count: u32, origin: u32) {
    ranks[k] = padded(ranks[k]); //# unroll k < ITEMS
//# unroll round < ROUNDS
    workgroupBarrier();
//#   unroll k < ITEMS
    let staged_at = ranks[k] - round * PADDED;
    if staged_at < PADDED {
//#     if spans.digits.encoding.key_words == 1
        atomicStore(&arena[staged_at], keys[k]);
//#     else
        atomicStore(&arena[staged_at], keys[k].x);
        atomicStore(&arena[PADDED + staged_at], keys[k].y);
//#     end
    }
//#   end
    if round == 0u {
        // As late as can be, to give the tiles before this one time.
        locate_digits(span, count, origin);
    } else {
        workgroupBarrier();
    }
    if round * STAGED < span.count {
        store_keys(round, span.count - round * STAGED);
    }
//# end
}

//# if let Some(PassValues { values, .. }) = &values
// A value of one word follows its key through workgroup memory. For a wider one, its index does.
//#   let narrow = values.words() == 1
fn move_values(span: Span) {
    var values: array<u32, ITEMS>;
    let first = opaque(span.start);
    values[k] = {{ either(narrow, "load_values_clamped", "") }}(first + position(k)); //# unroll k < ITEMS
//#   unroll round < ROUNDS
    workgroupBarrier();
    let skipped = opaque(round * STAGED);
    let skipped_words = opaque(round * PADDED);
//#     unroll k < ITEMS
    let staged_at = ranks[k] - skipped_words;
    if staged_at < PADDED {
        atomicStore(&arena[staged_at], values[k]);
    }
//#     end
    workgroupBarrier();
    if skipped < span.count {
//#     unroll j < CHUNK
        const k = round * CHUNK + j;
        let digit = (stored_digits[k / 4u] >> (k % 4u * 8u)) & 255u;
        let at = min(j * THREADS + thread, span.count - 1u - skipped);
        let value = {{ either(narrow, "", "load_values") }}(atomicLoad(&arena[padded(at)]));
        store_sorted_values_unchecked(destination(digit, skipped + at), value);
//#     end
    }
//#   end
}
//# end

fn process(tile: u32) {
    let span = span_of(tile);
//# if spans.spans.is_some()
    if span.count == 0u {
        return;
    }
//# end
    join_team(span.count);
    choose_pass(param_pass_number());
    load_tile(span);
    var digit_total = 0u;
    if thread < RADIX {
        digit_total = open_chain(span);
    }
    // This is done while the loads are in flight.
    reset_max();
    clear_counters();
    let spread = classify_digits(span, digit_total);
    if spread == CONSTANT {
        copy_tile(span);
        return;
    }

//# if values.is_none()
    // Padding must rank last even when keys need not keep their order.
    if param_stable() == 0u && spread == MIXED && span.count == TILE {
        rank_in_any_order();
    } else
//# end
    {
        rank_in_teams(spread == SKEWED);
    }
    let count = digit_count();
    publish_aggregate(span, count);
    // Where the digit `thread` starts: in the sorted tile, and in the sorted segment.
    let start = workgroup_scan(vec2(count, digit_total)).before;
    rank_in_tile(start.x);
    move_keys(span, count, span.origin + start.y - start.x);
    move_values(span); //# if values.is_some()
}
