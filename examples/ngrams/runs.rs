//! Counts the sequences of one piece.

use upsweep::{Gpu, Indices, Map, RadixSort, RunLengthEncode, Slice, Transform};

use super::Result;
use super::pieces::OVERLAP;

/// The four bytes from offset `x`, the first one highest, so that keys sort as their bytes do.
const SEQUENCE_AT: &str = "
    var key = 0u;
    for (var at = x; at < x + 4u; at++) {
        key = key << 8u | extractBits(piece(at / 4u), at % 4u * 8u, 8u);
    }
    return key;";

/// Distinct sequences in rising order, and how often each occurs. Their number may be on the GPU.
pub struct Runs {
    pub sequences: Slice<u32>,
    pub counts: Slice<u32>,
}

pub struct RunFinder<'a> {
    gpu: &'a Gpu,
    make_keys: Transform<u32>,
    sort: RadixSort<u32>,
    encode: RunLengthEncode<u32>,
}

impl<'a> RunFinder<'a> {
    pub fn new(gpu: &'a Gpu) -> Result<Self> {
        let cx = gpu.context();
        Ok(Self {
            gpu,
            make_keys: Transform::new(cx, Map::wgsl(SEQUENCE_AT).table::<u32>("piece"))?,
            sort: RadixSort::new(cx)?,
            encode: RunLengthEncode::new(cx)?,
        })
    }

    /// Submits the work, and does not wait for it.
    pub fn find(&self, piece: &[u8]) -> Result<Runs> {
        let Self { gpu, make_keys, sort, encode } = self;
        let n = u32::try_from(piece.len() - OVERLAP)?;
        let words = gpu.upload(&bytemuck::pod_collect_to_vec::<u8, u32>(piece))?;
        let (keys, distinct) = (gpu.zeroed(n)?, gpu.scalar(0)?);
        let sequences = gpu.zeroed(n)?.with_len(&distinct);
        let counts = gpu.zeroed(n)?.with_len(&distinct);

        let plan = (make_keys.bind(Indices::new(n), &keys).arg("piece", &words).plan()?)
            .then(sort.bind(&keys).plan()?)
            .then(encode.bind(&keys, &distinct).values(&sequences).lengths(&counts).plan()?);
        gpu.run(&plan)?;
        Ok(Runs { sequences, counts })
    }
}
