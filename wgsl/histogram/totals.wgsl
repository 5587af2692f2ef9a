// `pass_on(first, count)` adds so many of a workgroup's `tallies` to the counts. The kernel declares those, and
// `count_for(first + counter)`, which says where each goes.
//
// With tickets, the counts need not start as zeros. All workgroups meet in one word for each count, where whoever
// brings the last ticket finds the whole count. No other memory passes between them, so relaxed atomics will do.

fn pass_on(first: u32, count: u32) {
//# if tickets.is_some()
    let ticket = 1u << param_shift();
    for (var start = thread; start < count; start += 4u * THREADS) {
        // All four are under way before the first is looked at.
        var found: array<u32, 4>;
//#   unroll k < 4
        let counter = start + k * THREADS;
        if counter < count {
            found[k] = add_gathered(first + counter, ticket + atomicLoad(&tallies[counter]));
        }
//#   end
//#   unroll k < 4
        let counter = start + k * THREADS;
        if (counter < count) & (found[k] >> param_shift() == param_sharers() - 1u) {
            store_gathered(first + counter, 0u);
            store_counts(first + counter, (found[k] & (ticket - 1u)) + atomicLoad(&tallies[counter]));
        }
//#   end
    }
//# else
    for (var counter = thread; counter < count; counter += THREADS) {
        let tally = atomicLoad(&tallies[counter]);
        if tally > 0u {
            add_counts(count_for(first + counter), tally);
        }
    }
//# end
}
