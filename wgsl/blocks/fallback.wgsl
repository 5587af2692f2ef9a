// The decoupled fallback (Smith, Levien and Owens). A workgroup publishes the aggregate of its own tile,
// and then polls those of others. If it has waited too long for one, it computes and publishes that
// itself. It does so with the code of its own tile, which gives the same bits and takes no more registers.
//
// The kernel declares these, which all threads call:
//
//   publish_tile(own, tile, has_tile, tag) -> Acc    computes and publishes the aggregate of `tile`
//   waits(own) -> bool                               whether the workgroup needs the aggregates of others
//   poll_tiles(own, spins) -> u32                    returns a tile that it has given up on, or NONE

//# use Broadcast {}

// Returns the aggregate that the workgroup `own` computed last.
fn with_fallback(own: u32, tag: u32) -> Acc {
    var tile = own;
    // In the loop, FXC would take `tile < param_tiles()` for a condition that varies between threads.
    var has_tile = own < param_tiles();
    var aggregate: Acc;
    var spins = SPINS;
    reset_max();
    loop {
        aggregate = publish_tile(own, tile, has_tile, tag);
        if !waits(own) {
            break;
        }
        if tile != own {
            storageBarrier();
        }
        epoch = broadcast(tag);
        let late = poll_tiles(own, spins);
        if (late == NONE) & {{ either(ends_with_own, "(tile == own)", "true") }} {
            break;
        }
        tile = select(late, own, late == NONE);
        has_tile = true;
        // The other late tiles have had the same time, so they get no second wait.
        spins = 1u;
    }
    return aggregate;
}
