//! The command line of an example that takes one file or none.

use std::path::PathBuf;

use clap::{Command, arg, value_parser};

/// Exits after printing the help, or what is wrong with the arguments.
pub fn file(about: &'static str, help: &'static str) -> Option<PathBuf> {
    let file = arg!([FILE]).help(help).value_parser(value_parser!(PathBuf));
    Command::new(env!("CARGO_CRATE_NAME")).about(about).arg(file).get_matches().remove_one("FILE")
}
