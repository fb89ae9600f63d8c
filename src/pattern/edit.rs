//! New cells from old: moved, mirrored, cropped and combined, at a cost that follows the tree.

use std::array;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::cells::{Cells, within_leaf};
use super::leaf::{LEAF_SIDE, Leaf};
use super::rect::Rect;
use super::tree::{Quad, Tree};

/// The level of the smallest tree with a side of at least `side`.
pub fn level_for(side: &BigUint) -> u32 {
    let last = side.max(&BigUint::from(LEAF_SIDE)) - 1u32;
    last.bits() as u32
}

impl Cells {
    /// Every cell of a rectangle.
    pub fn filled(rect: &Rect) -> Self {
        let level = level_for(&(rect.width.clone().max(rect.height.clone()) + 1u32));
        let sides = [&rect.width, &rect.height];
        // A key says, for each axis, whether the rectangle ends within this square.
        let split = |level: u32, ends: [bool; 2]| {
            array::from_fn(|quarter| {
                let along =
                    |axis: usize| match (ends[axis], sides[axis].bit(u64::from(level - 1)), quarter >> axis & 1 == 1) {
                        (false, _, _) | (true, true, false) => Some(false),
                        (true, false, true) => None,
                        (true, _, _) => Some(true),
                    };
                Some([along(0)?, along(1)?])
            })
        };
        let leaf = |ends: [bool; 2]| {
            let extent =
                |axis: usize| if ends[axis] { (sides[axis] % LEAF_SIDE).to_usize().unwrap_or(0) } else { LEAF_SIDE };
            let (row, rows) = (((1u64 << extent(0)) - 1) as u32, extent(1));
            Leaf::from_rows(|y| if y < rows { row } else { 0 })
        };
        Self::new(Tree::grow(level, [true; 2], split, leaf), rect.x.clone(), rect.y.clone())
    }

    /// The same cells, `right` columns and `down` rows further.
    pub fn moved(&self, right: &BigInt, down: &BigInt) -> Self {
        Self { tree: self.tree.clone(), x: &self.x + right, y: &self.y + down }
    }

    /// The same cells with the middle of their bounds at (`x`, `y`).
    pub fn centred_on(&self, x: &BigInt, y: &BigInt) -> Self {
        let (from_x, from_y) = self.bounds().map(|bounds| bounds.centre()).unwrap_or_default();
        self.moved(&(x - from_x), &(y - from_y))
    }

    /// The cells of the square of 2^level at (`x`, `y`), in a tree that is exactly that square.
    pub fn reframed(&self, x: &BigInt, y: &BigInt, level: u32) -> Self {
        let offset = [x - &self.x, y - &self.y];
        let aligned_to = offset.each_ref().map(|offset| offset.trailing_zeros().unwrap_or(u64::MAX));
        // A key is the 2×2 old nodes under a new one, less those that an aligned axis never reads.
        let key = |level: u32, block: Quad| {
            let unread =
                |quarter: usize| (0..2).any(|axis| quarter >> axis & 1 == 1 && aligned_to[axis] >= level.into());
            array::from_fn(|quarter| if unread(quarter) { 0 } else { block[quarter] })
        };
        let split = |level: u32, block: Quad| {
            let parts = block.map(|node| self.tree.children(level, node));
            let [right, down] = offset.each_ref().map(|offset| usize::from(offset.bit(u64::from(level - 1))));
            let part = |x: usize, y: usize| parts[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2];
            array::from_fn(|quarter| {
                let block = array::from_fn(|q| part(right + quarter % 2 + q % 2, down + quarter / 2 + q / 2));
                Some(key(level - 1, block)).filter(|&block: &Quad| block != [0; 4])
            })
        };
        let [right, down] = offset.each_ref().map(within_leaf);
        let leaf = |block: Quad| Leaf::within(block.map(|leaf| &self.tree.leaves[leaf as usize]), right, down);
        let root = key(level, self.block_at(level, &offset[0], &offset[1]));
        Self::new(Tree::grow(level, root, split, leaf), x.clone(), y.clone())
    }

    /// The same cells in the smallest tree that starts at the corner of their bounds.
    pub fn normalized(&self) -> Self {
        self.bounds().map_or_else(Self::default, |bounds| {
            self.reframed(&bounds.x, &bounds.y, level_for(&bounds.width.max(bounds.height)))
        })
    }

    /// The cells that are in either.
    pub fn union(&self, other: &Self) -> Self {
        let (Some(ours), Some(theirs)) = (self.bounds(), other.bounds()) else {
            return if self.is_empty() { other } else { self }.clone();
        };
        // Keeping our nodes aligned keeps them shared, and keeps the engine's results of use.
        let step = level_for(&ours.width.clone().max(ours.height.clone())).min(self.tree.level());
        let start = |corner: &BigInt, first: &BigInt| corner + ((first - corner) >> step << step);
        let (x, y) = (start(&self.x, (&ours.x).min(&theirs.x)), start(&self.y, (&ours.y).min(&theirs.y)));
        let extent = (ours.right().max(theirs.right()) - &x).max(ours.bottom().max(theirs.bottom()) - &y);
        self.reframed(&x, &y, level_for(extent.magnitude())).combined(other, |ours, theirs| ours | theirs)
    }

    /// The cells that are not in `other`.
    pub fn without(&self, other: &Self) -> Self {
        self.combined(other, |ours, theirs| ours & !theirs)
    }

    /// The cells inside a rectangle.
    pub fn cropped(&self, rect: &Rect) -> Self {
        Self::filled(rect).combined(self, |mask, ours| mask & ours)
    }

    /// Applies `operation` to both sets, row by row, within our tree's square.
    fn combined(&self, other: &Self, operation: impl Fn(u32, u32) -> u32) -> Self {
        let (ours, theirs) = (&self.tree, other.reframed(&self.x, &self.y, self.tree.level()).tree);
        let split = |level, (a, b): (u32, u32)| {
            let (a, b) = (ours.children(level, a), theirs.children(level, b));
            array::from_fn(|quarter| Some((a[quarter], b[quarter])).filter(|&pair| pair != (0, 0)))
        };
        let leaf = |(a, b): (u32, u32)| {
            Leaf(array::from_fn(|i| operation(ours.leaves[a as usize].0[i], theirs.leaves[b as usize].0[i])))
        };
        Self::new(Tree::grow(ours.level(), (ours.root(), theirs.root()), split, leaf), self.x.clone(), self.y.clone())
    }

    /// The mirror image in which column x becomes −1 − x.
    pub fn mirrored_x(&self) -> Self {
        let tree = self.rearranged([1, 0, 3, 2], |leaf| Leaf(leaf.0.map(u32::reverse_bits)));
        Self::new(tree, -&self.x - (BigInt::from(1) << self.tree.level()), self.y.clone())
    }

    /// The mirror image in which row y becomes −1 − y.
    pub fn mirrored_y(&self) -> Self {
        let tree = self.rearranged([2, 3, 0, 1], |leaf| Leaf::from_rows(|y| leaf.row(LEAF_SIDE - 1 - y)));
        Self::new(tree, self.x.clone(), -&self.y - (BigInt::from(1) << self.tree.level()))
    }

    /// The mirror image in which columns become rows.
    pub fn transposed(&self) -> Self {
        let column = |leaf: &Leaf, x: usize| (0..LEAF_SIDE).map(|y| (leaf.row(y) >> x & 1) << y).sum();
        let tree = self.rearranged([0, 2, 1, 3], |leaf| Leaf::from_rows(|x| column(leaf, x)));
        Self::new(tree, self.y.clone(), self.x.clone())
    }

    fn rearranged(&self, quarters: [usize; 4], leaf: impl Fn(&Leaf) -> Leaf) -> Tree {
        let level = |nodes: &Vec<Quad>| nodes.iter().map(|quad| quarters.map(|quarter| quad[quarter])).collect();
        Tree::new(self.tree.leaves.iter().map(leaf).collect(), self.tree.levels.iter().map(level).collect())
    }
}
