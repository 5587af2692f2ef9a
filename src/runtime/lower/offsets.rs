//! Bindings that move when a plan is recorded.

use crate::error::{Error, Result};

/// A binding with a dynamic offset.
#[derive(Clone, Debug)]
pub(super) struct Movable {
    pub argument: String,
    pub alignment: u32,
    /// Where it ends at offset 0, and where its buffer does.
    pub end: u64,
    pub buffer_size: u64,
}

impl Movable {
    /// The last of `offsets` for its argument, or 0.
    pub fn offset(&self, offsets: &[(&str, u32)]) -> u32 {
        offsets.iter().rfind(|(name, _)| *name == self.argument).map_or(0, |(_, offset)| *offset)
    }
}

/// Refuses an offset whose name is not dynamic, or that one of `all` cannot take.
pub(super) fn check<'a>(
    is_dynamic: impl Fn(&str) -> bool,
    mut all: impl Iterator<Item = &'a Movable>,
    offsets: &[(&str, u32)],
) -> Result<()> {
    if let Some((name, _)) = offsets.iter().find(|(name, _)| !is_dynamic(name)) {
        let problem = "has no dynamic offset in this plan: bind it with `Arg::dynamic`";
        return Err(Error::argument(name, problem));
    }
    all.try_for_each(|it| {
        let (argument, offset) = (|| it.argument.clone(), u64::from(it.offset(offsets)));
        if !offset.is_multiple_of(it.alignment.into()) {
            return Err(Error::Misaligned {
                argument: argument(),
                offset,
                alignment: it.alignment.into(),
            });
        }
        let (end, size) = (it.end + offset, it.buffer_size);
        match end <= size {
            true => Ok(()),
            false => Err(Error::OutOfBounds {
                argument: argument(),
                unit: "bytes",
                start: offset,
                end,
                size,
            }),
        }
    })
}
