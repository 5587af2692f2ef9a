//! Prints the count, sum, mean and median of a CSV file's column for each key, as CSV.
//!
//! ```text
//! cargo run --example group_by -- [FILE] [--key NAME] [--value NAME] [--join FILE]
//!                                 [--separator CHARACTER] [--decimal-comma]
//! ```
//!
//! With no file it uses a small table of its own. `--join` is a left join: a group is printed once
//! for each row of the second file that has its key, or once with empty fields if there is none.
//! Keys are compared exactly, but for the spaces around them. Every row below the header is data.

mod groups;
mod options;
mod table;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use table::Table;
use upsweep::Gpu;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const OWN_TABLE: &str = "city,sales
Oslo,12.5
Lima,3
Oslo,7.25
Pune,40
Lima,9
Oslo,1.25
";

fn read(path: &Path, separator: u8) -> Result<Table> {
    let bytes = std::fs::read(path).map_err(|error| format!("{path:?}: {error}"))?;
    Ok(Table::parse(format!("{path:?}"), bytes, separator)?)
}

/// The column `key` of `table`, and the other fields of its header and of each row.
fn split<'a>(table: &'a Table, key: &str) -> Result<(Vec<&'a str>, Vec<Vec<&'a str>>)> {
    let column = table.column(key)?;
    let others = |row: &'a csv::StringRecord| {
        row.iter().take(column).chain(row.iter().skip(column + 1)).collect()
    };
    Ok((table.texts(column), [&table.header].into_iter().chain(&table.rows).map(others).collect()))
}

fn report(options: &options::Options) -> Result<Vec<u8>> {
    let table = match &options.file {
        Some(path) => read(path, options.separator)?,
        None => Table::parse("the built-in table".into(), OWN_TABLE.into(), b',')?,
    };
    let keys = table.texts(table.column(&options.key)?);
    let values = table.numbers(table.column(&options.value)?, options.decimal_comma)?;
    let other = options.join.as_ref().map(|path| read(path, options.separator)).transpose()?;
    let (other_keys, joined) = match &other {
        Some(other) => split(other, &options.key)?,
        None => (Vec::new(), vec![Vec::new()]),
    };
    let (titles, joined) = (&joined[0], &joined[1..]);

    // The GPU sees each key as its rank among those of both tables.
    let names = Vec::from_iter(BTreeSet::from_iter(keys.iter().chain(&other_keys).copied()));
    let ranks = |keys: &[&str]| {
        Vec::from_iter(keys.iter().map(|key| names.partition_point(|name| name < key) as u32))
    };
    let groups = groups::group(&Gpu::new_blocking()?, &ranks(&keys), &values, &ranks(&other_keys))?;

    let mut out = csv::Writer::from_writer(Vec::new());
    out.write_record([&options.key, "count", "sum", "mean", "median"].iter().chain(titles))?;
    let blanks = vec![""; titles.len()];
    for group in groups {
        let numbers = [group.count.into(), group.sum, group.mean, group.median];
        let [count, sum, mean, median] = numbers.map(|number| number.to_string());
        let fields = [names[group.key as usize], &count, &sum, &mean, &median];
        let matches = group.matches.iter().map(|&row| &joined[row as usize]);
        for more in matches.chain(group.matches.is_empty().then_some(&blanks)) {
            out.write_record(fields.iter().chain(more))?;
        }
    }
    Ok(out.into_inner()?)
}

fn run() -> Result<()> {
    match io::stdout().write_all(&report(&options::parse())?) {
        // A reader such as `head` has seen all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        printed => Ok(printed?),
    }
}

fn main() -> ExitCode {
    let printed = run().inspect_err(|error| eprintln!("group_by: {error}"));
    if printed.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
