//! Seeded test data.

use bytemuck::Pod;

/// SplitMix64, which is quick even in an unoptimised build.
#[derive(Clone, Debug)]
pub struct Rng(pub u64);

impl Rng {
    pub fn word(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32) as u32
    }

    pub fn below(&mut self, end: u32) -> u32 {
        ((self.word() as u64 * end as u64) >> 32) as u32
    }

    pub fn one_in(&mut self, n: u32) -> bool {
        self.below(n) == 0
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u32) as usize].clone()
    }

    /// At most `most`, with every magnitude as likely as any other.
    pub fn magnitude(&mut self, most: u32) -> u32 {
        let halvings = self.below(most.max(1).ilog2() + 1);
        self.below((most >> halvings) + 1)
    }

    /// `len` items of any type. Floats get every kind of bits, NaN included.
    pub fn items<T: Pod>(&mut self, shape: Shape, len: u32) -> Vec<T> {
        let width = size_of::<T>() / 4;
        let first: Vec<u32> = (0..width).map(|_| self.word()).collect();
        let (mut item, mut run) = (first.clone(), 0);
        let mut words = Vec::with_capacity(len as usize * width);
        for index in 0..len {
            let lane = if width == 1 { 0 } else { self.below(width as u32) as usize };
            match shape {
                Shape::Uniform => item.fill_with(|| self.word()),
                Shape::Extremes => item.fill_with(|| self.pick(&EXTREMES)),
                Shape::Equal => {}
                Shape::FewDistinct => {
                    item.copy_from_slice(&first);
                    item[lane] ^= self.pick(&[0, 0, 0, 1, 0x100, 0x8000_0000]);
                }
                Shape::LowByte => item[0] = first[0] ^ self.below(256),
                Shape::Rising => item.fill(index.wrapping_mul(3)),
                Shape::Falling => item.fill((len / 2).wrapping_sub(index)),
                Shape::Runs if run > 0 => run -= 1,
                Shape::Runs => {
                    item[lane] ^= 1 << self.below(32);
                    run = if self.one_in(50) { self.magnitude(len) } else { self.below(8) };
                }
            }
            words.extend_from_slice(&item);
        }
        bytemuck::pod_collect_to_vec(&words)
    }
}

/// The ends of the integers' ranges, and the zeros, infinities and NaNs of `f32` and `f64`.
const EXTREMES: [u32; 12] = [
    0,
    1,
    u32::MAX,
    u32::MAX - 1,
    0x7fff_ffff,
    0x8000_0000,
    0x7f80_0000,
    0xff80_0000,
    0x7fc0_0000,
    0xffc0_0000,
    0x7ff0_0000,
    0xfff0_0000,
];

/// How items are distributed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Uniform,
    Extremes,
    Equal,
    FewDistinct,
    /// Only the lowest byte varies.
    LowByte,
    Rising,
    Falling,
    /// Mostly short runs and a few long ones. Neighbouring runs differ in one bit.
    Runs,
}

impl Shape {
    pub const ALL: [Self; 8] = [
        Self::Uniform,
        Self::Extremes,
        Self::Equal,
        Self::FewDistinct,
        Self::LowByte,
        Self::Rising,
        Self::Falling,
        Self::Runs,
    ];
}
