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

// These give the thread's team within the workgroup, its place in that, the thread in the `nth` place,
// how far apart a row's items lie, and the items of the team with a number, which may be none.
//# if values.inner
// Along an axis, loads coalesce if neighbouring threads are in neighbouring teams. Those are numbered by
// the axes before, by part, and by the axes after.
fn own_team() -> u32 { return thread % TEAMS; }
fn member() -> u32 { return thread / TEAMS; }
fn teammate(nth: u32) -> u32 { return nth * TEAMS + own_team(); }
fn spacing() -> u32 { return param_inner(); }

fn part_of(team: u32) -> Part {
    let line = team / param_inner();
    let skipped = line % param_parts() * param_part_width();
    let start = (line / param_parts() * param_width() + skipped) * param_inner() + team % param_inner();
    let is_there = (team < param_teams()) & (start < param_items());
    return Part(start, select(0u, min(param_part_width(), param_width() - skipped), is_there));
}
//# else
fn own_team() -> u32 { return thread / TEAM; }
fn member() -> u32 { return thread % TEAM; }
fn teammate(nth: u32) -> u32 { return own_team() * TEAM + nth; }
fn spacing() -> u32 { return 1u; }

fn part_of(team: u32) -> Part {
    var row = team;
    var skipped = 0u;
//#   if TEAM == THREADS or values.k
    row = team / param_parts();
    skipped = team % param_parts() * param_part_width();
//#   endif
    let start = select(param_items(), min(row * param_width(), param_items()), team < param_teams());
    let in_row = min(param_width(), param_items() - start);
    return Part(start + min(skipped, in_row), min(in_row - min(skipped, in_row), param_part_width()));
}
//# endif

fn initial() -> Acc {
    return {{ "Acc_from(param_initial())" if values.initial else "Acc_identity()" }};
}

// Stores the `nth` of a team's `k` results. If they are the ranked keys that have won in segments
// of `param_span()` items, it stores what the caller wants of those.
//# if values.span
//#   include "lib/winners.wgsl"
//# endif
fn store_result(team: u32, nth: u32, k: u32, result: Acc) {
    if team < param_teams() {
        let place = (team / spacing() * k + nth) * spacing() + team % spacing();
//# if values.span
        let index = result[{{ Acc.words - 1 }}];
        store_winner(place, index, index / spacing() % param_span());
//# else
        store_output(place, Acc_bits(result));
//# endif
    }
}
