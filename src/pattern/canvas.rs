//! Collects cells one run at a time, then builds their tree.

use ahash::AHashMap;

use super::cells::Cells;
use super::leaf::{LEAF_LEVEL, LEAF_SIDE, Leaf};
use super::tree::{Interner, Quad, Tree};

/// The column and row of a leaf, in leaves.
type Tile = (i64, i64);

/// Cells under construction. Coordinates stay within ±2^62.
pub struct Canvas {
    /// The leaves that can still be drawn on, and where each is in that list.
    open: Vec<(Tile, Leaf)>,
    places: AHashMap<Tile, usize>,
    /// The open leaf that was drawn on last.
    latest: usize,
    sealed: Vec<(Tile, u32)>,
    leaves: Interner<Leaf>,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            open: Vec::new(),
            places: AHashMap::new(),
            latest: 0,
            sealed: Vec::new(),
            leaves: Interner::new(Leaf::EMPTY),
        }
    }
}

impl Canvas {
    /// Brings one cell to life.
    pub fn set(&mut self, x: i64, y: i64) {
        self.set_word(x >> LEAF_LEVEL, y, 1 << (x & 31));
    }

    /// Brings `length` cells to life, from (`x`, `y`) rightward.
    #[inline]
    pub fn set_run(&mut self, mut x: i64, y: i64, length: i64) {
        let end = x + length;
        while x < end {
            let count = (end - x).min(LEAF_SIDE as i64 - (x & 31));
            self.set_word(x >> LEAF_LEVEL, y, (((1u64 << count) - 1) << (x & 31)) as u32);
            x += count;
        }
    }

    /// Brings to life the cells of `word` in row `y`, from column 32 × `column` on.
    #[inline]
    pub fn set_word(&mut self, column: i64, y: i64, word: u32) {
        if word == 0 {
            return;
        }
        let tile = (column, y >> LEAF_LEVEL);
        let is_at = |index: usize| self.open.get(index).is_some_and(|(open, _)| *open == tile);
        if is_at(self.latest + 1) {
            self.latest += 1;
        } else if !is_at(self.latest) {
            self.latest = self.find(tile);
        }
        *self.open[self.latest].1.row_mut((y & 31) as usize) |= word;
    }

    fn find(&mut self, tile: Tile) -> usize {
        *self.places.entry(tile).or_insert_with(|| {
            self.open.push((tile, Leaf::EMPTY));
            self.open.len() - 1
        })
    }

    /// Promises that nothing more is drawn above row `y`, so that equal leaves there can be shared.
    #[inline]
    pub fn rows_done(&mut self, y: i64) {
        if self.open.last().is_some_and(|(tile, _)| tile.1 < y >> LEAF_LEVEL) {
            self.seal();
        }
    }

    fn seal(&mut self) {
        self.places = AHashMap::with_capacity(self.open.len());
        self.sealed.extend(self.open.drain(..).map(|(tile, leaf)| (tile, self.leaves.intern(leaf))));
    }

    /// How many leaves are open, and how many there are in all.
    pub fn tiles(&self) -> (usize, usize) {
        (self.open.len(), self.open.len() + self.sealed.len())
    }

    /// The cells drawn.
    pub fn finish(mut self) -> Cells {
        self.seal();
        let mut tiles = self.sealed;
        let corner = tiles.iter().map(|&(tile, _)| tile).reduce(|a, b| (a.0.min(b.0), a.1.min(b.1)));
        let Some((left, top)) = corner else { return Cells::default() };
        tiles.iter_mut().for_each(|(tile, _)| *tile = (tile.0 - left, tile.1 - top));
        let mut levels = Vec::new();
        while !matches!(tiles[..], [((0, 0), _)]) {
            tiles.sort_unstable_by_key(|&((x, y), _)| (y >> 1, x >> 1));
            let parent = |&((x, y), _): &(Tile, u32)| (x >> 1, y >> 1);
            let mut nodes = Interner::<Quad>::new([0; 4]);
            let join = |siblings: &[(Tile, u32)]| {
                let mut quad = [0; 4];
                siblings.iter().for_each(|&((x, y), node)| quad[((x & 1) + (y & 1) * 2) as usize] = node);
                (parent(&siblings[0]), nodes.intern(quad))
            };
            tiles = tiles.chunk_by(|a, b| parent(a) == parent(b)).map(join).collect();
            levels.push(nodes.finish());
        }
        Cells::new(Tree::new(self.leaves.finish(), levels), left << LEAF_LEVEL, top << LEAF_LEVEL)
    }
}
