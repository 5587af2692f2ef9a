use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::time::{Duration, Instant};

use tempfile::tempdir;

use crate::{example, file_in, printed, refusal};

fn on_cpu(bytes: &[u8]) -> String {
    let mut counts = BTreeMap::<&[u8], usize>::new();
    for sequence in bytes.windows(4) {
        *counts.entry(sequence).or_default() += 1;
    }
    let mut report = format!("{} sequences, {} distinct\n", bytes.windows(4).len(), counts.len());
    let mut ranked = Vec::from_iter(counts);
    ranked.sort_by_key(|&(_, count)| Reverse(count));
    for (sequence, count) in ranked.into_iter().take(10) {
        let hex = String::from_iter(sequence.iter().map(|byte| format!("{byte:02x}")));
        report += &format!("{count}\t{hex}\t{}\n", sequence.escape_ascii());
    }
    report
}

fn on_gpu(bytes: &[u8]) -> String {
    printed(example("ngrams").arg(file_in(&tempdir().unwrap(), "input", bytes)))
}

#[test]
fn reads_a_file_of_the_repository_by_default() {
    let licence = fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/LICENSE-APACHE")).unwrap();
    assert_eq!(printed(example("ngrams").current_dir(std::env::temp_dir())), on_cpu(&licence));
}

#[test]
fn counts_arbitrary_bytes() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut byte =
        || if random.bool() { [0x00, 0x80, 0xff][random.usize(..3)] } else { random.u8(..) };
    let bytes = Vec::from_iter((0..200_003).map(|_| byte()));
    assert_eq!(on_gpu(&bytes), on_cpu(&bytes));
}

#[test]
fn breaks_ties_by_rising_bytes_and_escapes_them() {
    let expected = "6 sequences, 5 distinct\n\
        2\tff61090a\t\\xffa\\t\\n\n\
        1\t00ff6109\t\\x00\\xffa\\t\n\
        1\t090a00ff\t\\t\\n\\x00\\xff\n\
        1\t0a00ff61\t\\n\\x00\\xffa\n\
        1\t61090a00\ta\\t\\n\\x00\n";
    assert_eq!(on_gpu(b"\xffa\t\n\0\xffa\t\n"), expected);
}

#[test]
fn counts_nothing_under_four_bytes() {
    assert_eq!(on_gpu(b""), "0 sequences, 0 distinct\n");
    assert_eq!(on_gpu(b"abc"), "0 sequences, 0 distinct\n");
    assert_eq!(on_gpu(b"abcd"), "1 sequences, 1 distinct\n1\t61626364\tabcd\n");
}

#[test]
fn refuses_a_missing_file_and_a_directory() {
    let directory = tempdir().unwrap();
    fs::create_dir(directory.path().join("folder")).unwrap();
    for name in ["absent", "folder"] {
        let message = refusal(example("ngrams").arg(directory.path().join(name)));
        assert!(message.contains(name), "{message}");
    }
}

/// Elsewhere, `set_len` may write the zeros out.
#[cfg(unix)]
#[test]
fn refuses_an_oversized_file_at_once_and_names_the_limit() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("sparse");
    File::create(&path).unwrap().set_len(1 << 40).unwrap();
    let mut command = example("ngrams");
    let start = Instant::now();
    let message = refusal(command.arg(path));
    assert!(message.contains("max_storage_buffer_binding_size"), "{message}");
    assert!(start.elapsed() < Duration::from_secs(20));
}

#[test]
fn ends_quietly_when_its_reader_has_gone() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let output = example("ngrams").stdout(writer).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && message.lines().count() == 1, "{message}");
}
