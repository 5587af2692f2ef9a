// Tells a tile of a radix sort how many keys of each digit the earlier tiles of its segment hold. Thread d
// answers for digit d. `locate_digits` leaves that number plus `origin` in `by_digit`, and ends with a barrier.

//# use CountDigits { is_fallback: true }

//# if let Self::Counted { .. } = this
// The keys with the digit in all tiles before `tile`, whatever their segment.
fn keys_before(tile: u32) -> u32 {
    let all = load_totals(param_pass_number() * RADIX + thread);
    return select(all, load_tile_counts_clamped(thread * param_groups() + tile), tile < param_groups());
}

// How many keys of the segment have the digit.
fn open_chain(span: Span) -> u32 {
    return keys_before(span.first_tile + (span.len + TILE - 1u) / TILE) - keys_before(span.first_tile);
}

fn publish_aggregate(span: Span, count: u32) {}

fn locate_digits(span: Span, count: u32, origin: u32) {
    if thread < RADIX {
        atomicStore(&by_digit[thread], origin + keys_before(span.tile) - keys_before(span.first_tile));
    }
    workgroupBarrier();
}
//# else
//#   use SpinLimit {}

// A decoupled look-back for each digit, whose status is one word: 0 for nothing,
// 1 + the tile's count, or PREFIX + the count up to and with the tile.
const WINDOW = {{ WINDOW }}u;
const PREFIX = 0x80000000u;

fn open_chain(span: Span) -> u32 {
    // Passes use two arrays of statuses by turns.
    store_next_statuses(span.tile * RADIX + thread, 0u);
    let kept = param_kept();
    if (kept > 0u) & (span.tile + param_pass_number() + thread == 0u) {
        store_totals(2u * kept, load_totals(2u * kept) + 1u);
    }
    // Of two sets of totals, one is all zeros.
    let at = span.totals + param_pass_number() * RADIX + thread;
    return load_totals(at) | load_totals(at + kept);
}

fn publish(tile: u32, word: u32) {
    if thread < RADIX && !withheld(tile) {
        store_statuses(tile * RADIX + thread, word);
    }
}

fn publish_aggregate(span: Span, count: u32) {
    publish(span.tile, count + select(1u, PREFIX, span.tile == span.first_tile));
}

// Turns the statuses of the tiles just before this one into prefixes, given the count `through` the nearest.
// Tiles that run later then stop at once, so the fallback is linear in any order of workgroups.
fn publish_prefixes(span: Span, through: u32) {
    var prefix = PREFIX + through;
    for (var tile = span.tile; tile > span.first_tile; tile--) {
        let at = (tile - 1u) * RADIX + thread;
        let count = load_statuses(at) - 1u;
        if count >= PREFIX - 1u {
            break;
        }
        store_statuses(at, prefix);
        prefix -= count;
    }
}

fn locate_digits(span: Span, count: u32, origin: u32) {
    var before = 0u;
    var has_recounted = false;
    var left = select(0u, span.tile - span.first_tile, thread < RADIX);
    loop {
        for (var spins = 0u; left > 0u && spins < SPINS;) {
            var seen: array<u32, WINDOW>;
//#   unroll k < WINDOW
            seen[k] = load_statuses((span.first_tile + max(left, k + 1u) - k - 1u) * RADIX + thread);
//#   end
            spins += u32(seen[0] == 0u);
            var going = true;
//#   unroll k < WINDOW
            going &= (seen[k] != 0u) & (left > 0u);
            if going {
                before += seen[k] - select(1u, PREFIX, seen[k] >= PREFIX);
                left = select(left - 1u, 0u, seen[k] >= PREFIX);
            }
//#   end
        }
        if left == 0u && thread < RADIX {
            publish(span.tile, PREFIX + before + count);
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
            store_statuses((span.first_tile + left) * RADIX + thread, 1u + recounted);
        }
    }
    if has_recounted & (thread < RADIX) {
        publish_prefixes(span, before);
    }
}
//# end
