// `broadcast` and `workgroup_max` give all threads one value, on which they may then branch around
// barriers. Every thread of the workgroup must make each call.
//
// No other block loads a plain word that one thread has stored at a fixed address. Metal hoists such a
// load over the barrier (wgpu issue 4500) unless it is atomic, and Firefox before 149 refuses the
// atomic one. So browsers, which must work around Metal themselves, get the plain load.

//# if BROWSER
var<workgroup> broadcast_word: u32;
//# else
var<workgroup> broadcast_word: atomic<u32>;
//# endif

// Thread 0's `x`.
fn broadcast(x: u32) -> u32 {
    if thread == 0u {
        {{ "broadcast_word = x" if BROWSER else "atomicStore(&broadcast_word, x)" }};
    }
    return workgroupUniformLoad(&broadcast_word);
}

// Zero between calls of `workgroup_max`.
var<workgroup> running_max: atomic<u32>;

// A kernel calls this once, a barrier ahead of its first `workgroup_max`.
fn reset_max() {
    if thread == 0u {
        atomicStore(&running_max, 0u);
    }
}

// The greatest `x`. It is cheapest if most are 0.
fn workgroup_max(x: u32) -> u32 {
    if x > 0u {
        atomicMax(&running_max, x);
    }
//# if BROWSER
    workgroupBarrier();
    let greatest = broadcast(atomicLoad(&running_max));
//# else
    let greatest = workgroupUniformLoad(&running_max);
//# endif
    if greatest > 0u {
        reset_max();
        workgroupBarrier();
    }
    return greatest;
}
