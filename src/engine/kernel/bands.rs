//! Bands: eight rows of 64 cells that follow each other, a row to a lane. Quiet rows are in no band.

use super::lanes::{Lanes, Words};

/// What the next generation of a band depends on.
#[derive(Clone, Copy)]
pub struct Band<V> {
    /// Its first row.
    pub start: usize,
    /// The rows above each of its rows, its own, and those below.
    pub rows: [V; 3],
    /// For each of those, the cell to the west in bit 0 and the cell to the east in bit 32, among
    /// meaningless bits. `None` if the outermost columns do not matter.
    pub sides: Option<[V; 3]>,
}

/// One generation of a square, to be computed in at most eight bands.
pub trait Bands {
    /// The next band that is due.
    fn take<V: Lanes>(&mut self) -> Option<Band<V>>;

    /// Stores a band's next generation.
    fn put<V: Lanes>(&mut self, start: usize, rows: V);
}

/// Eight rows that follow each other.
#[inline(always)]
pub fn eight_rows<V: Lanes>(rows: &[u64], start: usize) -> V {
    V::load(&Words(*rows[start..].first_chunk().expect("a band lies inside its square")))
}

/// What stands to the west of each cell, and to its east. `side` is as in [`Band::sides`].
#[inline(always)]
pub fn beside<V: Lanes>(row: V, side: Option<V>) -> [V; 2] {
    let (west, east) = (row.shift_up(1), row.shift_down(1));
    let Some(side) = side else { return [west, east] };
    [V::splat(1).choose(side, west), V::splat(1 << 63).choose(side.shift_up(31), east)]
}
