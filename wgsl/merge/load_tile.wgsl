// The thread's share of `count` keys: `from_a` of them from `starts.x` on, and the others from `starts.y + from_a` on.
fn load_tile(count: u32, from_a: u32, starts: vec2u) -> array<Key, ITEMS> {
    var keys: array<Key, ITEMS>;
//# unroll k < ITEMS
    let at = min(k * THREADS + thread, count - 1u);
    keys[k] = load_keys(select(starts.y, starts.x, at < from_a) + at);
//# end
    return keys;
}
