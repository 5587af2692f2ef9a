// Copies a scalar result to where the user wants it, with each word held to `param_limit()`.
// With no input, the result is that limit itself.

//# include "runtime/entry.wgsl"

fn run(group: u32) {
    for (var i = 0u; i < param_output_len(); i++) {
        store_output(i, min({{ "load_input(i)" if ports.input else "~0u" }}, param_limit()));
    }
}
