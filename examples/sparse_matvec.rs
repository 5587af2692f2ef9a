//! Multiplies a sparse matrix by a vector, again and again, to rank pages by their links.
//!
//! A CSR matrix is entries and row offsets, so the product is a segmented sum with a fused map. Work
//! is split by entry: the few rows with thousands of links cost no more than their share.

use bytemuck::{Pod, Zeroable};
use upsweep::{Gpu, Map, Monoid, Plan, SegmentedReduce, Segments};

pub const PAGES: u32 = 20_000;
pub const STEPS: usize = 20;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    pub column: u32,
    pub weight: f32,
}
upsweep::element!(Entry { column, weight });

/// Row `r` is `entries[offsets[r]..offsets[r + 1]]`.
pub struct Matrix {
    pub entries: Vec<Entry>,
    pub offsets: Vec<u32>,
}

/// The chance that a reader of page `column` goes on to page `row`. Early pages get most links.
pub fn links() -> Matrix {
    let mut random = fastrand::Rng::with_seed(1);
    let mut rows = vec![Vec::new(); PAGES as usize];
    for column in 0..PAGES {
        let links = random.u8(1..10);
        for _ in 0..links {
            let row = random.f32().powi(4) * PAGES as f32;
            rows[row as usize].push(Entry { column, weight: 1.0 / f32::from(links) });
        }
    }
    let mut matrix = Matrix { entries: Vec::new(), offsets: vec![0] };
    for row in rows {
        matrix.entries.extend(row);
        matrix.offsets.push(matrix.entries.len() as u32);
    }
    matrix
}

/// The readers of each page after `STEPS` clicks, if each page starts with one.
pub fn readers(gpu: &Gpu, matrix: &Matrix) -> upsweep::Result<Vec<f32>> {
    let term =
        Map::<Entry, f32>::wgsl("return x.weight * vector(x.column);").table::<f32>("vector");
    let multiply = SegmentedReduce::builder(Monoid::sum()).map(term).build(gpu.context())?;

    let entries = gpu.upload(&matrix.entries)?;
    let rows = Segments::offsets(&gpu.upload(&matrix.offsets)?);
    let (even, odd) = (gpu.upload(&[1.0; PAGES as usize])?, gpu.zeroed(PAGES)?);
    let step = |from, to| multiply.bind(&entries, &rows, to).arg("vector", from).plan();
    let two_steps = step(&even, &odd)?.then(step(&odd, &even)?);

    gpu.run(&Plan::from_iter(std::iter::repeat_n(two_steps, STEPS / 2)))?;
    gpu.read_blocking(&even)
}

fn main() -> upsweep::Result<()> {
    let matrix = links();
    let mut pages =
        Vec::from_iter(readers(&Gpu::new_blocking()?, &matrix)?.into_iter().enumerate());
    pages.sort_by(|a, b| b.1.total_cmp(&a.1));
    println!("{PAGES} pages, {} links", matrix.entries.len());
    for (page, readers) in &pages[..5] {
        println!("page {page} has {readers:.1} readers");
    }
    Ok(())
}
