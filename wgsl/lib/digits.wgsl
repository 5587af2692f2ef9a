// Cuts bits `params.first_bit` to `params.end_bit` of encoded keys into digits of 8 bits.

//# include "lib/order.wgsl"

const RADIX = 256u;

var<private> digit_shift: u32;
var<private> digit_mask: u32;

// Place 0 is the least significant digit. No digit straddles two words: the first
// `params.low_places` lie in the low one.
fn choose_place(place: u32) {
    var end = min(params.end_bit, 32u);
    digit_shift = params.first_bit + 8u * place;
    if place >= params.low_places {
        end = params.end_bit;
        digit_shift = max(params.first_bit, 32u) + 8u * (place - params.low_places);
    }
    digit_mask = (1u << min(end - digit_shift, 8u)) - 1u;
}

fn digit_of(key: Key) -> u32 {
    return bits_from(key, digit_shift) & digit_mask;
}
