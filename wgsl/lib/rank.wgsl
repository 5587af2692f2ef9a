// Ranks the keys of a tile by one digit, stably. Needs at least RADIX threads.
//
// Each team of 32 threads has a stretch of the tile and a row of counters to itself, and ranks a
// key from each thread at a time. Subgroups narrower than a team take turns at its row.

//# include "lib/digits.wgsl"

const TEAMS = THREADS / 32u;
const COUNT = 0xfffu;

// The rows of counters, which start as zeros. Once the ranks are known, callers stage items here.
var<workgroup> arena: array<atomic<u32>, max(TEAMS * RADIX, STAGED * KEY_WORDS)>;

var<private> keys: array<Key, ITEMS>;
var<private> ranks: array<u32, ITEMS>;

//# set turns = 32 // MIN_SUBGROUP if SUBGROUPS and MIN_SUBGROUP < 32 else 1
fn width() -> u32 {
    return {{ "min(lanes, 32u)" if turns > 1 else "32u" }};
}

// Where in the tile the thread's key k lies.
fn position(k: u32) -> u32 {
    return thread / width() * width() * ITEMS + k * width() + thread % width();
}

// Padding ranks last: it has the greatest digit, and lies after every key.
fn load_tile(tile: u32) {
//# filter unroll("k", ITEMS)
    keys[k] = encode(load_keys(tile * TILE + position(k)));
//# endfilter
    if !is_full(tile) {
//# filter unroll("k", ITEMS)
        keys[k] = select(LAST_KEY, keys[k], position(k) < items_in(tile));
//# endfilter
    }
}

// Hides from the compiler that it has seen `x`. It would keep all that it derived from it in
// registers, and past 64 of those a multiprocessor holds half as many threads.
fn afresh(x: u32) -> u32 {
    return x + params.zero;
}

fn counter(k: u32) -> u32 {
    return thread / 32u * RADIX + digit_of(keys[k]);
}

fn clear_counters() {
//# filter unroll("k", 8)
    atomicStore(&arena[k * THREADS + thread], 0u);
//# endfilter
    workgroupBarrier();
}

//# macro in_turns()
//#   filter unroll("turn", turns, turns > 1)
    if thread % 32u / width() == turn {
{{ caller() }}
    }
//#     if turns > 1
    workgroupBarrier();
//#     endif
//#   endfilter
//# endmacro

//# if GUESS
var<workgroup> disproved: atomic<u32>;

// NVIDIA's compiler wraps an atomic in a vote and a branch if it can see that all lanes add the same.
fn one() -> u32 {
    return 1u + (thread & params.zero);
}

// Ranks equal digits in whatever order the atomics take.
fn rank_in_any_order() {
//#   filter unroll("k", ITEMS)
    ranks[k] = atomicAdd(&arena[counter(k)], one());
//#   endfilter
    workgroupBarrier();
}

// Some GPUs serve the lanes of one atomic in rising order, which makes a bare increment a stable
// rank. None promises to, so each key also swaps (position, rank + 1) into its counter. If every
// key gets back a lower position and its own rank, the ranks are right, however they came about.
fn guess_ranks() -> bool {
    var overtaken = false;
    var mismatch = 0u;
//#   call in_turns()
//#     filter unroll("k", ITEMS)
        let rank = atomicAdd(&arena[counter(k)], one()) & COUNT;
        let in_team = position(k) - thread / 32u * 32u * ITEMS;
        let claim = ((in_team + 1u) << 22u) + (rank + 1u) * 0x1001u;
        let previous = atomicExchange(&arena[counter(k)], claim);
        overtaken |= previous > claim;
        mismatch |= (previous >> 12u) ^ rank;
        ranks[k] = rank;
//#     endfilter
//#   endcall
    if overtaken || (mismatch & 0x3ffu) != 0u || {{ "true" if tuned.disprove else "false" }} {
        atomicStore(&disproved, 1u);
    }
    return workgroupUniformLoad(&disproved) == 0u;
}
//# endif

//# if SUBGROUPS
//#   include "lib/lanes.wgsl"

// Eight ballots find the lanes with the same digit. The last of them counts for all.
fn match_ranks() {
//#   call in_turns()
        let everyone = team_votes(subgroupBallot(true), lane);
//#     filter unroll("k", ITEMS)
        let digit = digit_of(keys[k]);
        var peers = everyone;
//#       filter unroll("bit", 8)
        let is_set = (digit & (1u << bit)) != 0u;
        let votes = team_votes(subgroupBallot(is_set), lane);
        peers &= votes ^ select(~0u, 0u, is_set);
//#       endfilter
        let below = members_below(peers, lane);
        let leader = last_member(peers, lane);
        var first = 0u;
        if lane == leader {
            first = atomicAdd(&arena[counter(k)], below + 1u);
        }
        ranks[k] = subgroupShuffle(first, leader) + below;
//#     endfilter
//#   endcall
    workgroupBarrier();
}
//# else
// Half a team at a time sets its bits in the top of the counters, which shows each thread its peers.
fn match_ranks() {
    let member = 16u + thread % 16u;
//#   filter unroll("k", ITEMS)
    for (var half = 0u; half < 2u; half++) {
        let my_turn = thread / 16u % 2u == half;
        if my_turn {
            atomicAdd(&arena[counter(k)], (1u << member) + 1u);
        }
        workgroupBarrier();
        if my_turn {
            let seen = atomicLoad(&arena[counter(k)]);
            ranks[k] = (seen & COUNT) - countOneBits(seen >> member);
        }
        workgroupBarrier();
        if my_turn {
            atomicSub(&arena[counter(k)], 1u << member);
        }
    }
//#   endfilter
    workgroupBarrier();
}
//# endif

// Once the teams have ranked their keys: how many in the tile have the digit `thread`.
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
    digit_shift = afresh(digit_shift);
//# filter unroll("k", ITEMS)
    ranks[k] += atomicLoad(&arena[counter(k)]);
//# endfilter
}

fn stage_key(at: u32, key: Key) {
//# if KEY_WORDS == 1
    atomicStore(&arena[at], key);
//# else
    atomicStore(&arena[at], key.x);
    atomicStore(&arena[STAGED + at], key.y);
//# endif
}

fn staged_key(at: u32) -> Key {
//# if KEY_WORDS == 1
    return atomicLoad(&arena[at]);
//# else
    return vec2(atomicLoad(&arena[at]), atomicLoad(&arena[STAGED + at]));
//# endif
}
