// Tells each tile the total by `op` of the tiles before it. It declares the kernel's `run`, and
// stands on an instance of `tile_total.wgsl`.
//
//   sweep(tile)    in which all threads pass a barrier, call `publish_total`, and then `tiles_before`
//
// Either an earlier dispatch with TOTALS set and a scan have left the answer in `chain`, or tiles
// pass it on as they run: decoupled look-back (Merrill and Garland) with decoupled fallback (Smith,
// Levien and Owens), in which a tile that has waited too long for another redoes its work.

//# macro chain(op, sweep, prefix="")
//# filter instance(prefix, op, {"sweep": sweep})
//# include "lib/broadcast.wgsl"

fn is_last(tile: u32) -> bool {
    return tile + 1u == param_groups();
}

//# if INLINED or not LOOK_BACK
fn run(group: u32) {
//#   if TOTALS
    let total = tile_total(group);
    if thread == 0u {
        store_chain(group, Acc_bits(total));
    }
//#   else
    // Backwards, to start with what the pass for the totals left in the cache.
    sweep(param_groups() - 1u - group);
//#   endif
}

fn publish_total(tile: u32, total: Acc) {}

fn tiles_before(tile: u32, total: Acc) -> Acc {
//#   if not INLINED
    if tile > 0u {
        return Acc_from(load_chain(tile));
    }
//#   endif
    return identity();
}
//# else
fn run(group: u32) {
    reset_max();
    sweep(group);
}

// A tile posts its own TOTAL, and later the PREFIX that includes it. Atomics are relaxed, so every
// word carries the flag in its top two bits, and one more word holds the bits that this displaces.
// Posts are POST_WORDS apart.
const WORDS = {{ op.words }}u;
const POST_WORDS = {{ [tuning.post_words, op.words + 1] | max }}u;
const WINDOW = min({{ tuning.window }}u, THREADS);
const NOTHING = 0u;
const TOTAL = 1u;
const PREFIX = 2u;
const PAYLOAD = 0x3fffffffu;
//#   set word = "bits" if op.words == 1 else "bits[k]"

struct Post {
    flag: u32,
    value: Acc,
}

fn post(tile: u32, flag: u32, value: Acc) {
    if thread != 0u || is_last(tile) || withheld(tile) {
        return;
    }
    let bits = Acc_bits(value);
    var displaced = 0u;
//#   filter unroll("k", op.words)
    store_chain(tile * POST_WORDS + k, (flag << 30u) | ({{ word }} & PAYLOAD));
    displaced |= ({{ word }} >> 30u) << (2u * k);
//#   endfilter
    store_chain(tile * POST_WORDS + WORDS, (flag << 30u) | displaced);
}

fn peek(tile: u32) -> Post {
    let displaced = load_chain(tile * POST_WORDS + WORDS);
    var bits: AccBits;
    var torn = 0u;
//#   filter unroll("k", op.words)
    let seen = load_chain(tile * POST_WORDS + k);
    {{ word }} = (seen & PAYLOAD) | ((displaced >> (2u * k)) << 30u);
    torn |= seen ^ displaced;
//#   endfilter
    return Post(select(displaced >> 30u, NOTHING, torn > PAYLOAD), Acc_from(bits));
}

//#   include "lib/spin_limit.wgsl"

fn publish_total(tile: u32, total: Acc) {
    post(tile, select(TOTAL, PREFIX, tile == 0u), total);
}

fn tiles_before(tile: u32, total: Acc) -> Acc {
    var before = identity();
    var left = tile;
    while left > 0u {
        // The first threads each watch one of the last tiles that are left.
        let width = min(left, WINDOW);
        var seen = Post(TOTAL, identity());
        if thread < width {
            for (var spins = 0u; spins < SPINS; spins++) {
                seen = peek(left - width + thread);
                if seen.flag != NOTHING {
                    break;
                }
            }
        }
        // The nearest post that is not a TOTAL: 1 + the thread that saw it, and then its flag.
        let stop = workgroup_max(select(0u, ((thread + 1u) << 2u) | seen.flag, seen.flag != TOTAL));
        let passed = stop >> 2u;
        let found = (stop & 3u) == PREFIX;
        if thread + u32(found) < passed {
            seen.value = identity();
        }
        before = combine(workgroup_scan(seen.value).total, before);
        left = select(left - width + passed, 0u, found);
        if passed > 0u && !found {
            left -= 1u;
            before = combine(tile_total(left), before);
        }
    }
    if tile > 0u {
        post(tile, PREFIX, combine(before, total));
    }
    return before;
}
//# endif
//# endfilter
//# endmacro
