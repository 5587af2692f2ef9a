// Where segments start, held to `param_items()`: as the port `offsets` says, or else every
// `param_width()` items.

fn offset_of(cut: u32) -> u32 {
//# if ports.offsets
    return min(load_offsets(cut), param_items());
//# else
    return select(param_items(), cut * param_width(), cut <= param_items() / param_width());
//# endif
}
