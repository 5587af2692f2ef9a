// Only the bits of a key that are in `param_mask()` count. With its index it makes an entry, which equals no other.

//# use Ranked { encoding: &encoding }
