// Items that are grouped by slice are cut into stretches of at most `param_stretch()`, each within one slice. Their
// numbers follow from where the slices start, which leaves a few stretches empty.

fn first_stretch(slice: u32) -> u32 {
    return load_starts(slice) / param_stretch() + slice;
}
