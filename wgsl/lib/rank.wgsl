// Ranks the items of a tile by one digit, stably. It needs at least RADIX threads.
//
//   digit_at(k) -> u32    of the thread's item k, at `digit_shift`
//   staged_words          how much of `arena` the caller wants for itself afterwards
//
// Each team of 32 threads has a stretch of the tile and a row of counters to itself, and ranks an
// item from each thread at a time. Subgroups narrower than a team take turns at its row.

//# macro rank(digit_at, staged_words, prefix="")
//# filter instance(prefix, {"digit_at": digit_at, "staged_words": staged_words})
//# include "lib/broadcast.wgsl"

const_assert THREADS >= RADIX && THREADS % 32u == 0u && ITEMS < 32u;
const TEAMS = THREADS / 32u;
const COUNT = 0xfffu;

// The rows of counters. Once the ranks are known, callers stage items here.
var<workgroup> arena: array<atomic<u32>, max(TEAMS * RADIX, staged_words)>;

var<private> ranks: array<u32, ITEMS>;

//# set turns = 32 // MIN_SUBGROUP if SUBGROUPS and MIN_SUBGROUP < 32 else 1
//# set width = "min(lanes, 32u)" if turns > 1 else "32u"
var<private> first_position: u32;
var<private> team_row: u32;

fn join_team() {
    let width = {{ width }};
    first_position = thread / width * width * ITEMS + thread % width;
    team_row = thread / 32u * RADIX;
}

// Where in the tile the thread's item k lies.
fn position(k: u32) -> u32 {
    return first_position + k * {{ width }};
}

// `x`, in a form that the compiler cannot recognise. It would keep all that it has derived from `x`
// in registers, and past 64 of those a multiprocessor holds half as many threads.
fn opaque(x: u32) -> u32 {
    return x + param_zero();
}

fn clear_counters() {
//# filter unroll("k", 8)
    atomicStore(&arena[k * THREADS + thread], 0u);
//# endfilter
    workgroupBarrier();
}

//# macro in_turns()
//#   if turns > 1
    for (var turn = 0u; turn < {{ turns }}u; turn++) {
        if thread % 32u / {{ width }} == turn {
{{ caller() }}
        }
        workgroupBarrier();
    }
//#   else
{{ caller() }}
//#   endif
//# endmacro

//# if GUESS
// NVIDIA's compiler wraps an atomic in a vote and a branch if it can see that all lanes add the same.
fn one() -> u32 {
    return 1u + (thread & param_zero());
}

// Ranks equal digits in whatever order the atomics take.
fn rank_in_any_order() {
//#   filter unroll("k", ITEMS)
    ranks[k] = atomicAdd(&arena[team_row + digit_at(k)], one());
//#   endfilter
    workgroupBarrier();
}

// Some GPUs serve the lanes of one atomic in rising order, which makes a bare increment a stable
// rank. None promises to, so each item also swaps (position, rank + 1) into its counter. If every
// item gets back a lower position and its own rank, the ranks are right, however they came about.
fn guess_ranks() -> bool {
    var overtaken = false;
    var mismatch = 0u;
    let team_start = thread / 32u * 32u * ITEMS;
//#   call in_turns()
//#     filter unroll("k", ITEMS)
        let counter = &arena[team_row + digit_at(k)];
        let rank = atomicAdd(counter, one()) & COUNT;
        // The position + 1 from bit 22 up, and the rank + 1 twice: as proof from bit 12, and as the count.
        let stamp = ((position(k) - team_start + 1u) << 22u) + (rank + 1u) * 0x1001u;
        let previous = atomicExchange(counter, stamp);
        overtaken |= previous > stamp;
        mismatch |= (previous >> 12u) ^ rank;
        ranks[k] = rank;
//#     endfilter
//#   endcall
    let disproved = overtaken || (mismatch & 0x3ffu) != 0u || {{ "true" if tuning.disprove else "false" }};
    return workgroup_max(u32(disproved)) == 0u;
}
//# endif

//# if SUBGROUPS
//#   include "lib/lanes.wgsl"

// The lanes of the team whose `vote` is `digit`, by a ballot for each bit.
fn voters_for(digit: u32, vote: u32) -> u32 {
    {{ "const team = 0u" if MAX_SUBGROUP <= 32 or SHORT_BALLOTS else "let team = team_of(lane)" }};
    var voters = subgroupBallot(true)[team];
//#   filter unroll("bit", 8)
    let ayes = subgroupBallot((vote & (1u << bit)) != 0u)[team];
    voters &= ayes ^ select(~0u, 0u, (digit & (1u << bit)) != 0u);
//#   endfilter
    return voters;
}

// The last of the lanes with the same digit counts for all. They must meet again after its branch,
// which nothing promises, so the self-check tries it.
fn match_rank(digit: u32) -> u32 {
    var peers = voters_for(digit, digit);
//#   if SHORT_BALLOTS and MAX_SUBGROUP > 32
    // Ballots hold only the first team, so it votes again on behalf of the second.
    const_assert MAX_SUBGROUP == 64u;
    if lanes == 64u {
        peers = select(peers, voters_for(digit, subgroupShuffle(digit, lane | 32u)), lane >= 32u);
    }
//#   endif
    let below = members_below(peers, lane);
    let leader = last_member(peers, lane);
    var first = 0u;
    if lane == leader {
        first = atomicAdd(&arena[team_row + digit], below + 1u);
    }
    return subgroupShuffle(first, leader) + below;
}
//# else
// Half a team at a time sets its bits in the top of the counters, which shows each thread its peers.
fn match_rank(digit: u32) -> u32 {
    let counter = &arena[team_row + digit];
    let member = 16u + (thread & 15u);
    var rank = 0u;
    for (var half = 0u; half < 32u; half += 16u) {
        let my_turn = (thread & 16u) == half;
        if my_turn {
            atomicAdd(counter, (1u << member) + 1u);
        }
        workgroupBarrier();
        if my_turn {
            let seen = atomicLoad(counter);
            rank = (seen & COUNT) - countOneBits(seen >> member);
        }
        workgroupBarrier();
        if my_turn {
            atomicSub(counter, 1u << member);
        }
    }
    return rank;
}
//# endif

// Unrolled whole, this would take a third of the time to compile a sort, and more with FXC. So a loop
// takes a share of the digits off the front of `ranks`, and puts their ranks on the back.
//# set most = tuning.rank_parts
//# set parts = ITEMS if not SUBGROUPS else 1 if ITEMS <= most or ITEMS % 2 == 1 else most if ITEMS % most == 0 else 2
//# set share = ITEMS // parts
fn match_ranks() {
//# filter unroll("k", ITEMS)
    ranks[k] = digit_at(k);
//# endfilter
//# call in_turns()
    for (var part = 0u; part < opaque({{ parts }}u); part++) {
//#   for k in range(share)
        let found{{ k }} = match_rank(ranks[{{ k }}]);
//#   endfor
//#   filter unroll("k", ITEMS - share)
        ranks[k] = ranks[k + {{ share }}u];
//#   endfilter
//#   for k in range(share)
        ranks[{{ ITEMS - share + k }}] = found{{ k }};
//#   endfor
    }
//# endcall
    workgroupBarrier();
}

// Whether so many neighbours share a digit that a guess's atomics would queue up. Only thread 0 knows.
fn looks_skewed() -> bool {
    var twins = 0u;
//# if GUESS and SUBGROUPS
    if subgroup == 0u {
//#   filter unroll("k", tuning.skew_samples | at_most(ITEMS))
        twins += u32(digit_at(k) == subgroupShuffleXor(digit_at(k), 3u));
//#   endfilter
        twins = subgroupAdd(twins);
    }
    return twins > lanes;
//# else
    return false;
//# endif
}

// The counters are clear.
fn rank_in_teams(skewed: bool) {
//# if GUESS
    if !skewed {
        if guess_ranks() {
            return;
        }
        clear_counters();
    }
//# endif
    match_ranks();
}

// Once the teams have ranked their items: how many in the tile have the digit `thread`.
fn digit_count() -> u32 {
    var count = 0u;
    if thread < RADIX {
//# filter unroll("team", THREADS // 32)
        count += atomicLoad(&arena[team * RADIX + thread]) & COUNT;
//# endfilter
    }
    return count;
}

// Turns ranks within a team into ranks within the tile, given where the digit `thread` starts.
fn rank_in_tile(digit_start: u32) {
    if thread < RADIX {
        var start = digit_start;
//# filter unroll("team", THREADS // 32)
        start += atomicExchange(&arena[team * RADIX + thread], start) & COUNT;
//# endfilter
    }
    workgroupBarrier();
    digit_shift = opaque(digit_shift);
//# filter unroll("k", ITEMS)
    ranks[k] += atomicLoad(&arena[team_row + digit_at(k)]);
//# endfilter
}
//# endfilter
//# endmacro
