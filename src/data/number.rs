//! The kinds of number.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Number {
    U32,
    I32,
    F32,
    U64,
    I64,
    F64,
}

impl Number {
    pub(crate) fn words(self) -> u32 {
        match self {
            Self::U32 | Self::I32 | Self::F32 => 1,
            Self::U64 | Self::I64 | Self::F64 => 2,
        }
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    pub(crate) fn is_signed(self) -> bool {
        !matches!(self, Self::U32 | Self::U64)
    }

    /// The bits of the greatest value, or of the least. For floats those are the infinities.
    pub(crate) fn extreme(self, least: bool) -> u64 {
        let sign = if self.is_signed() { 1 << (32 * self.words() - 1) } else { 0 };
        match (self, least) {
            (Self::F32, _) => u64::from(f32::INFINITY.to_bits()) | (sign * u64::from(least)),
            (Self::F64, _) => f64::INFINITY.to_bits() | (sign * u64::from(least)),
            (_, true) => sign,
            (_, false) => !sign,
        }
    }

    /// The words of a number whose bits are the low ones of `bits`.
    pub(crate) fn split(self, bits: u64) -> Vec<u32> {
        [bits as u32, (bits >> 32) as u32][..self.words() as usize].into()
    }

    pub(crate) fn wgsl(self) -> &'static str {
        match self {
            Self::U32 => "u32",
            Self::I32 => "i32",
            Self::F32 => "f32",
            Self::U64 | Self::I64 | Self::F64 => "vec2<u32>",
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
        assert_eq!(bits(Number::U64), [[0; 2], [u32::MAX; 2]]);
        assert_eq!(bits(Number::F32), [f32::NEG_INFINITY, f32::INFINITY].map(|x| [x.to_bits()]));
    }
}
