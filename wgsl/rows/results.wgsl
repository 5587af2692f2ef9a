// `store_result` stores the `nth` of a team's `k` results. It needs `teams.wgsl`.

//# if let Self::Winners { outputs, .. } = this
//#   use outputs
//# end

fn store_result(team: u32, nth: u32, k: u32, result: Acc) {
    if team < param_teams() {
        let place = (team / spacing() * k + nth) * spacing() + team % spacing();
//# if let Self::Winners { index_word, .. } = this
        let index = result[{{ index_word }}];
        store_winner(place, select(~0u, index, is_within_k(team, nth)), (index - row_start(team)) / spacing() % param_span());
//# else
        store_output(place, Acc_bits(result));
//# end
    }
}
