// Sums each STRIDE lengths, saturating. Their scan is all the offsets that decoding keeps.

//# include "runtime/entry.wgsl"

const_assert ITEMS == 1u;

fn run(group: u32) {
    let chunk = group * THREADS + thread;
    var sum = 0u;
//# filter unroll("k", STRIDE)
    let i = chunk * STRIDE + k;
    sum = formula_add(sum, select(0u, load_lengths_clamped(i), i < param_lengths_len()));
//# endfilter
    store_sums(chunk, sum);
}
