// Only the bits of a key that are in `param_mask()` count, and the lowest of those is `param_first_bit()`.

//# use encoding
