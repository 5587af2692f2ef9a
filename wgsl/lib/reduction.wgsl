// Declares the `run` of a reduction by `op` of `item(i)`, in order unless that commutes. One thread
// calls `finish(tile, total)`: with GATHERS for all items and as tile 0, and else for each tile.
//
// To gather, each tile posts its total and leaves. One more workgroup has no tile, and adds up the
// posts in a fixed order. A post that it has waited too long for, it computes itself.

//# from "lib/posts.wgsl" import posts
//# from "lib/runs.wgsl" import runs

//# macro reduction(op, item, finish, prefix="")
//# filter instance(prefix, op, {"finish": finish})
{{ runs(op, item) }}

//# set in_order = ROWS > 1 and not op.commutative
fn tile_total(tile: u32) -> Acc {
    var mine = identity();
    if has_no_items() {
        return mine;
    }
//# filter unroll("row", ROWS) | full_tile_if("is_full(tile)")
    load_run(tile, row);
    var total = loaded[0];
//#   filter unroll("k", RUN - 1)
    total = combine(total, loaded[k + 1u]);
//#   endfilter
//#   if in_order
    stash_store(row * THREADS + thread, total);
//#   else
    mine = {{ "combine(mine, total)" if ROWS > 1 else "total" }};
//#   endif
//# endfilter
    return workgroup_scan({{ "rake()" if in_order else "mine" }}).total;
}

//# if GATHERS
//#   include "lib/broadcast.wgsl"
{{ posts(op) }}

// The total of WATCHED neighbouring posts.
var<private> gathered: Acc;

// Returns a tile that some thread has given up on, or NONE.
fn gather(spins: u32) -> u32 {
    let first = thread * WATCHED;
    var missing = u32(first < param_tiles());
    gathered = identity();
    for (var spin = 0u; (missing > 0u) & (spin < spins); spin++) {
        var seen: array<Post, WATCHED>;
//#   filter unroll("k", WATCHED)
        seen[k] = peek(min(first + k, param_tiles() - 1u));
//#   endfilter
        missing = 0u;
//#   filter unroll("k", WATCHED)
        missing = select(min(first + k + 1u, param_tiles()), missing, seen[k].is_there);
//#   endfilter
        if missing == 0u {
//#   filter unroll("k", WATCHED)
            if first + k < param_tiles() {
                gathered = combine(gathered, seen[k].value);
            }
//#   endfilter
        }
    }
    return workgroup_max(missing) - 1u;
}

fn run(own: u32) {
    let tag = next_epoch(own);
    var tile = own;
    // FXC takes `tile < param_tiles()` in the loop for a condition that varies.
    var has_tile = own < param_tiles();
    var total = identity();
    var spins = SPINS;
    reset_max();
    loop {
        if has_tile {
            total = tile_total(tile);
        }
        // A lone tile has no one to tell.
        if param_groups() == 1u {
            break;
        }
        if thread == 0u {
            store_epoch(own, tag);
            post(tile, tag - u32(!has_tile | ((tile == own) & withheld(own))), total);
        }
        if own + 1u < param_groups() {
            return;
        }
        if tile != own {
            storageBarrier();
        }
        epoch = broadcast(tag);
        tile = gather(spins);
        if tile == NONE {
            total = workgroup_scan(gathered).total;
            break;
        }
        has_tile = true;
        // The other late tiles have had the same time, so they get no second wait.
        spins = 1u;
    }
    if thread == 0u {
        finish(0u, total);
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
