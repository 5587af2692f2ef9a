var<uniform> upsweep_launch: vec2<u32>;

// The length of the input that the kernel runs over.
fn upsweep_len() -> u32 {
    return upsweep_launch.x;
}

// The item of an invocation. Spare invocations get the length or more.
fn upsweep_item(global_invocation_id: vec3<u32>) -> u32 {
    let row = global_invocation_id.y * upsweep_launch.y;
    let item = row + global_invocation_id.x;
    if item < row {
        return 0xffffffffu;
    }
    return item;
}
