// Ranks the items of a tile by one digit, stably. It needs at least RADIX threads. The kernel declares:
//
//   digit_at(k) -> u32    the digit of the thread's item k, at `digit_shift`
//   STAGED_WORDS          how much of `arena` the kernel wants for itself afterwards
//
// Each team of 32 threads has a stretch of the tile and RADIX counters to itself, and ranks an item from
// each thread at a time. Subgroups narrower than a team take turns at its counters.

//# use Broadcast {}, Radix {}

const_assert THREADS >= RADIX && THREADS % 32u == 0u && ITEMS < 32u;
const TEAMS = THREADS / 32u;
const COUNT = 0xfffu;

// The teams' counters. Once the ranks are known, callers stage items here.
var<workgroup> arena: array<atomic<u32>, max(TEAMS * RADIX, STAGED_WORDS)>;

var<private> ranks: array<u32, ITEMS>;

//# let turns = either(SUBGROUPS && MIN_SUBGROUP < 32, 32 / MIN_SUBGROUP, 1)
//# let width = either(turns > 1, "min(lanes, 32u)", "32u")
var<private> first_position: u32;
var<private> team_counters: u32;

// The items of each thread.
var<private> held: u32;

// The teams share `count` items. The kernel must make the padding after those rank last.
fn join_team(count: u32) {
    let width = {{ width }};
    held = {{ either(is_partial, "(count + THREADS - 1u) / THREADS", "ITEMS") }};
    first_position = thread / width * width * held + thread % width;
    team_counters = thread / 32u * RADIX;
}

fn holds(k: u32) -> bool {
    return {{ either(is_partial, "k < held", "true") }};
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
    atomicStore(&arena[k * THREADS + thread], 0u); //# unroll k < 8
    workgroupBarrier();
}

// NVIDIA's compiler wraps an atomic in a vote and a branch if it can see that all lanes add the same.
fn one() -> u32 {
    return 1u + (thread & param_zero());
}

// Ranks equal digits in whatever order the atomics take.
fn rank_in_any_order() {
    ranks[k] = atomicAdd(&arena[team_counters + digit_at(k)], one()); //# unroll k < ITEMS
    workgroupBarrier();
}

// Some GPUs serve the lanes of one atomic in rising order, which makes a bare increment a stable
// rank. None promises to, so each item also swaps (position, rank + 1) into its counter. If every
// item gets back a lower position and its own rank, the ranks are right, however they came about.
fn guess_ranks() -> bool {
    var overtaken = false;
    var mismatch = 0u;
    let team_start = thread / 32u * 32u * held;
    for (var turn = 0u; turn < {{ turns }}u; turn++) { if thread % 32u / {{ width }} == turn { //# if turns > 1
//#   unroll k < ITEMS
    if holds(k) {
        let counter = &arena[team_counters + digit_at(k)];
        let rank = atomicAdd(counter, one()) & COUNT;
        // The position + 1 from bit 22 up, and the rank + 1 twice: as proof from bit 12, and as the count.
        let stamp = ((position(k) - team_start + 1u) << 22u) + (rank + 1u) * 0x1001u;
        let previous = atomicExchange(counter, stamp);
        overtaken |= previous > stamp;
        mismatch |= (previous >> 12u) ^ rank;
        ranks[k] = rank;
    }
//#   end
    } workgroupBarrier(); } //# if turns > 1
    let disproved = overtaken || (mismatch & 0x3ffu) != 0u || {{ hardware.tuning.disprove }};
    return workgroup_max(u32(disproved)) == 0u;
}

//# if SUBGROUPS
//#   use Lanes {}

// The lanes of the team whose `vote` is `digit`, by a ballot for each bit.
fn voters_for(digit: u32, vote: u32) -> u32 {
    {{ either(MAX_SUBGROUP <= 32 || hardware.has_short_ballots(), "const team = 0u", "let team = team_of(lane)") }};
    var voters = subgroupBallot(true)[team];
//#   unroll bit < 8
    let ayes = subgroupBallot((vote & (1u << bit)) != 0u)[team];
    voters &= ayes ^ select(~0u, 0u, (digit & (1u << bit)) != 0u);
//#   end
    return voters;
}

// The last of the lanes with the same digit counts for all. They must meet again after its branch,
// which nothing promises, so the self-check tries it.
fn match_rank(digit: u32, is_held: bool) -> u32 {
    if !is_held {
        return 0u;
    }
    var peers = voters_for(digit, digit);
//#   if hardware.has_short_ballots() && MAX_SUBGROUP > 32
    // Ballots hold only the first team, so it votes again on behalf of the second.
    const_assert MAX_SUBGROUP == 64u;
    if lanes == 64u {
        peers = select(peers, voters_for(digit, subgroupShuffle(digit, lane | 32u)), lane >= 32u);
    }
//#   end
    let below = members_below(peers, lane);
    let leader = last_member(peers, lane);
    var first = 0u;
    if lane == leader {
        first = atomicAdd(&arena[team_counters + digit], below + 1u);
    }
    return subgroupShuffle(first, leader) + below;
}
//# else
// Half a team at a time sets its bits in the top of the counters, which shows each thread its peers.
fn match_rank(digit: u32, is_held: bool) -> u32 {
    let counter = &arena[team_counters + digit];
    let member = 16u + (thread & 15u);
    var rank = 0u;
    for (var half = 0u; half < 32u; half += 16u) {
        let my_turn = is_held & ((thread & 16u) == half);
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
//# end

// Unrolled whole, this would take a third of the time to compile a sort, and more with FXC. So a loop
// takes a share of the digits off the front of `ranks`, and puts their ranks on the back.
//# let parts = if SUBGROUPS { rank_parts(ITEMS) } else { ITEMS }
//# let share = ITEMS / parts
fn match_ranks() {
    ranks[k] = digit_at(k); //# unroll k < ITEMS
    for (var turn = 0u; turn < {{ turns }}u; turn++) { if thread % 32u / {{ width }} == turn { //# if turns > 1
    for (var part = 0u; part < opaque({{ parts }}u); part++) {
        let found{{ k }} = match_rank(ranks[{{ k }}], holds(part * {{ share }}u + {{ k }}u)); //# for k in 0..share
        ranks[k] = ranks[k + {{ share }}u]; //# unroll k < ITEMS - share
        ranks[{{ ITEMS - share + k }}] = found{{ k }}; //# for k in 0..share
    }
    } workgroupBarrier(); } //# if turns > 1
    workgroupBarrier();
}

// Whether a guess is likely to waste time. That is so if many neighbours share a digit, so that its atomics
// would queue up, or if this GPU serves lanes out of order. Only thread 0 knows. The counters must be clear.
fn looks_unguessable() -> bool {
    var twins = 0u;
//# if SUBGROUPS
    if subgroup == 0u {
        twins = select(2u * lanes, 0u, atomicAdd(&arena[lane % 2u], one()) == lane / 2u);
        twins += u32(holds(k) & (digit_at(k) == subgroupShuffleXor(digit_at(k), 3u))); //# unroll k < SKEW_SAMPLES.min(ITEMS)
        twins = subgroupAdd(twins);
        atomicSub(&arena[lane % 2u], one());
    }
    return twins > lanes;
//# else
    return false;
//# end
}

// The counters must be clear.
fn rank_in_teams(skewed: bool) {
    if !skewed {
        if guess_ranks() {
            return;
        }
        clear_counters();
    }
    match_ranks();
}

// Once the teams have ranked their items: how many in the tile have the digit `thread`.
fn digit_count() -> u32 {
    var count = 0u;
    if thread < RADIX {
        count += atomicLoad(&arena[team * RADIX + thread]) & COUNT; //# unroll team < THREADS / 32
    }
    return count;
}

// Turns ranks within a team into ranks within the tile, given where the digit `thread` starts.
fn rank_in_tile(digit_start: u32) {
    if thread < RADIX {
        var start = digit_start;
        start += atomicExchange(&arena[team * RADIX + thread], start) & COUNT; //# unroll team < THREADS / 32
    }
    workgroupBarrier();
    digit_shift = opaque(digit_shift);
//# unroll k < ITEMS
    if holds(k) {
        ranks[k] += atomicLoad(&arena[team_counters + digit_at(k)]);
    }
//# end
}
