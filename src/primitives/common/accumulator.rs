//! The way from a monoid's items to what it accumulates in, and back.

use std::sync::Arc;

use crate::algorithms::blocks::Mapping;
use crate::data::{Layout, Shape, Storable, layout_of};
use crate::linker::{Form, Operator, RawMonoid};
use crate::ops::Monoid;
use crate::runtime::{Planner, View, Words};

/// A monoid as kernels run it. They see sums and products of `f16` and `bf16` as those of `f32`.
#[derive(Clone, Debug)]
pub(crate) struct Accumulator {
    pub op: RawMonoid,
    /// The identity as an item.
    identity: Vec<u32>,
    /// Neither is there if it accumulates in items.
    pub widen: Mapping,
    pub round: Mapping,
}

impl Accumulator {
    pub fn new<T: Storable>(Monoid { raw: op, .. }: Monoid<T>) -> Self {
        let (item, wide) = (&layout_of::<T>(), op.layout());
        let map = |from: &Layout, to: &Layout| {
            let body = || format!("return {};", converted("x", from, to));
            (from != to)
                .then(|| Arc::new(Operator::new(Form::Map(from.clone(), to.clone()), body())))
        };
        let mut identity = op.identity.clone();
        round_identity(&mut identity, wide, item);
        Self { identity, widen: map(item, wide), round: map(wide, item), op }
    }

    /// What kernels load in place of `items`.
    pub fn input(&self, items: &View) -> View {
        items.map(self.widen.as_ref())
    }

    /// What they store to in place of `results`.
    pub fn output(&self, results: &View) -> View {
        results.stored_through(self.round.as_ref())
    }

    /// `emit`, for what kernels accumulate. No small float is rounded on its way there.
    pub fn ahead_of(&self, emit: &Arc<Operator>) -> Arc<Operator> {
        let Some(round) = self.round.as_deref() else { return emit.clone() };
        let (wide, item) = (round.input(), round.output());
        // A map rounds a result that is a small float by itself, and WGSL has the same type for both.
        let form =
            Form::Map(wide.clone(), if item.small().is_some() { wide } else { item }.clone());
        Operator { form, ..round.clone() }.then(Operator::clone(emit)).into()
    }

    /// What they start from in place of any item `initial`.
    pub fn initial(&self, planner: &mut Planner, initial: Option<Words>) -> Option<Words> {
        if self.widen.is_none() {
            return initial;
        }
        let (initial, [item, wide]) =
            (initial?, [(); 2].map(|()| planner.small_scratch(self.op.words(), 1)));
        planner.fill(&item, initial);
        planner.copy(&self.input(&item), &wide);
        Some((0..self.op.words()).map(|k| planner.load(&wide.words().skip(k))).collect())
    }

    /// The result for no items: `initial`, or else the identity.
    pub fn of_nothing(&self, initial: &Option<Words>) -> Words {
        initial.clone().unwrap_or_else(|| self.identity.iter().map(Into::into).collect())
    }
}

/// The WGSL for `value` in another layout. Operators see all small floats as `f32`, so only pairs
/// have to be made anew.
fn converted(value: &str, from: &Layout, to: &Layout) -> String {
    if from == to || !matches!(to.shape, Shape::Struct(..)) {
        return value.into();
    }
    let fields = from.parts().into_iter().zip(to.parts());
    let fields =
        fields.map(|((field, _, from), (.., to))| converted(&format!("{value}{field}"), from, to));
    format!("{to}({})", Vec::from_iter(fields).join(", "))
}

/// Turns each 0 or 1 of `f32` in `words` into that of the smaller float in its place.
fn round_identity(words: &mut [u32], wide: &Layout, item: &Layout) {
    match item.small() {
        _ if wide == item => {}
        Some(number) => words[0] = if words[0] == 0 { 0 } else { number.one() as u32 },
        None => {
            wide.parts().into_iter().zip(item.parts()).for_each(|((_, at, wide), (.., item))| {
                round_identity(&mut words[at as usize..], wide, item)
            })
        }
    }
}
