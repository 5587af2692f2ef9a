//! Spares a plan its setup dispatch. The first kernel computes its own formulas, and stores those of the
//! later ones in the parameter buffer. So only the first has a variant for lengths on the GPU. A kernel
//! also computes what follows from a count that the one before it has written.
//!
//! Each part of a formula becomes a WGSL function. Its numbers stay parameters, so one shader serves all
//! formulas of a shape.

use super::params::Params;
use crate::data::LONG_WORDS;
use crate::runtime::memory::{Access, Backing, Formula, Node, Resource, View, Window};
use crate::runtime::shader::{Inlined, Signature};

/// Formulas are not inlined if the scalars that they read from one buffer span more bytes than this.
const MOST_BYTES: u64 = 1 << 16;

/// An order to store a formula has its number in the low byte, and its place above.
const MOST_PASSED_ON: usize = 256;

/// Has the `kernel` of dispatch number `now` compute those of its parameters that no earlier one could. The
/// first also computes all that is pending in `later`.
///
/// It changes nothing if there are none, or if the kernel writes a buffer that they read, has no `bindings` to
/// spare, or would bind too many bytes for them.
pub(super) fn inline(
    kernel: &mut Signature,
    now: usize,
    later: &mut Params,
    bindings: u32,
) -> Option<Inlined> {
    let is_new =
        |words: &[Formula]| words.iter().any(|it| it.is_on_gpu() && it.latest_read() == now);
    let own = || kernel.params.iter().map(|(_, words)| words).filter(|words| is_new(words));
    let pending = || later.pending().iter().map(|(_, formula)| formula).filter(|_| now == 0);
    let mut formulas = Formulas { now, ..Formulas::default() };
    own().flatten().chain(pending()).for_each(|formula| formulas.add(formula));

    let is_written = |window: &Window| {
        let mut written = kernel.ports.iter().filter(|port| port.access != Access::Read);
        window.backing == Backing::Small
            || written.any(|port| port.view.memory().is_some_and(|it| it.backing == window.backing))
    };
    let bound = kernel.ports.iter().filter(|port| port.view.is_memory()).count();
    let needed = bound + formulas.stretches.len() + pending().count().min(1);
    if formulas.nodes.is_empty()
        || formulas.nodes.len() > MOST_PASSED_ON
        || needed > bindings as usize
        || formulas.stretches.iter().any(|(_, it)| it.size() > MOST_BYTES || is_written(it))
        || own().any(|words| words.len() > LONG_WORDS as usize)
        || kernel
            .bindings
            .iter()
            .any(|it| matches!(&it.resource, Resource::Values(words) if is_new(words)))
    {
        return None;
    }

    let (mut inlined, mut orders) = (Inlined::default(), Vec::new());
    for k in 0..formulas.nodes.len() {
        inlined.params.push((format!("formula{k}"), vec![formulas.definition(k)]));
    }
    for (name, words) in kernel.params.extract_if(.., |(_, words)| is_new(words)) {
        inlined.params.push((name, words.iter().map(|it| formulas.expression(it)).collect()));
    }
    while let Some((place, formula)) = later.pop_pending(|_| now == 0) {
        let number = formulas.number_of(&formula).expect("it was added") as u32;
        inlined.passed_on.insert(number);
        orders.push(place << 8 | number);
    }
    if !orders.is_empty() {
        kernel.add_param("first_order".into(), later.words().len() as u32);
        orders.into_iter().for_each(|order| _ = later.push(order.into()));
        add_words(kernel, "later".into(), Access::Write, ("parameters", later.whole()));
    }
    for (k, (name, window)) in formulas.stretches.into_iter().enumerate() {
        add_words(kernel, format!("operands{k}"), Access::Read, (&name, window));
    }
    for (k, number) in formulas.numbers.into_iter().enumerate() {
        kernel.add_param(format!("number{k}"), number);
    }
    Some(inlined)
}

fn add_words(kernel: &mut Signature, port: String, access: Access, (name, at): (&str, Window)) {
    let len = (at.size() / 4) as u32;
    kernel.add_param(format!("{port}_len"), len);
    kernel.add_port(port, access, &View::at(name, at.backing, at.bytes.start, 1, len));
}

/// The parts of some formulas, and what they read: a stretch of words in each buffer, and the numbers that are
/// known before dispatch number `now`.
#[derive(Default)]
struct Formulas {
    now: usize,
    nodes: Vec<Formula>,
    stretches: Vec<(String, Window)>,
    numbers: Vec<Formula>,
}

impl Formulas {
    fn add(&mut self, formula: &Formula) {
        let is_new =
            |_: &&Node| self.number_of(formula).is_none() && formula.latest_read() == self.now;
        let Some(node) = formula.node().filter(is_new) else {
            return;
        };
        match node {
            Node::Apply(_, a, b) => [a, b].into_iter().for_each(|operand| self.add(operand)),
            Node::Read { name, word, .. } => match self.stretch_of(word) {
                Some(k) => self.stretches[k].1.cover(word),
                None => self.stretches.push((name.clone(), word.clone())),
            },
        }
        self.nodes.push(formula.clone());
    }

    fn number_of(&self, formula: &Formula) -> Option<usize> {
        let node = formula.node()?;
        self.nodes.iter().position(|it| it.node().is_some_and(|it| std::ptr::eq(it, node)))
    }

    fn stretch_of(&self, word: &Window) -> Option<usize> {
        self.stretches.iter().position(|(_, stretch)| stretch.backing == word.backing)
    }

    fn expression(&mut self, formula: &Formula) -> String {
        let Some(k) = self.number_of(formula) else {
            self.numbers.push(formula.clone());
            return format!("param_number{}()", self.numbers.len() - 1);
        };
        format!("param_formula{k}()")
    }

    fn definition(&mut self, k: usize) -> String {
        match self.nodes[k].clone().node().expect("it is on the GPU") {
            Node::Read { word, .. } => {
                let k = self.stretch_of(word).expect("it was added");
                let index = (word.bytes.start - self.stretches[k].1.bytes.start) as u32 / 4;
                format!("load_operands{k}({})", self.expression(&index.into()))
            }
            Node::Apply(op, a, b) => {
                let (op, a, b) = (format!("{op:?}"), self.expression(a), self.expression(b));
                format!("formula_{}({a}, {b})", op.to_ascii_lowercase())
            }
        }
    }
}
