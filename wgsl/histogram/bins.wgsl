// Finds an item's bin: `bin_of(bits)`, which is `param_bins()` or more if it has none.
// Comparing encoded keys puts NaN outside every range.

//# use encoding

// Which of the counts item `i` adds to, if that is in range. Each of CHANNELS has its bins side by side.
fn count_of(bits: Key, i: u32) -> u32 {
    let bin = bin_of(bits);
    return select(~0u, i % CHANNELS * param_bins() + bin, (CHANNELS == 1u) | (bin < param_bins()));
}

// -0.0 counts as 0.0.
fn key_of(bits: Key) -> Key {
    return encode(select(bits, Key(0u), FLOAT && all(bits == SIGN)));
}

//# if let Edges::Given { .. } = edges

fn edge_is_reached(edge: u32, key: Key) -> bool {
    return !precedes(key, key_of(load_edges(edge)));
}

//#   use PartitionPoint { name: "edges_reached", below: "edge_is_reached", sought: "Key", by: Probes::One }

fn bin_of(bits: Key) -> u32 {
    let key = key_of(bits);
    let is_last = {{ either(inclusive, "all(key == key_of(load_edges(param_bins())))", "false") }};
    return select(edges_reached(0u, param_edges_len(), key), param_bins(), is_last) - 1u;
}
//# else
fn bin_of(bits: Key) -> u32 {
    let key = key_of(bits);
    let is_inside = !precedes(key, key_of(param_low())) & precedes(key, key_of(param_high()));
    let outside = {{ either(inclusive, "select(~0u, param_bins() - 1u, all(key == key_of(param_high())))", "~0u") }};
    return select(outside, even_bin(bits), is_inside);
}

//#   if let Edges::Floats { searches, .. } = *edges
//#     if searches
fn start_is_reached(bin: u32, key: Key) -> bool {
    return load_starts(bin) <= key;
}

//#       use PartitionPoint { name: "starts_reached", below: "start_is_reached", sought: "Key", by: Probes::One }

//#     end
// The two estimates lie either side of the exact bin, however the device rounds. Where they
// differ, the bins' exact starts decide.
fn even_bin(bits: u32) -> u32 {
    let factors = bitcast<vec3f>(param_factors());
    let estimates = vec2u(bitcast<f32>(bits) * factors.x + factors.yz);
    let bounds = min(estimates, vec2(param_bins() - 1u));
//#     if searches
    return starts_reached(bounds.x + 1u, bounds.y + 1u, key_of(bits)) - 1u;
//#     else
    // Items that are in no doubt all load the first start, which they reach, in one broadcast.
    let start = load_starts(select(0u, bounds.y, bounds.x < bounds.y));
    return bounds.y - u32(key_of(bits) < start);
//#     end
}
//#   else if encoding.key_words == 1
// The factors are bins / range, rounded up to 64 fractional bits. The error in the product stays
// below 1 / range, so its whole part is exact.
fn even_bin(bits: u32) -> u32 {
    let distance = bits - param_low();
    let factors = param_factors();
    var bin = distance * factors.z;
    if (factors.x | factors.y) != 0u {
        let middle = distance * factors.y;
        bin += multiply_high(distance, factors.y) + u32(middle + multiply_high(distance, factors.x) < middle);
    }
    return bin;
}
//#   else
// (a + b) mod range, and then whether it wrapped. Both are below the range.
fn plus_modulo(a: Key, b: Key, range: Key) -> vec3u {
    let room = subtract_64(range, b);
    let wraps = !precedes(a, room);
    return vec3(subtract_64(a, select(subtract_64(Key(0u), b), room, wraps)), u32(wraps));
}

// distance * bins / range by long multiplication, with the remainder kept below the range.
fn even_bin(bits: Key) -> u32 {
    let distance = subtract_64(bits, param_low());
    let range = subtract_64(param_high(), param_low());
    var rest = Key(0u);
    var bin = 0u;
    for (var bit = 1u << firstLeadingBit(param_bins()); bit > 0u; bit /= 2u) {
        let doubled = plus_modulo(rest, rest, range);
        let added = plus_modulo(doubled.xy, select(Key(0u), distance, (param_bins() & bit) != 0u), range);
        rest = added.xy;
        bin = 2u * bin + doubled.z + added.z;
    }
    return bin;
}
//#   end
//# end
