// Copies a scalar out of a uniform buffer, or from a dynamic offset.

//# use launch

struct Tail {
    word{{ k }}: u32, //# for k in 0..tail_words
}

// For skipped words the index wraps, and the store is dropped.
fn process(group: u32) {
//# if head.is_some()
    for (var k = 0u; k < 4u * HEAD_VECTORS; k++) {
        store_output(k - param_skipped(), head[k / 4u][k % 4u]);
    }
//# end
    store_output({{ 4 * head_vectors + k }}u - param_skipped(), tail.word{{ k }}); //# for k in 0..tail_words
}
