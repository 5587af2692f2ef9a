//! Counts a whole stream, piece by piece.

use std::io::Read;

use upsweep::{Context, Gpu};

use super::Result;
use super::pieces::{OVERLAP, Pieces};
use super::runs::RunFinder;
use super::table::{Table, Tally};

#[derive(Clone, Copy)]
pub struct Limits {
    /// The sequences in a piece.
    pub piece: u32,
    /// The distinct sequences in the whole stream.
    pub distinct: u32,
}

impl Limits {
    pub fn of(cx: &Context) -> Self {
        let distinct = cx.max_capacity::<u32>();
        // Enough to keep a GPU busy. A sequence takes about 35 bytes while its piece is counted.
        Self { piece: distinct.min(1 << 22), distinct }
    }
}

/// Tells `progress` after each piece how many bytes have been counted.
pub fn count(
    gpu: &Gpu,
    reader: impl Read,
    limits: Limits,
    mut progress: impl FnMut(u64),
) -> Result<Tally> {
    let finder = RunFinder::new(gpu)?;
    let mut table = Table::new(gpu, limits.distinct)?;
    let mut pieces = Pieces::new(reader, limits.piece);
    let mut sequences = 0;
    while let Some(piece) = pieces.read()? {
        sequences += (piece.len() - OVERLAP) as u64;
        let bytes = sequences + OVERLAP as u64;
        (table.add(finder.find(piece)?))
            .map_err(|error| format!("in the first {bytes} bytes: {error}"))?;
        progress(bytes);
    }

    // The one result that the CPU can check without a table of its own.
    let tally = table.tally()?;
    if tally.total != sequences {
        return Err(format!("the GPU counted {} sequences of {sequences}", tally.total).into());
    }
    Ok(tally)
}
