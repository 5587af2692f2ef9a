// `same_key` tells whether one of `keys` goes on with the run of the key before it.

//# let by_rules = matches!(equality, Equality::ByValue { .. })
//# if by_rules
//#   use Same {}
//# end

alias KeyBits = {{ keys.bits() }};

//# let words = keys.words()
fn same_key(key: KeyBits, previous: KeyBits) -> bool {
//# if let Equality::Marked = equality
    return key == 0u;
//# else if words == 1
    return {{ either(by_rules, "same_word(param_rules(), vec2(0u, key), vec2(0u, previous))", "key == previous") }};
//# else
    var same = true;
//#   unroll k < words
//#     if by_rules
    const BEFORE = max(k, 1u) - 1u;
    same &= same_word(param_rules()[k], vec2(key[BEFORE], key[k]), vec2(previous[BEFORE], previous[k]));
//#     else
    same &= key[k] == previous[k];
//#     end
//#   end
    return same;
//# end
}
