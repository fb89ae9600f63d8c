//! The names of squares.

/// A node or a leaf: its place in the arena. Whoever holds it knows its level, and so which it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Handle(u32);

/// The quarters of a node: NW, NE, SW, SE.
pub type Quad = [Handle; 4];

impl Handle {
    /// The empty square of every level.
    pub const EMPTY: Self = Self(0);
    /// A result that has not been computed. It lies outside every arena.
    pub const UNKNOWN: Self = Self(u32::MAX);

    /// The square at a unit of the arena.
    #[inline(always)]
    pub fn at(unit: u32) -> Self {
        Self(unit)
    }

    /// Its place in the arena.
    #[inline(always)]
    pub fn unit(self) -> u32 {
        self.0
    }

    /// Whether no cell is alive.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }
}
