// How often a workgroup polls a tile's status before it recomputes that tile. No GPU promises that another
// workgroup will ever run, and Apple's and Arm's freeze if one waits for it.

const SPINS = 64u;

// Tests withhold the status of every tile, or of every nth, to force that fallback.
fn withheld(tile: u32) -> bool {
//# if hardware.tuning.withhold_every > 0
    return tile % {{ hardware.tuning.withhold_every }}u == 0u;
//# else
    return false;
//# end
}
