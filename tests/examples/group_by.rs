use std::collections::BTreeMap;
use std::fmt::Write;
use std::process::Command;

use tempfile::{TempDir, tempdir};

use crate::{example, file_in, printed, refusal};

const HEADER: &str = "city,count,sum,mean,median";

fn on(directory: &TempDir, bytes: impl AsRef<[u8]>) -> Command {
    let mut command = example("group_by");
    command.arg(file_in(directory, "table.csv", bytes.as_ref()));
    command
}

#[test]
fn groups_its_own_table() {
    let expected = format!("{HEADER}\nLima,2,12,6,6\nOslo,3,21,7,7.25\nPune,1,40,40,40\n");
    assert_eq!(printed(&mut example("group_by")), expected);
}

#[test]
fn groups_and_joins_as_a_cpu_does() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut table, mut groups) = ("amount,shop\n".to_owned(), BTreeMap::<_, Vec<f64>>::new());
    for _ in 0..30_000 {
        let key = format!("s{}", (random.f32().powi(8) * 3000.0) as u32);
        // Too fine for `f32`, yet their `f64` sums are exact in any order.
        let value = f64::from(random.i32(..)) / 64.0;
        writeln!(table, "{value},{key}").unwrap();
        groups.entry(key).or_default().push(value);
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
        let (mean, median) =
            (sum / count as f64, (values[(count - 1) / 2] + values[count / 2]) / 2.0);
        for more in matches.remove(&key).unwrap_or(vec![",".into()]) {
            expected.push(format!("{key},{count},{sum},{mean},{median},{more}"));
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
fn a_header_alone_has_no_groups() {
    assert_eq!(printed(&mut on(&tempdir().unwrap(), "city,sales\n")), format!("{HEADER}\n"));
}

#[test]
fn names_what_is_wrong_and_where() {
    let directory = tempdir().unwrap();
    let cases: [(&[u8], &str); 14] = [
        (b"city,sales\na,1\nb,x\n", r#"line 3, column 2 ("sales"): "x" is not a number"#),
        (b"city,sales\r\n\"a\r\nb\",1\r\n\r\nb,\r\n", r#"line 5, column 2 ("sales"): "" is not"#),
        (b"city,sales\ra,1\rb,NaN\r", "line 3, column 2"),
        (b"city,sales\na,\"1,234\"\n", "--decimal-comma"),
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

    let message = refusal(on(&directory, "city,sales\na,1.234\n").arg("--decimal-comma"));
    assert!(message.contains(r#""1.234" is not a number"#), "{message}");
    let other = file_in(&directory, "other.csv", b"town\na\n");
    let message = refusal(example("group_by").arg("--join").arg(other));
    assert!(message.contains(r#"other.csv": no column "city""#), "{message}");
    let message = refusal(example("group_by").arg(directory.path().join("absent.csv")));
    assert!(message.contains("absent.csv"), "{message}");
}
