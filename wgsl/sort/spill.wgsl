// Merges the sorted lists of a bucket that has overflowed. They hold positions in `dealt`, and go back and forth
// between the two halves of `spilled`. It needs `bucket.wgsl`.

//# use MergePath { name: "taken_from_a", a_first: "a_first", by: Probes::One }

var<private> a_start: u32;
var<private> b_start: u32;

fn spilled_entry(at: u32) -> Ranked {
    let position = load_spilled(at);
    return masked(entry_of(load_dealt(position), position));
}

fn a_first(i: u32, j: u32) -> bool {
    return beats(spilled_entry(a_start + i), spilled_entry(b_start + j));
}

// Each thread merges an even share.
fn merge_pair(a_len: u32, b_len: u32, to: u32) {
    let share = (a_len + b_len + THREADS - 1u) / THREADS;
    let places = min(vec2(thread, thread + 1u) * share, vec2(a_len + b_len));
    var i = taken_from_a(places.x, a_len, b_len);
    for (var place = places.x; place < places.y; place++) {
        let j = place - i;
        let from_a = j >= b_len || (i < a_len && a_first(i, j));
        store_spilled_unchecked(to + place, load_spilled(select(b_start + j, a_start + i, from_a)));
        i += u32(from_a);
    }
}

// The bucket's `size` items belong at `first`, where its lists lie too.
fn merge_spilled(first: u32, size: u32) {
    var sides = first + vec2(0u, param_len());
    for (var width = ROOM; width < size; width *= 2u) {
        storageBarrier();
        for (var done = 0u; done < size; done += 2u * width) {
            let a_len = min(width, size - done);
            a_start = sides.x + done;
            b_start = a_start + a_len;
            merge_pair(a_len, min(width, size - done - a_len), sides.y + done);
        }
        sides = sides.yx;
    }
    storageBarrier();
    for (var at = thread; at < size; at += THREADS) {
        let item = load_dealt(load_spilled(sides.x + at));
        store_item(first + at, entry_of(item, 0u), value_of(item));
    }
}
