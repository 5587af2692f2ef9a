// Declares `name(low, high, sought)`, a binary search. It returns the first index in `low..high` for
// which `below(index, sought)` is false, or else `high`. It ends in range on any input.

//# if by == Probes::Workgroup
//#   use Broadcast {}
//# end

fn {{ name }}(from_index: u32, to_index: u32, sought: {{ sought }}) -> u32 {
    var low = from_index;
    var high = to_index;
    while low < high {
//# if by == Probes::One
        let middle = low + (high - low) / 2u;
        let goes_right = {{ below }}(middle, sought);
        low = select(low, middle + 1u, goes_right);
        high = select(middle, high, goes_right);
//# else if by == Probes::Three
        let step = (high - low) / 4u + 1u;
        var passed = 0u;
//#   unroll k < 3
        let reach = min((k + 1u) * step, high - low);
        passed = select(passed, reach, {{ below }}(low + reach - 1u, sought));
//#   end
        low += passed;
        high = low + min(high - low, step - 1u);
//# else
        // The step is odd, so that the probes spread over the cache's sets.
        let step = ((high - low - 1u) / THREADS + 1u) | 1u;
        let steps = min(thread + 1u, (high - low) / step);
        low += step * workgroup_max(select(0u, steps, {{ below }}(low + steps * step - 1u, sought)));
        high = low + min(high - low, step - 1u);
//# end
    }
    return low;
}
