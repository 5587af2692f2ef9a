// What the kernels by key share. A head is an item whose key differs from the one before, so each
// tile finds its own.

//# use restarts, keys

// Even a lone value goes through the operator, which may skip it, as a minimum does NaN.
fn opening(value: Value) -> Value {
    return Value_combine(Value_identity(), value);
}
