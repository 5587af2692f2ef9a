// Declares the `process` of a kernel that marks items, scans the marks, and emits the marked items.
// The kernel declares:
//
//   Item, item(i) -> Item
//   marks(first) -> u32                    a bit for each of CHUNK items
//   summary(marks, first) -> Acc           the total of up to 32 items
//   marks_in(total) -> u32
//   emit(i, item, is_marked, before)       for each marked item, or if EMITS_ALL for every item
//   store_tile(tile, prefix, aggregate)    see `scan/chain.wgsl`; it must call `emit_tile`
//
// A tile keeps only its marks, and fetches items again from the cache: with registers full of items,
// fewer tiles would be in flight. If its marks fit one batch, it lists them, so that neighbouring
// threads store neighbouring results and unmarked items cost nothing. Otherwise it visits every item.

//# use Bits {}, chain

const_assert ITEMS <= 32u && CHUNK < 32u;
//# let batch_items = most_listed.min(ITEMS)
//# let fetches = !rolled && batch_items * item_words <= hardware.tuning.words_in_flight
const BATCH = THREADS * {{ batch_items }}u;
const_assert TILE % BATCH == 0u;

// A thread's share of the tile is ITEMS neighbours.
var<workgroup> share_marks: array<u32, THREADS>;
var<workgroup> before_share: array<AccBits, THREADS>;
var<workgroup> listed: array<u32, {{ padded_len(THREADS * batch_items) }}>;

// Whether only the marked items are visited, and how many visits there are.
var<private> is_listed: bool;
var<private> visits: u32;

fn load_tile(tile: u32) -> Acc {
    var by_round = 0u;
    if !has_no_items() {
//# unroll round < ROUNDS unless rolled || ITEMS * item_words > hardware.tuning.words_in_flight
        by_round |= marks(chunk_start(tile, round)) << (round * CHUNK);
//# end
    }
    // Offsets within the tile are compared, since indices past the end may overflow.
    let mine = by_share(by_round) & bits_below(items_in(tile), thread * ITEMS);
    let scanned = workgroup_scan(summary(mine, tile * TILE + thread * ITEMS));
    share_marks[thread] = mine;
    before_share[thread] = Acc_bits(scanned.before);
    is_listed = !EMITS_ALL & (marks_in(scanned.total) <= BATCH);
    visits = select(items_in(tile), marks_in(scanned.total), is_listed);
    return scanned.total;
}

// The marks of the thread's share, from those of its chunks.
fn by_share(by_round: u32) -> u32 {
//# if ROUNDS > 1
    listed[padded(thread)] = by_round;
    workgroupBarrier();
    var mine = 0u;
//#   unroll k < ROUNDS
    let chunk = thread * ROUNDS + k;
    mine |= extractBits(listed[padded(chunk % THREADS)], chunk / THREADS * CHUNK, CHUNK) << (k * CHUNK);
//#   end
    return mine;
//# else
    return by_round;
//# end
}

//# if fetches
var<private> fetched: array<Item, {{ batch_items }}>;

fn fetch_batch(tile: u32, start: u32) {
    fetched[k] = item(clamped(tile * TILE + start + k * THREADS + thread)); //# unroll k < batch_items
}
//# end

// Lists the marked items and fetches the first batch, whose loads then overlap the wait for the prefix.
fn while_waiting(tile: u32) {
    var rank = marks_in(Acc_from(before_share[thread]));
    for (var left = select(0u, share_marks[thread], is_listed); left != 0u; left &= left - 1u) {
        listed[padded(rank)] = thread * ITEMS + firstTrailingBit(left);
        rank++;
    }
    workgroupBarrier();
//# if fetches
    if is_listed {
//#   unroll k < batch_items
        if k * THREADS + thread < visits {
            fetched[k] = item(tile * TILE + listed[padded(k * THREADS + thread)]);
        }
//#   end
    } else if visits > 0u {
        fetch_batch(tile, 0u);
    }
//# end
}

// Emits the item `at` an offset in the tile, if it is wanted. Only the emitting is behind a branch, so that
// the lookups of a batch overlap.
//# let (takes_item, gives_item) = either(fetches, (", value: Item", ", fetched[k]"), ("", ""))
fn visit(tile: u32, at: u32, prefix: Acc{{ takes_item }}) {
    let i = tile * TILE + at;
    let marked = share_marks[at / ITEMS];
    let bit = 1u << (at % ITEMS);
    let in_share = summary(marked & (bit - 1u), i - at % ITEMS);
    let before = Acc_combine(prefix, Acc_combine(Acc_from(before_share[at / ITEMS]), in_share));
    if select((marked & bit) != 0u, at < visits, EMITS_ALL) {
        emit(i, {{ either(fetches, "value", "item(i)") }}, (marked & bit) != 0u, before);
    }
}

fn emit_tile(tile: u32, prefix: Acc) {
    if is_listed {
//# unroll k < batch_items unless !fetches
        if k * THREADS + thread < visits {
            visit(tile, listed[padded(k * THREADS + thread)], prefix{{ gives_item }});
        }
//# end
        return;
    }
    for (var start = 0u; start < visits; start += BATCH) {
//# if fetches
        if start > 0u {
            fetch_batch(tile, start);
        }
//# end
        visit(tile, start + k * THREADS + thread, prefix{{ gives_item }}); //# unroll k < batch_items unless !fetches
    }
}
