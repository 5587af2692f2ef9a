//! A graph along which the kinds of 64-bit number spread.
//!
//! A label only grows, and has a fixed number of bits. So each edge is followed at most that often.

use crate::data::{Layout, Number, Shape};

/// A set of the things that a `vec2<u32>` may stand for.
pub(super) type Kinds = u8;

pub(super) const PLAIN: Kinds = 0;
pub(super) const U64: Kinds = 1;
pub(super) const I64: Kinds = 2;
pub(super) const F64: Kinds = 4;
/// An `f64` whose bits have been changed, and which may now be meant as any of the three.
pub(super) const BITS: Kinds = 8;
/// One word twice, as `vec2(n)` makes, which is seldom the 64-bit number that was meant.
pub(super) const SPLAT: Kinds = 16;
pub(super) const INTEGER: Kinds = U64 | I64;

pub(super) const NAMES: [(Kinds, &str); 3] = [(U64, "u64"), (I64, "i64"), (F64, "f64")];

pub(super) fn kind_of(layout: &Layout) -> Kinds {
    match layout.shape {
        Shape::Number(Number::U64) => U64,
        Shape::Number(Number::I64) => I64,
        Shape::Number(Number::F64) => F64,
        _ => PLAIN,
    }
}

/// What is known of a value in a function.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Label {
    /// What it may be whoever calls the function.
    pub own: Kinds,
    /// What it may be for some caller.
    pub passed: Kinds,
    /// The function's arguments that it may be a copy of, as a set of [`argument_bit`]s.
    copied: u64,
    /// Those that it may be with some bits changed.
    changed: u64,
}

/// The arguments from the 64th on count as one.
fn argument_bit(index: usize) -> u64 {
    1 << index.min(63)
}

#[derive(Clone, Copy)]
pub(super) enum Edge {
    Copy,
    /// Through a bitwise operator, or a store to one word.
    Change,
    /// From a caller's argument to the callee's.
    Pass,
    /// From a callee to one caller, which must not get what the others passed.
    Return,
}

impl Edge {
    fn carry(self, label: Label) -> Label {
        let (Label { own, passed, copied, changed }, none) = (label, Label::default());
        let change =
            |kinds: Kinds| kinds & !(F64 | SPLAT) | if kinds & F64 == 0 { PLAIN } else { BITS };
        match self {
            Self::Copy => label,
            Self::Change => Label {
                own: change(own),
                passed: change(passed),
                changed: copied | changed,
                ..none
            },
            Self::Pass => Label { passed: own | passed, ..none },
            Self::Return => Label { own, ..none },
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Node(usize);

/// The first nodes are one for each set of declared kinds.
const DECLARED: Kinds = BITS;

impl Node {
    /// All that is declared to be of these `kinds`. Nothing that is put there changes that.
    pub const fn declared(kinds: Kinds) -> Self {
        Self(kinds as usize)
    }

    pub fn declaration(self) -> Option<Kinds> {
        Kinds::try_from(self.0).ok().filter(|&kinds| kinds < DECLARED)
    }
}

#[derive(Default)]
struct Place {
    label: Label,
    edges: Vec<(Edge, Node)>,
    /// Whether all functions see it, so that it has no callers to tell apart.
    is_shared: bool,
}

pub(super) struct Flow(Vec<Place>);

impl Flow {
    pub fn new() -> Self {
        let place = |own| Place { label: Label { own, ..Label::default() }, ..Place::default() };
        Self((0..DECLARED).map(place).collect())
    }

    pub fn label(&self, node: Node) -> Label {
        self.0[node.0].label
    }

    pub fn node(&mut self) -> Node {
        self.0.push(Place::default());
        Node(self.0.len() - 1)
    }

    pub fn splat(&mut self) -> Node {
        let node = self.node();
        self.0[node.0].label.own = SPLAT;
        node
    }

    /// A node for a global variable, or for a member of every struct of a type.
    pub fn shared(&mut self) -> Node {
        let node = self.node();
        self.0[node.0].is_shared = true;
        node
    }

    /// A node for a function's argument number `index`.
    pub fn argument(&mut self, index: usize) -> Node {
        let node = self.node();
        self.0[node.0].label.copied = argument_bit(index);
        node
    }

    /// A node with an `edge` from each of the `sources`.
    pub fn merged(&mut self, edge: Edge, sources: impl IntoIterator<Item = Node>) -> Node {
        let node = self.node();
        sources.into_iter().for_each(|source| self.join(source, edge, node));
        node
    }

    /// Gives `outer` what `inner`, a node of a callee, holds in a call with these `arguments`.
    pub fn give_back(&mut self, inner: Node, arguments: &[Node], outer: Node) {
        let Label { copied, changed, .. } = self.label(inner);
        self.join(inner, Edge::Return, outer);
        for (index, &argument) in arguments.iter().enumerate() {
            for (sources, edge) in [(copied, Edge::Copy), (changed, Edge::Change)] {
                if sources & argument_bit(index) != 0 {
                    self.join(argument, edge, outer);
                }
            }
        }
    }

    /// Adds an edge, and brings every label up to date.
    pub fn join(&mut self, from: Node, edge: Edge, to: Node) {
        if to.declaration().is_some() {
            return;
        }
        self.0[from.0].edges.push((edge, to));
        let mut pending = vec![(edge.carry(self.label(from)), to)];
        while let Some((more, node)) = pending.pop() {
            let Place { label, edges, is_shared } = &mut self.0[node.0];
            let for_all = Label { own: more.own | more.passed, ..Label::default() };
            let more = if *is_shared { for_all } else { more };
            let grown = Label {
                own: label.own | more.own,
                passed: label.passed | more.passed,
                copied: label.copied | more.copied,
                changed: label.changed | more.changed,
            };
            if std::mem::replace(label, grown) != grown {
                pending.extend(edges.iter().map(|&(edge, next)| (edge.carry(grown), next)));
            }
        }
    }
}
