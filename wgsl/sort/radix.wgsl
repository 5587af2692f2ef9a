// A digit has up to 8 bits.

const RADIX = 256u;

// Where the current digit starts, in a key or a tag.
var<private> digit_shift: u32;
