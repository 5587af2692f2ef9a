// Cuts bits `param_first_bit()` to `param_end_bit()` of encoded keys into digits of 8 bits.

//# include "lib/order.wgsl"

const RADIX = 256u;

var<private> digit_shift: u32;
var<private> digit_mask: u32;

// Place 0 is the least significant digit. No digit straddles two words: the first
// `param_low_places()` lie in the low one.
fn choose_place(place: u32) {
    var end = min(param_end_bit(), 32u);
    digit_shift = param_first_bit() + 8u * place;
    if place >= param_low_places() {
        end = param_end_bit();
        digit_shift = max(param_first_bit(), 32u) + 8u * (place - param_low_places());
    }
    digit_mask = (1u << min(end - digit_shift, 8u)) - 1u;
}

fn digit_of(key: Key) -> u32 {
    return bits_from(key, digit_shift) & digit_mask;
}
