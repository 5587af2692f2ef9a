#[path = "../../examples/ngrams/count.rs"]
mod count;
#[path = "../../examples/ngrams/pieces.rs"]
mod pieces;
#[path = "../../examples/ngrams/runs.rs"]
mod runs;
#[path = "../../examples/ngrams/table.rs"]
mod table;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::process::Stdio;
use std::sync::LazyLock;

use tempfile::tempdir;
use upsweep::Gpu;

use crate::{example, file_in, printed, refusal};
use count::{Limits, count};
use pieces::Pieces;
use runs::Runs;
use table::{Table, Tally};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new_blocking().unwrap());

fn tally_on_cpu(bytes: &[u8]) -> Tally {
    let mut counts = BTreeMap::<u32, u64>::new();
    for sequence in bytes.windows(4) {
        *counts.entry(u32::from_be_bytes(sequence.try_into().unwrap())).or_default() += 1;
    }
    let mut ranked = Vec::from_iter(counts.iter().map(|(&sequence, &count)| (count, sequence)));
    ranked.sort_by_key(|&(count, _)| Reverse(count));
    ranked.truncate(10);
    let (total, distinct) = (bytes.windows(4).len() as u64, counts.len() as u32);
    Tally { total, distinct, most_frequent: ranked }
}

fn on_cpu(bytes: &[u8]) -> String {
    let Tally { total, distinct, most_frequent } = tally_on_cpu(bytes);
    let mut report = format!("{total} sequences, {distinct} distinct\n");
    for (count, sequence) in most_frequent {
        let sequence = sequence.to_be_bytes();
        let hex = String::from_iter(sequence.iter().map(|byte| format!("{byte:02x}")));
        report += &format!("{count}\t{hex}\t{}\n", sequence.escape_ascii());
    }
    report
}

fn on_gpu(bytes: &[u8]) -> String {
    printed(example("ngrams").arg(file_in(&tempdir().unwrap(), "input", bytes)))
}

/// What the example prints for `bytes` in a pipe, where it must draw no progress bar.
fn piped(argument: &str, bytes: &[u8]) -> String {
    let mut command = example("ngrams");
    command.arg(argument).env("TERM", "xterm");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(bytes).unwrap();
    let output = child.wait_with_output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{message}");
    assert_eq!(String::from_iter(message.matches(char::is_control)), "\n", "{message:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn in_pieces(reader: impl Read, piece: u32) -> Result<Tally> {
    count(&GPU, reader, Limits { piece, ..Limits::of(GPU.context()) }, |_| ())
}

/// Bytes of which half have one of three values, so that some sequences recur and others do not.
fn arbitrary_bytes(seed: u64, n: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut byte =
        || if random.bool() { [0x00, 0x80, 0xff][random.usize(..3)] } else { random.u8(..) };
    Vec::from_iter((0..n).map(|_| byte()))
}

/// Gives a few bytes at a time, is often interrupted, and must not be read past its end.
struct Trickle<'a> {
    rest: Option<&'a [u8]>,
    random: fastrand::Rng,
}

impl<'a> Trickle<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        Self { rest: Some(bytes), random: fastrand::Rng::with_seed(2) }
    }
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = self.random.usize(..6).min(buffer.len());
        if most == 0 {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let n = self.rest.as_mut().expect("read past the end").read(&mut buffer[..most])?;
        self.rest = self.rest.filter(|_| n > 0);
        Ok(n)
    }
}

#[test]
fn reads_a_file_of_the_repository_by_default() {
    let licence = fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/LICENSE-APACHE")).unwrap();
    let directory = tempdir().unwrap();
    let unread = File::open(file_in(&directory, "input", b"not asked for")).unwrap();
    assert_eq!(printed(example("ngrams").current_dir(&directory).stdin(unread)), on_cpu(&licence));
}

#[test]
fn counts_arbitrary_bytes() {
    let bytes = arbitrary_bytes(1, 200_003);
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

#[test]
fn counts_standard_input() {
    // More than a pipe holds at once.
    let bytes = arbitrary_bytes(3, 150_001);
    assert_eq!(piped("-", &bytes), on_cpu(&bytes));
    assert_eq!(piped("-", b""), "0 sequences, 0 distinct\n");
}

#[cfg(unix)]
#[test]
fn counts_a_pipe_that_has_a_path() {
    assert_eq!(piped("/dev/stdin", b"aaaaa"), "2 sequences, 1 distinct\n2\t61616161\taaaa\n");
}

#[test]
fn puts_each_sequence_in_one_piece_whatever_the_reads() {
    for (length, size) in (0..24).flat_map(|length| (1..9).map(move |size| (length, size))) {
        let bytes = Vec::from_iter(0..length);
        let (mut pieces, mut found) = (Pieces::new(Trickle::new(&bytes), size as u32), Vec::new());
        while let Some(piece) = pieces.read().unwrap() {
            found.push(Vec::from_iter(piece.windows(4).map(<[u8]>::to_vec)));
        }
        let sequences = Vec::from_iter(bytes.windows(4).map(<[u8]>::to_vec));
        assert_eq!(found, Vec::from_iter(sequences.chunks(size)), "{length} bytes, {size} a piece");
    }
}

#[test]
fn counts_sequences_that_straddle_pieces() {
    let most_frequent = [(3, b"abcd"), (2, b"bcda"), (2, b"cdab"), (2, b"dabc"), (1, b"bcd\0")]
        .map(|(count, sequence)| (count, u32::from_be_bytes(*sequence)));
    let expected = Tally { total: 10, distinct: 5, most_frequent: most_frequent.into() };
    for piece in 1..=11 {
        assert_eq!(in_pieces(&b"abcdabcdabcd\0"[..], piece).unwrap(), expected, "{piece} a piece");
    }
}

#[test]
fn grows_its_table_over_many_pieces_of_short_reads() {
    // The second half brings no new sequence.
    let bytes = arbitrary_bytes(4, 30_000).repeat(2);
    assert_eq!(in_pieces(Trickle::new(&bytes), 4_999).unwrap(), tally_on_cpu(&bytes));
}

#[test]
fn counts_the_shortest_inputs_in_the_smallest_pieces() {
    // Zeros are also what padding and an empty table hold.
    for length in 0..=5 {
        let bytes = vec![0; length];
        assert_eq!(in_pieces(&bytes[..], 1).unwrap(), tally_on_cpu(&bytes), "{length} bytes");
    }
}

#[test]
fn reports_the_bytes_counted_after_each_piece() {
    let (limits, mut reports) = (Limits { piece: 8, distinct: 1 }, Vec::new());
    count(&GPU, &[7; 21][..], limits, |bytes| reports.push(bytes)).unwrap();
    assert_eq!(reports, [11, 19, 21]);
}

#[test]
fn counts_and_ranks_past_32_bits() {
    let mut table = Table::new(&GPU, 4).unwrap();
    let mut add = |sequences: &[u32], counts: &[u32]| {
        let [sequences, counts] = [sequences, counts].map(|column| GPU.upload(column).unwrap());
        table.add(Runs { sequences, counts }).unwrap();
    };
    add(&[5, 7, 9], &[u32::MAX; 3]);
    add(&[7, 9], &[1, u32::MAX]);
    // A new first row moves the high words of the others.
    add(&[1, 9], &[6, 4]);
    let most_frequent = vec![((2 << 32) + 2, 9), (1 << 32, 7), ((1 << 32) - 1, 5), (6, 1)];
    assert_eq!(table.tally().unwrap(), Tally { total: (4 << 32) + 7, distinct: 4, most_frequent });
}

#[test]
fn fills_its_table_to_the_limit_and_names_the_numbers_past_it() {
    let bytes = Vec::from_iter(0..20).repeat(3);
    let up_to = |distinct| count(&GPU, &bytes[..], Limits { piece: 8, distinct }, |_| ());
    assert_eq!(up_to(20).unwrap(), tally_on_cpu(&bytes));
    assert_eq!(
        up_to(19).unwrap_err().to_string(),
        "in the first 27 bytes: too many distinct sequences: at least 20, and this device holds \
         19, since each needs 4 bytes within its `max_storage_buffer_binding_size`"
    );
}

#[test]
fn gives_no_tally_if_a_later_read_fails() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("unplugged"))
        }
    }
    assert_eq!(in_pieces(b"abcdefghij".chain(Broken), 4).unwrap_err().to_string(), "unplugged");
}

#[test]
fn ends_quietly_when_its_reader_has_gone() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let output = example("ngrams").stdout(writer).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && message.lines().count() == 1, "{message}");
}
