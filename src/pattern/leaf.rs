//! The 32×32 block of cells at the bottom of every quadtree.

use std::array;

/// A leaf is 2^5 cells wide.
pub const LEAF_LEVEL: u32 = 5;
/// The side of a leaf, in cells.
pub const LEAF_SIDE: usize = 1 << LEAF_LEVEL;

/// 32×32 cells, a word to a row, with column 0 in the lowest bit.
///
/// Rows that are 8 apart lie side by side, which is the order that the kernel loads them in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, align(16))]
pub struct Leaf(pub [u32; LEAF_SIDE]);

impl Leaf {
    /// No live cell.
    pub const EMPTY: Self = Self([0; LEAF_SIDE]);

    /// Builds a leaf from a function of the row number.
    #[inline]
    pub fn from_rows(mut row: impl FnMut(usize) -> u32) -> Self {
        Self(array::from_fn(|index| row(index % 4 * 8 + index / 4)))
    }

    /// The cells of row `y`.
    #[inline]
    pub fn row(&self, y: usize) -> u32 {
        self.0[y % 8 * 4 + y / 8]
    }

    /// The cells of row `y`, to change them.
    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut u32 {
        &mut self.0[y % 8 * 4 + y / 8]
    }

    /// The columns that hold a live cell, as a bit set.
    #[inline]
    pub fn columns(&self) -> u32 {
        self.0.iter().fold(0, |all, row| all | row)
    }

    /// The rows that hold a live cell, as a bit set.
    pub fn rows(&self) -> u32 {
        (0..LEAF_SIDE).map(|y| u32::from(self.row(y) != 0) << y).sum()
    }

    /// The number of live cells.
    pub fn population(&self) -> u64 {
        self.0.iter().map(|row| row.count_ones()).sum::<u32>().into()
    }

    /// The leaf whose corner is at (`x`, `y`) in the square of four leaves NW, NE, SW, SE.
    pub fn within(square: [&Leaf; 4], x: usize, y: usize) -> Self {
        Self::from_rows(|row| {
            let (half, row) = ((y + row) / LEAF_SIDE * 2, (y + row) % LEAF_SIDE);
            ((u64::from(square[half].row(row)) | u64::from(square[half + 1].row(row)) << 32) >> x) as u32
        })
    }
}

/// The positions of a word's set bits, lowest first.
#[inline]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}
