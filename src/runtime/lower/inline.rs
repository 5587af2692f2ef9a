//! Spares a plan its setup dispatch: each kernel computes its formulas itself.
//!
//! Each becomes a WGSL expression. Its numbers stay parameters, so one shader serves all formulas
//! of a shape.

use super::{Code, Grid, Step};
use crate::data::LONG_WORDS;
use crate::runtime::device::Hardware;
use crate::runtime::memory::{Access, Backing, Formula, Node, View, Window};
use crate::runtime::shader::Signature;

/// Formulas are not inlined if the scalars that they read from one buffer span more bytes than this.
const MOST_BYTES: u64 = 1 << 16;

/// Which plans get variants that compute their formulas.
#[derive(Clone, Copy)]
pub(crate) enum Inlining {
    Never,
    LoneStep,
    EveryStep,
}

impl Inlining {
    /// Whether it applies to these `steps`, which must all be direct and small.
    pub(super) fn applies(self, hardware: &Hardware, steps: &[Step]) -> bool {
        let is_small = |step: &Step| match step.grid {
            Grid::Direct([x, y, _]) => x.saturating_mul(y) <= hardware.tuning.inlined_groups,
            _ => false,
        };
        match self {
            Self::Never => false,
            Self::LoneStep => matches!(steps, [step] if is_small(step)),
            Self::EveryStep => steps.iter().all(is_small) && leave_their_operands(steps),
        }
    }
}

/// Whether no step but the last writes a buffer that a formula reads.
fn leave_their_operands(steps: &[Step]) -> bool {
    let (mut operands, mut written) = (Operands::default(), Vec::new());
    for (number, step) in steps.iter().enumerate() {
        let Code::Kernel(kernel, _) = &step.code else { return false };
        let params = kernel.params.iter().flat_map(|(_, words)| words);
        for formula in params.chain(kernel.ports.iter().map(|port| &port.view.len)) {
            operands.add(formula);
        }
        written.extend(written_by(kernel).filter(|_| number + 1 < steps.len()));
    }
    operands.stretches.iter().all(|(_, it)| !written.contains(&it.backing))
}

fn written_by(kernel: &Signature) -> impl Iterator<Item = Backing> {
    let written = kernel.ports.iter().filter(|port| port.access != Access::Read);
    written.filter_map(|port| Some(port.view.memory()?.backing))
}

/// What the formulas read: a stretch of words in each buffer, and their constants.
#[derive(Default)]
struct Operands {
    stretches: Vec<(String, Window)>,
    numbers: Vec<u32>,
}

/// Takes the parameters that are on the GPU out of a `kernel`, and returns an expression for each word.
///
/// It leaves them if the dispatch also writes a buffer that they read, has no `bindings` to spare, or
/// would bind too many bytes for them.
pub(super) fn inline(kernel: &mut Signature, bindings: u32) -> Vec<(String, Vec<String>)> {
    let is_on_gpu = |words: &[Formula]| words.iter().any(Formula::is_on_gpu);
    let on_gpu = || kernel.params.iter().map(|(_, words)| words).filter(|words| is_on_gpu(words));
    let mut operands = Operands::default();
    on_gpu().flatten().for_each(|formula| operands.add(formula));

    let written = Vec::from_iter(written_by(kernel));
    let works =
        |(_, it): &(String, Window)| it.size() <= MOST_BYTES && !written.contains(&it.backing);
    let bound = kernel.ports.iter().filter(|port| port.view.is_memory()).count();
    if !(bound + operands.stretches.len() <= bindings as usize
        && operands.stretches.iter().all(works)
        && on_gpu().all(|words| words.len() <= LONG_WORDS as usize))
    {
        return Vec::new();
    }

    let taken = kernel.params.extract_if(.., |(_, words)| is_on_gpu(words));
    let inlined = Vec::from_iter(taken.map(|(name, words)| {
        (name, words.iter().map(|formula| operands.expression(formula)).collect())
    }));
    for (k, (name, window)) in operands.stretches.into_iter().enumerate() {
        let len = (window.size() / 4) as u32;
        let view = View::at(&name, window.backing, window.bytes.start, 1, len);
        kernel.add_port(format!("operands{k}"), Access::Read, &view);
        kernel.add_param(format!("operands{k}_len"), len);
    }
    for (k, number) in operands.numbers.into_iter().enumerate() {
        kernel.add_param(format!("number{k}"), number);
    }
    inlined
}

impl Operands {
    fn add(&mut self, formula: &Formula) {
        match formula.node() {
            None => {}
            Some(Node::Apply(_, a, b)) => [a, b].into_iter().for_each(|operand| self.add(operand)),
            Some(Node::Read { name, word, .. }) => match self.stretch_of(word) {
                Some(k) => self.stretches[k].1.cover(word),
                None => self.stretches.push((name.clone(), word.clone())),
            },
        }
    }

    fn stretch_of(&self, word: &Window) -> Option<usize> {
        self.stretches.iter().position(|(_, stretch)| stretch.backing == word.backing)
    }

    fn expression(&mut self, formula: &Formula) -> String {
        match formula.node() {
            None => {
                self.numbers.push(formula.bound());
                format!("param_number{}()", self.numbers.len() - 1)
            }
            Some(Node::Read { word, .. }) => {
                let k = self.stretch_of(word).expect("it was added");
                let index = (word.bytes.start - self.stretches[k].1.bytes.start) as u32 / 4;
                format!("load_operands{k}({})", self.expression(&index.into()))
            }
            Some(Node::Apply(op, a, b)) => {
                let (op, a, b) = (format!("{op:?}"), self.expression(a), self.expression(b));
                format!("formula_{}({a}, {b})", op.to_ascii_lowercase())
            }
        }
    }
}
