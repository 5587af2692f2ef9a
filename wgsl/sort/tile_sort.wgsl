// `sort_tile` sorts one tile within its workgroup, stably. Each thread stores where it loaded, so the output
// may be the input.

//# use digits, WorkgroupScan { acc: &acc }, rank, Tags {}, has_segments.then_some(Heads {})

// Counting takes a tile in one round, and reads up to 7 keys past a segment.
const STAGED_WORDS = STAGED + select(0u, 7u, COUNTED > 0u);
const_assert ROUNDS == 1u || COUNTED == 0u;

var<private> carried: array<u32, ITEMS>;

// Takes `carried` from the order of the input to that of the tags.
fn follow_tags() {
    // Beside the code for counting, the addresses of all positions would take too many registers.
    first_position = opaque(first_position); //# if counted > 0
    carried = exchange(carried, positions(), origins());
}

fn carry_digits(start: u32, count: u32, nth: u32) {
    var keys: array<Key, ITEMS>;
    choose_pass(nth);
//# unroll k < ITEMS
    keys[k] = encode(load_keys_clamped(start + position(k)));
    carried[k] = digit_of(keys[k]);
//# end
    choose_pass(nth + 1u);
//# unroll k < ITEMS
    carried[k] |= digit_of(keys[k]) << 8u;
//#   if !has_segments
    // Padding must rank last. With segments it does so by being the last segment.
    carried[k] = select(0xffffu, carried[k], position(k) < count);
//#   end
//# end
}

// Every second pass renews the digits of the tags.
fn sort_by_digits(start: u32, count: u32, segment_passes: u32) {
    for (var step = 0u; step < param_passes() + segment_passes; step++) {
        let by_key = step < param_passes();
        let nth = select(step - param_passes(), step, by_key);
        if nth % 2u == 0u {
            if by_key {
                carry_digits(start, count, nth);
            } else {
                carried[k] = segment_of(position(k)); //# unroll k < either(has_segments, ITEMS, 0)
            }
            if step > 0u {
                follow_tags();
            }
            tags[k] = (carried[k] << 16u) | (tags[k] & ORIGIN); //# unroll k < ITEMS
        }
        rank_tags(nth % 2u);
        move_tags();
    }
}

//# if has_segments && counted > 0
// Where the key at `at` of `arena` goes: after those of its segment that come before it.
fn rank_in_segment(at: u32, count: u32) -> u32 {
    let bounds = tiny_segment_at(at, count);
    let mine = atomicLoad(&arena[at]);
    var rank = bounds.x;
    for (var eight = bounds.x; eight < bounds.y; eight += 8u) {
        // A bit for each of them that is less, and for each that is no greater.
        var less = 0u;
        var most = 0u;
//#   unroll j < 8
        let key = atomicLoad(&arena[eight + j]);
        less |= select(0u, 1u << j, key < mine);
        most |= select(0u, 1u << j, key <= mine);
//#   end
        rank += countOneBits((less | (most & bits_below(at, eight))) & bits_below(bounds.y, eight));
    }
    return rank;
}

// In tiny segments, comparing all pairs takes less than a pass for each digit.
fn sort_by_counting(start: u32, count: u32) {
    for (var word = 0u; word < KEY_WORDS; word++) {
        let mask = bits_below(param_end_bit(), 32u * word) & ~bits_below(param_first_bit(), 32u * word);
//#   unroll k < ITEMS
        carried[k] = bits_from(encode(load_keys_clamped(start + position(k))), 32u * word) & mask;
//#   end
        if word > 0u {
            follow_tags();
        }
        atomicStore(&arena[position(k)], carried[k]); //# unroll k < ITEMS
        workgroupBarrier();
        for (var item = 0u; item < opaque(ITEMS); item++) {
            // The array is rotated, since an index that varies would take it out of the registers.
            ranks[k] = ranks[k + 1u]; //# unroll k < ITEMS - 1
            ranks[ITEMS - 1u] = rank_in_segment(position(item), count);
        }
        move_tags();
    }
}
//# end

// Sorts `count` items from `start`, whose segments take `segment_passes` digits to tell apart, or are TINY.
fn sort_tile(start: u32, count: u32, segment_passes: u32) {
    join_team(count);
    tags = positions();
//# if has_segments && counted > 0
    if segment_passes == TINY {
        sort_by_counting(start, count);
    } else
//# end
    {
        sort_by_digits(start, count, segment_passes);
    }
    // Keys and values move a word at a time.
//# for (column, words) in columns.names()
    for (var word = 0u; word < {{ words }}; word++) {
        carried[k] = load_{{ column }}_clamped((start + position(k)) * {{ words }} + word); //# unroll k < ITEMS
        follow_tags();
//#   unroll k < ITEMS
        if holds(k) & (position(k) < count) {
            store_sorted_{{ column }}((start + position(k)) * {{ words }} + word, carried[k]);
        }
//#   end
    }
//# end
}
