// How long a look-back waits before it recomputes a tile. No GPU promises that another workgroup
// will ever run, and Apple's and Arm's freeze if one waits for it.
const SPINS = {{ tuning.spins }}u;

// Tests withhold the posts of every tile, or of every nth, to force that fallback.
fn withheld(tile: u32) -> bool {
//# if tuning.withhold_every
    return tile % {{ tuning.withhold_every }}u == 0u;
//# else
    return false;
//# endif
}
