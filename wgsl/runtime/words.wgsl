// Arithmetic on lengths, which saturates.

fn word_add(a: u32, b: u32) -> u32 { return a + min(b, ~a); }
fn word_subtract(a: u32, b: u32) -> u32 { return a - min(a, b); }
fn word_multiply(a: u32, b: u32) -> u32 { return select(a * b, ~0u, a > ~0u / max(b, 1u)); }
fn word_divide_up(a: u32, b: u32) -> u32 { return a / b + u32(a % b != 0u); }
fn word_min(a: u32, b: u32) -> u32 { return min(a, b); }
fn word_max(a: u32, b: u32) -> u32 { return max(a, b); }
