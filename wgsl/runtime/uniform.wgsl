// Copies a scalar out of a uniform buffer. The struct ends where the scalar does, because the
// buffer may too.

struct Source {
//# for k in range(SKIPPED + WORDS)
    word{{ k }}: u32,
//# endfor
}
@group(0) @binding(0) var<uniform> source: Source;
@group(0) @binding(1) var<storage, read_write> copy: array<u32>;

@compute @workgroup_size(1)
fn main() {
//# for k in range(WORDS)
    copy[{{ k }}] = source.word{{ SKIPPED + k }};
//# endfor
}
