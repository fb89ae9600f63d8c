//! Short runs of small patterns, for the soup search: tiles that sleep while nothing near them changes.
//!
//! A soup is over before remembering anything would pay, so this skips hashlife's table. A tile is
//! the middle 48×48 cells of one of the kernel's squares, which stay exact for eight generations.

use ahash::AHashMap;

use super::kernel::{Job, Kernel, Lanes, Logic, Words};
use crate::pattern::set_bits;

const SIDE: i64 = 48;
/// The columns of a square that belong to its tile, then the eight at its west and east ends.
const OWN: u64 = 0x00ff_ffff_ffff_ff00;
const WEST: u64 = 0xff00;
const EAST: u64 = 0xff << 48;

#[derive(Clone, Default)]
struct Tile {
    /// As in the kernel's square, with nothing outside the tile's own cells.
    rows: [Words; 8],
    place: (i64, i64),
    /// The 3×3 tiles around it, in reading order. Tile 0 is empty and stands for missing ones.
    around: [u32; 9],
    population: u32,
    is_awake: bool,
}

/// Cells on the plane, advanced [`Tiles::STEP`] generations at a time.
#[derive(Default)]
pub struct Tiles {
    tiles: Vec<Tile>,
    places: AHashMap<(i64, i64), u32>,
    awake: Vec<u32>,
    /// The tiles that this step changes: their new rows, and which of the 3×3 tiles see the change.
    changes: Vec<(u32, [Words; 8], u64)>,
    population: u32,
}

impl Tiles {
    /// The generations in a step.
    pub const STEP: u64 = 8;

    /// Starts anew from these distinct cells, at an even generation.
    pub fn load(&mut self, points: impl Iterator<Item = (i64, i64)>) {
        self.tiles.clear();
        self.tiles.push(Tile::default());
        self.places.clear();
        self.awake.clear();
        self.population = 0;
        for (x, y) in points {
            let index = self.tile_at((x.div_euclid(SIDE), y.div_euclid(SIDE)));
            let (tile, row) = (&mut self.tiles[index as usize], y.rem_euclid(SIDE) as usize + 8);
            tile.rows[row % 8].0[row / 8] |= 1 << (x.rem_euclid(SIDE) + 8);
            tile.population += 1;
            self.population += 1;
        }
        (1..self.tiles.len() as u32).for_each(|index| self.wake_around(index, 0o777));
    }

    fn tile_at(&mut self, place: (i64, i64)) -> u32 {
        if let Some(&index) = self.places.get(&place) {
            return index;
        }
        let index = self.tiles.len() as u32;
        self.places.insert(place, index);
        self.tiles.push(Tile { place, ..Tile::default() });
        for side in 0..9 {
            if let Some(&other) = self.places.get(&beside(place, side)) {
                self.tiles[index as usize].around[side] = other;
                self.tiles[other as usize].around[8 - side] = index;
            }
        }
        index
    }

    fn wake_around(&mut self, index: u32, sides: u64) {
        for side in set_bits(sides) {
            let Tile { around, place, .. } = self.tiles[index as usize];
            let other = if around[side] == 0 { self.tile_at(beside(place, side)) } else { around[side] };
            if !std::mem::replace(&mut self.tiles[other as usize].is_awake, true) {
                self.awake.push(other);
            }
        }
    }

    /// Advances one step.
    pub fn step(&mut self, kernel: &Kernel) {
        kernel.run(self);
    }

    /// The number of live cells.
    pub fn population(&self) -> u32 {
        self.population
    }

    /// The live cells, in no order.
    pub fn points(&self) -> Vec<(i64, i64)> {
        let mut points = Vec::with_capacity(self.population as usize);
        for tile in self.tiles.iter().filter(|tile| tile.population > 0) {
            let (left, top) = (tile.place.0 * SIDE - 8, tile.place.1 * SIDE - 8);
            for row in 8..56 {
                points.extend(set_bits(tile.rows[row % 8].0[row / 8]).map(|bit| (left + bit as i64, top + row as i64)));
            }
        }
        points
    }
}

fn beside((x, y): (i64, i64), side: usize) -> (i64, i64) {
    (x + side as i64 % 3 - 1, y + side as i64 / 3 - 1)
}

/// Vector `index` of the middle one of three tiles, with eight columns of those beside it.
#[inline(always)]
fn widened<V: Lanes>(tiles: &[&Tile], index: usize) -> V {
    V::load(&tiles[0].rows[index]).shift_down(48)
        | V::load(&tiles[1].rows[index])
        | V::load(&tiles[2].rows[index]).shift_up(48)
}

impl Job for &mut Tiles {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes, L: Logic>(self, mut logic: [L; 2]) {
        let own = V::load(&Words([0, OWN, OWN, OWN, OWN, OWN, OWN, 0]));
        let (first_lane, last_lane) =
            (V::load(&Words([!0, 0, 0, 0, 0, 0, 0, 0])), V::load(&Words([0, 0, 0, 0, 0, 0, 0, !0])));
        let mut changes = std::mem::take(&mut self.changes);
        for index in self.awake.drain(..) {
            self.tiles[index as usize].is_awake = false;
            let around = self.tiles[index as usize].around.map(|other| &self.tiles[other as usize]);
            let mut rows = [V::splat(0); 8];
            for (at, row) in rows.iter_mut().enumerate() {
                // Lanes turn in a circle: the last own lane of the north comes first, and the south's first comes last.
                let north = widened::<V>(&around[..3], at).previous_lanes().previous_lanes();
                let south = widened::<V>(&around[6..], at).next_lanes().next_lanes();
                *row = (north & first_lane) | widened(&around[3..6], at) | (south & last_lane);
            }
            for generation in 0..Tiles::STEP as usize {
                logic[generation % 2].step_square(&mut rows);
            }
            let (mut next, mut changed) = ([Words::default(); 8], V::splat(0));
            for ((next, row), old) in next.iter_mut().zip(rows).zip(&around[4].rows) {
                *next = (row & own).words();
                changed = changed | ((row & own) ^ V::load(old));
            }
            let lanes = changed.words().0;
            let across =
                |word: u64| u64::from(word & WEST != 0) | u64::from(word != 0) << 1 | u64::from(word & EAST != 0) << 2;
            let sides =
                across(lanes[1]) | across(lanes.iter().fold(0, |all, word| all | word)) << 3 | across(lanes[6]) << 6;
            if sides != 0 {
                changes.push((index, next, sides));
            }
        }
        for (index, rows, sides) in &changes {
            let tile = &mut self.tiles[*index as usize];
            let mut population = 0;
            for row in rows {
                for word in &row.0[1..7] {
                    population += word.count_ones();
                }
            }
            self.population = self.population + population - tile.population;
            (tile.rows, tile.population) = (*rows, population);
            self.wake_around(*index, *sides);
        }
        changes.clear();
        self.changes = changes;
    }
}
