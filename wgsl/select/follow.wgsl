// Moves the items of a column that belong to the selected ones.

//# use launch, column.mover()

fn process(tile: u32) {
//# unroll k < ITEMS
    let place = tile * TILE + k * THREADS + thread;
    if in_bounds(place) & (place >= param_skipped()) {
        move_values_to_output_values(load_order(place), place);
    }
//# end
}
