// The input as `deal.wgsl` leaves it. Each tile keeps its stretch of `dealt`, where its items lie in order of
// bucket, and otherwise as before. Those of one tile and one bucket are a piece, and `piece_ends` says where in
// its tile each ends.

//# use sampled

fn piece_number(tile: u32, bucket: u32) -> u32 {
    return bucket * param_most_tiles() + tile;
}
