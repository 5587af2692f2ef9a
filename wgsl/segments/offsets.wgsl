// `offset_of(cut)` is the index of the item that a cut lies before, and `end_of(segment)` that of the item after a
// segment. Both are held to `param_items()`.

fn given_offset(cut: u32) -> u32 {
//# if let Starts::Even { .. } = starts
    return select(param_items(), cut * param_width(), cut <= param_items() / param_width());
//# else if let Starts::Summed { between: Some(_), .. } = starts
    let known = cut / param_stride();
    var sum = select(load_sums_clamped(known - 1u), 0u, known == 0u);
    for (var segment = known * param_stride(); segment < cut; segment++) {
        sum = formula_add(sum, load_lengths(segment));
    }
    return min(sum, param_items());
//# else if let Starts::Summed { .. } = starts
    return select(min(load_sums_clamped(cut - 1u), param_items()), 0u, cut == 0u);
//# else
    return min(load_offsets(cut), param_items());
//# end
}

fn offset_of(cut: u32) -> u32 {
    return {{ either(is_mirrored, "param_items() - given_offset(param_cuts() - 1u - cut)", "given_offset(cut)") }};
}

fn end_of(segment: u32) -> u32 {
//# if let Starts::Ranges { .. } = starts
    return min(load_ends(segment), param_items());
//# else
    return offset_of(segment + 1u);
//# end
}

// Whether the items after so many cuts lie between two segments.
fn is_gap(cuts_before: u32) -> bool {
    return HAS_GAPS & (cuts_before % 2u == 0u);
}
