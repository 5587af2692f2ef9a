#[path = "../../examples/group_by/keys.rs"]
mod keys;
#[path = "../../examples/group_by/number.rs"]
mod number;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs::File;
use std::process::Command;

use tempfile::{TempDir, tempdir};

use crate::{example, file_in, printed, refusal};
use keys::Keys;
use number::Mark::{self, Comma, Point};

const HEADER: &str = "city,count,sum,mean,median";

fn on(directory: &TempDir, bytes: impl AsRef<[u8]>) -> Command {
    let mut command = example("group_by");
    command.arg(file_in(directory, "table.csv", bytes.as_ref()));
    command
}

#[test]
#[ignore = "slow"]
fn groups_its_own_table() {
    let expected = format!("{HEADER}\nLima,2,12,6,6\nOslo,3,21,7,7.25\nPune,1,40,40,40\n");
    assert_eq!(printed(&mut example("group_by")), expected);
}

#[test]
#[ignore = "slow"]
fn groups_and_joins_as_a_cpu_does() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut table, mut groups) = ("amount,shop\n".to_owned(), BTreeMap::<_, Vec<f64>>::new());
    for _ in 0..30_000 {
        let key = format!("s{}", (random.f32().powi(8) * 3000.0) as u32);
        // Too fine for `f32`, yet their `f64` sums are exact in any order.
        let value = f64::from(random.i32(..)) / 64.0;
        let value = (random.u8(..5) > 0).then_some(value);
        writeln!(table, "{},{key}", value.map_or(String::new(), |x| x.to_string())).unwrap();
        groups.entry(key).or_default().extend(value);
    }
    let (mut other, mut matches) = ("row,shop,tag\n".to_owned(), BTreeMap::<_, Vec<_>>::new());
    for row in 0..3000 {
        let key = format!("s{}", random.u32(..4000));
        writeln!(other, "{row},{key},t{row}").unwrap();
        matches.entry(key).or_default().push(format!("{row},t{row}"));
    }

    let mut expected = vec!["shop,count,sum,mean,median,row,tag".to_owned()];
    for (key, mut values) in groups {
        values.sort_by(f64::total_cmp);
        let (count, sum) = (values.len(), values.iter().sum::<f64>());
        let summary = count.checked_sub(1).map_or(",,".into(), |last| {
            let median = (values[last / 2] + values[count / 2]) / 2.0;
            format!("{sum},{},{median}", sum / count as f64)
        });
        for more in matches.remove(&key).unwrap_or(vec![",".into()]) {
            expected.push(format!("{key},{count},{summary},{more}"));
        }
    }

    let directory = tempdir().unwrap();
    let mut command = on(&directory, table);
    command.args(["--key", "shop", "--value", "amount", "--join"]);
    let report = printed(command.arg(file_in(&directory, "other.csv", other.as_bytes())));
    assert_eq!(report.lines().count(), expected.len());
    report.lines().zip(expected).for_each(|(line, expected)| assert_eq!(line, expected));
}

#[test]
#[ignore = "slow"]
fn reads_files_as_spreadsheets_save_them() {
    let directory = tempdir().unwrap();
    let expected = format!("{HEADER}\n\"A, \"\"B\"\"\nC\",1,-4,-4,-4\nÅs,2,3.5,1.75,1.75\n");
    let table = "\u{feff}\"city\"; sales\r\nÅs ;1,5\r\n;\r\n\r\n\"A, \"\"B\"\"\nC\";-4\r\nÅs;\"2\"";
    for (flag, separator) in [(";", ";"), ("tab", "\t")] {
        let mut command = on(&directory, table.replace(';', separator));
        assert_eq!(printed(command.args(["--decimal-comma", "--separator", flag])), expected);
    }
}

#[test]
#[ignore = "slow"]
fn a_header_alone_has_no_groups() {
    assert_eq!(printed(&mut on(&tempdir().unwrap(), "city,sales\n")), format!("{HEADER}\n"));
}

#[test]
#[ignore = "slow"]
fn skips_empty_cells_as_sql_skips_null() {
    let directory = tempdir().unwrap();
    let mut command = on(&directory, "city,sales\nb,\nc,4\n,1\nc, \nc,2\n,2\nd,\"\"\n");
    command.arg("--join").arg(file_in(&directory, "other.csv", b"city,tag\n,x\nb,y\n"));
    let expected = format!("{HEADER},tag\n,2,3,1.5,1.5,\nb,0,,,,y\nc,2,6,3,3,\nd,0,,,,\n");
    assert_eq!(printed(&mut command), expected);
    let report = printed(&mut on(&directory, "city,sales\na,\nb,\n"));
    assert_eq!(report, format!("{HEADER}\na,0,,,\nb,0,,,\n"));
}

#[test]
#[ignore = "slow"]
fn reads_standard_input_as_either_file() {
    let directory = tempdir().unwrap();
    let table = "city,sales\n10,1\n9,2\n\u{e9},3\ne\u{301},5\n";
    let path = file_in(&directory, "piped.csv", table.as_bytes());
    let piped = |arguments: &[&str]| {
        let mut command = example("group_by");
        command.args(arguments).stdin(File::open(&path).unwrap());
        command
    };
    let expected = format!("{HEADER}\n9,1,2,2,2\n10,1,1,1,1\n\u{e9},2,8,4,4\n");
    assert_eq!(printed(&mut piped(&["-"])), expected);
    let joined =
        printed(piped(&["--join", "-"]).arg(file_in(&directory, "9.csv", b"city,sales\n9,7")));
    assert_eq!(joined, format!("{HEADER},sales\n9,1,7,7,7,2\n"));
    assert!(refusal(&mut piped(&["-", "--join", "-"])).contains("only one of the two"));
    assert!(refusal(&mut piped(&["-", "--key", "x"])).contains("standard input: no column"));
}

#[test]
#[ignore = "slow"]
fn each_hint_for_a_number_in_doubt_leads_to_the_sum_that_it_promises() {
    let directory = tempdir().unwrap();
    for (cell, whole, decimals) in [("1,207", "point", "comma"), ("1.207", "comma", "point")] {
        let run = |mark: Option<&str>| {
            let mut command = on(&directory, format!("city;sales\na;{cell}\na;950\n"));
            command.args(["--separator", ";"]).args(mark.map(|mark| format!("--decimal-{mark}")));
            command
        };
        let message = refusal(&mut run(None));
        let hint = format!(
            "--decimal-{whole} if it is the whole number 1207, or --decimal-{decimals} if it has"
        );
        assert!(message.contains(&hint), "{message}");
        assert!(printed(&mut run(Some(whole))).contains("a,2,2157,"));
        assert!(printed(&mut run(Some(decimals))).contains("a,2,951.207,"));
    }
}

/// Reads `cells`, which have `|` between them, as a file with commas between its fields has them.
fn column(cells: &str, given: Option<Mark>) -> Result<Vec<f64>, (usize, String)> {
    let numbers = number::column(&Vec::from_iter(cells.split('|')), given, true)?;
    Ok(numbers.values.into_iter().flatten().collect())
}

#[test]
#[ignore = "slow"]
fn a_column_shows_its_own_decimal_mark() {
    let cases: [(&str, Mark, &[f64]); 10] = [
        ("1,207|950.5", Point, &[1207.0, 950.5]),
        ("1,207||1,000,000", Point, &[1207.0, 1e6]),
        ("-1,234.5|+12,34,567", Point, &[-1234.5, 1_234_567.0]),
        ("1.207|950", Point, &[1.207, 950.0]),
        ("1'207.5|−2|1.207e3|.5", Point, &[1207.5, -2.0, 1207.0, 0.5]),
        ("1,207|2,5", Comma, &[1.207, 2.5]),
        ("1,207|0,207", Comma, &[1.207, 0.207]),
        ("1,207|1234,567", Comma, &[1.207, 1234.567]),
        ("1.207|1.234,5", Comma, &[1207.0, 1234.5]),
        ("1 207|1\u{a0}234,5|1\u{202f}000|1,5E-1", Comma, &[1207.0, 1234.5, 1000.0, 0.15]),
    ];
    for (cells, mark, expected) in cases {
        assert_eq!(column(cells, None).unwrap(), expected, "{cells}");
        assert_eq!(column(cells, Some(mark)).unwrap(), expected, "{cells}");
        let numbers = number::column(&Vec::from_iter(cells.split('|')), None, true).unwrap();
        assert!(numbers.mark == mark, "{cells}");
    }
}

#[test]
#[ignore = "slow"]
fn refuses_numbers_that_are_in_doubt_or_badly_grouped() {
    for (cells, row, cause) in [
        ("950|-1,207", 1, "the whole number -1207"),
        ("1.207|1,207", 1, "in two ways"),
        ("1.5|2|2,5", 2, "-1,234.5, as those above it are"),
        ("2,5|1.5", 1, "-1.234,5, as those above it are"),
    ] {
        let (found, message) = column(cells, None).unwrap_err();
        assert!(found == row && message.contains(cause), "{cells}: {message}");
    }
    let bad = "1,2,3|1,20,7|1234,567.5|0,207.5|1,234 567|1 2|1.2.2024|,207.5|1,234,|--1,234|(5)|5-|\
               5%|$5|1e999|inf|n/a";
    for cell in bad.split('|') {
        let (_, message) = column(cell, None).unwrap_err();
        assert!(message.contains("is not a number") && !message.contains("--decimal"), "{message}");
    }
}

#[test]
#[ignore = "slow"]
fn keys_that_are_numbers_sort_by_value() {
    for expected in [
        "|-10|-2|0.5|007|7|9|10|1e2|950|1,207|NaN|a10|a9",
        "-0,5|2,25|2,5|10",
        "-9007199254740993|-9007199254740992|9999999999999999999|10000000000000000000",
    ] {
        let keys = Vec::from_iter(expected.rsplit('|').map(str::to_owned));
        let order = Keys::new(&keys, Point);
        assert_eq!(order.names.join("|"), expected);
        assert!(order.names.iter().zip(0..).all(|(name, rank)| order.rank(name) == rank));
    }
}

#[test]
#[ignore = "slow"]
fn names_what_is_wrong_and_where() {
    let directory = tempdir().unwrap();
    let cases: [(&[u8], &str); 14] = [
        (b"city,sales\na,1\nb,x\n", r#"line 3, column 2 ("sales"): "x" is not a number"#),
        (b"city,sales\r\n\"a\r\nb\",1\r\n\r\nb,-\r\n", r#"line 5, column 2 ("sales"): "-" is not"#),
        (b"city,sales\ra,1\rb,NaN\r", "line 3, column 2"),
        (b"city,sales\na,\"1,234\"\n", r#"line 2, column 2 ("sales"): "1,234" can be read"#),
        (b"city,sales\na,\x1b[2J\n", r#""\u{1b}[2J" is not"#),
        (b"city,sales\na\n", r#"line 2, column 2 ("sales"): the row has 1 field"#),
        (b"city,sales\na,1,5\n", "line 2, column 3: the row has 3 field"),
        (b"city,sales,note\na,1,\"x\nb,2,\"y\"\n", r#"line 2, column 3 ("note"): a quote is not"#),
        (b"city,sales\n\xc5s,1\n", r#"line 2, column 1 ("city"): not UTF-8"#),
        (b"\xff\xfec\0i\0", "line 1, column 1: not UTF-8"),
        (b"Report\ncity,sales\na,1\n", "must be the header"),
        (b"city;sales\na;1\n", "--separator"),
        (b"city,sales,sales\na,1,2\n", r#"more than one column is named "sales""#),
        (b"", "the file is empty"),
    ];
    for (bytes, cause) in cases {
        let message = refusal(&mut on(&directory, bytes));
        assert!(message.contains("table.csv") && message.contains(cause), "{message}");
    }

    let message = refusal(on(&directory, "city,sales\na,1.23\n").arg("--decimal-comma"));
    assert!(message.contains(r#""1.23" is not a number"#), "{message}");
    let other = file_in(&directory, "other.csv", b"town\na\n");
    let message = refusal(example("group_by").arg("--join").arg(other));
    assert!(message.contains(r#"other.csv": no column "city""#), "{message}");
    let message = refusal(example("group_by").arg(directory.path().join("absent.csv")));
    assert!(message.contains("absent.csv"), "{message}");
}
