//! Numbers that may not be known until the plan runs.

use std::sync::Arc;

use super::Window;

/// A `u32`, from the host or from the GPU.
///
/// Arithmetic on the host's numbers happens at once. On the GPU's it builds a tree, which is
/// evaluated there. So a primitive computes with lengths without asking where they live.
#[derive(Clone, Debug)]
pub(crate) struct Formula {
    bound: u32,
    node: Option<Arc<Node>>,
    latest_read: usize,
}

/// The words of an item.
pub(crate) type Words = Vec<Formula>;

#[derive(Debug)]
pub(crate) enum Node {
    /// A word of the argument `name`, as it is just before dispatch number `before`.
    Read {
        name: String,
        word: Window,
        before: usize,
    },
    Apply(Op, Formula, Formula),
}

/// As `runtime/formulas.wgsl` has them. Arithmetic saturates.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Op {
    Add,
    Subtract,
    Multiply,
    DivideUp,
    Min,
    Max,
    /// Shifts right by the operand's lowest byte, and then left by its next.
    Shift,
}

impl Formula {
    pub(super) fn read(name: String, word: Window, before: usize) -> Self {
        Self {
            bound: u32::MAX,
            node: Some(Arc::new(Node::Read { name, word, before })),
            latest_read: before,
        }
    }

    /// The greatest value that it can have: the value of a host's number, or a length's capacity.
    pub fn bound(&self) -> u32 {
        self.bound
    }

    /// How the GPU computes it, unless the host knows it.
    pub fn node(&self) -> Option<&Node> {
        self.node.as_deref()
    }

    /// The number of the first dispatch ahead of which all that it reads is there.
    pub fn latest_read(&self) -> usize {
        self.latest_read
    }

    pub fn is_on_gpu(&self) -> bool {
        self.node.is_some()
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

    /// How many whole times `other`, which is at least 1, goes into it.
    pub fn div_floor(&self, other: u32) -> Self {
        self.minus(other - 1).div_ceil(other)
    }

    /// So many `bits` of a word on the GPU, from bit `first`, moved to the top.
    pub(super) fn field(&self, first: u32, bits: u32) -> Self {
        self.apply(Op::Shift, (first | (32 - bits) << 8).into())
    }

    /// How many tiles of `size` cover this length. An empty input has one, to write its results.
    pub fn tiles(&self, size: u32) -> Self {
        if self.bound <= size { 1.into() } else { self.div_ceil(size).max(1) }
    }

    fn apply(&self, op: Op, other: Self) -> Self {
        let (a, b) = (self.bound, other.bound);
        let (bound, changes_nothing) = match op {
            Op::Subtract | Op::DivideUp if other.is_on_gpu() => (a, false),
            Op::Add => (a.saturating_add(b), b == 0),
            Op::Subtract => (a.saturating_sub(b), b == 0),
            Op::Multiply => (a.saturating_mul(b), b == 1),
            Op::DivideUp => (a.div_ceil(b), b == 1),
            Op::Min => (a.min(b), b >= a),
            Op::Max => (a.max(b), b == 0),
            Op::Shift => (u32::MAX, false),
        };
        match (self.is_on_gpu(), other.is_on_gpu()) {
            _ if bound == 0 => 0.into(),
            (false, false) => bound.into(),
            (true, false) if changes_nothing => self.clone(),
            _ => Self {
                bound,
                latest_read: self.latest_read.max(other.latest_read),
                node: Some(Arc::new(Node::Apply(op, self.clone(), other))),
            },
        }
    }
}

impl From<u32> for Formula {
    fn from(bound: u32) -> Self {
        Self { bound, node: None, latest_read: 0 }
    }
}

impl<T: Clone + Into<Self>> From<&T> for Formula {
    fn from(number: &T) -> Self {
        number.clone().into()
    }
}

#[cfg(test)]
mod tests {
    use super::super::backing::Backing;
    use super::*;

    #[test]
    fn bounds_hold_and_what_the_host_knows_is_folded() {
        let word = Window { backing: Backing::Small, bytes: 0..4 };
        let len = Formula::read("len".into(), word, 0).min(1000);
        let known = |formula: Formula| (formula.bound(), formula.is_on_gpu());
        assert_eq!(known(len.tiles(256)), (4, true));
        assert_eq!(known(len.tiles(1000)), (1, false));
        assert_eq!(known(len.minus(1000)), (0, false));
        assert_eq!(known(Formula::from(7).minus(&len)), (7, true));
        assert_eq!(known(Formula::from(7).div_ceil(&len)), (7, true));
        assert_eq!(known(Formula::from(1 << 31).times(2)), (u32::MAX, false));
        assert!(
            matches!(len.times(1).min(2000).node(), Some(Node::Apply(Op::Min, _, b)) if b.bound == 1000)
        );
    }
}
