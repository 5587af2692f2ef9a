// Makes each index count from the start of its segment, whose items lie `param_inner()` apart.

//# use launch, offsets

//# let are_listed = matches!(offsets.starts, Starts::Listed { .. })
//# if are_listed
fn is_reached(cut: u32, index: u32) -> bool {
    return offset_of(cut) <= index;
}

//#   use PartitionPoint { name: "cuts_reached", below: "is_reached", sought: "u32", by: Probes::One }
//# end

fn local(index: u32) -> u32 {
    if index < offset_of(0u) || index >= offset_of(param_cuts() - 1u) {
        return ~0u;
    }
//# if are_listed
    let reached = cuts_reached(1u, param_cuts(), index);
    return select(index - offset_of(reached - 1u), ~0u, is_gap(reached));
//# else
    return index / param_inner() % param_width();
//# end
}

fn process(tile: u32) {
//# unroll k < ITEMS unless are_listed
    let i = tile * TILE + k * THREADS + thread;
    if in_bounds(i) {
        store_output(i, local(load_input(i)));
    }
//# end
}
