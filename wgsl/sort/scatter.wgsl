// One pass of a radix sort, after Onesweep (Adinets and Merrill). A tile ranks its keys by digit,
// sorts them through workgroup memory, and stores each digit's keys side by side.
//
// Workgroup memory limits occupancy, so keys go through it in ROWS rounds of STAGED.

//# include "runtime/entry.wgsl"
//# include "lib/digit_chain.wgsl"
//# from "lib/rank.wgsl" import rank
//# from "lib/workgroup_scan.wgsl" import workgroup_scan

{{ workgroup_scan(Counts) }}
{{ rank("key_digit", "STAGED_WORDS") }}

// Staging skips a word in 32. Sorted input has equal counts, which would put whole teams in one bank.
const STAGED = THREADS * RUN;
const PADDED = {{ (THREADS * RUN) | padded }};
const STAGED_WORDS = PADDED * KEY_WORDS;

var<private> keys: array<Key, ITEMS>;

fn key_digit(k: u32) -> u32 {
    return digit_of(keys[k]);
}

// Padding ranks last: it has the greatest digit, and lies after every key. With `full_tile_if` or with
// one clamped path, a sort of pairs is 14% slower on an H100.
fn load_tile(span: Span) {
    if span.count == TILE {
//# filter unroll("k", ITEMS)
        keys[k] = encode(load_keys(span.start + position(k)));
//# endfilter
    } else {
//# filter unroll("k", ITEMS)
        keys[k] = select(LAST_KEY, encode(load_keys_clamped(span.start + position(k))), position(k) < span.count);
//# endfilter
    }
}

// How the tile's digits are spread. A CONSTANT one is the same in every key of the segment.
const MIXED = 0u;
const SKEWED = 1u;
const CONSTANT = 2u;

fn classify_digits(span: Span, digit_total: u32) -> u32 {
    // Padding is all one digit.
    let skewed = looks_skewed() | (SUBGROUPS & (span.count < TILE));
    let spread = select(MIXED, SKEWED, skewed & (thread == 0u));
    return workgroup_max(select(spread, CONSTANT, digit_total == max(span.len, 1u)));
}

// Past the last item, that item's copy is repeated, which needs no branch.
fn copy_tile(span: Span) {
    let first = opaque(span.start) + thread;
    let last = span.start + span.count - 1u;
//# for column in ["keys", "values"] if ports[column]
//#   set batch = ITEMS // 2 if ports[column].words <= 2 and ITEMS % 2 == 0 else 1
//#   filter unroll("batch", ITEMS // batch, true)
    var items: array<{{ ports[column].bits }}, {{ batch }}>;
    let at = first + batch * {{ batch }}u * THREADS;
//#     filter unroll("k", batch)
    items[k] = load_{{ column }}(min(at + k * THREADS, last));
//#     endfilter
//#     filter unroll("k", batch)
    store_sorted_{{ column }}_unchecked(min(at + k * THREADS, last), items[k]);
//#     endfilter
//#   endfilter
//# endfor
}

// Where the key goes that has `digit`, and `rank` in the tile.
fn destination(digit: u32, rank: u32) -> u32 {
    let at = atomicLoad(&by_digit[digit]) + rank;
    return {{ "min(at, param_len() - 1u)" if ports.spans else "at" }};
}

fn staged_key(at: u32) -> Key {
    let slot = padded(at);
    return Key(atomicLoad(&arena[slot]){{ ", atomicLoad(&arena[PADDED + slot])" if KEY_WORDS > 1 else "" }});
}

// Stores the key that `round` has staged `at`, and returns its digit. So many keys are left to be `staged`.
fn store_key(round: u32, at: u32, staged: u32) -> u32 {
    let key = staged_key(at);
    let digit = digit_of(key);
    let to = destination(digit, round * STAGED + at);
//# if ports.sorted_keys.packed
//#   set per_word = 4 // ports.sorted_keys.packed
    // Small keys of one digit that fill a word are stored together, which spares them the atomics.
    const LAST = {{ per_word - 1 }}u;
    let first = at - sorted_keys_place_in_word(to);
    var word: vec{{ per_word }}u;
    var is_whole = max(first, first + LAST) < min(staged, STAGED);
//#   if ports.spans
    is_whole &= to + (first + LAST - at) < param_len();
//#   endif
//#   filter unroll("j", per_word)
    let neighbour = staged_key(min(first + j, STAGED - 1u));
    word[j] = decode(neighbour);
    is_whole &= (j % LAST != 0u) | (digit_of(neighbour) == digit);
//#   endfilter
    if !is_whole {
        store_sorted_keys_unchecked(to, decode(key));
    } else if first == at {
        store_sorted_keys_word(to, word);
    }
//# else
    store_sorted_keys_unchecked(to, decode(key));
//# endif
    return digit;
}

//# if ports.values
// The digits of the keys that the thread has stored, four to a word.
var<private> stored_digits: array<u32, (ITEMS + 3u) / 4u>;

fn store_keys(round: u32, staged: u32) {
//#   filter unroll("j", RUN)
    let k = round * RUN + j;
    stored_digits[k >> 2u] |= store_key(round, min(j * THREADS + thread, staged - 1u), staged) << ((k & 3u) * 8u);
//#   endfilter
}
//# else
fn store_keys(round: u32, staged: u32) {
    if staged >= STAGED {
//#   filter unroll("j", RUN)
        store_key(round, j * THREADS + thread, staged);
//#   endfilter
    } else {
        for (var at = thread; at < staged; at += THREADS) {
            store_key(round, at, staged);
        }
    }
}
//# endif

fn move_keys(span: Span, count: u32, origin: u32) {
//# filter unroll("k", ITEMS)
    ranks[k] = padded(ranks[k]);
//# endfilter
//# filter unroll("round", ROWS)
    workgroupBarrier();
//#   filter unroll("k", ITEMS)
    let slot = ranks[k] - round * PADDED;
    if slot < PADDED {
//#     if KEY_WORDS == 1
        atomicStore(&arena[slot], keys[k]);
//#     else
        atomicStore(&arena[slot], keys[k].x);
        atomicStore(&arena[PADDED + slot], keys[k].y);
//#     endif
    }
//#   endfilter
    if round == 0u {
        // As late as can be, to give the tiles before this one time.
        place_digits(span, count, origin);
    } else {
        workgroupBarrier();
    }
    if round * STAGED < span.count {
        store_keys(round, span.count - round * STAGED);
    }
//# endfilter
}

//# if ports.values
// A value of one word follows its key through workgroup memory. For a wider one, its index does.
//#   set narrow = ports.values.words == 1
fn move_values(span: Span) {
    var values: array<u32, ITEMS>;
    let first = opaque(span.start);
//#   filter unroll("k", ITEMS)
    values[k] = {{ "load_values_clamped" if narrow else "" }}(first + position(k));
//#   endfilter
//#   filter unroll("round", ROWS)
    workgroupBarrier();
    let skipped = opaque(round * STAGED);
    let skipped_slots = opaque(round * PADDED);
//#     filter unroll("k", ITEMS)
    let slot = ranks[k] - skipped_slots;
    if slot < PADDED {
        atomicStore(&arena[slot], values[k]);
    }
//#     endfilter
    workgroupBarrier();
    if skipped < span.count {
//#     filter unroll("j", RUN)
        const k = round * RUN + j;
        let digit = (stored_digits[k / 4u] >> (k % 4u * 8u)) & 255u;
        let at = min(j * THREADS + thread, span.count - 1u - skipped);
        let value = {{ "" if narrow else "load_values" }}(atomicLoad(&arena[padded(at)]));
        store_sorted_values_unchecked(destination(digit, skipped + at), value);
//#     endfilter
    }
//#   endfilter
}
//# endif

fn run(tile: u32) {
    let span = span_of(tile);
    join_team();
    choose_place(param_place());
    load_tile(span);
    var digit_total = 0u;
    if thread < RADIX {
        digit_total = open_chain(span);
    }
    // While the loads are in flight.
    reset_max();
    clear_counters();
    let spread = classify_digits(span, digit_total);
    if spread == CONSTANT {
        copy_tile(span);
        return;
    }

//# if GUESS and not ports.values
    // Padding must rank last even when keys need not keep their order.
    if param_stable() == 0u && spread == MIXED && span.count == TILE {
        rank_in_any_order();
    } else
//# endif
    {
        rank_in_teams(spread == SKEWED);
    }
    let count = digit_count();
    publish_total(span, count);
    // Where the digit `thread` starts: in the sorted tile, and in the sorted segment.
    let start = workgroup_scan(vec2(count, digit_total)).before;
    rank_in_tile(start.x);
    move_keys(span, count, span.origin + start.y - start.x);
//# if ports.values
    move_values(span);
//# endif
}
