// Says how the `param_len()` items of a kernel fall into its tiles.

//# use launch

fn has_no_items() -> bool {
    return param_len() == 0u;
}

// How many of the `param_len()` items lie in `tile`.
fn items_in(tile: u32) -> u32 {
    return min(param_len() - tile * TILE, TILE);
}

fn is_full(tile: u32) -> bool {
    return tile < param_len() / TILE;
}

fn in_bounds(i: u32) -> bool {
    return full_tile | (i < param_len());
}

// An item to load in place of `i`, which operators can safely see. Loading in any case lets all of
// a thread's loads be in flight at once. The input is not empty.
fn clamped(i: u32) -> u32 {
    return select(min(i, param_len() - 1u), i, full_tile);
}
