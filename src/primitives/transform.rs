//! A map over each item.

use std::marker::PhantomData;

use super::blocks::Mapper;
use crate::data::{Element, Input, Region, Slice, Source, debug_fields};
use crate::error::Result;
use crate::ops::{Map, Operator};
use crate::runtime::{Bound, Builder, Context, Planner, Primitive, Recipe, StandIns};

/// Writes a [`Map`] of each item. Over [`Indices`](crate::Indices) it fills, counts or gathers.
///
/// ```
/// # use upsweep::{Gpu, Indices, Map, Transform};
/// # let gpu = Gpu::new_blocking()?;
/// let backwards = Map::<u32, f32>::wgsl("return source(2u - x);").table::<f32>("source");
/// let reverse = Transform::new(gpu.context(), backwards)?;
///
/// let (source, output) = (gpu.upload(&[1.0f32, 2.0, 3.0])?, gpu.zeroed(3)?);
/// gpu.run(&reverse.bind(Indices::new(3), &output).arg("source", &source).plan()?)?;
/// assert_eq!(gpu.read_blocking(&output)?, [3.0, 2.0, 1.0]);
/// # Ok::<(), upsweep::Error>(())
/// ```
#[derive(Clone)]
pub struct Transform<T, In = T> {
    cx: Context,
    mapper: Mapper,
    types: PhantomData<fn(In) -> T>,
}
debug_fields!(Transform<T, In>);

impl<T: Element, In: Element> Transform<T, In> {
    /// Compiles `map`. See [`Builder::build`].
    pub fn new(cx: &Context, map: Map<In, T>) -> Result<Self> {
        Builder { options: map.operator }.build(cx)
    }

    /// Maps `input` into `output`, which may be the same memory if the two types have one size.
    pub fn bind(&self, input: impl Into<Input<In>>, output: &Slice<T>) -> Bound<'_, Self> {
        Bound::new(self, (input.into().source, output.region()))
    }
}

impl<T: Element, In: Element> Recipe for Transform<T, In> {
    type Options = Operator;

    fn assemble(cx: &Context, map: Operator) -> Result<Self> {
        Ok(Self {
            cx: cx.clone(),
            mapper: Mapper::new(cx, &map, &T::layout())?,
            types: PhantomData,
        })
    }

    fn typical(&self, stand_ins: &StandIns) -> Vec<Bound<'_, Self>> {
        vec![self.bind(&stand_ins.slice(), &stand_ins.slice())]
    }
}

impl<T: Element, In: Element> Primitive for Transform<T, In> {
    const NAME: &str = "transform";
    type Args = (Source, Region);

    fn context(&self) -> &Context {
        &self.cx
    }

    fn plan(&self, (input, output): &Self::Args, plan: &mut Planner<'_>) -> Result<()> {
        let input = plan.input("input", input)?;
        let output = plan.output_over("output", output, &input.len, Some(&input))?;
        self.mapper.append(plan, &input, &output)
    }
}
