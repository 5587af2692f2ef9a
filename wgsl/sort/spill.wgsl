// Merges the sorted lists of a bucket that has overflowed. They hold positions in `dealt`, and go back and forth
// between the two halves of `spilled`. It needs `bucket.wgsl`.

//# use MergePath { name: "taken_from_a", a_first: "a_first", by: Probes::One }

var<private> a_start: u32;
var<private> b_start: u32;

fn spilled_key(at: u32) -> Key {
    return compared(key_of(load_dealt(load_spilled(at))));
}

fn a_first(i: u32, j: u32) -> bool {
    return !precedes(spilled_key(b_start + j), spilled_key(a_start + i));
}

// Each thread merges an even share. A comparison that is no ordering can make the cuts between the shares cross,
// and then the lists stay as they are.
fn merge_pair(a_len: u32, b_len: u32, to: u32) {
    let share = (a_len + b_len + THREADS - 1u) / THREADS;
    let places = min(vec2(thread, thread + 1u) * share, vec2(a_len + b_len));
    let cut = taken_from_a(places.y, a_len, b_len);
    put_word(thread, cut);
    workgroupBarrier();
    var a = vec2(select(0u, get_word(max(thread, 1u) - 1u), thread > 0u), cut);
    if workgroup_max(u32(a.y - a.x > places.y - places.x)) > 0u {
        a = min(places, vec2(a_len));
    }
    for (var place = places.x; place < places.y; place++) {
        let j = place - a.x;
        let from_a = j >= places.y - a.y || (a.x < a.y && a_first(a.x, j));
        store_spilled_unchecked(to + place, load_spilled(select(b_start + j, a_start + a.x, from_a)));
        a.x += u32(from_a);
    }
}

// The bucket's `size` items belong at `first`, where its lists lie too.
fn merge_spilled(first: u32, size: u32) {
    var sides = first + vec2(0u, param_len());
    workgroupBarrier();
    for (var width = TILE; width < size; width *= 2u) {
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
        store_item(first + at, load_dealt(load_spilled(sides.x + at)));
    }
}
