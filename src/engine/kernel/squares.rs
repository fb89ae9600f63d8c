//! Hashlife's base case: the centre of 64×64 cells, up to 16 generations later.

use std::array;

use super::bands::{Band, Bands, eight_rows};
use super::lanes::{LANES, Lanes};
use super::{Job, Logic};
use crate::pattern::Leaf;

/// The job of advancing squares of four leaves.
pub struct Squares<'a, I> {
    /// NW, NE, SW, SE.
    pub squares: I,
    /// From 0 to 16.
    pub generations: u32,
    /// Whether the first generation is odd.
    pub odd: bool,
    /// Whether even and odd generations have different rules.
    pub alternates: bool,
    /// Where the results are appended.
    pub centres: &'a mut Vec<Leaf>,
}

impl<'a, I: Iterator<Item = [&'a Leaf; 4]>> Job for Squares<'_, I> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes, L: Logic>(self, mut logic: [L; 2]) {
        let rules = if self.odd { [1, 0] } else { [0, 1] };
        for square in self.squares {
            // Looking for what can be skipped costs more than a counting rule does in AVX-512 registers.
            self.centres.push(if V::IS_ONE_REGISTER && L::IS_CHEAP {
                whole::<V, L>(square, &mut logic, rules, self.generations)
            } else {
                by_bands::<V, L>(square, &mut logic, rules, self.generations, self.alternates)
            });
        }
    }
}

/// Computes every row in every generation.
#[inline(always)]
fn whole<V: Lanes, L: Logic>(square: [&Leaf; 4], logic: &mut [L; 2], rules: [usize; 2], generations: u32) -> Leaf {
    let mut rows = [V::splat(0); 8];
    for (index, row) in rows.iter_mut().enumerate() {
        *row = V::from_square(square, index);
    }
    for generation in 0..generations as usize {
        logic[rules[generation % 2]].step_square(&mut rows);
    }
    let mut centre = Leaf::EMPTY;
    for (four_rows, row) in centre.0.as_chunks_mut().0.iter_mut().zip(rows) {
        *four_rows = row.centre();
    }
    centre
}

/// Computes only the rows that can still reach the centre, and that are next to a change.
///
/// Two copies of the square take turns, so a row that is skipped stays as it was two generations ago.
#[inline(always)]
fn by_bands<V: Lanes, L: Logic>(
    square: [&Leaf; 4],
    logic: &mut [L; 2],
    rules: [usize; 2],
    generations: u32,
    alternates: bool,
) -> Leaf {
    let half = |east: usize, y: usize| u64::from(square[y / 32 * 2 + east].row(y % 32));
    let mut copies: [[u64; 64]; 2] = [array::from_fn(|y| half(0, y) | half(1, y) << 32); 2];
    let [mut now, mut next] = copies.each_mut();
    let mut changed = 0;
    for start in (0..64).step_by(LANES) {
        changed |= u64::from(eight_rows::<V>(now, start).occupied_lanes()) << start;
    }
    for generation in 0..generations {
        let margin = 17 - generations + generation;
        let reach = !0 << (2 * margin) >> margin;
        let mut bands =
            SquareBands { now, next, reach, due: (changed | changed << 1 | changed >> 1) & reach, changed: 0 };
        logic[rules[generation as usize % 2]].step_bands::<V>(&mut bands);
        // The first generation is compared with the start, which predicts the second only under the same rule.
        changed = if generation == 0 && alternates { !0 } else { bands.changed };
        (now, next) = (next, now);
    }
    Leaf::from_rows(|y| (now[y + 16] >> 16) as u32)
}

struct SquareBands<'a> {
    now: &'a [u64; 64],
    next: &'a mut [u64; 64],
    /// The rows, and also the columns, that can still reach the centre.
    reach: u64,
    /// The rows that are still to be taken.
    due: u64,
    /// The rows that differ from two generations ago.
    changed: u64,
}

impl Bands for SquareBands<'_> {
    #[inline(always)]
    fn take<V: Lanes>(&mut self) -> Option<Band<V>> {
        if self.due == 0 {
            return None;
        }
        let start = (self.due.trailing_zeros() as usize).clamp(1, 63 - LANES);
        self.due &= !(0xff << start);
        let rows = [eight_rows(self.now, start - 1), eight_rows(self.now, start), eight_rows(self.now, start + 1)];
        Some(Band { start, rows, sides: None })
    }

    #[inline(always)]
    fn put<V: Lanes>(&mut self, start: usize, rows: V) {
        let difference = (rows ^ eight_rows(self.next, start)) & V::splat(self.reach);
        self.changed |= u64::from(difference.occupied_lanes()) << start;
        self.next[start..start + LANES].copy_from_slice(&rows.words().0);
    }
}
