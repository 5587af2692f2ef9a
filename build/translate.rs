//! Turns a template into a Rust closure that writes its WGSL. docs/kernels.md describes the statements.
//!
//! Each line of the template becomes the same line of the closure, so the line that rustc blames is the
//! template's own.

/// The closure's arguments, and the names that every template has.
const OPENING: &str = "|this: &Self, out: &mut crate::runtime::Text<'_>| { \
    use crate::runtime::{either, padded_len}; \
    let crate::runtime::Workgroup { THREADS, ROUNDS, CHUNK, ITEMS, TILE, SUBGROUPS, MIN_SUBGROUP, \
    MAX_SUBGROUP, HAS_LANES, PASSES_ON, REPORTS, hardware } = out.workgroup; ";

/// The closure for `source`, or the number of the line that is wrong and the reason.
///
/// If there is a name to `trace`, each line of WGSL ends in a comment that says where it was written.
pub fn to_rust(source: &str, trace: Option<&str>) -> Result<String, (usize, String)> {
    let mut closure = Closure { rust: OPENING.into(), ..Closure::default() };
    for (line, number) in source.lines().zip(1..) {
        let trace = trace.map_or(String::new(), |name| format!(" // {name}:{number}"));
        closure.line(line, number, &trace).map_err(|problem| (number, problem))?;
        closure.rust += "\n";
    }
    closure.flush();
    match closure.open.pop() {
        Some((number, _)) => Err((number, "this statement has no `end`".into())),
        None => Ok(closure.rust + "}"),
    }
}

/// The lines of `source` that have any WGSL.
pub fn without_comments(source: &str) -> String {
    source
        .lines()
        .map(code_of)
        .filter(|code| !code.is_empty())
        .flat_map(|code| [code, "\n"])
        .collect()
}

fn code_of(line: &str) -> &str {
    line.split_once("//").map_or(line, |(code, _)| code).trim_end()
}

#[derive(Default)]
struct Closure {
    rust: String,
    /// WGSL that is still to be written. Neighbouring lines share one call, which keeps the program small.
    pending: String,
    /// For each statement that awaits its `end`, its line and the Rust that ends it.
    open: Vec<(usize, &'static str)>,
}

impl Closure {
    fn line(&mut self, line: &str, number: usize, trace: &str) -> Result<(), String> {
        let (code, depth) = (code_of(line), self.open.len());
        let statement = line[code.len()..].trim_start().strip_prefix("//#");
        statement.map_or(Ok(()), |statement| self.statement(statement.trim(), number))?;
        if code.is_empty() {
            return Ok(());
        }
        self.wgsl(&format!("{code}{trace}"))?;
        // A statement that follows WGSL governs that line alone.
        match statement {
            Some(_) if self.open.len() > depth => self.statement("end", number),
            Some(_) => Err("this statement must have a line to itself".into()),
            None => Ok(()),
        }
    }

    fn wgsl(&mut self, mut line: &str) -> Result<(), String> {
        while let Some((before, rest)) = line.split_once("{{") {
            let (expression, after) = rest.split_once("}}").ok_or("a `{{` is never closed")?;
            self.pending += before;
            self.flush();
            self.rust += &format!("out.show(&({expression}));");
            line = after;
        }
        self.pending.extend([line, "\n"]);
        Ok(())
    }

    fn statement(&mut self, statement: &str, number: usize) -> Result<(), String> {
        const END_BODY: &str = "out.close(body); }";
        self.flush();
        let (keyword, rest) = statement.split_once(' ').unwrap_or((statement, ""));
        let (subject, unless) = rest.split_once(" unless ").unwrap_or((rest, "false"));
        let (rust, end) = match keyword {
            "let" => (format!("{statement};"), None),
            "use" => (format!("crate::runtime::include_all!(out, {rest});"), None),
            "if" | "for" => (format!("{statement} {{"), Some("}")),
            "else" => (format!("}} {statement} {{"), None),
            "unroll" => {
                let (index, count) = subject.split_once(" < ").ok_or("write `unroll k < COUNT`")?;
                let body = match count.split_once(" while ") {
                    Some(_) if unless != "false" => return Err("`while` takes no `unless`".into()),
                    Some((count, condition)) => {
                        format!("unroll_while({index:?}, {count}, {condition:?})")
                    }
                    None => format!("unroll({index:?}, {count}, {unless})"),
                };
                (format!("{{ let body = out.{body};"), Some(END_BODY))
            }
            "full_tile_if" => {
                (format!("{{ let body = out.full_tile_if({subject:?}, {unless});"), Some(END_BODY))
            }
            "end" => (self.open.pop().ok_or("this `end` closes nothing")?.1.into(), None),
            _ => return Err(format!("there is no statement `{keyword}`")),
        };
        self.rust += &rust;
        self.open.extend(end.map(|end| (number, end)));
        Ok(())
    }

    fn flush(&mut self) {
        if !self.pending.is_empty() {
            self.rust += &format!("out.push({:?});", std::mem::take(&mut self.pending));
        }
    }
}
