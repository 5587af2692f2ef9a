// Prepares a segmented sort. The first threads each give a tile of the passes its segment, which they find by a search.
// Later workgroups mark the cuts in `heads`.
//
// A segment of more than SHORT items is long. Its number and its first tile follow from where it starts, and leave
// room for those of all segments before it.

//# use launch, offsets, Bits {}
//# use PartitionPoint { name: "segments_begun", below: "has_begun", sought: "u32", by: Probes::Three }

const_assert ITEMS == 1u;
const MARKED = {{ MARKED }}u;

// Past the last cut, this lies after every item.
fn offset_or_end(cut: u32) -> u32 {
    return select(~0u, offset_of(min(cut, param_cuts() - 1u)), cut < param_cuts());
}

// If `heads` starts as junk, each bit has one thread that clears it. A cut clears the bits that follow it in its word,
// up to the next cut, and a thread for each word clears those before its first cut.
//# if clears
//#   use PartitionPoint { name: "cuts_before", below: "is_before", sought: "u32", by: Probes::Three }

fn is_before(cut: u32, item: u32) -> bool {
    return offset_of(cut) < item;
}

fn clear_start_of(word: u32) {
    if word < param_heads_len() {
        let first = 32u * word;
        and_heads(word, ~bits_below(offset_or_end(cuts_before(0u, param_cuts(), first)), first));
    }
}
//# end

// Marks the cuts from `first` on that start a segment with items. Those of one word share their atomics.
fn mark_cuts(first: u32) {
    var offsets: array<u32, MARKED + 1u>;
    offsets[k] = offset_or_end(formula_add(first, k)); //# unroll k < MARKED + 1
    var heads = 0u;
    var covered = 0u; //# if clears
//# unroll k < MARKED
    let word = offsets[k] / 32u;
    heads |= u32(offsets[k] < offsets[k + 1u]) << (offsets[k] % 32u);
    covered |= bits_below(offsets[k + 1u], 32u * word) & ~bits_below(offsets[k], 32u * word); //# if clears
    if (k + 1u == MARKED) | (offsets[k + 1u] / 32u != word) {
        if (heads != 0u) & (word < param_heads_len()) {
            or_heads(word, heads);
            and_heads(word, heads | ~covered); //# if clears
        }
        heads = 0u;
        covered = 0u; //# if clears
    }
//# end
}

// A segment's start and end, and the first tile and the number that it has if it is long.
fn entry_of(segment: u32) -> vec4u {
    let start = offset_of(segment);
    let number = min(segment, start / (SHORT + 1u));
    return vec4(start, offset_of(segment + 1u), start / param_long_tile() + number, number);
}

fn has_begun(segment: u32, tile: u32) -> bool {
    return entry_of(segment).z <= tile;
}

fn span_for(tile: u32) -> vec4u {
    let begun = segments_begun(0u, param_cuts() - 1u, tile);
    if begun > 0u {
        let entry = entry_of(begun - 1u);
        let len = formula_subtract(entry.y, entry.x);
        if (len > SHORT) & (tile - entry.z <= (len - 1u) / param_long_tile()) {
            return entry;
        }
    }
    return vec4(0u, 0u, tile, ~0u);
}

fn process(group: u32) {
    let i = group * THREADS + thread;
    for (var at = i; at < param_totals_len(); at += param_groups() * THREADS) {
        store_totals(at, 0u);
    }
    store_has_long(i, 0u);
    if group >= param_searching_groups() {
        mark_cuts((i - param_searching_groups() * THREADS) * MARKED);
    } else if i < param_spans_len() {
        store_spans(i, span_for(i));
    } else {
        clear_start_of(i - param_spans_len()); //# if clears
    }
}
