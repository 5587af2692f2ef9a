// Combines a tile of items straight into the output, where atomics on one place would queue up. So each thread offers
// to host the place of its first item. A frequent place is sure to find a host, which collects the tile's items for it.

//# use launch, atomics
//# let words = atomics.words

const_assert BATCH == ITEMS * WORDS && COUNTERS == THREADS * WORDS;

const SLOTS = 4u * THREADS;

// The thread that hosts one of the places that have a slot, and the place that each thread has offered.
var<workgroup> hosts: array<atomic<u32>, SLOTS>;
var<workgroup> offers: array<u32, THREADS>;

fn slot_of(place: u32) -> u32 {
    return (place + place / SLOTS) % SLOTS;
}

fn process(tile: u32) {
    if has_no_items() {
        return;
    }
    var items: array<{{ input.bits() }}, ITEMS>;
    var places: array<u32, ITEMS>;
//# unroll k < ITEMS
    let i = tile * TILE + k * THREADS + thread;
    places[k] = select(NOWHERE, load_indices(clamped(i)), in_bounds(i));
    items[k] = load_input(clamped(i));
//# end
    atomicStore(&hosts[k * THREADS + thread], 0u); //# unroll k < 4
    clear_total(thread * WORDS + c); //# unroll c < words
    workgroupBarrier();
    offers[thread] = places[0];
    atomicStore(&hosts[slot_of(places[0])], thread);
    workgroupBarrier();
    let is_host = atomicLoad(&hosts[slot_of(places[0])]) == thread;
//# unroll k < ITEMS
    let host = atomicLoad(&hosts[slot_of(places[k])]);
    let is_hosted = offers[host] == places[k];
//#   unroll c < words
    numbers[k * WORDS + c] = bound_for(select(places[k], NOWHERE, is_hosted), c, items[k]{{ either(words > 1, "[c]", "") }});
    if is_hosted & (places[k] < param_places()) {
        update_total(host * WORDS + c, numbers[k * WORDS + c].bits);
    }
//#   end
//# end
    workgroupBarrier();
    if is_host {
        numbers[c] = total_for(places[0], c, thread * WORDS + c); //# unroll c < words
    }
    update_output();
}
