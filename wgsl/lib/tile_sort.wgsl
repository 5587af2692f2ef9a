// `sort_tile` sorts one tile within its workgroup, stably. Each thread stores where it loaded, so
// the output may be the input.
//
//   op                             the sum of `u32`
//   segments                       whether it has them. Then it stands on `heads.wgsl`.
//   index_of(i) -> u32             optional: where item i lies in memory
//   home_of(position) -> u32       with that, a permutation of the tile in whose order those coalesce
//
// Only tags go through the passes. A tag holds an item's position in the input, and two digits
// that every second pass renews. Keys and values of any width then move once.

//# from "lib/rank.wgsl" import rank
//# from "lib/workgroup_scan.wgsl" import workgroup_scan

//# macro tile_sort(op, segments=false, index_of=none, home_of=none, prefix="")
//# filter instance(prefix, {"index_of": index_of, "home_of": home_of})
//# include "lib/digits.wgsl"
{{ workgroup_scan(op) }}
// Homes are strided, so they are spread over the banks. Counting reads up to 7 keys past a segment.
{{ rank("tag_digit", TILE | padded if home_of else "(TILE + 7u)" if segments else "TILE") }}
//# set spread = "padded" if home_of else ""

const ORIGIN = 0xffffu;
const_assert TILE <= ORIGIN + 1u;

var<private> tags: array<u32, ITEMS>;
var<private> carried: array<u32, ITEMS>;

fn tag_digit(k: u32) -> u32 {
    return (tags[k] >> digit_shift) & 255u;
}

// The position that the thread loads and stores as its item k.
fn home(k: u32) -> u32 {
    return {{ "home_of(position(k))" if home_of else "position(k)" }};
}

fn index(start: u32, k: u32) -> u32 {
    return {{ "index_of" if index_of else "" }}(start + home(k));
}

// Takes `carried` from the order of the input to that of the tags.
fn follow_tags() {
//# filter unroll("k", ITEMS)
    atomicStore(&arena[{{ spread }}(home(k))], carried[k]);
//# endfilter
    workgroupBarrier();
//# filter unroll("k", ITEMS)
    carried[k] = atomicLoad(&arena[{{ spread }}(tags[k] & ORIGIN)]);
//# endfilter
    workgroupBarrier();
}

fn carry_digits(start: u32, count: u32, place: u32) {
    var keys: array<Key, ITEMS>;
    choose_place(place);
//# filter unroll("k", ITEMS)
    keys[k] = encode(load_keys_clamped(index(start, k)));
    carried[k] = digit_of(keys[k]);
//# endfilter
    choose_place(place + 1u);
//# filter unroll("k", ITEMS)
    carried[k] |= digit_of(keys[k]) << 8u;
//#   if not segments
    // Padding must rank last. With segments, it has the last one.
    carried[k] = select(0xffffu, carried[k], home(k) < count);
//#   endif
//# endfilter
}

fn sort_tags() {
    clear_counters();
//# if GUESS and SUBGROUPS
    rank_in_teams(broadcast(u32(looks_skewed())) != 0u);
//# else
    rank_in_teams(false);
//# endif
    rank_in_tile(workgroup_scan(digit_count()).before);
    move_tags();
}

// To their `ranks`.
fn move_tags() {
    workgroupBarrier();
//# filter unroll("k", ITEMS)
    atomicStore(&arena[ranks[k]], tags[k]);
//# endfilter
    workgroupBarrier();
//# filter unroll("k", ITEMS)
    tags[k] = atomicLoad(&arena[position(k)]);
//# endfilter
    workgroupBarrier();
}

// Moves the items of `column` a word at a time.
//# macro move(column, words)
    for (var word = 0u; word < {{ words }}; word++) {
//#   filter unroll("k", ITEMS)
        carried[k] = load_{{ column }}_clamped(index(start, k) * {{ words }} + word);
//#   endfilter
        follow_tags();
//#   filter unroll("k", ITEMS)
        if home(k) < count {
            store_sorted_{{ column }}(index(start, k) * {{ words }} + word, carried[k]);
        }
//#   endfilter
    }
//# endmacro

fn sort_by_digits(start: u32, count: u32, segment_places: u32) {
    for (var step = 0u; step < param_places() + segment_places; step++) {
        let by_key = step < param_places();
        let place = select(step - param_places(), step, by_key);
        if place % 2u == 0u {
            if by_key {
                carry_digits(start, count, place);
            } else {
//# filter unroll("k", ITEMS if segments else 0)
                carried[k] = segment_of(home(k));
//# endfilter
            }
            if {{ "true" if home_of else "step > 0u" }} {
                follow_tags();
            }
//# filter unroll("k", ITEMS)
            tags[k] = (carried[k] << 16u) | (tags[k] & ORIGIN);
//# endfilter
        }
        digit_shift = 16u + place % 2u * 8u;
        sort_tags();
    }
}

//# if segments and COUNTED > 0
// Where the key at `at` of `arena` goes: after those of its segment that come before it.
fn rank_in_segment(at: u32, count: u32) -> u32 {
    let bounds = tiny_segment_at(at, count);
    let mine = atomicLoad(&arena[at]);
    var rank = bounds.x;
    for (var eight = bounds.x; eight < bounds.y; eight += 8u) {
        // A bit for each of them that is less, and for each that is no greater.
        var less = 0u;
        var most = 0u;
//#   filter unroll("j", 8)
        let key = atomicLoad(&arena[eight + j]);
        less |= select(0u, 1u << j, key < mine);
        most |= select(0u, 1u << j, key <= mine);
//#   endfilter
        rank += countOneBits((less | (most & bits_below(at, eight))) & bits_below(bounds.y, eight));
    }
    return rank;
}

// In tiny segments, comparing all pairs takes less than a pass for each digit.
fn sort_by_counting(start: u32, count: u32) {
    for (var word = 0u; word < KEY_WORDS; word++) {
        let mask = bits_below(param_end_bit(), 32u * word) & ~bits_below(param_first_bit(), 32u * word);
//#   filter unroll("k", ITEMS)
        carried[k] = bits_from(encode(load_keys_clamped(index(start, k))), 32u * word) & mask;
//#   endfilter
        if {{ "true" if home_of else "word > 0u" }} {
            follow_tags();
        }
//#   filter unroll("k", ITEMS)
        atomicStore(&arena[position(k)], carried[k]);
//#   endfilter
        workgroupBarrier();
        for (var item = 0u; item < opaque(ITEMS); item++) {
            // Rotated, since an index that varies would take the array out of the registers.
//#   filter unroll("k", ITEMS - 1)
            ranks[k] = ranks[k + 1u];
//#   endfilter
            ranks[ITEMS - 1u] = rank_in_segment(position(item), count);
        }
        move_tags();
    }
}
//# endif

// Sorts `count` items from `start`, whose segments take `segment_places` digits to tell apart, or are TINY.
fn sort_tile(start: u32, count: u32, segment_places: u32) {
    join_team();
//# filter unroll("k", ITEMS)
    tags[k] = position(k);
//# endfilter
//# if segments and COUNTED > 0
    if segment_places == TINY {
        sort_by_counting(start, count);
    } else
//# endif
    {
        sort_by_digits(start, count, segment_places);
    }
//# if home_of
//#   filter unroll("k", ITEMS)
    tags[k] = atomicLoad(&arena[home(k)]);
//#   endfilter
    workgroupBarrier();
//# endif
{{ move("key_words", "KEY_WORDS") }}
//# if ports.values
{{ move("values", "param_value_words()") }}
//# endif
}
//# endfilter
//# endmacro
