//! Spares a plan of one workgroup its setup dispatch: the kernel reads its scalars itself.
//!
//! Each GPU word's formula becomes a WGSL expression. Its numbers stay parameters, so one shader
//! serves all formulas of a shape.

use std::ops::Range;

use super::ports::{Access, Ports};
use super::view::{Content, Name, Place, Window};
use super::word::{Formula, Op};
use super::{View, Word};

/// Scalars further apart than this do not share a binding.
const REACH: u64 = 1 << 16;

/// The scalars that a dispatch depends on: a stretch of words for each buffer.
pub(super) struct Sources(Vec<(Name, Window)>);

impl Sources {
    /// None if the dispatch also writes a buffer that holds one, or has no `bindings` to spare.
    pub fn of(ports: &Ports, groups: &Word, bindings: u32) -> Option<Self> {
        let mut sources = Self(Vec::new());
        let lengths = ports.views.iter().map(|(.., view)| &view.len);
        let values = ports.values.iter().flat_map(|(_, words)| words);
        lengths.chain(values).chain([groups]).for_each(|word| sources.add(word));

        let is_written = |place: &Place| {
            let writes = |view: &View| view.memory().is_some_and(|window| window.place == *place);
            ports.views.iter().any(|(_, access, view)| *access != Access::Read && writes(view))
        };
        let works =
            |(_, window): &(Name, Window)| window.size() <= REACH && !is_written(&window.place);
        let fits = ports.views.len() + sources.0.len() <= bindings as usize;
        (fits && sources.0.iter().all(works)).then_some(sources)
    }

    fn add(&mut self, word: &Word) {
        match word.formula.as_deref() {
            None => {}
            Some(Formula::Apply(_, a, b)) => [a, b].into_iter().for_each(|word| self.add(word)),
            Some(Formula::Read { view, .. }) => {
                let Window { place, bytes: Range { start, end } } = view.window();
                match self.0.iter_mut().find(|(_, other)| other.place == place) {
                    Some((_, Window { bytes, .. })) => {
                        *bytes = bytes.start.min(start)..bytes.end.max(end)
                    }
                    None => self.0.push((view.name.clone(), view.window())),
                }
            }
        }
    }

    pub fn ports(&self) -> Ports {
        let read = |ports: Ports, (k, (name, window)): (usize, &(Name, Window))| {
            let content =
                Content::Memory { place: window.place.clone(), offset: window.bytes.start };
            let len = ((window.size() / 4) as u32).into();
            ports.read(
                format!("source{k}"),
                &View { name: name.clone(), content, item_words: 1, len },
            )
        };
        self.0.iter().enumerate().fold(Ports::new().flag("ALONE", true), read)
    }

    /// Replaces those `values` that are on the GPU with their numbers, and returns their formulas.
    pub fn inline(&self, values: &mut Vec<(Name, Vec<Word>)>) -> Vec<(Name, Vec<String>)> {
        let mut numbers = Vec::new();
        let on_gpu = values.extract_if(.., |(_, words)| words.iter().any(Word::is_on_gpu));
        let formulas = Vec::from_iter(on_gpu.map(|(name, words)| {
            (name, words.iter().map(|word| self.expression(word, &mut numbers)).collect())
        }));
        let name = |k| Name::from(format!("number{k}"));
        values.extend(numbers.into_iter().enumerate().map(|(k, n)| (name(k), vec![n.into()])));
        formulas
    }

    fn expression(&self, word: &Word, numbers: &mut Vec<u32>) -> String {
        let mut number = |n| {
            numbers.push(n);
            format!("params.number{}", numbers.len() - 1)
        };
        match word.formula.as_deref() {
            None => number(word.most()),
            Some(Formula::Read { view, .. }) => {
                let Window { place, bytes } = view.window();
                let k = self
                    .0
                    .iter()
                    .position(|(_, other)| other.place == place)
                    .expect("it was added");
                format!(
                    "load_source{k}({})",
                    number(((bytes.start - self.0[k].1.bytes.start) / 4) as u32)
                )
            }
            Some(Formula::Apply(op, a, b)) => {
                let name = Op::ALL[*op as usize].0.to_lowercase();
                format!(
                    "word_{name}({}, {})",
                    self.expression(a, numbers),
                    self.expression(b, numbers)
                )
            }
        }
    }
}

/// A kernel's own `text`, with a call of `param_{name}` for each `params.{name}` that has a formula.
///
/// A variable would be simpler, but browsers would not count it as uniform.
pub(super) fn with_calls(text: String, formulas: &[(Name, Vec<String>)]) -> String {
    if formulas.is_empty() {
        return text;
    }
    let in_path = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let call = |piece: &str| {
        let path = piece.trim_end_matches(|c| !in_path(c));
        match path
            .strip_prefix("params.")
            .filter(|field| formulas.iter().any(|(name, _)| name == field))
        {
            Some(field) => format!("param_{field}(){}", &piece[path.len()..]),
            None => piece.into(),
        }
    };
    text.split_inclusive(|c| !in_path(c)).map(call).collect()
}
