// Arithmetic on lengths, which saturates.

fn formula_add(a: u32, b: u32) -> u32 { return a + min(b, ~a); }
fn formula_subtract(a: u32, b: u32) -> u32 { return a - min(a, b); }
fn formula_multiply(a: u32, b: u32) -> u32 { return select(a * b, ~0u, a > ~0u / max(b, 1u)); }
fn formula_divideup(a: u32, b: u32) -> u32 { return a / b + u32(a % b != 0u); }
fn formula_min(a: u32, b: u32) -> u32 { return min(a, b); }
fn formula_max(a: u32, b: u32) -> u32 { return max(a, b); }
fn formula_shift(a: u32, b: u32) -> u32 { return (a >> (b & 31u)) << (b >> 8u); }
