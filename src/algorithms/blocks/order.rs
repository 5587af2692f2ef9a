//! How numbers compare.

use std::ops::Range;
use std::sync::Arc;

use super::U64;
use crate::data::{Element, Key, Layout, Number};
use crate::linker::{Form, Nan, Operator, RawMonoid};
use crate::runtime::*;

wgsl! {
    /// An [`Order`] as a kernel has it.
    pub struct Encoding: Part("blocks/order.wgsl") {
        key_words: u32,
        signed: bool,
        float: bool,
        /// The top word of a float's infinity.
        infinity: u32,
        descending: bool,
    }

    pub struct Ranked<'a>: Block("blocks/ranked.wgsl") { encoding: &'a Encoding }
}

/// What a builder applies to each item as it is read.
pub type Mapping = Option<Arc<Operator>>;

/// The options of all that orders keys.
#[derive(Clone, Debug)]
pub struct KeyOptions {
    pub order: Order,
    pub map: Mapping,
}

impl KeyOptions {
    /// What is compared in place of `items`. If it is `mapped`, the items must move as values do.
    pub fn keys(&self, items: &View) -> View {
        self.order.keys(&items.map(self.map.as_ref()))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Order {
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

    pub fn encoding(self) -> Encoding {
        let Self { number, descending, .. } = self;
        let (signed, float, infinity) = (number.is_signed(), number.is_float(), number.infinity());
        Encoding { key_words: self.words(), signed, float, infinity, descending }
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
    pub fn none(self) -> Words {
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

    /// The ranked key of each of `keys`.
    pub fn ranked(self, planner: &Planner, keys: &View, skips_nan: bool) -> View {
        let body =
            if skips_nan { "return ranked_unless_nan(x, i);" } else { "return ranked(x, i);" };
        self.map(planner, keys, self.words() + 1, body)
    }

    /// So many `words` for each of `items`, by a `body` that can call what `blocks/ranked.wgsl` has.
    pub fn map(self, planner: &Planner, items: &View, words: u32, body: &str) -> View {
        let (encoding, form) = (&self.encoding(), Form::Map(bits(items.item_words), bits(words)));
        let helpers = vec![helpers(planner.hardware(), encoding, &Ranked { encoding })];
        items.map(Some(&Operator { helpers, ..Operator::new(form, body) }.into()))
    }
}

fn bits(words: u32) -> Layout {
    [u32::layout, <[u32; 2]>::layout, <[u32; 3]>::layout][words as usize - 1]()
}
