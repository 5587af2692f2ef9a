// Fills `param_k()` places for each segment, which are interleaved as the segments are.

//# use launch, offsets, outputs

const_assert ITEMS == 1u;

fn process(tile: u32) {
    let place = tile * TILE + thread;
    if !in_bounds(place) {
        return;
    }
    let line = place / param_inner();
    // The first of the interleaved segments starts where their cut is.
    let cut = line / param_k() * param_inner();
    let nth = line % param_k();
    let start = offset_of(cut) + place % param_inner();
//# if let Found::Picked { best } = &found
    let index = load_best(place){{ last_word(best.words()) }};
//# else
    var index = ~0u;
    if nth < formula_subtract(end_of(cut), offset_of(cut)) {
        index = load_order(start + nth * param_inner());
    }
//# end
    // Malformed offsets can leave any index.
    let is_winner = (index < param_items()) & is_within_k(cut + place % param_inner(), nth);
    store_winner(place, select(~0u, index, is_winner), (index - start) / param_inner());
}
