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

//   own_team()       the number of the thread's team within its workgroup
//   member()         the number of the thread within its team
//   teammate(nth)    the thread that is member `nth` of this team
//   spacing()        how far apart the items of a row lie
//   part_of(team)    the items of a team of the whole dispatch, which may be none
//# if let RowLayout::Strided { .. } = layout
// Along an axis, loads coalesce if neighbouring threads are in neighbouring teams. Teams are numbered by
// the earlier axes, then by part, and then by the later axes.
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
//#   if may_be_cut
    row = team / param_parts();
    skipped = team % param_parts() * param_part_width();
//#   end
    let start = select(param_items(), min(row * param_width(), param_items()), team < param_teams());
    let in_row = min(param_width(), param_items() - start);
    return Part(start + min(skipped, in_row), min(in_row - min(skipped, in_row), param_part_width()));
}
//# end

fn initial() -> Acc {
    return {{ either(initial.is_some(), "Acc_from(param_initial())", "Acc_identity()") }};
}
