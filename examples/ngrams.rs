//! Counts the 4-byte sequences at every offset of a file, and prints the ten most frequent.
//!
//! ```text
//! cargo run --example ngrams -- [FILE]
//! ```
//!
//! All the work is one submission. The number of distinct sequences stays on the GPU, where it sets
//! the length of the second sort and of the sum.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use upsweep::{Gpu, Indices, Map, Monoid, RadixSort, Reduce, RunLengthEncode, Transform};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const DEFAULT_FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/LICENSE-APACHE");

/// The four bytes from offset `x`, the first one highest, so that keys sort as their bytes do.
const SEQUENCE_AT: &str = "
    var key = 0u;
    for (var at = x; at < x + 4u; at++) {
        key = key << 8u | extractBits(file(at / 4u), at % 4u * 8u, 8u);
    }
    return key;";

struct Tally {
    total: u32,
    distinct: u32,
    /// Counts and their sequences, by falling count and then by rising bytes.
    most_frequent: Vec<(u32, u32)>,
    /// From the submission to the last readback.
    time: Duration,
}

fn count(gpu: &Gpu, bytes: &[u8]) -> Result<Tally> {
    let cx = gpu.context();
    let make_keys = Transform::new(cx, Map::<u32, u32>::wgsl(SEQUENCE_AT).table::<u32>("file"))?;
    let sort = RadixSort::new(cx)?;
    let encode = RunLengthEncode::new(cx)?;
    let rank = RadixSort::builder().descending().build(cx)?;
    let sum = Reduce::new(cx, Monoid::sum())?;

    let n = u32::try_from(bytes.len().saturating_sub(3))?;
    let file = gpu.upload(&bytemuck::pod_collect_to_vec::<u8, u32>(bytes))?;
    let (keys, distinct, total) = (gpu.zeroed(n)?, gpu.scalar(0)?, gpu.scalar(0)?);
    let sequences = gpu.zeroed(n)?.with_len(&distinct);
    let counts = gpu.zeroed(n)?.with_len(&distinct);

    // The second sort is stable, so equal counts keep the order of the first.
    let plan = (make_keys.bind(Indices::new(n), &keys).arg("file", &file).plan()?)
        .then(sort.bind(&keys).plan()?)
        .then(encode.bind(&keys, &distinct).values(&sequences).lengths(&counts).plan()?)
        .then(rank.bind(&counts).values(&sequences).plan()?)
        .then(sum.bind(&counts, &total).plan()?);

    let start = Instant::now();
    gpu.run(&plan)?;
    let top_counts = gpu.read_blocking(&counts.take(10))?;
    let top_sequences = gpu.read_blocking(&sequences.take(10))?;
    Ok(Tally {
        total: gpu.read_scalar_blocking(&total)?,
        distinct: gpu.read_scalar_blocking(&distinct)?,
        most_frequent: top_counts.into_iter().zip(top_sequences).collect(),
        time: start.elapsed(),
    })
}

/// Reads `file`, unless its keys would not fit in one binding of the device.
fn read(file: File, gpu: &Gpu) -> io::Result<Vec<u8>> {
    let most = u64::from(gpu.context().max_capacity::<u32>()) + 3;
    let check = |size: u64| {
        if size <= most {
            return Ok(());
        }
        Err(io::Error::other(format!(
            "too large: this device takes files of up to {most} bytes, since each offset needs 4 \
             bytes within its `max_storage_buffer_binding_size`"
        )))
    };
    check(file.metadata()?.len())?;
    // A pipe does not tell its size beforehand.
    let mut bytes = Vec::new();
    check(file.take(most + 1).read_to_end(&mut bytes)? as u64)?;
    Ok(bytes)
}

fn print(tally: &Tally, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{} sequences, {} distinct", tally.total, tally.distinct)?;
    for (count, sequence) in &tally.most_frequent {
        writeln!(out, "{count}\t{sequence:08x}\t{}", sequence.to_be_bytes().escape_ascii())?;
    }
    Ok(())
}

fn run(path: &Path) -> Result<()> {
    let about_file = |error: io::Error| format!("{path:?}: {error}");
    let file = File::open(path).map_err(about_file)?;
    let gpu = Gpu::new_blocking()?;
    let tally = count(&gpu, &read(file, &gpu).map_err(about_file)?)?;

    let adapter = gpu.device().adapter_info();
    eprintln!("{} ({}): counted in {:.1?}", adapter.name, adapter.backend, tally.time);
    match print(&tally, &mut io::stdout().lock()) {
        // A reader such as `head` has seen all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        printed => Ok(printed?),
    }
}

fn main() -> ExitCode {
    let outcome = match &Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from))[..] {
        [] => run(Path::new(DEFAULT_FILE)),
        [path] => run(path),
        _ => Err("give one file, or none".into()),
    };
    if let Err(error) = &outcome {
        eprintln!("ngrams: {error}");
    }
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
