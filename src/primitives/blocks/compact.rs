//! The host side of `lib/compact.wgsl`.

use crate::runtime::{Class, Context, Program};

/// A kernel that lists values of so many words.
pub(crate) fn compaction(
    cx: &Context,
    label: &'static str,
    template: &'static str,
    words: u32,
) -> Program {
    let hardware = cx.hardware();
    // On an H100, 384 threads are 2% faster than 512.
    let threads = hardware.wide_workgroup().min(384);
    Program::new(label, template, hardware.tuned("compact_threads", threads), 32)
        .constant("RUN", if words <= 4 { 4 } else { 2 })
        .flag("HELD", words == 1 && hardware.class != Class::Software)
}
