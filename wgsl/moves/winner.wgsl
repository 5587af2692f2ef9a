// Writes out an item that was chosen from a segment: its indices, and what a column of values has there.

//# use column.as_ref().map(Carried::mover)

fn is_within_k(segment: u32, nth: u32) -> bool {
    var is_within = true;
    is_within &= nth < param_common_k(); //# if common_k.is_some()
    is_within &= nth < load_own_ks(segment); //# if own_ks.is_some()
    return is_within;
}

// A place that has no winner gets the `index` ~0, and in the column `param_none()` if there is that.
fn store_winner(place: u32, index: u32, local: u32) {
    store_indices(place, index); //# if indices.is_some()
    store_local_indices(place, select(local, ~0u, index == ~0u)); //# if local_indices.is_some()
//# if column.is_some()
    if index != ~0u {
        move_values_to_output_values(index, place);
//#   if none.is_some()
    } else {
        store_output_values(place, param_none());
//#   end
    }
//# end
}
