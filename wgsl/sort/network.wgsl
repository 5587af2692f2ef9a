// Sorts short rows by Batcher's bitonic network, in a time that no keys can change. Each row has a team of
// threads, whose members hold ITEMS entries each.
//
// Every comparator puts the lesser entry first. So a row needs no padding up to a power of two: the
// missing entries would be the greatest, and would never move.

//# use launch, masked, Ranked { encoding: &masked.encoding }

const_assert countOneBits(ITEMS) == 1u;

var<workgroup> shown_keys: array<Key, TILE>;
var<workgroup> shown_indices: array<atomic<u32>, TILE>;

var<private> held: array<Ranked, ITEMS>;

// The thread's part in its row.
struct Seat {
    member: u32,
    team: u32,
    // How many threads apart the members are.
    spacing: u32,
    // The index of the row's first item, and how many it has.
    start: u32,
    count: u32,
    is_sorted: bool,
}

fn team_size() -> u32 {
    return max((param_width() + ITEMS - 1u) / ITEMS, 1u);
}

fn stride() -> u32 {
    return {{ either(inner.is_some(), "param_inner()", "1u") }};
}

// Neighbouring threads get items that are neighbours in memory. Those left over get an empty row each.
fn take_seat(group: u32) -> Seat {
    let team = team_size();
    let rows = THREADS / team;
//# if inner.is_some()
    let own = vec3(thread % rows, thread / rows, rows);
//# else
    let own = vec3(thread / team, thread % team, 1u);
//# end
    let row = group * rows + own.x;
    if (thread >= rows * team) | (row >= param_rows()) {
        return Seat(0u, 1u, 1u, 0u, 0u, false);
    }
    let start = (row - row % stride()) * param_width() + row % stride();
    let count = min(formula_divideup(formula_subtract(param_keys_len(), start), stride()), param_width());
    return Seat(own.y, team, own.z, start, count, row < param_sorted_rows());
}

fn order(first: u32, second: u32) {
    let a = held[first];
    let b = held[second];
    let swaps = beats(b, a);
    held[first] = select(a, b, swaps);
    held[second] = select(b, a, swaps);
}

// Compares each entry with one of the member whose number differs in these `bits`. The first step of a merge
// is `mirrored`, and pairs first entries with last ones.
fn trade(seat: Seat, bits: u32, mirrored: bool) {
    workgroupBarrier();
//# unroll k < ITEMS
    shown_keys[k * THREADS + thread] = key_in(held[k]);
    atomicStore(&shown_indices[k * THREADS + thread], index_in(held[k]));
//# end
    workgroupBarrier();
    let partner = seat.member ^ bits;
    if partner < seat.team {
        let first = thread + (partner - seat.member) * seat.spacing + select(0u, TILE - THREADS, mirrored);
        let step = select(THREADS, ~THREADS + 1u, mirrored);
//# unroll k < ITEMS
        let other = Ranked(shown_keys[first + k * step], atomicLoad(&shown_indices[first + k * step]));
        held[k] = select(held[k], other, beats(other, held[k]) == (seat.member < partner));
//# end
    }
}

fn sort_row(seat: Seat) {
//# for (first, second) in comparators(ITEMS)
    order({{ first }}u, {{ second }}u);
//# end
    for (var members = 1u; members < team_size(); members *= 2u) {
        for (var step = members; step > 0u; step /= 2u) {
            trade(seat, select(step, 2u * step - 1u, step == members), step == members);
        }
//# for (first, second) in halvings(ITEMS, ITEMS)
        order({{ first }}u, {{ second }}u);
//# end
    }
}

// A place in workgroup memory that keeps the members of a team in different banks.
fn swizzled(at: u32) -> u32 {
    return at ^ ((at >> 5u) % ITEMS);
}

fn process(group: u32) {
    let seat = take_seat(group);
    let mask = select(Key(0u), param_mask(), seat.is_sorted);
//# unroll k < ITEMS
    let at = k * seat.team + seat.member;
    let index = seat.start + at * stride();
    held[k] = select(NOBODY, Ranked(encode(load_keys_clamped(index)) & mask, index), at < seat.count);
//# end
    sort_row(seat);

    // The thread stores so many items as are `mine`, from index `first` on and `step` apart.
    var origins: array<u32, ITEMS>;
//# if inner.is_some()
    let first = seat.start + seat.member * ITEMS * stride();
    let step = stride();
    let mine = formula_subtract(seat.count, seat.member * ITEMS);
    origins[k] = index_in(held[k]); //# unroll k < ITEMS
//# else
    let whole = THREADS / team_size() * param_width();
    let first = group * whole + thread;
    let step = THREADS;
    let mine = (min(param_keys_len() - group * whole, whole) + THREADS - 1u - thread) / THREADS;
    workgroupBarrier();
//#   unroll k < ITEMS
    let at = seat.member * ITEMS + k;
    if at < seat.count {
        atomicStore(&shown_indices[swizzled(seat.start - group * whole + at)], index_in(held[k]));
    }
//#   end
    workgroupBarrier();
    origins[k] = atomicLoad(&shown_indices[swizzled(k * THREADS + thread)]); //# unroll k < ITEMS
//# end

    // All of a word is loaded before any is stored, so the output may be the input.
//# for (column, words) in columns.names()
    for (var word = 0u; word < {{ words }}; word++) {
        var moved: array<u32, ITEMS>;
        moved[k] = load_{{ column }}_clamped(origins[k] * {{ words }} + word); //# unroll k < ITEMS
        storageBarrier();
//#   unroll k < ITEMS
        if k < mine {
            store_sorted_{{ column }}((first + k * step) * {{ words }} + word, moved[k]);
        }
//#   end
    }
//# end
}
