//! Opens a file or standard input, with a progress bar that suits it.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};

use super::Result;

pub struct Input {
    /// What messages call it.
    pub name: String,
    pub reader: Box<dyn Read>,
    /// Draws on standard error, and only if that is a terminal.
    pub progress: ProgressBar,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        if path.as_os_str() == "-" {
            let stdin = io::stdin();
            // A bar would draw over what is being typed.
            let progress =
                if stdin.is_terminal() { ProgressBar::hidden() } else { bar("/dev/stdin")? };
            return Ok(Self { name: "standard input".into(), reader: Box::new(stdin), progress });
        }
        let name = format!("{path:?}");
        let file = File::open(path).map_err(|error| format!("{name}: {error}"))?;
        Ok(Self { name, reader: Box::new(file), progress: bar(path)? })
    }
}

fn bar(path: impl AsRef<Path>) -> Result<ProgressBar> {
    // Pipes, devices and the files of `/proc` do not tell their size.
    let file = fs::metadata(path).ok().filter(|file| file.is_file() && file.len() > 0);
    let (bar, template) = match file {
        Some(file) => (
            ProgressBar::new(file.len()),
            "{wide_bar} {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left",
        ),
        None => (ProgressBar::no_length(), "{spinner} {bytes}, {bytes_per_sec}, {elapsed}"),
    };
    Ok(bar.with_style(ProgressStyle::with_template(template)?))
}
