//! The kinds of number.
//!
//! In a kernel, a number of 8 or 16 bits is the top of a word whose other bits are zero. It then
//! has its sign where a 32-bit number does, and is ordered by the same code.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Number {
    U8,
    I8,
    U16,
    I16,
    F16,
    #[cfg_attr(not(feature = "half"), expect(dead_code))]
    BF16,
    U32,
    I32,
    F32,
    U64,
    I64,
    F64,
}

impl Number {
    pub(crate) fn bits(self) -> u32 {
        match self {
            Self::U8 | Self::I8 => 8,
            Self::U16 | Self::I16 | Self::F16 | Self::BF16 => 16,
            Self::U32 | Self::I32 | Self::F32 => 32,
            Self::U64 | Self::I64 | Self::F64 => 64,
        }
    }

    pub(crate) fn words(self) -> u32 {
        self.bits().div_ceil(32)
    }

    /// The zeros below it in its word.
    pub(crate) fn spare_bits(self) -> u32 {
        32 * self.words() - self.bits()
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::BF16 | Self::F32 | Self::F64)
    }

    pub(crate) fn is_signed(self) -> bool {
        !matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64)
    }

    /// What an operator sees in its place.
    pub(crate) fn seen(self) -> Self {
        match self {
            Self::U8 | Self::U16 => Self::U32,
            Self::I8 | Self::I16 => Self::I32,
            Self::F16 | Self::BF16 => Self::F32,
            whole => whole,
        }
    }

    /// The top word of a float's infinity.
    pub(crate) fn infinity(self) -> u32 {
        match self {
            Self::F16 => 0x7c00_0000,
            Self::F64 => 0x7ff0_0000,
            _ => 0x7f80_0000,
        }
    }

    pub(crate) fn one(self) -> u64 {
        // A float's exponent is then its bias: that of infinity without the top bit.
        let float = u64::from(self.infinity() & !(1 << 30)) << (32 * self.words() - 32);
        if self.is_float() { float } else { 1 << self.spare_bits() }
    }

    /// The bits of the greatest value, or of the least. For floats those are the infinities.
    pub(crate) fn extreme(self, least: bool) -> u64 {
        let sign = if self.is_signed() { 1 << (32 * self.words() - 1) } else { 0 };
        let infinity = u64::from(self.infinity()) << (32 * self.words() - 32);
        match (self.is_float(), least) {
            (true, _) => infinity | (sign * u64::from(least)),
            (_, true) => sign,
            (_, false) => !sign & (u64::MAX << self.spare_bits()),
        }
    }

    /// The words of a number whose bits are the low ones of `bits`.
    pub(crate) fn split(self, bits: u64) -> Vec<u32> {
        [bits as u32, (bits >> 32) as u32][..self.words() as usize].into()
    }

    /// The float of at most 32 bits that is in `word`.
    pub(crate) fn float_in(self, word: u32) -> f32 {
        #[cfg(feature = "half")]
        if self == Self::F16 {
            return half::f16::from_bits((word >> 16) as u16).to_f32();
        }
        f32::from_bits(word)
    }

    pub(crate) fn wgsl(self) -> &'static str {
        match self.seen() {
            Self::U32 => "u32",
            Self::I32 => "i32",
            Self::F32 => "f32",
            _ => "vec2<u32>",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extremes_are_those_of_rust() {
        let bits = |number: Number| [true, false].map(|least| number.split(number.extreme(least)));
        assert_eq!(bits(Number::I32), [[i32::MIN as u32], [i32::MAX as u32]]);
        assert_eq!(bits(Number::I8), [[0x80 << 24], [0x7f << 24]]);
        assert_eq!(bits(Number::U64), [[0; 2], [u32::MAX; 2]]);
        assert_eq!(bits(Number::F32), [f32::NEG_INFINITY, f32::INFINITY].map(|x| [x.to_bits()]));
    }
}
