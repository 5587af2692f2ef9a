// Scans items that are too wide for workgroup memory. Each thread scans a part of ITEMS by itself.

//# use launch

fn process(group: u32) {
    let part = group * THREADS + thread;
    if part * ITEMS >= max(param_len(), 1u) {
        return;
    }
    var total = Acc_from(param_initial());
    if part > 0u {
        total = Acc_combine(total, Acc_from(load_prefixes(part)));
    }
    let end = min((part + 1u) * ITEMS, param_len());
    for (var i = part * ITEMS; i < end; i++) {
        let through = Acc_combine(total, Acc_from(load_input(i)));
        store_output(i, Acc_bits({{ either(exclusive, "total", "through") }}));
        total = through;
    }
    if end == param_len() {
        store_total(0u, Acc_bits(total));
    }
}
