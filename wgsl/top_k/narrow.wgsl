// One step of a radix selection, from the top bits down. A key's index counts as its lowest word,
// so no two are equal and ties go to the lowest index.
//
// A step reads the last one's counts to narrow the range that holds the kth key, and then counts
// the next digit within that range. Every workgroup does the narrowing, which spares a dispatch.
// Once all keys up to the range's end fit the room for candidates, the step collects them instead,
// and later steps only clear counts.

//# use launch, Broadcast {}, encoding, Choose { acc: &acc }

const_assert ITEMS <= 32u;

// The index, and then the key's words from low to high.
alias Indexed = vec{{ encoding.key_words + 1 }}u;
const WORD_STARTS = Indexed(0u, 32u{{ either(encoding.key_words == 2, ", 64u", "") }});

struct Range {
    // The keys from `low` that differ from it only in their `open` lowest bits.
    low: Indexed,
    open: u32,
    // How many keys lie below it, and how many in it.
    below: u32,
    inside: u32,
    // The step that found it.
    step: u32,
}

var<private> keys: array<Key, ITEMS>;

fn is_settled(range: Range) -> bool {
    return broadcast(u32(range.below + range.inside <= param_room())) != 0u;
}

fn open_mask(open: u32) -> Indexed {
    let bits = Indexed(open) - min(Indexed(open), WORD_STARTS);
    return select((Indexed(1u) << bits) - 1u, ~Indexed(0u), bits >= Indexed(32u));
}

fn last_range() -> Range {
    if param_step() <= 1u {
        return Range(Indexed(0u), 32u * (KEY_WORDS + 1u), 0u, select(param_len(), 0u, param_k() == 0u), 0u);
    }
    let sizes = load_ranges(2u * param_step() - 1u);
    return Range(load_ranges(2u * param_step() - 2u).{{ either(encoding.key_words == 1, "xy", "xyz") }}, sizes.x, sizes.y, sizes.z, sizes.w);
}

fn count_of(digit: u32) -> u32 {
    return load_counts((param_step() - 1u) * DIGITS + digit);
}

fn narrowed(range: Range) -> Range {
    let choice = choose_digit(param_k() - range.below);
    let open = next_open(range.open);
    let digit = Indexed(choice.digit << (open % 32u)) & open_mask(range.open) & ~open_mask(open);
    let still_open = select(open, param_index_bits(), open == 32u);
    return Range(range.low | digit, still_open, range.below + choice.below, choice.inside, param_step());
}

// Returns the tile. Each step starts with what the one before left in the cache.
fn load_tile(nth: u32) -> u32 {
    let tile = select(nth, param_tiles() - 1u - nth, param_step() % 2u == 1u);
    keys[k] = encode(load_keys_clamped(tile * TILE + k * THREADS + thread)); //# unroll k < ITEMS
    return tile;
}

fn count_digits(group: u32, range: Range) {
    let shift = next_open(range.open);
    let digit_mask = (1u << (range.open - shift)) - 1u;
    let fixed = ~open_mask(range.open);
    clear_tallies();
    for (var nth = group; nth < param_tiles(); nth += param_groups()) {
        let tile = load_tile(nth);
//# full_tile_if is_full(tile)
//#   unroll k < ITEMS
        let i = tile * TILE + k * THREADS + thread;
        let digit = select(i >> shift, bits_from(keys[k], shift - 32u), shift >= 32u) & digit_mask;
        if in_bounds(i) & all((Indexed(i, keys[k]) & fixed) == range.low) {
            atomicAdd(&tallies[digit], 1u);
        }
//#   end
//# end
    }
    workgroupBarrier();
    for (var digit = thread; digit < DIGITS; digit += THREADS) {
        let tally = atomicLoad(&tallies[digit]);
        if tally > 0u {
            add_counts(param_step() * DIGITS + digit, tally);
        }
    }
}

// Appends the keys up to `last` to the candidates, in no order.
fn collect(group: u32, last: Indexed) {
    let last_key = last.{{ either(encoding.key_words == 1, "y", "yz") }};
    for (var nth = group; nth < param_tiles(); nth += param_groups()) {
        let tile = load_tile(nth);
        let first = tile * TILE + thread;
        var wanted = 0u;
//# full_tile_if is_full(tile)
//#   unroll k < ITEMS
        let i = first + k * THREADS;
        let is_wanted = precedes(keys[k], last_key) | (all(keys[k] == last_key) & (i <= last.x));
        wanted |= u32(in_bounds(i) & is_wanted) << k;
//#   end
//# end
        if wanted != 0u {
            var at = add_counts(param_step() * DIGITS, countOneBits(wanted));
            for (; wanted != 0u; wanted &= wanted - 1u) {
                let i = first + firstTrailingBit(wanted) * THREADS;
                store_candidates(at, load_keys(i));
                store_origins(at, i);
                at++;
            }
        }
    }
}

fn process(group: u32) {
    var range = last_range();
    if param_step() > 0u && !is_settled(range) {
        range = narrowed(range);
    }
    let count = range.below + range.inside;
    if group == 0u {
        if thread == 0u {
            store_ranges(2u * param_step(), range.low.{{ either(encoding.key_words == 1, "xyyy", "xyzz") }});
            store_ranges(2u * param_step() + 1u, vec4(range.open, range.below, range.inside, range.step));
        }
        // These are the next step's, or after the last those of the first.
        for (var digit = thread; digit < DIGITS; digit += THREADS) {
            store_counts((param_step() + 1u) * DIGITS % param_counts_len() + digit, 0u);
        }
    }
    if !is_settled(range) {
        count_digits(group, range);
    } else if range.step == param_step() {
        if count > 0u {
            collect(group, range.low | open_mask(range.open));
        }
        for (var at = count + group * THREADS + thread; at < param_room(); at += param_groups() * THREADS) {
            store_candidates(at, decode(LAST_KEY));
            store_origins(at, ~0u);
        }
    }
}
