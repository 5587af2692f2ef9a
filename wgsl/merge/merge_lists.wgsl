// Merges tiles of two sorted lists.

//# use launch, item_keys, pass, lists, LoadTile {}

// `stretch_of` returns the start and the end of a tile's stretch of the first list, and whether any cuts cross.
//# if splits.is_some()
fn stretch_of(tile: u32) -> vec3u {
    let lists = lists_of(tile);
    let end = select(lists.a_len, load_splits_clamped(tile + 1u), goes_on(lists));
    return vec3(load_splits(tile), end, load_faults(param_level()));
}
//# else
// The lists have fewer tiles than there are threads, and each thread makes one cut.
fn stretch_of(tile: u32) -> vec3u {
    let lists = lists_of(tile);
    let cut = cut_of(Lists(lists.start, lists.a_len, lists.b_len, thread * TILE));
    cuts[thread] = cut;
    workgroupBarrier();
    if cuts[min(thread + 1u, THREADS - 1u)] - cut > TILE {
        atomicStore(&have_crossed, 1u);
    }
    workgroupBarrier();
    let own = lists.diagonal / TILE;
    return vec3(cuts[own], cuts[own + 1u], atomicLoad(&have_crossed));
}
//# end

// The thread's keys of a tile, and how many of all come from the first list.
struct Loaded {
    keys: array<Key, ITEMS>,
    from_a: u32,
}

fn load_stretch(tile: u32, stretch: vec3u) -> Loaded {
    let lists = lists_of(tile);
    let unmerged = min(vec2(lists.diagonal, lists.diagonal + items_in(tile)), vec2(lists.a_len));
    let a = select(stretch.xy, unmerged, stretch.z != 0u);
    let starts = lists.start + vec2(a.x, lists.a_len + lists.diagonal - a.y);
    return Loaded(load_tile(items_in(tile), a.y - a.x, starts), a.y - a.x);
}

fn process(group: u32) {
    if has_no_items() {
        return;
    }
    reset_crossings();
//# if splits.is_some()
    // Workgroup memory leaves room for too few tiles to hide their loads. So while one is merged, the next one's keys
    // are on their way, and the cuts of the one after that.
    let first = group * param_tiles_each();
    let last = min(first + param_tiles_each(), param_splits_len()) - 1u;
    var ahead = load_stretch(first, stretch_of(first));
    var stretch = stretch_of(min(first + 1u, last));
    for (var tile = first; tile <= last; tile++) {
        let from_a = ahead.from_a;
        stage_loaded(ahead.keys);
        if tile < last {
            ahead = load_stretch(tile + 1u, stretch);
            stretch = stretch_of(min(tile + 2u, last));
        }
        merge_in_place(0u, from_a, items_in(tile));
        store_tile(tile);
    }
//# else
    let loaded = load_stretch(group, stretch_of(group));
    stage_loaded(loaded.keys);
    merge_in_place(0u, loaded.from_a, items_in(group));
    store_tile(group);
//# end
}
