// Tells a tile how many keys of each digit the tiles before it hold; thread d answers for digit d.
// `place_digits` leaves that number plus `origin` in `bins`, and ends with a barrier.

//# if not LOOK_BACK
fn clear_next_post(tile: u32) {}

fn announce(tile: u32, count: u32) {}

fn place_digits(tile: u32, count: u32, origin: u32) {
    if thread < RADIX {
        atomicStore(&bins[thread], origin + load_posts(thread * params.groups + tile));
    }
    workgroupBarrier();
}
//# else
//#   include "lib/patience.wgsl"

// As in `lib/chain.wgsl`, but with a chain for each digit and a word for each post: 0 for nothing,
// 1 + the tile's count, or PREFIX + the count up to and with the tile.
const PREFIX = 0x80000000u;

// Passes use two tables of posts by turns.
fn clear_next_post(tile: u32) {
    store_next_posts(tile * RADIX + thread, 0u);
}

fn post(tile: u32, word: u32) {
    if thread < RADIX && !withheld(tile) {
        store_posts(tile * RADIX + thread, word);
    }
}

fn announce(tile: u32, count: u32) {
    post(tile, count + select(1u, PREFIX, tile == 0u));
}

// 1 + the nearest tile that some digit has given up on.
var<workgroup> stalled: atomic<u32>;

fn place_digits(tile: u32, count: u32, origin: u32) {
    var before = 0u;
    var left = select(0u, tile, thread < RADIX);
    loop {
        for (var spins = 0u; left > 0u && spins < SPINS;) {
            var seen: array<u32, WINDOW>;
//#   filter unroll("k", WINDOW)
            seen[k] = load_posts((max(left, k + 1u) - k - 1u) * RADIX + thread);
//#   endfilter
            spins += u32(seen[0] == 0u);
            var going = true;
//#   filter unroll("k", WINDOW)
            going &= (seen[k] != 0u) & (left > 0u);
            if going {
                before += seen[k] - select(1u, PREFIX, seen[k] >= PREFIX);
                left = select(left - 1u, 0u, seen[k] >= PREFIX);
            }
//#   endfilter
        }
        if left > 0u {
            atomicMax(&stalled, left);
        } else if thread < RADIX {
            post(tile, PREFIX + before + count);
            atomicStore(&bins[thread], origin + before);
        }
        let nearest = workgroupUniformLoad(&stalled);
        if nearest == 0u {
            break;
        }

        atomicStore(&stalled, 0u);
        atomicStore(&bins[thread % RADIX], 0u);
        workgroupBarrier();
        count_digits(nearest - 1u);
        workgroupBarrier();
        if left == nearest {
            before += atomicLoad(&bins[thread]);
            left -= 1u;
        }
    }
}
//# endif
