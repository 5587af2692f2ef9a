// Sorts a bucket: collects its piece of every tile, and stores the items in order. A bucket of over ROOM items
// is sorted in lists of that many, which are then merged.

//# use launch, dealing, WorkgroupScan { acc: &acc }, Spill {}
//# let key_words = dealing.entries.encoding.key_words
//# use Bins { key_words }

// How many items the earlier buckets have.
var<workgroup> items_before: atomic<u32>;
// The complement of the least top word of a key, and the greatest.
var<workgroup> extremes: array<atomic<u32>, 2>;
// A bit for each item of the list that starts a piece. For each such item, and for every 32nd, the arena's second
// plane has how far from there the piece lies in `dealt`.
var<workgroup> heads: array<atomic<u32>, TILE / 32u>;

// This is set first, since the parameter may be a formula.
var<private> tile_len: u32;

// Marks the pieces of the list that starts at item `done` of the bucket. Returns the size of the bucket.
fn mark_pieces(bucket: u32, done: u32) -> u32 {
    var pieces: array<vec2u, PIECES>;
//# unroll k < pieces
    let number = piece_number(thread * PIECES + k, bucket);
    pieces[k] = vec2(load_piece_ends_clamped(number - param_most_tiles()), load_piece_ends_clamped(number));
//# end
    clear_bins();
    if thread < TILE / 32u {
        atomicStore(&heads[thread], 0u);
    }
    if thread == 0u {
        atomicStore(&items_before, 0u);
        atomicStore(&extremes[0], 0u);
        atomicStore(&extremes[1], 0u);
    }
    var mine = vec2u();
//# unroll k < pieces
    let is_there = (thread * PIECES + k) * tile_len < param_len();
    pieces[k] = select(vec2u(), vec2(select(0u, pieces[k].x, bucket > 0u), pieces[k].y), is_there);
    mine += pieces[k];
//# end
    let scanned = workgroup_scan(mine.y - mine.x);
    var first = scanned.before;
//# unroll k < pieces
    let shift = (thread * PIECES + k) * tile_len + pieces[k].x - first + done;
    let next = first + pieces[k].y - pieces[k].x;
    let listed = clamp(vec2(first, next), vec2(done), vec2(done + ROOM)) - done;
    if listed.x < listed.y {
        put_word(1u, listed.x, shift);
        atomicOr(&heads[listed.x / 32u], 1u << (listed.x % 32u));
        for (var at = (listed.x | 31u) + 1u; at < listed.y; at += 8u * 32u) {
            put_word(1u, min(at + j * 32u, listed.y - 1u), shift); //# unroll j < 8
        }
    }
    first = next;
//# end
    if mine.x > 0u {
        atomicAdd(&items_before, mine.x);
    }
    return broadcast(scanned.total);
}

// Items that have no indices are told apart by a `number` that follows their positions.
fn entry_of(item: {{ dealt.bits() }}, number: u32) -> Ranked {
    return {{ either(dealing.has_indices, either(key_words == 1, "item.xy", "item.xyz"), "Ranked(item, number)") }};
}

fn value_of(item: {{ dealt.bits() }}) -> u32 {
    return {{ either(carries_values, "item.w", "0u") }};
}

// Loads the `count` items of the list. If they `spill`, each carries its position.
fn load_list(count: u32, spill: bool) {
    var items: array<{{ dealt.bits() }}, ITEMS>;
//# unroll k < ITEMS
    if k * THREADS < count {
        let at = min(k * THREADS + thread, count - 1u);
        let head = at - countLeadingZeros((atomicLoad(&heads[at / 32u]) | 1u) << (~at & 31u));
        carried[k] = at + get_word(1u, head);
        items[k] = load_dealt(carried[k]);
    }
//# end
//# unroll k < ITEMS
    entries[k] = entry_of(items[k], k * THREADS + thread);
    carried[k] = select(value_of(items[k]), carried[k], spill);
//# end
}

// The first and the last bucket have only one splitter, so the top words of their keys give the other bound.
fn bounds_of(is_first: bool, is_last: bool, count: u32, splitters: Bounds) -> Bounds {
    var bounds = splitters;
    if is_first | is_last {
        var mine = vec2u();
//# unroll k < ITEMS
        let top = masked(entries[k])[KEY_WORDS - 1u];
        mine = max(mine, select(vec2u(), vec2(~top, top), k * THREADS + thread < count));
//# end
        atomicMax(&extremes[0], mine.x);
        atomicMax(&extremes[1], mine.y);
        workgroupBarrier();
        let least = Ranked({{ either(key_words == 2, "0u, ", "") }}~atomicLoad(&extremes[0]), 0u);
        let greatest = masked(Ranked({{ either(key_words == 2, "~0u, ", "") }}atomicLoad(&extremes[1]), param_len() - 1u));
        bounds.low = select(bounds.low, least, is_first);
        bounds.high = select(bounds.high, greatest, is_last);
    }
//# if !dealing.has_indices
    bounds.low[KEY_WORDS] = 0u;
    bounds.high[KEY_WORDS] = count - 1u;
//# end
    index_zeros = countLeadingZeros({{ either(dealing.has_indices, "param_len()", "count") }} - 1u);
    return bounds;
}

fn store_item(place: u32, entry: Ranked, value: u32) {
    store_sorted_keys_unchecked(place, decode(key_in(entry))); //# if sorted_keys.is_some()
    store_sorted_values_unchecked(place, {{ either(carries_values, "value", "index_in(entry)") }}); //# if sorted_values.is_some()
}

fn process(group: u32) {
    let buckets = param_buckets();
    if (group >= buckets) | (param_len() == 0u) {
        return;
    }
    // The two outer buckets have more to do, so they start first.
    let bucket = select(group, buckets, group == 0u) - 1u;
    let splitters = Bounds(load_splitters(bucket), load_splitters_clamped(bucket + 1u));
    tile_len = param_tile_len();
    var size = 1u;
    reset_max();
    for (var done = 0u; done < size; done += ROOM) {
        if done > 0u {
            workgroupBarrier();
        }
        size = mark_pieces(bucket, done);
        if size == 0u {
            return;
        }
        let count = min(size - done, ROOM);
        let first = atomicLoad(&items_before) + done;
        load_list(count, size > ROOM);
        spread(count, bounds_of(bucket == 0u, group == 0u, count, splitters));
//# unroll k < ITEMS
        if k * THREADS + thread < count {
            let entry = get_entry(k * THREADS + thread);
            let place = first + place_of(entry, bins[k]);
            if size > ROOM {
                store_spilled_unchecked(place, carried[k]);
            } else {
                store_item(place, entry, carried[k]);
            }
        }
//# end
    }
    if size > ROOM {
        merge_spilled(atomicLoad(&items_before), size);
    }
}
