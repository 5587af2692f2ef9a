// Scans or reduces wide items, which would not fit in workgroup memory. A tile is the ITEMS that one
// thread combines in turn, and the tree over tiles is that of `lib/chain.wgsl`, or of a reduction.

//# include "runtime/entry.wgsl"

//# set scans = ports.chain and not TOTALS
fn run(group: u32) {
    let tile = group * THREADS + thread;
    if tile * ITEMS >= max(param_len(), 1u) {
        return;
    }
    var total = {{ "Acc_identity()" if TOTALS else "Acc_from(param_initial())" }};
//# if scans
    if tile > 0u {
        total = Acc_combine(total, Acc_from(load_chain(tile)));
    }
//# endif
    let end = min((tile + 1u) * ITEMS, param_len());
    for (var i = tile * ITEMS; i < end; i++) {
        let through = Acc_combine(total, Acc_from(load_input(i)));
//# if scans
        store_output(i, Acc_bits({{ "total" if EXCLUSIVE else "through" }}));
//# endif
        total = through;
    }
//# if scans
    if end == param_len() {
        store_total(0u, Acc_bits(total));
    }
//# else
    store_{{ "chain" if TOTALS else "output" }}(tile, Acc_bits(total));
//# endif
}
