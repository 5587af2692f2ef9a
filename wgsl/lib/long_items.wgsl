// Moves long items in a loop, which is the same for any size.

// Runs its body for each `word` below `words`, the last perhaps more than once. It takes four a turn,
// since older lavapipe ends a thread's loops after 65,535 turns in all.
//# macro each_word(words)
    for (var four = 0u; four < {{ words }}; four += 4u) {
//#   filter unroll("j", 4)
        let word = min(four + j, {{ words }} - 1u);
{{ caller() }}
//#   endfilter
    }
//# endmacro
