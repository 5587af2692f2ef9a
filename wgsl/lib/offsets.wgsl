// Where segments start, held to `params.items`: as the port `offsets` says, or else every
// `params.width` items.

fn offset_of(cut: u32) -> u32 {
//# if ports.offsets
    return min(load_offsets(cut), params.items);
//# else
    return select(params.items, cut * params.width, cut <= params.items / params.width);
//# endif
}
