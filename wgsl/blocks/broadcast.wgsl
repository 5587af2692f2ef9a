// `broadcast` and `workgroup_max` give all threads one value, on which they may then branch around
// barriers. Every thread of the workgroup must make each call.
//
// Metal's compiler may take a barrier to leave workgroup memory alone (wgpu issue 4500). A thread that
// has skipped a store then reuses what it loaded before the barrier. So the word is atomic, or every
// thread stores. Firefox before 149 has no uniform load of an atomic, so browsers take the second way.

//# if hardware.is_browser()
var<workgroup> offered: array<u32, THREADS>;
//# else
var<workgroup> offered: atomic<u32>;
//# end

// Thread 0's `x`.
fn broadcast(x: u32) -> u32 {
//# if hardware.is_browser()
    offered[thread] = x;
    return workgroupUniformLoad(&offered[0]);
//# else
    if thread == 0u {
        atomicStore(&offered, x);
    }
    return workgroupUniformLoad(&offered);
//# end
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
//# if hardware.is_browser()
    workgroupBarrier();
    let greatest = broadcast(atomicLoad(&running_max));
//# else
    let greatest = workgroupUniformLoad(&running_max);
//# end
    if greatest > 0u {
        reset_max();
        workgroupBarrier();
    }
    return greatest;
}
