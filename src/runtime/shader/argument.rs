//! The types of a kernel's fields, and what each gives its shader.

use std::sync::Arc;

use super::Program;
use crate::data::bits_type;
use crate::linker::{Operator, RawMonoid};
use crate::runtime::memory::{Access, Binding, Content, Formula, Port, View, Words};
use crate::tuning::Tile;
use crate::wgpu::BufferBindingType;

/// A field of a kernel. docs/kernels.md lists what each type of field gives the shader.
///
/// A field shows a template only what it also declares here, so equal signatures give equal shaders.
pub(crate) trait Argument {
    fn declare(&self, name: &'static str, to: &mut Signature);
}

/// The arguments of one dispatch.
#[derive(Clone)]
pub(crate) struct Signature {
    pub program: Program,
    pub ports: Vec<Port>,
    pub params: Vec<(String, Words)>,
    /// What it binds besides its ports and its parameters.
    pub bindings: Vec<Binding>,
}

impl Signature {
    pub fn of(label: &'static str, arguments: &dyn Argument) -> Self {
        let (ports, params) = (Vec::with_capacity(8), Vec::with_capacity(32));
        let mut signature =
            Self { program: Program::new(label), ports, params, bindings: Vec::new() };
        arguments.declare("", &mut signature);
        signature
    }

    /// Notes a choice that a template can see, such as the variant of an enum.
    pub fn choose(&mut self, choice: &'static str) {
        self.program.choices.push(choice);
    }

    /// What a view is computed from comes with it, under names that start with its own.
    pub fn add_port(&mut self, name: String, access: Access, view: &View) {
        if let Content::Computed { parts, numbers, .. } = &view.content {
            for (k, part) in parts.iter().enumerate() {
                self.add_port(format!("{name}_{k}"), access, part);
            }
            for (suffix, number) in numbers {
                self.add_param(format!("{name}_{suffix}"), number);
            }
        }
        self.ports.push(Port { name, access, view: view.clone() });
    }

    pub fn add_param(&mut self, name: String, value: impl Into<Formula>) {
        self.params.push((name, vec![value.into()]));
    }
}

pub(crate) type Read = Viewed<{ Access::Read as u8 }>;
pub(crate) type Write = Viewed<{ Access::Write as u8 }>;
pub(crate) type Atomic = Viewed<{ Access::Atomic as u8 }>;

/// A view that a kernel has this access to.
#[derive(Clone)]
pub(crate) struct Viewed<const ACCESS: u8>(pub(super) Arc<View>);

impl<const ACCESS: u8> Viewed<ACCESS> {
    /// The words of an item.
    pub fn words(&self) -> u32 {
        self.0.item_words
    }

    /// The WGSL type of an item's bits.
    pub fn bits(&self) -> String {
        bits_type(self.words())
    }

    /// How many items share a word, if they do.
    pub fn per_word(&self) -> Option<u32> {
        // An empty view is replaced before it is bound.
        self.0.packing().filter(|_| self.0.len.bound() > 0).map(|(_, bytes)| 4 / bytes)
    }
}

impl<const ACCESS: u8> Argument for Viewed<ACCESS> {
    fn declare(&self, name: &'static str, to: &mut Signature) {
        let access = [Access::Read, Access::Write, Access::Atomic][ACCESS as usize];
        to.add_port(name.into(), access, &self.0);
    }
}

/// A number or an item that the host or the GPU gives a kernel when it is dispatched.
#[derive(Clone)]
pub(crate) struct Param(pub(super) Words);

impl Param {
    pub(in crate::runtime) fn first_word(&self) -> &Formula {
        &self.0[0]
    }
}

impl Argument for Param {
    fn declare(&self, name: &'static str, to: &mut Signature) {
        to.params.push((name.into(), self.0.clone()));
    }
}

/// A buffer that a kernel indexes itself, as a variable of this WGSL type.
#[derive(Clone)]
pub(crate) struct Buffer {
    pub(in crate::runtime) space: BufferBindingType,
    pub(in crate::runtime) wgsl_type: &'static str,
    /// It names the variable.
    pub(in crate::runtime) binding: Binding,
}

impl Argument for Buffer {
    fn declare(&self, _: &'static str, to: &mut Signature) {
        to.program.buffers.push((self.binding.variable.clone(), self.space, self.wgsl_type));
        to.bindings.push(self.binding.clone());
    }
}

macro_rules! plain_arguments {
    (|$it:ident, $name:ident, $program:ident| $($type:ty => $declare:expr,)*) => {$(
        impl Argument for $type {
            #[allow(unused_variables)]
            fn declare(&self, $name: &'static str, to: &mut Signature) {
                let ($it, $program) = (self, &mut to.program);
                $declare;
            }
        }
    )*};
}

plain_arguments! { |value, name, program|
    u32 => program.constants.push((name, *value)),
    bool => program.flags.push((name, *value)),
    &'static str => program.choices.push(value),
    Tile => program.tile = *value,
    RawMonoid => program.linker.monoid(name, value),
    Arc<Operator> => program.linker.function(name, value),
}

impl<T: Argument> Argument for Option<T> {
    fn declare(&self, name: &'static str, to: &mut Signature) {
        if let Some(argument) = self {
            to.choose(name);
            argument.declare(name, to);
        }
    }
}

impl<T: Argument> Argument for Vec<T> {
    fn declare(&self, name: &'static str, to: &mut Signature) {
        for argument in self {
            argument.declare(name, to);
        }
    }
}
