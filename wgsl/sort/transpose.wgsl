// Transposes matrices of `param_rows()` by `param_columns()`. A workgroup moves one word of the items in
// a patch, through workgroup memory, so that loads and stores both coalesce. Items after the last whole
// matrix keep their places.

//# use launch

var<workgroup> staged: array<u32, {{ padded_len(TILE) }}>;

fn process(group: u32) {
    // Each pair is across and down.
    let size = vec2(param_columns(), param_rows());
    let sides = vec2(1u << param_shift(), TILE >> param_shift());
    let patches = (size - 1u) / sides + 1u;
    let nth = group / param_words();
    let corner = vec2(nth % patches.x, nth / patches.x % patches.y) * sides;
    let start = nth / (patches.x * patches.y) * size.x * size.y;
    let word = group % param_words();

    var words: array<u32, ITEMS>;
//# unroll k < ITEMS
    let at = k * THREADS + thread;
    let item = min(corner + vec2(at & (sides.x - 1u), at >> param_shift()), size - 1u);
    words[k] = load_input_clamped((start + item.y * size.x + item.x) * param_words() + word);
//# end
    staged[padded(k * THREADS + thread)] = words[k]; //# unroll k < ITEMS
    workgroupBarrier();

    let strides = select(vec2(1u, size.x), vec2(size.y, 1u), param_items() - start >= size.x * size.y);
//# unroll k < ITEMS
    let at = k * THREADS + thread;
    let within = vec2(at >> firstTrailingBit(sides.y), at & (sides.y - 1u));
    if all(corner + within < size) {
        store_output((start + dot(corner + within, strides)) * param_words() + word, staged[padded(within.y * sides.x + within.x)]);
    }
//# end
}
