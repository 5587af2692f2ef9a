// Combines integers into the output by atomics. If it has fewer places than SLOTS, each workgroup
// combines many tiles in its own memory, and passes that on once.

//# include "runtime/entry.wgsl"

//# set combine = "atomic" ~ ["Add", "Min", "Max", "And", "Or", "Xor"][OPERATION]

fn combine_into_output(place: u32, x: u32) {
    if (place < param_output_len()) & (x != IDENTITY) {
        {{ combine }}(&slot{{ ports.output.slot }}[params.output_at + place], x);
    }
}

//# if SLOTS
var<workgroup> totals: array<atomic<u32>, SLOTS>;
//# endif

fn run(group: u32) {
//# if SLOTS
    for (var slot = thread; slot < param_output_len(); slot += THREADS) {
        atomicStore(&totals[slot], IDENTITY);
    }
    workgroupBarrier();
//# endif
    for (var tile = group; tile < param_tiles(); tile += param_groups()) {
        var items: array<vec2u, ITEMS>;
//# filter unroll("k", ITEMS)
        let i = tile * TILE + k * THREADS + thread;
        items[k] = vec2(select(~0u, load_indices(clamped(i)), in_bounds(i)), load_input(clamped(i)) ^ FLIP);
//# endfilter
//# filter unroll("k", ITEMS)
//#   if SLOTS
        // The slot after the last place takes what has none, which spares a branch.
        {{ combine }}(&totals[min(items[k].x, param_output_len())], items[k].y);
//#   else
        combine_into_output(items[k].x, items[k].y);
//#   endif
//# endfilter
    }
//# if SLOTS
    workgroupBarrier();
    for (var slot = thread; slot < param_output_len(); slot += THREADS) {
        combine_into_output(slot, atomicLoad(&totals[slot]));
    }
//# endif
}
