// Copies a scalar out of a UNIFORM or a storage buffer, but for the `param_skipped()` words before it.
// The last words have a binding that ends where the scalar does, because the buffer may too.

//# include "runtime/entry.wgsl"

struct Tail {
//# for k in range(TAIL_WORDS)
    word{{ k }}: u32,
//# endfor
}
@group(1) @binding(0) var<{{ "uniform" if UNIFORM else "storage, read" }}> tail: Tail;
//# if HEAD_VECTORS
@group(1) @binding(1) var<{{ "uniform" if UNIFORM else "storage, read" }}> head: array<vec4u, HEAD_VECTORS>;
//# endif

// For skipped words the index wraps, and the store is dropped.
fn run(group: u32) {
//# if HEAD_VECTORS
    for (var k = 0u; k < 4u * HEAD_VECTORS; k++) {
        store_output(k - param_skipped(), head[k / 4u][k % 4u]);
    }
//# endif
//# for k in range(TAIL_WORDS)
    store_output({{ 4 * HEAD_VECTORS + k }}u - param_skipped(), tail.word{{ k }});
//# endfor
}
