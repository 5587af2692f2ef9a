// Keeps the `param_k()` first keys of each row, or of each part of one, in the order in which they lie. A workgroup
// reads its keys once for each digit of a radix selection, and once more to collect them.

//# use launch, teams, encoding, Bits {}, Broadcast {}, Choose { acc: &teams.acc }

const_assert ROUNDS == 1u && ITEMS <= 16u && TILE < 1u << 16u;

// The keys from `low` that differ from it only in their `open` lowest bits. All keys before them are kept, and the
// first `wanted` of them.
struct Range {
    low: Key,
    open: u32,
    wanted: u32,
}

// The bits of a key above the `open` ones.
fn settled_bits(open: u32) -> Key {
    return ~Key(bits_below(open, 0u){{ either(encoding.key_words == 2, ", bits_below(open, 32u)", "") }});
}

var<private> keys: array<Key, ITEMS>;

fn count_of(digit: u32) -> u32 {
    return atomicLoad(&tallies[digit]);
}

// Counts the next digit of those keys in the range that are among the thread's first `mine`.
fn count_digits(range: Range, mine: u32) {
    let settled = settled_bits(range.open);
    let shift = next_open(range.open);
//# unroll k < ITEMS
    if (k < mine) & all((keys[k] & settled) == range.low) {
        atomicAdd(&tallies[bits_from(keys[k] & ~settled, shift)], 1u);
    }
//# end
}

fn narrowed(range: Range, choice: Choice) -> Range {
    let open = next_open(range.open);
    let digit = Key(choice.digit << (open % 32u)) & settled_bits(open) & ~settled_bits(range.open);
    return Range(range.low | digit, open, range.wanted - choice.below);
}

// The keys of earlier tiles that lie before the range, and those in it.
var<private> passed: vec2u;

// Stores those of the thread's keys that are kept. They start at `index`, and the part's places at `places`.
fn collect(range: Range, mine: u32, index: u32, places: u32) {
    let settled = settled_bits(range.open);
    // The low half has a bit for each key before the range, and the high half for each in it.
    var marks = 0u;
//# unroll k < ITEMS
    marks |= u32((k < mine) & precedes(keys[k], range.low)) << k;
    marks |= u32((k < mine) & all((keys[k] & settled) == range.low)) << (k + 16u);
//# end
    let scanned = workgroup_scan(countOneBits(marks & 0xffffu) | (countOneBits(marks >> 16u) << 16u));
    let before = passed + vec2(scanned.before & 0xffffu, scanned.before >> 16u);
    passed += vec2(scanned.total & 0xffffu, scanned.total >> 16u);
    var place = places + before.x + min(before.y, range.wanted);
    var ties = before.y;
//# unroll k < ITEMS
    let is_tie = (marks & (0x10000u << k)) != 0u;
    if ((marks & (1u << k)) != 0u) | (is_tie & (ties < range.wanted)) {
        store_kept(place, decode(keys[k]));
        store_kept_origins(place, load_origins(index + k));
        place++;
    }
    ties += u32(is_tie);
//# end
}

fn process(group: u32) {
    let part = part_of(group);
    var range = Range(Key(0u), 32u * KEY_WORDS, param_k());
    var is_settled = part.count <= param_k();
    loop {
        if !is_settled {
            clear_tallies();
        }
        // A mapped key is computed by the same code in every read, and so rounds alike.
        for (var done = 0u; done < part.count; done += TILE) {
            let first = done + thread * ITEMS;
            keys[k] = encode(load_input(part.start + min(first + k, part.count - 1u))); //# unroll k < ITEMS
            let mine = formula_subtract(part.count, first);
            if is_settled {
                collect(range, mine, part.start + first, group * param_k());
            } else {
                count_digits(range, mine);
            }
        }
        if is_settled {
            break;
        }
        workgroupBarrier();
        let choice = choose_digit(range.wanted);
        range = narrowed(range, choice);
        is_settled = broadcast(u32((choice.inside == range.wanted) | (range.open <= param_first_bit()))) != 0u;
    }
    for (var place = part.count + thread; place < param_k(); place += THREADS) {
        store_kept(group * param_k() + place, decode(LAST_KEY));
        store_kept_origins(group * param_k() + place, ~0u);
    }
}
