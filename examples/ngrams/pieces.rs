//! Cuts a stream into pieces, so that each 4-byte sequence lies whole in exactly one.

use std::io::{self, Read};

/// The bytes that a piece shares with the next: a sequence, less one.
pub const OVERLAP: usize = 3;

pub struct Pieces<R> {
    reader: R,
    size: usize,
    piece: Vec<u8>,
    /// A terminal would wait for more if it were read again after its end.
    ended: bool,
}

impl<R: Read> Pieces<R> {
    /// Every piece but the last holds this many `sequences`, however little each read returns.
    pub fn new(reader: R, sequences: u32) -> Self {
        assert!(sequences > 0, "a piece must hold a sequence");
        Self { reader, size: sequences as usize + OVERLAP, piece: Vec::new(), ended: false }
    }

    /// The next piece, which holds at least one sequence.
    pub fn read(&mut self) -> io::Result<Option<&[u8]>> {
        if self.ended {
            return Ok(None);
        }
        self.piece.drain(..self.piece.len().saturating_sub(OVERLAP));
        let room = self.size - self.piece.len();
        self.ended = self.reader.by_ref().take(room as u64).read_to_end(&mut self.piece)? < room;
        Ok((self.piece.len() > OVERLAP).then_some(&self.piece))
    }
}
