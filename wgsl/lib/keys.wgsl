// Tells whether a key of the port `keys` goes on with the run of the one before. Keys are compared by
// `param_rules()` if there are any, and else by their bits. With ARE_HEADS, an earlier dispatch has
// compared them, and a 0 stands for each that starts no run.

//# if values.rules
//#   include "lib/same.wgsl"
//# endif

alias KeyBits = {{ ports.keys.bits }};

//# set words = ports.keys.words
fn same_key(key: KeyBits, previous: KeyBits) -> bool {
//# if ARE_HEADS
    return key == 0u;
//# elif words == 1
    return {{ "same_word(param_rules(), vec2(0u, key), vec2(0u, previous))" if values.rules else "key == previous" }};
//# else
    var same = true;
//#   filter unroll("k", words)
//#     if values.rules
    const BEFORE = max(k, 1u) - 1u;
    same &= same_word(param_rules()[k], vec2(key[BEFORE], key[k]), vec2(previous[BEFORE], previous[k]));
//#     else
    same &= key[k] == previous[k];
//#     endif
//#   endfilter
    return same;
//# endif
}
