//! Monoids, each with its twin on the CPU.

use upsweep::{Element, Monoid, Slice};

use super::{Rng, Trial};
use crate::reference;

#[derive(Clone)]
pub struct Op<T> {
    pub monoid: Monoid<T>,
    pub identity: T,
    pub combine: fn(T, T) -> T,
    /// Makes arbitrary items into ones whose totals are exact, and do not settle on one value.
    tame: Option<fn(&mut Rng, &mut [T])>,
}

impl<T: Element> Op<T> {
    pub fn new(monoid: Monoid<T>, identity: T, combine: fn(T, T) -> T) -> Self {
        Self { monoid, identity, combine, tame: None }
    }

    pub fn tamed(self, tame: fn(&mut Rng, &mut [T])) -> Self {
        Self { tame: Some(tame), ..self }
    }

    /// `len` items that suit the monoid.
    pub fn items(&self, t: &mut Trial<'_>, len: u32) -> Vec<T> {
        let mut items = t.items(len);
        self.tame.inspect(|tame| tame(&mut t.rng, &mut items));
        items
    }

    /// A value to start from, which the monoid could have made itself.
    pub fn initial(&self, t: &mut Trial<'_>) -> T {
        (self.combine)(self.identity, self.items(t, 1)[0])
    }

    /// As [`Trial::input`], with items that suit the monoid.
    pub fn input(&self, t: &mut Trial<'_>, name: &'static str) -> (Slice<T>, Vec<T>) {
        if self.tame.is_none() {
            return t.input(name);
        }
        let items = self.items(t, t.case.len);
        (t.given(name, &items), items)
    }
}

/// Sets all items to `usual`, and then a few to something `rare`.
fn sprinkle<T: Copy>(rng: &mut Rng, items: &mut [T], usual: T, rare: fn(&mut Rng) -> T) {
    items.fill(usual);
    for _ in 0..items.len().min(24) {
        items[rng.below(items.len() as u32) as usize] = rare(rng);
    }
}

macro_rules! integer_ops {
    ($($int:ty),*) => {$(
        impl Op<$int> {
            pub fn sum() -> Self {
                Self::new(Monoid::sum(), 0, <$int>::wrapping_add)
            }

            pub fn built_in() -> Vec<Self> {
                fn bit(rng: &mut Rng) -> $int {
                    1 << rng.below(<$int>::BITS)
                }
                vec![
                    Self::sum(),
                    Self::new(Monoid::product(), 1, <$int>::wrapping_mul)
                        .tamed(|_, items| items.iter_mut().for_each(|item| *item |= 1)),
                    Self::new(Monoid::min(), <$int>::MAX, Ord::min),
                    Self::new(Monoid::max(), <$int>::MIN, Ord::max),
                    Self::new(Monoid::and(), !0, |a, b| a & b)
                        .tamed(|rng, items| sprinkle(rng, items, !0, |rng| !bit(rng))),
                    Self::new(Monoid::or(), 0, |a, b| a | b)
                        .tamed(|rng, items| sprinkle(rng, items, 0, bit)),
                    Self::new(Monoid::xor(), 0, |a, b| a ^ b),
                ]
            }
        }
    )*};
}

integer_ops!(u32, i32, u64, i64);

impl Op<f32> {
    /// Of small whole numbers, which add up exactly in any order.
    pub fn sum() -> Self {
        Self::new(Monoid::sum(), 0.0, |a, b| a + b)
            .tamed(|rng, items| items.fill_with(|| rng.below(17) as f32 - 8.0))
    }

    pub fn built_in() -> Vec<Self> {
        vec![
            Self::sum(),
            Self::new(Monoid::product(), 1.0, |a, b| a * b)
                .tamed(|rng, items| sprinkle(rng, items, -1.0, |rng| rng.pick(&[2.0, -0.5, 4.0]))),
            Self::new(Monoid::min(), f32::INFINITY, reference::min_f32),
            Self::new(Monoid::max(), f32::NEG_INFINITY, reference::max_f32),
        ]
    }
}

/// Declares a test for each type, which calls `$check(turn, op)` with each of its built-in monoids.
macro_rules! for_each_built_in {
    ($check:ident) => {
        for_each_built_in!($check: 0 u32 every_monoid_on_u32, 1 i32 every_monoid_on_i32,
            2 f32 every_monoid_on_f32, 3 u64 every_monoid_on_u64, 4 i64 every_monoid_on_i64);
    };
    ($check:ident: $($first:literal $number:ident $test:ident),*) => {$(
        #[test]
        #[ignore = "slow, of shaders"]
        fn $test() {
            ($first..).zip(Op::<$number>::built_in()).for_each(|(turn, op)| $check(turn, op));
        }
    )*};
}
pub(crate) use for_each_built_in;
