//! Prints the count, sum, mean and median of a CSV file's column for each key, as CSV.
//!
//! ```text
//! cargo run --example group_by -- [FILE] [--key NAME] [--value NAME] [--join FILE]
//!                                 [--separator CHARACTER] [--decimal-point | --decimal-comma]
//! ```
//!
//! With no file it uses a small table of its own, and a file of `-` is standard input. Every row
//! below the header is data. `--join` is a left join: a group is printed once for each row of the
//! second file that has its key, or once with empty fields if there is none.
//!
//! Keys are compared as text, without the spaces around them, so 7 and 007 are two keys. Those that
//! are numbers come first, in the order of their values.
//!
//! An empty cell is SQL's NULL. An empty value is not counted, and a group with no other has an
//! empty sum, mean and median. Empty keys make one group, which joins nothing.
//!
//! Values are read as `f64`, and may be written as 1,234.5, 1.234,5 or 1 234,5. A column has one
//! decimal mark. If its cells leave that open, as 1,207 and 950 do, an option must name it. Only in
//! a file with commas between its fields is 1.207 taken to have decimals.

mod groups;
mod keys;
mod number;
mod options;
mod table;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use groups::Summary;
use keys::Keys;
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
    let mut bytes = Vec::new();
    let (name, outcome) = match path.as_os_str() == "-" {
        true => ("standard input".into(), io::stdin().read_to_end(&mut bytes)),
        false => {
            (format!("{path:?}"), File::open(path).and_then(|mut f| f.read_to_end(&mut bytes)))
        }
    };
    outcome.map_err(|error| format!("{name}: {error}"))?;
    Ok(Table::parse(name, bytes, separator)?)
}

/// The column `key` of `table`, and the other fields of its header and of each row.
fn split<'a>(table: &'a Table, key: &str) -> Result<(Vec<String>, Vec<Vec<&'a str>>)> {
    let column = table.column(key)?;
    let others = |row: &'a csv::StringRecord| {
        row.iter().take(column).chain(row.iter().skip(column + 1)).collect()
    };
    Ok((table.keys(column), [&table.header].into_iter().chain(&table.rows).map(others).collect()))
}

fn report(options: &options::Options) -> Result<Vec<u8>> {
    if [&options.file, &options.join].iter().all(|path| path.as_deref() == Some(Path::new("-"))) {
        return Err("standard input can be only one of the two files".into());
    }
    let table = match &options.file {
        Some(path) => read(path, options.separator)?,
        None => Table::parse("the built-in table".into(), OWN_TABLE.into(), b',')?,
    };
    let keys = table.keys(table.column(&options.key)?);
    let numbers = table.numbers(table.column(&options.value)?, options.mark)?;
    let other = options.join.as_ref().map(|path| read(path, options.separator)).transpose()?;
    let (other_keys, joined) = match &other {
        Some(other) => split(other, &options.key)?,
        None => (Vec::new(), vec![Vec::new()]),
    };
    let (titles, joined) = (&joined[0], &joined[1..]);

    let order = Keys::new(&keys, numbers.mark);
    let ranks = |keys: &[String]| Vec::from_iter(keys.iter().map(|key| order.rank(key)));
    let gpu = Gpu::new_blocking()?;
    let groups = groups::group(&gpu, &ranks(&keys), &numbers.values, &ranks(&other_keys))?;

    let mut out = csv::Writer::from_writer(Vec::new());
    out.write_record([&options.key, "count", "sum", "mean", "median"].iter().chain(titles))?;
    let blanks = vec![""; titles.len()];
    for group in groups {
        let (name, count) = (order.names[group.key as usize], group.count.to_string());
        let [sum, mean, median] = match group.summary {
            Some(Summary { sum, mean, median }) => [sum, mean, median].map(|x| x.to_string()),
            None => Default::default(),
        };
        let fields = [name, &count, &sum, &mean, &median];
        let matches = if name.is_empty() { &[] } else { &group.matches[..] };
        let rows = matches.iter().map(|&row| &joined[row as usize]);
        for more in rows.chain(matches.is_empty().then_some(&blanks)) {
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
