// Writes out an item that was chosen from a segment: its indices, and what the port `column` has there.

//# from "lib/long_items.wgsl" import move_item

// A place that has no winner gets the `index` ~0, and `param_none()` if there is such a value.
fn store_winner(place: u32, index: u32, local: u32) {
//# if ports.indices
    store_indices(place, index);
//# endif
//# if ports.local_indices
    store_local_indices(place, select(local, ~0u, index == ~0u));
//# endif
//# if ports.chosen
    if index != ~0u {
{{ move_item("chosen", "place", "column", "index") }}
//#   if values.none
    } else {
        store_chosen(place, param_none());
//#   endif
    }
//# endif
}
