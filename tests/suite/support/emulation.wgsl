// The subgroup operations that kernels use, for subgroups of WIDTH whose ballots keep BALLOT_WORDS.

var<workgroup> lane_words: array<u32, THREADS>;
var<workgroup> cast_votes: array<atomic<u32>, THREADS / 32u>;

fn offer(x: u32) {
    workgroupBarrier();
    lane_words[thread] = x;
    workgroupBarrier();
}

fn emulatedShuffle(x: u32, source: u32) -> u32 {
    offer(x);
    return select(0xdeadbeefu, lane_words[subgroup * WIDTH + source % WIDTH], source < WIDTH);
}

fn emulatedShuffleXor(x: u32, mask: u32) -> u32 {
    return emulatedShuffle(x, lane ^ mask);
}

fn emulatedAdd(x: u32) -> u32 {
    offer(x);
    var sum = 0u;
    for (var source = 0u; source < WIDTH; source++) {
        sum += lane_words[subgroup * WIDTH + source];
    }
    return sum;
}

fn emulatedBallot(vote: bool) -> vec4u {
    workgroupBarrier();
    atomicAnd(&cast_votes[thread / 32u], ~(1u << (thread % 32u)));
    atomicOr(&cast_votes[thread / 32u], u32(vote) << (thread % 32u));
    workgroupBarrier();
    return vec4(ballot_word(0u), ballot_word(1u), ballot_word(2u), ballot_word(3u));
}

fn ballot_word(word: u32) -> u32 {
    let votes = atomicLoad(&cast_votes[subgroup * WIDTH / 32u + word % BALLOT_WORDS]);
    return select(0u, votes, word < BALLOT_WORDS);
}
