//! The vector of 512 cells that the kernel computes with, and its portable form.

use std::array;
use std::ops::{BitAnd, BitOr, BitXor};

use crate::pattern::Leaf;

/// The number of 64-bit lanes in a vector, on every processor.
pub const LANES: usize = 8;

/// A vector as it lies in memory. It is also the portable path, which compiles to NEON or SSE2.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Words(pub [u64; LANES]);

/// Eight words in registers. Every method is inlined into code built for one instruction set.
pub trait Lanes: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> {
    /// Whether the vector is a single register, so that a whole square stays in registers.
    const IS_ONE_REGISTER: bool = false;

    /// Reads a vector from memory.
    fn load(words: &Words) -> Self;
    /// The vector as plain words.
    fn words(self) -> Words;
    /// The same word in every lane.
    fn splat(word: u64) -> Self;
    /// The bits that are not in `other`.
    fn and_not(self, other: Self) -> Self;
    /// Shifts each lane toward its high bit.
    fn shift_up(self, bits: u32) -> Self;
    /// Shifts each lane toward its low bit.
    fn shift_down(self, bits: u32) -> Self;
    /// Lane i takes lane i − 1, and lane 0 takes the last.
    fn previous_lanes(self) -> Self;
    /// Lane i takes lane i + 1. The last takes lane 0.
    fn next_lanes(self) -> Self;

    /// Rows `index`, `index` + 8, … `index` + 56 of the 64×64 square of four leaves.
    #[inline(always)]
    fn from_square(square: [&Leaf; 4], index: usize) -> Self {
        let word = |leaf: usize, lane: usize| u64::from(square[lane / 4 * 2 + leaf].0[index * 4 + lane % 4]);
        Self::load(&Words(array::from_fn(|lane| word(0, lane) | word(1, lane) << 32)))
    }

    /// The middle 32 bits of the middle four lanes: this vector's share of a square's centre.
    #[inline(always)]
    fn centre(self) -> [u32; 4] {
        let words = self.words();
        array::from_fn(|lane| (words.0[lane + 2] >> 16) as u32)
    }

    /// Shifts lane i toward its low bit by i bits.
    #[inline(always)]
    fn shift_down_by_lane(self) -> Self {
        let words = self.words();
        Self::load(&Words(array::from_fn(|lane| words.0[lane] >> lane)))
    }

    /// Bit i says whether lane i is not zero.
    #[inline(always)]
    fn occupied_lanes(self) -> u8 {
        self.words().0.iter().zip(0..).map(|(&word, lane)| u8::from(word != 0) << lane).sum()
    }

    /// Adds three bits: returns the units and the twos.
    #[inline(always)]
    fn add(self, second: Self, third: Self) -> [Self; 2] {
        let either = self ^ second;
        [either ^ third, (self & second) | (either & third)]
    }

    /// `set` where this vector has a 1, and `clear` elsewhere.
    #[inline(always)]
    fn choose(self, set: Self, clear: Self) -> Self {
        (self & set) | clear.and_not(self)
    }

    /// Conway's rule for a cell whose 3×3 block holds units + 2 × (carry + twos) + 4 × fours.
    #[inline(always)]
    fn conway(self, units: Self, carry: Self, twos: Self, fours: Self) -> Self {
        // An odd total must be 3, and an even one 4.
        let (one_pair, two_pairs) = (carry ^ twos, fours ^ (carry & twos));
        (one_pair ^ two_pairs) & (units ^ two_pairs) & (units | self)
    }
}

impl Lanes for Words {
    #[inline(always)]
    fn load(words: &Words) -> Self {
        *words
    }
    #[inline(always)]
    fn words(self) -> Words {
        self
    }
    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([word; LANES])
    }
    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        self & (other ^ Self::splat(!0))
    }
    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        Self(array::from_fn(|lane| self.0[lane] << bits))
    }
    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        Self(array::from_fn(|lane| self.0[lane] >> bits))
    }
    #[inline(always)]
    fn previous_lanes(self) -> Self {
        Self(array::from_fn(|lane| self.0[(lane + LANES - 1) % LANES]))
    }
    #[inline(always)]
    fn next_lanes(self) -> Self {
        Self(array::from_fn(|lane| self.0[(lane + 1) % LANES]))
    }
}

/// Implements `&`, `|` and `^` for a vector type, each from an expression in `a` and `b`.
macro_rules! bit_operators {
    ($vector:ty, |$a:ident, $b:ident| $and:expr, $or:expr, $xor:expr) => {
        bit_operators!(@ $vector, $a, $b, BitAnd, bitand, $and);
        bit_operators!(@ $vector, $a, $b, BitOr, bitor, $or);
        bit_operators!(@ $vector, $a, $b, BitXor, bitxor, $xor);
    };
    (@ $vector:ty, $a:ident, $b:ident, $operator:ident, $method:ident, $body:expr) => {
        impl std::ops::$operator for $vector {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                Self($body)
            }
        }
    };
}
#[cfg(target_arch = "x86_64")]
pub(super) use bit_operators;

bit_operators!(
    Words,
    |a, b| array::from_fn(|i| a[i] & b[i]),
    array::from_fn(|i| a[i] | b[i]),
    array::from_fn(|i| a[i] ^ b[i])
);
