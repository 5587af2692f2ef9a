// Repeats a pattern of words. It writes the results of every empty input.

//# use launch

fn process(tile: u32) {
    for (var k = 0u; k < ITEMS; k++) {
        let i = tile * TILE + k * THREADS + thread;
        store_output(i, pattern[i % param_period()]);
    }
}
