//! How keys compare: the host side of `lib/order.wgsl`.

use crate::data::{Key, Number};
use crate::runtime::Program;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Order {
    pub number: Number,
    pub descending: bool,
}

impl Order {
    pub fn ascending<K: Key>() -> Self {
        Self { number: K::layout().number(), descending: false }
    }

    pub fn descending<K: Key>() -> Self {
        Self { descending: true, ..Self::ascending::<K>() }
    }

    pub fn words(self) -> u32 {
        self.number.words()
    }

    pub fn bits(self) -> u32 {
        32 * self.words()
    }

    /// `program` with the constants that `lib/order.wgsl` needs.
    pub fn define(self, program: Program) -> Program {
        program
            .constant("KEY_WORDS", self.words())
            .flag("SIGNED", self.number.is_signed())
            .flag("FLOAT", self.number.is_float())
            .flag("DESCENDING", self.descending)
    }
}
