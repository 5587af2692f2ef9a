// Declares the `run` of a reduction by `op` of `item(i)`. One thread calls `finish(tile, total)`: with
// LOOK_BACK for all items and as tile 0, and else for each tile.

//# from "lib/chain.wgsl" import chain
//# from "lib/tile_reduce.wgsl" import tile_reduce

//# macro reduction(op, item, finish, prefix="")
//# filter instance(prefix, op, {"finish": finish})
{{ tile_reduce(op, item, is_sweep=true) }}

//# if LOOK_BACK
{{ chain(op, "reduce_tile") }}

fn reduce_tile(tile: u32) {
    let total = tile_total(tile);
    publish_total(tile, total);
    if is_last(tile) | (block_before(tile) != NO_BLOCK) {
        let before = add_up_posts(tile, select(0u, tile, is_last(tile)));
        if is_last(tile) & (thread == 0u) {
            finish(0u, combine(before, total));
        }
    }
}
//# else
fn run(tile: u32) {
    let total = tile_total(tile);
    if thread == 0u {
        finish(tile, total);
    }
}
//# endif
//# endfilter
//# endmacro
