// A segmented scan is a plain scan of (heads, value) pairs, under a monoid that adds the heads and
// starts the value again at each (Blelloch). That monoid is `Acc`, and the user's is `Value`.

fn value_at(i: u32) -> Value {
    return Value_from(load_terms(i));
}

// A head with no item.
fn restart() -> Acc {
    return Acc(1u, Value_identity());
}

// What is stored for a total within a segment.
fn result_of(total: Value) -> ValueBits {
    return Value_bits({{ either(initial.is_some(), "Value_combine(Value_from(param_initial()), total)", "total") }});
}
