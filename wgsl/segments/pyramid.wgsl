// Each node of a pyramid is the total of FAN nodes of the level below. Fewer than that have no node above them.

const FAN = {{ FAN }}u;

struct Level {
    number: u32,
    // Where it lies in `nodes`, and how many it has room for.
    start: u32,
    room: u32,
}

fn ground() -> Level {
    return Level(0u, 0u, param_capacity());
}

fn above(level: Level) -> Level {
    return Level(level.number + 1u, select(level.start + level.room, 0u, level.number == 0u), level.room / FAN);
}

// The total of `count` nodes of a level.
//# let batch = either(acc.words().max(input.words()) <= BATCHED_WORDS, 4, 1)
fn fold(level: Level, first: u32, count: u32) -> Acc {
    var total = Acc_identity();
    for (var done = 0u; done < count; done += {{ batch }}u) {
        var terms: array<Acc, {{ batch }}>;
        if level.number == 0u {
            terms[k] = Acc_from(load_input(first + min(done + k, count - 1u))); //# unroll k < batch
        } else {
            terms[k] = Acc_from(load_nodes(level.start + first + min(done + k, count - 1u))); //# unroll k < batch
        }
//# unroll k < batch
        if done + k < count {
            total = Acc_combine(total, terms[k]);
        }
//# end
    }
    return total;
}
