//! The untyped monoid behind `Monoid`.

use std::sync::{Arc, LazyLock};

use super::{Body, BuiltIn, Form, Operator};
use crate::data::{Element, Layout};

/// An untyped [`Monoid`], with what kernels may assume about it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RawMonoid {
    pub combine: Arc<Operator>,
    pub identity: Vec<u32>,
    /// Every grouping gives the same bits.
    pub exact: bool,
    pub commutative: bool,
    /// What each of the monoids that were zipped into it was made as.
    pub made_as: Vec<Option<BuiltIn>>,
}

impl RawMonoid {
    /// The sum of `u32`.
    pub fn count() -> Self {
        static SUM: LazyLock<RawMonoid> = LazyLock::new(|| BuiltIn::Sum.monoid(u32::layout()));
        SUM.clone()
    }

    pub fn new(layout: Layout, identity: Vec<u32>, body: impl Into<String>) -> Self {
        let combine = Arc::new(Operator::new(Form::Combine(layout), body));
        Self { combine, identity, exact: false, commutative: false, made_as: vec![None] }
    }

    pub fn layout(&self) -> &Layout {
        self.combine.input()
    }

    pub fn words(&self) -> u32 {
        self.identity.len() as u32
    }

    pub fn built_in(&self) -> Option<BuiltIn> {
        self.made_as[0].filter(|_| self.made_as.len() == 1)
    }

    /// The monoids that were zipped into it, each with its first word. A zip that has declarations of its own
    /// cannot be taken apart.
    pub fn unzipped(&self) -> Option<Vec<(u32, Self)>> {
        let (mut pending, mut all, mut first) = (vec![&*self.combine], Vec::new(), 0);
        while let Some(part) = pending.pop() {
            if part.body == Body::Zip {
                (part.frontend.is_none() && part.decls.is_empty() && part.constants.is_empty())
                    .then_some(())?;
                pending.extend(Vec::from_iter(part.parts.iter()).into_iter().rev());
                continue;
            }
            let (made_as, words) = (self.made_as[all.len()], part.input().words());
            let identity = self.identity[first as usize..][..words as usize].to_vec();
            let (combine, made_as) = (Arc::new(part.clone()), vec![made_as]);
            all.push((first, Self { combine, identity, made_as, ..*self }));
            first += words;
        }
        Some(all)
    }

    pub fn combine_mut(&mut self) -> &mut Operator {
        Arc::make_mut(&mut self.combine)
    }
}
