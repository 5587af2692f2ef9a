// Stores item i at `indices[i]`, unless that is out of range. Larger items move a word to a
// thread, so that their loads coalesce and the kernel is the same for any size.

//# use launch

fn process(tile: u32) {
//# unroll k < ITEMS
    let i = tile * TILE + k * THREADS + thread;
    if in_bounds(i) {
//#   if by_words.is_some()
        let place = load_indices(i / param_item_words());
        if place < param_places() {
            store_output(place * param_item_words() + i % param_item_words(), load_input(i));
        }
//#   else
        store_output(load_indices(i), load_input(i));
//#   end
    }
//# end
}
