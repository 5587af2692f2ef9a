//! Numbers that may not be known until the plan runs.

use std::sync::Arc;

use super::View;

/// A `u32`, from the host or from the GPU.
///
/// Arithmetic on host words happens at once. On GPU words it builds a formula, which a setup
/// dispatch evaluates. So a primitive computes with lengths without asking where they live.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    /// The greatest value that it can have: for a length, the capacity.
    most: u32,
    pub(super) formula: Option<Arc<Formula>>,
}

#[derive(Debug)]
pub(super) enum Formula {
    /// The first word of `view`, as it is just before dispatch number `before`.
    Read {
        view: View,
        before: usize,
    },
    Apply(Op, Word, Word),
}

/// All of them saturate. The setup shader gets their numbers from [`Op::ALL`].
#[derive(Clone, Copy, Debug)]
pub(super) enum Op {
    Add,
    Subtract,
    Multiply,
    DivideUp,
    Min,
    Max,
}

impl Op {
    pub const ALL: [(&str, Self); 6] = [
        ("ADD", Self::Add),
        ("SUBTRACT", Self::Subtract),
        ("MULTIPLY", Self::Multiply),
        ("DIVIDE_UP", Self::DivideUp),
        ("MIN", Self::Min),
        ("MAX", Self::Max),
    ];
}

impl Word {
    pub(super) fn read(view: View, before: usize) -> Self {
        Self { most: u32::MAX, formula: Some(Arc::new(Formula::Read { view, before })) }
    }

    /// The greatest value that it can have, which for a host word is its value.
    pub fn most(&self) -> u32 {
        self.most
    }

    pub fn is_on_gpu(&self) -> bool {
        self.formula.is_some()
    }

    pub fn plus(&self, other: impl Into<Self>) -> Self {
        self.apply(Op::Add, other.into())
    }

    pub fn minus(&self, other: impl Into<Self>) -> Self {
        self.apply(Op::Subtract, other.into())
    }

    pub fn times(&self, other: impl Into<Self>) -> Self {
        self.apply(Op::Multiply, other.into())
    }

    /// `other` must be at least 1.
    pub fn div_ceil(&self, other: impl Into<Self>) -> Self {
        self.apply(Op::DivideUp, other.into())
    }

    pub fn min(&self, other: impl Into<Self>) -> Self {
        self.apply(Op::Min, other.into())
    }

    pub fn max(&self, other: impl Into<Self>) -> Self {
        self.apply(Op::Max, other.into())
    }

    /// How many tiles of `size` cover this length. An empty input has one, to write its results.
    pub fn tiles(&self, size: u32) -> Self {
        if self.most <= size { 1.into() } else { self.div_ceil(size).max(1) }
    }

    fn apply(&self, op: Op, other: Self) -> Self {
        let (a, b) = (self.most, other.most);
        let most = match op {
            Op::Subtract | Op::DivideUp if other.is_on_gpu() => a,
            Op::Add => a.saturating_add(b),
            Op::Subtract => a.saturating_sub(b),
            Op::Multiply => a.saturating_mul(b),
            Op::DivideUp => a.div_ceil(b),
            Op::Min => a.min(b),
            Op::Max => a.max(b),
        };
        let changes_nothing = match op {
            Op::Add | Op::Subtract | Op::Max => b == 0,
            Op::Multiply | Op::DivideUp => b == 1,
            Op::Min => b >= a,
        };
        match (self.is_on_gpu(), other.is_on_gpu()) {
            _ if most == 0 => 0.into(),
            (false, false) => most.into(),
            (true, false) if changes_nothing => self.clone(),
            _ => Self { most, formula: Some(Arc::new(Formula::Apply(op, self.clone(), other))) },
        }
    }
}

impl From<u32> for Word {
    fn from(most: u32) -> Self {
        Self { most, formula: None }
    }
}

impl From<&u32> for Word {
    fn from(most: &u32) -> Self {
        (*most).into()
    }
}

impl From<&Word> for Word {
    fn from(word: &Word) -> Self {
        word.clone()
    }
}
