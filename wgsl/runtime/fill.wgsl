// Repeats the `param_period()` words of `pattern`. It writes the results of every empty input.

//# include "runtime/entry.wgsl"

@group(1) @binding(0) var<storage, read> pattern: array<u32>;

fn run(tile: u32) {
    for (var k = 0u; k < ITEMS; k++) {
        let i = tile * TILE + k * THREADS + thread;
        store_output(i, pattern[i % param_period()]);
    }
}
