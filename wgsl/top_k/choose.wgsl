// What the steps of a radix selection share. Each counts a digit of up to DIGIT_BITS in `tallies`, and then chooses the
// one that holds the key that it wants. The shader's monoid is the sum of `u32`.

//# use WorkgroupScan { acc }

const DIGIT_BITS = {{ DIGIT_BITS }}u;
const DIGITS = 1u << DIGIT_BITS;
const SHARE = DIGITS / THREADS;
const_assert SHARE * THREADS == DIGITS;
//# let share = (1 << DIGIT_BITS) / THREADS

var<workgroup> tallies: array<atomic<u32>, DIGITS>;

fn clear_tallies() {
    atomicStore(&tallies[k * THREADS + thread], 0u); //# unroll k < share
    workgroupBarrier();
}

// The low bits that are still open after the next digit, which does not straddle words.
fn next_open(open: u32) -> u32 {
    return open - min((open - 1u) % 32u + 1u, DIGIT_BITS);
}

// A digit, and how many keys lie below it and in it.
struct Choice {
    digit: u32,
    below: u32,
    inside: u32,
}

var<workgroup> chosen: array<atomic<u32>, 3>;

// The digit of the `wanted`th key, counting from 1. The kernel declares `count_of(digit)`, and the counts must reach that.
fn choose_digit(wanted: u32) -> Choice {
    var counts: array<u32, SHARE>;
    var mine = 0u;
//# unroll k < share
    counts[k] = count_of(thread * SHARE + k);
    mine += counts[k];
//# end
    var below = workgroup_scan(mine).before;
//# unroll k < share
    if below < wanted && wanted <= below + counts[k] {
        atomicStore(&chosen[0], thread * SHARE + k);
        atomicStore(&chosen[1], below);
        atomicStore(&chosen[2], counts[k]);
    }
    below += counts[k];
//# end
    workgroupBarrier();
    return Choice(atomicLoad(&chosen[0]), atomicLoad(&chosen[1]), atomicLoad(&chosen[2]));
}
