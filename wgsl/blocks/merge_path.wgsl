// The merge path (Odeh, Green, Mwassi, Shmueli and Birk) cuts the merge of two sorted lists anywhere,
// without merging them. `name(diagonal, a_len, b_len)` returns how many of the first `diagonal` merged
// items come from a, given that `a_first(i, j)` says whether a[i] goes before b[j].

//# let (within, below) = (&format!("{name}_within"), &format!("{name}_below"))
//# use PartitionPoint { name: within, below, sought: "u32", by }

fn {{ name }}_below(i: u32, diagonal: u32) -> bool {
    return {{ a_first }}(i, diagonal - 1u - i);
}

fn {{ name }}(diagonal: u32, a_len: u32, b_len: u32) -> u32 {
    return {{ name }}_within(diagonal - min(diagonal, b_len), min(diagonal, a_len), diagonal);
}
