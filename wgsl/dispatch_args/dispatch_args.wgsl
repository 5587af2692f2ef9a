// Writes out what the setup dispatch has computed.

//# include "runtime/entry.wgsl"

fn run(group: u32) {
    store_args(0u, param_grid());
    store_clamped(0u, param_count());
}
