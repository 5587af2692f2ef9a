// Binary search, and the merge path (Odeh, Green, Mwassi, Shmueli and Birk), which cuts the merge
// of two sorted sequences anywhere without merging them. Both end in range on any input.

// Declares `name(low, high, target)`: the first index in low..high for which `below(index, target)`
// is false, or `high`.
//# macro partition_point(name, below, Target)
fn {{ name }}(from_index: u32, to_index: u32, sought: {{ Target }}) -> u32 {
    var low = from_index;
    var high = to_index;
    while low < high {
        let middle = low + (high - low) / 2u;
        let is_below = {{ below }}(middle, sought);
        low = select(low, middle + 1u, is_below);
        high = select(middle, high, is_below);
    }
    return low;
}
//# endmacro

// The same with three loads in flight, for a thread that would else wait on memory at every step.
//# macro quartering_partition_point(name, below, Target)
fn {{ name }}(from_index: u32, to_index: u32, sought: {{ Target }}) -> u32 {
    var low = from_index;
    var high = to_index;
    while low < high {
        let step = (high - low) / 4u + 1u;
        var passed = 0u;
//#   filter unroll("k", 3)
        let reach = min((k + 1u) * step, high - low);
        passed = select(passed, reach, {{ below }}(low + reach - 1u, sought));
//#   endfilter
        low += passed;
        high = low + min(high - low, step - 1u);
    }
    return low;
}
//# endmacro

// The same, by all threads together, with arguments that they agree on. It takes few steps, so it
// suits a workgroup that has nothing else to do meanwhile. Needs `broadcast.wgsl`.
//# macro workgroup_partition_point(name, below, Target)
fn {{ name }}(from_index: u32, to_index: u32, sought: {{ Target }}) -> u32 {
    var low = from_index;
    var high = to_index;
    while low < high {
        // Odd, so that the probes spread over the cache's sets.
        let step = ((high - low - 1u) / THREADS + 1u) | 1u;
        let steps = min(thread + 1u, (high - low) / step);
        low += step * workgroup_max(select(0u, steps, {{ below }}(low + steps * step - 1u, sought)));
        high = low + min(high - low, step - 1u);
    }
    return low;
}
//# endmacro

// Declares `name(diagonal, a_len, b_len)`: how many of the first `diagonal` merged items come from
// a, where `a_first(i, j)` says whether a[i] goes before b[j]. It searches `by` halves, by quarters
// or by workgroup.
//# macro merge_path(name, a_first, by="halves")
fn {{ name }}_below(i: u32, diagonal: u32) -> bool {
    return {{ a_first }}(i, diagonal - 1u - i);
}

//# set searches = {"halves": partition_point, "quarters": quartering_partition_point, "workgroup": workgroup_partition_point}
{{ searches[by](name ~ "_within", name ~ "_below", "u32") }}

fn {{ name }}(diagonal: u32, a_len: u32, b_len: u32) -> u32 {
    return {{ name }}_within(diagonal - min(diagonal, b_len), min(diagonal, a_len), diagonal);
}
//# endmacro
