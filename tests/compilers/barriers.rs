//! Finds the races that FXC makes by deleting barriers.
//!
//! FXC keeps a barrier only if the stretches of code on its two sides conflict over a workgroup
//! variable. So where two barriers and something unrelated lie between a store and a load, it
//! deletes both. To see that, each barrier gets a mark that FXC cannot delete. A race is a path
//! between conflicting accesses that passes a mark and no barrier.

use std::collections::BTreeSet;

const BARRIER: &str = "GroupMemoryBarrierWithGroupSync();";

/// A mark is an atomic on a buffer, which stays in its place and has no bearing on the barrier. Its
/// operand is the barrier's line.
pub fn mark(hlsl: String) -> String {
    let marked = hlsl.lines().zip(2..).map(|(line, number)| {
        line.replace(BARRIER, &format!("{BARRIER} barrier_marks.InterlockedXor(0, {number});"))
    });
    let declaration = "RWByteAddressBuffer barrier_marks: register(u0, space9);".to_owned();
    Vec::from_iter([declaration].into_iter().chain(marked)).join("\n")
}

/// An access to workgroup memory since the last barrier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Access<'a> {
    variable: &'a str,
    writes: bool,
    /// The first mark that has come since.
    mark: Option<&'a str>,
}

type Accesses<'a> = BTreeSet<Access<'a>>;

/// What reaches the end of a block, and the ways out of its loop.
#[derive(Default)]
struct Exits<'a> {
    end: Accesses<'a>,
    breaks: Accesses<'a>,
    continues: Accesses<'a>,
}

/// The races in the disassembly of a `marked` shader, which must have the barriers of the `plain` one.
pub fn races(plain: &str, marked: &str) -> BTreeSet<String> {
    let barriers = |listing: &str| listing.matches("sync_g_t").count();
    let mut races = BTreeSet::new();
    if barriers(plain) != barriers(marked) {
        races.insert("marking has changed which barriers FXC keeps".into());
    }
    let lines = Vec::from_iter(marked.lines().map(str::trim));
    walk(&mut &lines[..], Accesses::new(), &mut races);
    races
}

/// Follows every path from the first of `lines` to the end of its block, which it leaves unread.
fn walk<'a>(
    lines: &mut &[&'a str],
    mut live: Accesses<'a>,
    races: &mut BTreeSet<String>,
) -> Exits<'a> {
    let mut exits = Exits::default();
    while let Some(line) = lines.first() {
        let operation = line.split([' ', '(']).next().unwrap_or_default();
        if ["else", "endif", "endloop"].contains(&operation) {
            break;
        }
        lines.split_off_first();
        match operation {
            "if_nz" | "if_z" => {
                let taken = walk(lines, live.clone(), races);
                let mut other = Exits { end: live, ..Exits::default() };
                if lines.split_off_first() == Some(&"else") {
                    other = walk(lines, other.end, races);
                    lines.split_off_first();
                }
                live = &taken.end | &other.end;
                exits.breaks.extend(&taken.breaks | &other.breaks);
                exits.continues.extend(&taken.continues | &other.continues);
            }
            "loop" => {
                let body = *lines;
                live = loop {
                    *lines = body;
                    let turn = walk(lines, live.clone(), races);
                    let again = &live | &(&turn.end | &turn.continues);
                    if again == live {
                        break turn.breaks;
                    }
                    live = again;
                };
                lines.split_off_first();
            }
            "break" => exits.breaks.append(&mut live),
            "breakc_nz" | "breakc_z" => exits.breaks.extend(&live),
            "continue" => exits.continues.append(&mut live),
            "continuec_nz" | "continuec_z" => exits.continues.extend(&live),
            "ret" | "sync_g_t" => live.clear(),
            "switch" if !live.is_empty() => {
                races.insert("a switch cannot be followed".into());
            }
            "atomic_xor" if variable_of(line).is_none() => {
                let mark = line.rsplit(['(', ')']).nth(1);
                live = live.iter().map(|&a| Access { mark: a.mark.or(mark), ..a }).collect();
            }
            _ => live.extend(access(line, &live, races)),
        }
    }
    Exits { end: live, ..exits }
}

fn access<'a>(line: &'a str, live: &Accesses, races: &mut BTreeSet<String>) -> Option<Access<'a>> {
    let variable = variable_of(line).filter(|_| !line.starts_with("dcl"))?;
    let writes = !line.starts_with("ld_");
    let conflicts =
        live.iter().filter(|other| other.variable == variable && (other.writes || writes));
    for mark in conflicts.filter_map(|other| other.mark) {
        races.insert(format!("{variable} needs the barrier on line {mark} of the marked HLSL"));
    }
    Some(Access { variable, writes, mark: None })
}

/// Workgroup variables are `g0`, `g1` and so on.
fn variable_of(line: &str) -> Option<&str> {
    let is_variable =
        |word: &&str| word.strip_prefix('g').is_some_and(|n| n.parse::<u32>().is_ok());
    line.split([' ', ',', '.']).find(is_variable)
}
