// Reduces items that are too wide for workgroup memory. Each thread combines a part of ITEMS by itself.

//# use launch

fn process(group: u32) {
    let part = group * THREADS + thread;
    if part * ITEMS >= max(param_len(), 1u) {
        return;
    }
    var total = Acc_from(param_initial());
    let end = min((part + 1u) * ITEMS, param_len());
    for (var i = part * ITEMS; i < end; i++) {
        total = Acc_combine(total, Acc_from(load_input(i)));
    }
    store_output(part, Acc_bits(total));
}
