// Cut j takes slot `offset_of(j) + j`. `cut_near(slot)` is the last of every CUT_STRIDE cuts that lies before a slot,
// or else the first of all. A search for the very last would take longer than looking at those few.

//# use offsets, PartitionPoint { name: "strides_before", below: "stride_is_before", sought: "u32", by }

const CUT_STRIDE = 128u;

fn stride_is_before(stride: u32, slot: u32) -> bool {
    return offset_of(stride * CUT_STRIDE) + stride * CUT_STRIDE < slot;
}

fn cut_near(slot: u32) -> u32 {
    return (strides_before(1u, (param_cuts() - 1u) / CUT_STRIDE + 1u, slot) - 1u) * CUT_STRIDE;
}
