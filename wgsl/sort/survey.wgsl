// Prepares a segmented sort. The first threads each give a tile of the passes its segment, and the others each set a
// word of `heads`. All find their cuts by a search, so nothing has to be counted or cleared first.
//
// A segment of more than SHORT items is long. Its number and its first tile follow from where it starts, and leave
// room for those of all segments before it.

//# use launch, offsets
//# use PartitionPoint { name: "cuts_before", below: "is_before", sought: "u32", by: Probes::Three }
//# use PartitionPoint { name: "segments_begun", below: "has_begun", sought: "u32", by: Probes::Three }

const_assert ITEMS == 1u;

fn is_before(cut: u32, item: u32) -> bool {
    return offset_of(cut) < item;
}

// A bit for each of 32 items that has a cut before it.
fn heads_from(first: u32) -> u32 {
    var bits = 0u;
    for (var cut = cuts_before(0u, param_cuts(), first); cut < param_cuts();) {
        let at = offset_of(cut) - first;
        if at >= 32u {
            break;
        }
        cut++;
        if (bits & (1u << at)) != 0u {
            // Any number of empty segments may follow.
            cut = cuts_before(cut, param_cuts(), first + at + 1u);
        }
        bits |= 1u << at;
    }
    return bits;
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
    if i < param_spans_len() {
        store_spans(i, span_for(i));
    } else if i - param_spans_len() < param_heads_len() {
        store_heads(i - param_spans_len(), heads_from(32u * (i - param_spans_len())));
    }
}
