// Tells a tile of a radix sort how many keys of each digit the earlier tiles of its segment hold;
// thread d answers for digit d. `place_digits` leaves that number plus `origin` in `by_digit`, and ends
// with a barrier. Needs `lib/broadcast.wgsl`.

//# include "lib/spans.wgsl"

//# if not LOOK_BACK
// Over all segments.
fn keys_before(tile: u32) -> u32 {
    let all = load_totals(param_place() * RADIX + thread);
    return select(all, load_tile_counts_clamped(thread * param_groups() + tile), tile < param_groups());
}

// How many keys of the segment have the digit.
fn open_chain(span: Span) -> u32 {
    return keys_before(span.first_tile + (span.len + TILE - 1u) / TILE) - keys_before(span.first_tile);
}

fn publish_total(span: Span, count: u32) {}

fn place_digits(span: Span, count: u32, origin: u32) {
    if thread < RADIX {
        atomicStore(&by_digit[thread], origin + keys_before(span.tile) - keys_before(span.first_tile));
    }
    workgroupBarrier();
}
//# else
//#   include "lib/spin_limit.wgsl"

// A decoupled look-back for each digit, with a word for each post: 0 for nothing,
// 1 + the tile's count, or PREFIX + the count up to and with the tile.
const WINDOW = {{ tuning.sort_window }}u;
const PREFIX = 0x80000000u;

fn open_chain(span: Span) -> u32 {
    // Passes use two tables of posts by turns.
    store_next_posts(span.tile * RADIX + thread, 0u);
    return load_totals(span.totals + param_place() * RADIX + thread);
}

fn post(tile: u32, word: u32) {
    if thread < RADIX && !withheld(tile) {
        store_posts(tile * RADIX + thread, word);
    }
}

fn publish_total(span: Span, count: u32) {
    post(span.tile, count + select(1u, PREFIX, span.tile == span.first_tile));
}

// Turns the posts of the tiles just before this one into prefixes, given the count `through` the nearest.
// Tiles that run later then stop at once, so the fallback is linear in any order of workgroups.
fn post_prefixes(span: Span, through: u32) {
    var prefix = PREFIX + through;
    for (var tile = span.tile; tile > span.first_tile; tile--) {
        let slot = (tile - 1u) * RADIX + thread;
        let count = load_posts(slot) - 1u;
        if count >= PREFIX - 1u {
            break;
        }
        store_posts(slot, prefix);
        prefix -= count;
    }
}

fn place_digits(span: Span, count: u32, origin: u32) {
    var before = 0u;
    var has_recounted = false;
    var left = select(0u, span.tile - span.first_tile, thread < RADIX);
    loop {
        for (var spins = 0u; left > 0u && spins < SPINS;) {
            var seen: array<u32, WINDOW>;
//#   filter unroll("k", tuning.sort_window)
            seen[k] = load_posts((span.first_tile + max(left, k + 1u) - k - 1u) * RADIX + thread);
//#   endfilter
            spins += u32(seen[0] == 0u);
            var going = true;
//#   filter unroll("k", tuning.sort_window)
            going &= (seen[k] != 0u) & (left > 0u);
            if going {
                before += seen[k] - select(1u, PREFIX, seen[k] >= PREFIX);
                left = select(left - 1u, 0u, seen[k] >= PREFIX);
            }
//#   endfilter
        }
        if left == 0u && thread < RADIX {
            post(span.tile, PREFIX + before + count);
            atomicStore(&by_digit[thread], origin + before);
        }
        // The nearest tile that some digit has given up on.
        let nearest = workgroup_max(left);
        if nearest == 0u {
            break;
        }

        count_digits(span_of(span.first_tile + nearest - 1u));
        has_recounted = true;
        if left == nearest {
            let recounted = atomicLoad(&by_digit[thread]);
            before += recounted;
            left -= 1u;
            store_posts((span.first_tile + left) * RADIX + thread, 1u + recounted);
        }
    }
    if has_recounted & (thread < RADIX) {
        post_prefixes(span, before);
    }
}
//# endif
