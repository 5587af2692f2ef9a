// Lane masks. A subgroup of 64 or 128 lanes works as teams of 32, so that a mask is always one word.

// The word of a ballot that holds the votes of `voter`'s team.
fn team_of(voter: u32) -> u32 {
    return voter / 32u;
}

// How many of `members` come before `voter` in its team.
fn members_below(members: u32, voter: u32) -> u32 {
    return countOneBits(members & ((1u << (voter % 32u)) - 1u));
}

// The lane of the last of `members`, in the team of `voter`.
fn last_member(members: u32, voter: u32) -> u32 {
    return select(voter & ~31u, 0u, MAX_SUBGROUP <= 32u) | firstLeadingBit(members);
}
