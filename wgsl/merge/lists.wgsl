// A pass of a merge sort merges pairs of sorted lists into lists of 2^`param_level()` tiles.
//
// A comparison that is no ordering can make cuts cross, which would lose items and repeat others.
// So each cut is checked against the next, and lists whose cuts cross stay as they are.

//# use MergePath { name: "split", a_first: "a_first", by: either(are_many, Probes::One, Probes::Three) }

// The two lists that a tile is merged from, and how many results come before its own.
struct Lists {
    start: u32,
    a_len: u32,
    b_len: u32,
    diagonal: u32,
}

fn lists_of(tile: u32) -> Lists {
    let tiles = 1u << (param_level() - 1u);
    let start = (tile & ~(2u * tiles - 1u)) * TILE;
    let a_len = min(tiles * TILE, param_len() - start);
    return Lists(start, a_len, min(tiles * TILE, param_len() - start - a_len), tile * TILE - start);
}

// Whether the next tile is merged from the same lists.
fn goes_on(lists: Lists) -> bool {
    return lists.diagonal + TILE < lists.a_len + lists.b_len;
}

var<private> searched: Lists;

fn a_first(i: u32, j: u32) -> bool {
    return !precedes(load_keys(searched.start + searched.a_len + j), load_keys(searched.start + i));
}

// How many of the results before a tile come from the first list.
fn cut_of(lists: Lists) -> u32 {
    searched = lists;
    return split(min(lists.diagonal, lists.a_len + lists.b_len), lists.a_len, lists.b_len);
}
