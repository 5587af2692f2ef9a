// Copies a scalar result to where the user wants it, with each word held to `params.most`.
// With nothing to copy from, the result is that limit itself.

//# include "runtime/entry.wgsl"

fn run(group: u32) {
    for (var i = 0u; i < params.output_len; i++) {
        store_output(i, select(params.most, min(load_input(i), params.most), i < params.input_len));
    }
}
