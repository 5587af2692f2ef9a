//! How numbers compare: the host side of `lib/order.wgsl` and `lib/ranked.wgsl`.

use std::ops::Range;
use std::sync::Arc;

use crate::data::{Element, Key, Layout, Number};
use crate::error::Result;
use crate::linker::{Form, Nan, Operator, RawMonoid};
use crate::runtime::{Formula, Planner, Program, View, render, wgsl};
use crate::tuning::Tile;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Order {
    pub number: Number,
    pub descending: bool,
    /// Kernels do not know of this. They are given [`keys`](Self::keys).
    pub nan: Nan,
}

impl Order {
    pub fn ascending<K: Key>() -> Self {
        Self { number: K::layout().number(), descending: false, nan: Nan::Apart }
    }

    pub fn descending<K: Key>() -> Self {
        Self { descending: true, ..Self::ascending::<K>() }
    }

    pub fn words(self) -> u32 {
        self.number.words()
    }

    /// Where a key lies in its words.
    pub fn bits(self) -> Range<u32> {
        self.number.spare_bits()..32 * self.words()
    }

    /// `program` with the constants that `lib/order.wgsl` needs.
    pub fn define(self, program: Program) -> Program {
        program
            .constant("KEY_WORDS", self.words())
            .constant("INFINITY", self.number.infinity())
            .flag("SIGNED", self.number.is_signed())
            .flag("FLOAT", self.number.is_float())
            .flag("DESCENDING", self.descending)
    }

    /// What is compared in place of `numbers`.
    pub fn keys(self, numbers: &View) -> View {
        numbers.map(self.canonical().as_ref())
    }

    /// If NaN is first or last, the map of bits that makes all NaNs one NaN, and -0.0 into 0.0.
    pub fn canonical(self) -> Option<Arc<Operator>> {
        let (infinity, nan) = (self.number.infinity(), self.nan.top_word(self.number)?);
        let body = match self.words() {
            1 => format!(
                "return select(select(x, 0u, x == 1u << 31u), {nan}u, (x << 1u) > {infinity}u << 1u);"
            ),
            _ => format!(
                "return select(select(x, vec2u(), all(x == vec2(0u, 1u << 31u))), vec2(0u, {nan}u), is_nan_f64(x));"
            ),
        };
        Some(Operator::new(Form::Map(bits(self.words()), bits(self.words())), body).into())
    }

    /// The value that is reported if no item qualifies.
    pub fn none(self) -> Vec<Formula> {
        let words = self.number.split(self.number.extreme(self.descending));
        words.into_iter().map(Into::into).collect()
    }

    /// The monoid that keeps the first of two ranked keys.
    pub fn first(self) -> RawMonoid {
        let b_is_less = match self.words() {
            1 => "less_u64(b.yx, a.yx)",
            _ => "select(less_u64(b.xy, a.xy), (b.z < a.z), all(a.xy == b.xy))",
        };
        let (words, body) = (self.words() + 1, format!("return select(a, b, {b_is_less});"));
        let first = RawMonoid::new(bits(words), vec![u32::MAX; words as usize], body);
        RawMonoid { commutative: true, ..first }
    }

    /// Each of `keys` as `lib/ranked.wgsl` makes it.
    pub fn ranked(self, plan: &Planner<'_>, keys: &View, skips_nan: bool) -> Result<View> {
        let block = self.define(Program::new("ranked keys", wgsl!("lib/ranked"), Tile::ONE));
        let block = render(plan.hardware(), &block.into(), false)?;
        let form = Form::Map(bits(self.words()), bits(self.words() + 1));
        let body =
            if skips_nan { "return ranked_unless_nan(x, i);" } else { "return ranked(x, i);" };
        let map = Operator { helpers: vec![block.text], ..Operator::new(form, body) };
        Ok(keys.map(Some(&map.into())))
    }
}

fn bits(words: u32) -> Layout {
    [u32::layout, <[u32; 2]>::layout, <[u32; 3]>::layout][words as usize - 1]()
}
