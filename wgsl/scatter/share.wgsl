// `share_of(number)` says what a workgroup of `sums.wgsl` does for any one component.

struct Share {
    slice: u32,
    // It reads so many tiles, which lie `stride` items apart, and stops at `end`.
    start: u32,
    tiles: u32,
    stride: u32,
    end: u32,
    // Where the first place of the slice lies in the rows of partial sums, and how many have room there.
    stored_at: u32,
    room: u32,
}

//# if let Self::Grouped { stretches } = this
//#   use stretches, PartitionPoint { name: "slices_begun", below: "has_begun", sought: "u32", by: Probes::Workgroup }

fn has_begun(slice: u32, stretch: u32) -> bool {
    return first_stretch(slice) <= stretch;
}

fn share_of(number: u32) -> Share {
    workgroupBarrier();
    let slice = slices_begun(1u, param_slices(), number) - 1u;
    let start = load_starts(slice) + (number - first_stretch(slice)) * param_stretch();
    let len = min(formula_subtract(load_starts(slice + 1u), start), param_stretch());
    return Share(slice, start, formula_divideup(len, TILE), TILE, start + len, number * COUNTERS, COUNTERS);
}
//# else
fn share_of(number: u32) -> Share {
    let slice = number % param_slices();
    let row = number / param_slices();
    let rows = param_groups() / COMPONENTS / param_slices();
    let tiles = formula_divideup(param_tiles() - row, rows);
    let first = slice * COUNTERS;
    return Share(slice, row * TILE, tiles, rows * TILE, param_len(), row * param_row_places() + first, param_row_places() - first);
}
//# end
