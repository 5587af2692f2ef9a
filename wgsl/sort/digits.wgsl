// Cuts bits `param_first_bit()` to `param_end_bit()` of encoded keys into digits of 8 bits.

//# use encoding, Radix {}

var<private> digit_mask: u32;

// Pass 0 has the least significant digit. No digit straddles two words: those of the first
// `param_low_passes()` lie in the low word.
fn choose_pass(nth: u32) {
    var end = min(param_end_bit(), 32u);
    digit_shift = param_first_bit() + 8u * nth;
    if nth >= param_low_passes() {
        end = param_end_bit();
        digit_shift = max(param_first_bit(), 32u) + 8u * (nth - param_low_passes());
    }
    digit_mask = (1u << min(end - digit_shift, 8u)) - 1u;
}

fn digit_of(key: Key) -> u32 {
    return bits_from(key, digit_shift) & digit_mask;
}
