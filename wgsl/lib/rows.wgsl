// Deals rows of `param_width()` items out to teams of TEAM threads. A team has a whole row, or one of
// its `param_parts()` parts if it is long, and takes STEP items of that at a time. How terms are
// grouped follows from the width alone, so equal rows give equal bits wherever they lie.

const_assert THREADS % TEAM == 0u;
const TEAMS = THREADS / TEAM;
const STEP = TEAM * ITEMS;

struct Part {
    start: u32,
    count: u32,
}

// The items of the team with this number, which may be none.
fn part_of(team: u32) -> Part {
    var row = team;
    var skipped = 0u;
//# if TEAM == THREADS or values.k
    row = team / param_parts();
    skipped = team % param_parts() * param_part_width();
//# endif
    let start = select(param_items(), min(row * param_width(), param_items()), team < param_teams());
    let in_row = min(param_width(), param_items() - start);
    return Part(start + min(skipped, in_row), min(in_row - min(skipped, in_row), param_part_width()));
}

fn initial() -> Acc {
    return {{ "Acc_from(param_initial())" if values.initial else "Acc_identity()" }};
}

// Stores the `nth` of a team's `k` results. If they are the ranked keys that have won in segments
// of `param_span()` items, which lie `param_stride()` apart, it stores what the caller wants of those.
//# if values.span
//#   include "lib/winners.wgsl"
//# endif
fn store_result(team: u32, nth: u32, k: u32, result: Acc) {
    if team < param_teams() {
//# if values.span
        let index = result[{{ Acc.words - 1 }}];
        let place = (team / param_stride() * k + nth) * param_stride() + team % param_stride();
        store_winner(place, index, index / param_stride() % param_span());
//# else
        store_output(team * k + nth, Acc_bits(result));
//# endif
    }
}
