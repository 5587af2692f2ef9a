// An entry is a ranked key, of which only the bits in `param_mask()` count. No two entries are equal, so every
// way of sorting them gives the one stable order.

//# use Ranked { encoding: &encoding }

fn masked(entry: Ranked) -> Ranked {
    return entry & Ranked(param_mask(), ~0u);
}
