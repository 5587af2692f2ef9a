// Sorts an input that fits one tile, all places in one dispatch. Everything is loaded before
// anything is stored, so the output may be the input.

//# include "runtime/entry.wgsl"
//# include "lib/workgroup_scan.wgsl"
//# include "lib/rank.wgsl"

fn run(group: u32) {
    load_tile(0u);
    // Where each key was in the input.
    var origins: array<u32, ITEMS>;
//# filter unroll("k", ITEMS)
    origins[k] = position(k);
//# endfilter

    for (var place = 0u; place < params.places; place++) {
        choose_place(place);
        match_ranks();
        rank_in_tile(workgroup_scan(digit_count()).before);
        workgroupBarrier();
//# filter unroll("k", ITEMS)
        stage_key(ranks[k], keys[k]);
//# endfilter
        workgroupBarrier();
//# filter unroll("k", ITEMS)
        keys[k] = staged_key(position(k));
//# endfilter
        workgroupBarrier();
//# if ports.values
//#   filter unroll("k", ITEMS)
        atomicStore(&arena[ranks[k]], origins[k]);
//#   endfilter
        workgroupBarrier();
//#   filter unroll("k", ITEMS)
        origins[k] = atomicLoad(&arena[position(k)]);
//#   endfilter
        workgroupBarrier();
//# endif
        clear_counters();
    }

//# filter unroll("k", ITEMS)
    store_sorted_keys(position(k), decode(keys[k]));
//# endfilter
//# if ports.values
    for (var word = 0u; word < params.value_words; word++) {
        var moving: array<u32, ITEMS>;
//#   filter unroll("k", ITEMS)
        moving[k] = load_values(origins[k] * params.value_words + word);
//#   endfilter
        storageBarrier();
//#   filter unroll("k", ITEMS)
        store_sorted_values(position(k) * params.value_words + word, moving[k]);
//#   endfilter
    }
//# endif
}
