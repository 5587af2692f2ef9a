// Counts the digits of one tile's keys.

const_assert THREADS >= RADIX;
// A count for each digit, and in a sort's pass then where its keys go.
var<workgroup> by_digit: array<atomic<u32>, RADIX>;

// Counts the digits of a tile in `by_digit`.
fn count_digits(span: Span) {
    if thread < RADIX {
        atomicStore(&by_digit[thread], 0u);
    }
    workgroupBarrier();
    // As the fallback of a look-back this is rare, and must leave the registers to its caller.
//# let batch = either(is_fallback, 1, ITEMS)
//# full_tile_if span.count == TILE unless is_fallback
//#   unroll first < ITEMS / batch unless is_fallback
    var keys: array<Key, {{ batch }}>;
    keys[k] = encode(load_keys_clamped(span.start + (first + k) * THREADS + thread)); //# unroll k < batch
//#     unroll k < batch
    if full_tile | ((first + k) * THREADS + thread < span.count) {
        atomicAdd(&by_digit[digit_of(keys[k])], 1u);
    }
//#     end
//#   end
//# end
    workgroupBarrier();
}
