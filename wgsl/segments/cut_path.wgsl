// The merge path of items and cuts. `cuts_before_slot(slot, param_cuts(), param_len())` counts the cuts before a slot
// of `balance.wgsl`.

//# use offsets, MergePath { name: "cuts_before_slot", a_first: "cut_goes_first", by }

fn cut_goes_first(cut: u32, item: u32) -> bool {
    return offset_of(cut) <= item;
}
