// Calls the action once for each item, in rounds of an item for each thread. What a round pushes to a queue waits
// in workgroup memory, so that one global atomic finds room for all of it. What does not fit goes straight out.

//# use launch
//# let queues = queues(&action)
//# let staged = Vec::from_iter(queues.iter().filter(|queue| queue.room > 0))

// A queue's length stops growing here, which is past every capacity, so that it cannot wrap.
const MOST_COUNTED = 3u << 30u;

//# for Queue { port, words, room } in &queues
// The first of so many places at the end of the queue.
fn reserve_in_{{ port }}(count: u32) -> u32 {
    if load_{{ port }}_count(0u) >= MOST_COUNTED {
        return MOST_COUNTED;
    }
    return add_{{ port }}_count(0u, count) - param_{{ port }}_before();
}

fn push_{{ port }}(bits: {{ bits_type(*words) }}) {
//#   if *room > 0
    let at = atomicAdd(&{{ port }}_pushed, 1u);
    if at < {{ room }}u {
        atomicStore(&{{ port }}_staged[word][at], bits{{ either(*words > 1, "[word]", "") }}); //# unroll word < *words
        return;
    }
//#   end
    store_{{ port }}(reserve_in_{{ port }}(1u), bits);
}
//# end

//# for Queue { port, words, room } in &staged
var<workgroup> {{ port }}_staged: array<array<atomic<u32>, {{ room }}>, {{ words }}>;
var<workgroup> {{ port }}_pushed: atomic<u32>;
var<workgroup> {{ port }}_first: atomic<u32>;
var<private> {{ port }}_waiting: u32;

fn count_{{ port }}() {
    {{ port }}_waiting = min(atomicLoad(&{{ port }}_pushed), {{ room }}u);
    if (thread == 0u) & ({{ port }}_waiting > 0u) {
        atomicStore(&{{ port }}_first, reserve_in_{{ port }}({{ port }}_waiting));
    }
}

fn flush_{{ port }}() {
    for (var at = thread; at < {{ port }}_waiting; at += THREADS) {
        var bits: {{ bits_type(*words) }};
        bits{{ either(*words > 1, "[word]", "") }} = atomicLoad(&{{ port }}_staged[word][at]); //# unroll word < *words
        store_{{ port }}(atomicLoad(&{{ port }}_first) + at, bits);
    }
}
//# end

fn process(tile: u32) {
    let count = items_in(tile);
    for (var start = 0u; start < count; start += THREADS) {
//# if !staged.is_empty()
        if thread == 0u {
            atomicStore(&{{ queue.port }}_pushed, 0u); //# for queue in &staged
        }
        workgroupBarrier();
//# end
        if start + thread < count {
            let i = tile * TILE + start + thread;
            action(load_input(i), i);
        }
//# if !staged.is_empty()
        workgroupBarrier();
        count_{{ queue.port }}(); //# for queue in &staged
        workgroupBarrier();
        flush_{{ queue.port }}(); //# for queue in &staged
//# end
    }
}
