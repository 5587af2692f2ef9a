// `offset_of(cut)` is the index of the item that a cut lies before, held to `param_items()`.

fn offset_of(cut: u32) -> u32 {
//# if let Starts::Listed { .. } = starts
    return min(load_offsets(cut), param_items());
//# else
    return select(param_items(), cut * param_width(), cut <= param_items() / param_width());
//# end
}
