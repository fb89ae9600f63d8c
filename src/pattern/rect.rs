//! Rectangles of cells.

use num_bigint::{BigInt, BigUint};

use crate::rule::Grid;

/// A rectangle of cells. `y` grows downward.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rect {
    /// The leftmost column.
    pub x: BigInt,
    /// The top row.
    pub y: BigInt,
    /// The number of columns.
    pub width: BigUint,
    /// The number of rows.
    pub height: BigUint,
}

impl Rect {
    pub(crate) fn new(
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        width: impl Into<BigUint>,
        height: impl Into<BigUint>,
    ) -> Self {
        Self { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
    }

    /// The cells of a bounded grid.
    pub(crate) fn of_grid(grid: &Grid) -> Self {
        Self::new(grid.corner().0, grid.corner().1, grid.width, grid.height)
    }

    /// The first column past the rectangle.
    pub(crate) fn right(&self) -> BigInt {
        &self.x + BigInt::from(self.width.clone())
    }

    /// The first row past the rectangle.
    pub(crate) fn bottom(&self) -> BigInt {
        &self.y + BigInt::from(self.height.clone())
    }

    /// The middle cell; with an even side, the one right of or below the middle.
    pub(crate) fn centre(&self) -> (BigInt, BigInt) {
        (&self.x + BigInt::from(&self.width / 2u32), &self.y + BigInt::from(&self.height / 2u32))
    }

    /// The smallest rectangle that holds both.
    pub(crate) fn joined(&self, other: &Self) -> Self {
        let (x, y) = ((&self.x).min(&other.x), (&self.y).min(&other.y));
        let (width, height) = (self.right().max(other.right()) - x, self.bottom().max(other.bottom()) - y);
        Self::new(x.clone(), y.clone(), width.into_parts().1, height.into_parts().1)
    }

    pub(crate) fn contains(&self, other: &Self) -> bool {
        self.x <= other.x && self.y <= other.y && self.right() >= other.right() && self.bottom() >= other.bottom()
    }
}
