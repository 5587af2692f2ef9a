// Where items lie in tiles. A tile is ROWS rows, in each of which a thread has RUN neighbouring
// items. Such loads cost no more than coalesced ones, and leave fewer values to pass between threads.

// Set inside a `full_tile_if` block, where every index is known to be in range.
var<private> full_tile: bool;

// Where in its tile the thread's run in `row` starts.
fn run_offset(row: u32) -> u32 {
    return (row * THREADS + thread) * RUN;
}

fn run_start(tile: u32, row: u32) -> u32 {
    return tile * TILE + run_offset(row);
}

// An index of workgroup memory that skips one in 32, which keeps strided threads in different banks.
// The filter `padded` gives the length of such an array.
fn padded(at: u32) -> u32 {
    return at + (at >> 5u);
}
//# if values.len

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
//# endif
