// Deals rows of `param_width()` items out to teams of `team_size()` threads, of which a workgroup has
// `teams_each()`. A team has a whole row, or one of its `parts()` if it is long. It takes ITEMS
// for each member at a time. All rows group their terms alike, so equal rows give equal bits wherever they lie.
//
//   own_team         the number of the thread's team within its workgroup, once it has called `join_team`
//   member           the number of the thread within that team
//   teammate(nth)    the thread that is member `nth` of the team
//   spacing()        how far apart the items of a row lie
//   part_of(team)    the items of a team of the whole dispatch, which may be none

struct Part {
    start: u32,
    count: u32,
}

fn team_size() -> u32 { return select(FIXED_TEAM, param_team(), FIXED_TEAM == 0u); }
fn parts() -> u32 { return select(1u, param_parts(), MAY_BE_CUT); }
fn teams_each() -> u32 { return select(THREADS / max(FIXED_TEAM, 1u), param_teams_each(), FIXED_TEAM == 0u); }

var<private> own_team: u32;
var<private> member: u32;

//# if let RowLayout::Strided { .. } = layout
// Along an axis, loads coalesce if neighbouring threads are in neighbouring teams. Teams are numbered by
// the earlier axes, then by part, and then by the later axes. Threads that are left over get no items.
fn join_team() {
    member = thread / teams_each();
    own_team = thread - member * teams_each();
}

fn teammate(nth: u32) -> u32 { return nth * teams_each() + own_team; }
fn spacing() -> u32 { return param_inner(); }

fn part_of(team: u32) -> Part {
    let line = team / param_inner();
    let row = line / parts();
    let skipped = (line - row * parts()) * param_part_width();
    let start = (row * param_width() + skipped - line) * param_inner() + team;
    let is_there = (team < param_teams()) & (start < param_items()) & (member < team_size());
    // Only a row whose items are neighbours can be short.
    let count = min(min(param_part_width(), param_width() - skipped), param_items() - start);
    return Part(start, select(0u, count, is_there));
}
//# else
// The size of a team is a power of two.
fn join_team() {
    member = thread & (team_size() - 1u);
    own_team = thread >> firstTrailingBit(team_size());
}

fn teammate(nth: u32) -> u32 { return thread - member + nth; }
fn spacing() -> u32 { return 1u; }

//#   if let RowLayout::Listed { .. } = layout
fn part_of(team: u32) -> Part {
    let ends = min(vec2(load_offsets_clamped(team), load_offsets_clamped(team + 1u)), vec2(param_items()));
    return Part(ends.x, select(0u, formula_subtract(ends.y, ends.x), team < param_teams()));
}
//#   else
fn part_of(team: u32) -> Part {
    let row = team / parts();
    let skipped = (team - row * parts()) * param_part_width();
    let start = select(param_items(), min(row * param_width(), param_items()), team < param_teams());
    let in_row = min(param_width(), param_items() - start);
    return Part(start + min(skipped, in_row), min(in_row - min(skipped, in_row), param_part_width()));
}
//#   end
//# end

// The most items that a team of this workgroup has, given the thread's own `part`. All threads must call it.
//# if let RowLayout::Listed { .. } = layout
//#   use Broadcast {}
fn longest(part: Part) -> u32 { return broadcast(part.count); }
fn row_start(team: u32) -> u32 { return part_of(team).start; }
//# else
fn longest(part: Part) -> u32 { return select(param_part_width(), 0u, param_items() == 0u); }
// These rows start at multiples of their width, which a remainder takes off an index.
fn row_start(team: u32) -> u32 { return 0u; }
//# end
