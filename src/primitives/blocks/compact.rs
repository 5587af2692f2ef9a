//! The host side of `lib/compact.wgsl`.

use crate::ops::Operator;
use crate::runtime::{Class, Context, Program};

/// A kernel that lists values of so many words, and calls `operators` for each item.
pub(crate) fn compaction(
    cx: &Context,
    label: &'static str,
    template: &'static str,
    words: u32,
    operators: &[&Operator],
) -> Program {
    let hardware = cx.hardware();
    // On an H100, 384 threads are 2% faster than 512.
    let threads = hardware.wide_workgroup().min(384);
    // Unrolled, a kernel has up to 36 copies of its operators.
    let is_long = |it: &&Operator| it.count() > 32 || it.input().words() > 16;
    let rolled = words > 16 || operators.iter().any(is_long);
    Program::new(label, template, hardware.tuned("compact_threads", threads), 32)
        .constant("RUN", if words <= 4 { 4 } else { 2 })
        .flag("ROLLED", rolled)
        .flag("HELD", words == 1 && !rolled && hardware.class != Class::Software)
}
