//! A function with effects.

use std::marker::PhantomData;

use super::declarations::declarations;
use crate::data::{Component, Storable, debug_fields, layout_of, words_of};
use crate::linker::{ArgType, Form, Operator, storage_texture_type};
use crate::wgpu;

/// A WGSL function of an item `x: T` and its index `i: u32` that returns nothing, and writes to what
/// it declares. A [`ForEach`](crate::ForEach) calls it once for each item.
///
/// It declares what it reads as a [`Map`](crate::Map) does. Calls run side by side, in no order. So a
/// place that one call writes must be an [`atomic`](Self::atomic) if another call uses it too.
///
/// A store out of range is dropped, and a load out of range gives zeros. The slice of an output or of
/// an atomic may be the input, or a part of a zipped input. Otherwise it must overlap no other argument.
#[derive(Clone)]
#[must_use]
pub struct Action<T> {
    pub(crate) operator: Operator,
    types: PhantomData<fn(T)>,
}
debug_fields!(Action<T>, operator);

impl<T: Storable> Action<T> {
    /// The action with this function body. Mistakes in it are reported by the build call.
    pub fn wgsl(body: impl Into<String>) -> Self {
        Self::of(Operator::users(Form::Action(layout_of::<T>()), body))
    }

    /// Declares an output `name`, bound to a `&Slice<V>` or a `&Scalar<V>`.
    ///
    /// `set_name(index, value)` stores an item, and `name(index)` loads one.
    pub fn output<V: Storable>(self, name: &str) -> Self {
        Self::of(self.operator.declare(name, ArgType::Output(layout_of::<V>())))
    }

    /// Declares an [`output`](Self::output) of `u32`, `i32` or `f32` that calls can share.
    ///
    /// | Function | Stores |
    /// |---|---|
    /// | `add_name(index, value)` | the sum |
    /// | `min_name(index, value)`, `max_name(index, value)` | the lesser or the greater |
    /// | `and_name(index, value)`, `or_name(index, value)`, `xor_name(index, value)` | those bits, for integers |
    /// | `exchange_name(index, value)` | `value` |
    /// | `compare_exchange_name(index, expected, value)` | `value`, if the place has the bits of `expected` |
    ///
    /// Each returns what the place held before. Arithmetic on floats, and the minimum and maximum of
    /// `i32`, try again until no other call comes between, which is slow if many want one place. A float
    /// sum then depends on their order; that of a [`ScatterReduce`](crate::ScatterReduce) does not.
    pub fn atomic<V: Component>(self, name: &str) -> Self {
        Self::of(self.operator.declare(name, ArgType::Atomic(layout_of::<V>())))
    }

    /// Declares a queue `name`, bound to a `&Slice<V>` with a GPU length.
    ///
    /// `push_name(value)` appends an item after those that the length already counts, in no order. If the
    /// slice is full the item is dropped, and the length still grows, up to about 3 billion. A [`Fill`](crate::Fill) resets it.
    pub fn queue<V: Storable>(self, name: &str) -> Self {
        Self::of(self.operator.declare(name, ArgType::Queue(layout_of::<V>())))
    }

    /// Declares a storage texture `name` for WGSL's `textureStore`, bound to a `&wgpu::TextureView` of
    /// that format and shape. What else `access` allows depends on the format and the device.
    pub fn storage_texture(
        self,
        name: &str,
        format: wgpu::TextureFormat,
        shape: wgpu::TextureViewDimension,
        access: wgpu::StorageTextureAccess,
    ) -> Self {
        let wgsl = storage_texture_type(format, shape, access);
        Self::of(self.operator.declare(name, ArgType::StorageTexture(format, wgsl)))
    }

    declarations!();
}
