//! Counts the 4-byte sequences at every offset of a file, and prints the ten most frequent.
//!
//! ```text
//! cargo run --example ngrams -- [FILE]
//! ```
//!
//! A `FILE` of `-` is standard input. It may have any size: each piece of it is sorted, run-length
//! encoded and added to a table that stays on the GPU. So memory follows the size of a piece and the
//! number of distinct sequences.

#[path = "../common/arguments.rs"]
mod arguments;
mod count;
mod input;
mod pieces;
mod runs;
mod table;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use upsweep::Gpu;

use count::{Limits, count};
use input::Input;
use table::Tally;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const DEFAULT_FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/LICENSE-APACHE");

fn print(tally: &Tally, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{} sequences, {} distinct", tally.total, tally.distinct)?;
    for (count, sequence) in &tally.most_frequent {
        writeln!(out, "{count}\t{sequence:08x}\t{}", sequence.to_be_bytes().escape_ascii())?;
    }
    Ok(())
}

fn run(path: &Path) -> Result<()> {
    let Input { name, reader, progress } = Input::open(path)?;
    let gpu = Gpu::new_blocking()?;

    let start = Instant::now();
    progress.tick();
    let counted =
        count(&gpu, reader, Limits::of(gpu.context()), |bytes| progress.set_position(bytes));
    progress.finish_and_clear();
    let tally = counted.map_err(|error| format!("{name}: {error}"))?;

    let adapter = gpu.device().adapter_info();
    eprintln!("{} ({}): counted in {:.1?}", adapter.name, adapter.backend, start.elapsed());
    match print(&tally, &mut io::stdout().lock()) {
        // A reader such as `head` has seen all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        printed => Ok(printed?),
    }
}

fn main() -> ExitCode {
    let path = arguments::file(
        "Counts the 4-byte sequences of a file, and prints the ten most frequent",
        "A file of any size, or - for standard input [default: the Apache licence]",
    );
    let path = path.unwrap_or(DEFAULT_FILE.into());
    let outcome = run(&path).inspect_err(|error| eprintln!("ngrams: {error}"));
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
