// Long division with no loop or branch, by Knuth's algorithm D: a digit that is guessed from the
// divisor's top half is at most 2 too great, if that has its top bit set.

fn divide_u64(a: vec2u, b: vec2u) -> vec2u {
    return divided(a, b).xy;
}

fn remainder_u64(a: vec2u, b: vec2u) -> vec2u {
    return divided(a, b).zw;
}

fn divide_i64(a: vec2u, b: vec2u) -> vec2u {
    return negated_if(divide_u64(abs_i64(a), abs_i64(b)), (a.y ^ b.y) >= SIGN);
}

fn remainder_i64(a: vec2u, b: vec2u) -> vec2u {
    return negated_if(remainder_u64(abs_i64(a), abs_i64(b)), a.y >= SIGN);
}

// The quotient and the remainder. A divisor of 0 counts as 1, as it does in WGSL.
fn divided(a: vec2u, b: vec2u) -> vec4u {
    let zeros = leading_zeros(b);
    let divisor = shift_left_64(b, zeros) | vec2(0u, SIGN);
    let above = shift_right_u64(shift_right_u64(a, 1u), 63u - zeros);
    let both = divide_two_words(above, shift_left_64(a, zeros), divisor);
    return vec4(both.xy, shift_right_u64(both.zw, zeros));
}

// Each of the following brings the digits `next` down to a `rest` that is below the divisor, whose
// top bit is set. It returns as many digits of the quotient, and then the new rest.

fn divide_two_words(rest: vec2u, next: vec2u, divisor: vec2u) -> vec4u {
    let high = divide_word(rest, next.y, divisor);
    let low = divide_word(high.yz, next.x, divisor);
    return vec4(low.x, high.x, low.yz);
}

fn divide_word(rest: vec2u, next: u32, divisor: vec2u) -> vec3u {
    let high = divide_half(rest.y, rest.x >> 16u, divisor.y);
    let low = divide_half(high.y, rest.x & 0xffffu, divisor.y);
    let guess = select((high.x << 16u) | low.x, ~0u, rest.y == divisor.y);

    let taken = product_plus(guess, divisor.x, 0u);
    let upper = subtract_64(rest, product_plus(guess, divisor.y, taken.y + u32(next < taken.x)));
    // The top word of the rest is -1 or -2 while the guess is too great.
    let first = vec2(next - taken.x, upper.x);
    let once = upper.y != 0u;
    let second = add_64(first, select(vec2u(), divisor, once));
    let twice = upper.y + u32(less_u64(second, first)) != 0u;
    return vec3(guess - u32(once) - u32(twice), add_64(second, select(vec2u(), divisor, twice)));
}

fn divide_half(rest: u32, next: u32, divisor: u32) -> vec2u {
    let top = divisor >> 16u;
    let guess = min(rest / top, 0xffffu);
    // The guess, and one less, are each too great if the low half takes more than the top leaves.
    let tried = vec2(guess, guess - u32(guess != 0u));
    let left = vec2(rest) - tried * top;
    let exceeds = (tried * (divisor & 0xffffu)) > ((left << vec2(16u)) | vec2(next));
    let excess = select(vec2u(), vec2u(exceeds), left <= vec2(0xffffu));
    let digit = guess - excess.x - excess.y;
    return vec2(digit, ((rest << 16u) | next) - digit * divisor);
}
