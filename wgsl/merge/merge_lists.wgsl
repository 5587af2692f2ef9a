// Merges a tile of two sorted lists.

//# use launch, pass, lists

// `stretch_of` returns the start and the end of a tile's stretch of the first list, and whether any cuts cross.
//# if splits.is_some()
fn stretch_of(tile: u32, lists: Lists) -> vec3u {
    let end = select(lists.a_len, load_splits_clamped(tile + 1u), goes_on(lists));
    return vec3(load_splits(tile), end, load_faults(param_level()));
}
//# else
// The lists have fewer tiles than there are threads, and each thread makes one cut.
fn stretch_of(tile: u32, lists: Lists) -> vec3u {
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

fn sort_tile(tile: u32, count: u32) {
    let lists = lists_of(tile);
    let stretch = stretch_of(tile, lists);
    let unmerged = min(vec2(lists.diagonal, lists.diagonal + count), vec2(lists.a_len));
    let a = select(stretch.xy, unmerged, stretch.z != 0u);
    load_tile(count, a.y - a.x, lists.start + vec2(a.x, lists.a_len + lists.diagonal - a.y));
    merge_in_place(0u, a.y - a.x, count);
}
