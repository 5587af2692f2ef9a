// Copies a scalar result to where the user wants it.

//# use launch

fn process(group: u32) {
    for (var i = 0u; i < param_output_len(); i++) {
        store_output(i, min({{ either(input.is_some(), "load_input(i)", "~0u") }}, param_limit()));
    }
}
