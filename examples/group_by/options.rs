//! The command line.

use std::path::PathBuf;

use clap::{Command, arg, value_parser};

use super::number::Mark;

pub struct Options {
    pub file: Option<PathBuf>,
    pub join: Option<PathBuf>,
    pub key: String,
    pub value: String,
    pub separator: u8,
    pub mark: Option<Mark>,
}

fn separator(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | br"\t" => Ok(b'\t'),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("give `tab`, or one ASCII character that is no quote or line break"),
    }
}

pub fn parse() -> Options {
    let path = || value_parser!(PathBuf);
    let command = Command::new("group_by").about("Count, sum, mean and median by key").args([
        arg!([FILE] "A CSV file in UTF-8, with a header, or - for standard input")
            .value_parser(path()),
        arg!(--key <NAME> "The column to group by").default_value("city"),
        arg!(--value <NAME> "The column of numbers").default_value("sales"),
        arg!(--join <FILE> "A second file with the key column").value_parser(path()),
        arg!(--separator <CHARACTER> "Between fields").value_parser(separator).default_value(","),
        arg!(--"decimal-point" "Numbers are written as 1,234.5").conflicts_with("decimal-comma"),
        arg!(--"decimal-comma" "Numbers are written as 1.234,5"),
    ]);
    let mut given = command.get_matches();
    let marks = [("decimal-point", Mark::Point), ("decimal-comma", Mark::Comma)];
    Options {
        file: given.remove_one("FILE"),
        join: given.remove_one("join"),
        key: given.remove_one("key").expect("it has a default"),
        value: given.remove_one("value").expect("it has a default"),
        separator: given.remove_one("separator").expect("it has a default"),
        mark: marks.into_iter().find(|(flag, _)| given.get_flag(flag)).map(|(_, mark)| mark),
    }
}
