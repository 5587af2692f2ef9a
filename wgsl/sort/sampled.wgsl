// How a sample sort compares keys. Among equal keys the earlier one goes first, so that no two tie.
//
// A `Limit` is made once from a key, and `is_within` then tests others against it. It takes the keys that go
// before its own, and if it `takes_equal` also those that are equal.

//# if let Self::Numbers { masked } = this
//#   use masked

// The part of a key that counts.
fn compared(key: Key) -> Key {
    return key & param_mask();
}

struct Limit {
    next: Key,
    takes_all: bool,
}

fn limit_at(key: Key, takes_equal: bool) -> Limit {
    let is_last = all(key == LAST_KEY);
    let step = u32(takes_equal & !is_last);
    return Limit({{ either(this.key_words() == 2, "add_64(key, vec2(step, 0u))", "key + step") }}, takes_equal & is_last);
}

fn is_within(key: Key, limit: Limit) -> bool {
    return precedes(key, limit.next) | limit.takes_all;
}
//# else if let Self::Items { item_keys } = this
//#   use item_keys

fn compared(key: Key) -> Key {
    return key;
}

struct Limit {
    key: Key,
    takes_equal: bool,
}

fn limit_at(key: Key, takes_equal: bool) -> Limit {
    return Limit(key, takes_equal);
}

// One call of the user's comparison serves both cases.
fn is_within(key: Key, limit: Limit) -> bool {
    return precedes(select(key, limit.key, limit.takes_equal), select(limit.key, key, limit.takes_equal)) != limit.takes_equal;
}
//# end
