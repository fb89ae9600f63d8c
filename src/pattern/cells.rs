//! A set of live cells of any size, and the questions that can be asked of it.

use std::array;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use super::canvas::Canvas;
use super::leaf::{LEAF_LEVEL, LEAF_SIDE, Leaf, set_bits};
use super::rect::Rect;
use super::tree::{Quad, Tree};

/// Live cells on the plane: a shared tree and the place of its top-left corner. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Cells {
    /// The cells.
    pub tree: Arc<Tree>,
    /// The tree's leftmost column.
    pub x: BigInt,
    /// The tree's top row.
    pub y: BigInt,
}

impl Default for Cells {
    fn default() -> Self {
        Self::new(Tree::new(vec![Leaf::EMPTY], Vec::new()), 0, 0)
    }
}

impl Cells {
    /// Puts a tree's top-left corner at (`x`, `y`).
    pub fn new(tree: Tree, x: impl Into<BigInt>, y: impl Into<BigInt>) -> Self {
        Self { tree: Arc::new(tree), x: x.into(), y: y.into() }
    }

    /// The cells at these points.
    pub fn from_points(points: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let mut canvas = Canvas::default();
        points.into_iter().for_each(|(x, y)| canvas.set(x, y));
        canvas.finish()
    }

    /// Whether no cell is alive.
    pub fn is_empty(&self) -> bool {
        self.tree.root() == 0
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        self.total(Leaf::population)
    }

    /// The sum of `weight`, at most 1024, over every place where a non-empty leaf stands.
    pub fn total(&self, weight: impl Fn(&Leaf) -> u64) -> BigUint {
        let (low, high) = self.tree.levels.split_at(self.tree.levels.len().min(26));
        let mut sums: Vec<u64> = [0].into_iter().chain(self.tree.leaves[1..].iter().map(weight)).collect();
        for nodes in low {
            sums = nodes.iter().map(|quad| quad.iter().map(|&child| sums[child as usize]).sum()).collect();
        }
        let mut sums: Vec<BigUint> = sums.into_iter().map(BigUint::from).collect();
        for nodes in high {
            sums = nodes.iter().map(|quad| quad.iter().map(|&child| &sums[child as usize]).sum()).collect();
        }
        sums.swap_remove(self.tree.root() as usize)
    }

    /// The smallest rectangle that holds every live cell.
    pub fn bounds(&self) -> Option<Rect> {
        if self.is_empty() {
            return None;
        }
        let left = self.margin([0, 2, 1, 3], |leaf| leaf.columns().trailing_zeros());
        let right = self.margin([1, 3, 0, 2], |leaf| leaf.columns().leading_zeros());
        let top = self.margin([0, 1, 2, 3], |leaf| leaf.rows().trailing_zeros());
        let bottom = self.margin([2, 3, 0, 1], |leaf| leaf.rows().leading_zeros());
        let side = BigUint::from(1u32) << self.tree.level();
        let (width, height) = (&side - &left - right, side - &top - bottom);
        Some(Rect::new(&self.x + BigInt::from(left), &self.y + BigInt::from(top), width, height))
    }

    /// The empty space along one side of the tree. `quarters` lists the two on that side first.
    fn margin(&self, quarters: [usize; 4], in_leaf: impl Fn(&Leaf) -> u32) -> BigUint {
        let mut margin = BigUint::ZERO;
        let mut nearest = vec![self.tree.root()];
        for level in (LEAF_LEVEL + 1..=self.tree.level()).rev() {
            let occupied = |side: &[usize]| -> Vec<u32> {
                let children =
                    nearest.iter().flat_map(|&node| side.iter().map(move |&q| self.tree.children(level, node)[q]));
                children.filter(|&child| child != 0).collect()
            };
            let mut below = occupied(&quarters[..2]);
            if below.is_empty() {
                margin.set_bit(u64::from(level - 1), true);
                below = occupied(&quarters[2..]);
            }
            below.sort_unstable();
            below.dedup();
            nearest = below;
        }
        margin + nearest.iter().map(|&leaf| in_leaf(&self.tree.leaves[leaf as usize])).min().unwrap_or(0)
    }

    /// The node of this level that holds the point (`x`, `y`), counted from the tree's corner.
    fn node_at(&self, level: u32, x: &BigInt, y: &BigInt) -> u32 {
        let top = level.max(self.tree.level());
        if x.is_negative() || y.is_negative() || x.bits().max(y.bits()) > top.into() {
            return 0;
        }
        let quarter = |bit: u32| usize::from(x.bit(bit.into())) + 2 * usize::from(y.bit(bit.into()));
        (level..top).rev().fold(self.tree.root(), |node, below| self.tree.children(below + 1, node)[quarter(below)])
    }

    /// The 2×2 nodes of this level whose first holds (`x`, `y`), counted from the tree's corner.
    pub fn block_at(&self, level: u32, x: &BigInt, y: &BigInt) -> Quad {
        array::from_fn(|q| {
            self.node_at(level, &(x + (BigInt::from(q % 2) << level)), &(y + (BigInt::from(q / 2) << level)))
        })
    }

    /// Whether the cell at (`x`, `y`) is alive.
    pub fn get(&self, x: &BigInt, y: &BigInt) -> bool {
        let (x, y) = (x - &self.x, y - &self.y);
        let leaf = &self.tree.leaves[self.node_at(LEAF_LEVEL, &x, &y) as usize];
        leaf.row(within_leaf(&y)) >> within_leaf(&x) & 1 == 1
    }

    /// Visits each row of 32 leaves' height that is not empty, from the top: its first row of
    /// cells, and its leaves with their first columns, from the left. Both count from the tree's
    /// corner, so the tree must be narrower than 2^63.
    pub fn try_for_each_band<E>(&self, mut visit: impl FnMut(u64, &[(u64, &Leaf)]) -> Result<(), E>) -> Result<(), E> {
        let mut strips = vec![(self.tree.level(), 0, vec![(0, self.tree.root())])];
        while let Some((level, y, nodes)) = strips.pop() {
            if level == LEAF_LEVEL {
                let leaves: Vec<_> = nodes.iter().map(|&(x, leaf)| (x, &self.tree.leaves[leaf as usize])).collect();
                visit(y, &leaves)?;
                continue;
            }
            let half = 1 << (level - 1);
            for lower in [1, 0] {
                let children = nodes.iter().flat_map(|&(x, node)| {
                    let quad = self.tree.children(level, node);
                    [(x, quad[lower * 2]), (x + half, quad[lower * 2 + 1])]
                });
                let strip: Vec<_> = children.filter(|&(_, node)| node != 0).collect();
                if !strip.is_empty() {
                    strips.push((level - 1, y + half * lower as u64, strip));
                }
            }
        }
        Ok(())
    }

    /// The live cells in reading order, if there are at most `most` and they lie within ±2^60.
    pub fn points(&self, most: usize) -> Option<Vec<(i64, i64)>> {
        if self.tree.level() > 60 || self.x.bits().max(self.y.bits()) > 60 {
            let tight = self.normalized();
            return (tight.tree.level() <= 60 && tight.x.bits().max(tight.y.bits()) <= 60)
                .then(|| tight.points(most))?;
        }
        let (left, top) = (self.x.to_i64()?, self.y.to_i64()?);
        let mut points = Vec::with_capacity(self.population().to_usize().filter(|&count| count <= most)?);
        let Ok(()) = self.try_for_each_band::<std::convert::Infallible>(|y, leaves| {
            for row in 0..LEAF_SIDE {
                for &(x, leaf) in leaves {
                    points.extend(
                        set_bits(leaf.row(row).into())
                            .map(|bit| (left + x as i64 + bit as i64, top + y as i64 + row as i64)),
                    );
                }
            }
            Ok(())
        });
        Some(points)
    }

    /// Whether both have the same tree, wherever it stands. For normalised cells: the same shape.
    pub fn same_tree(&self, other: &Self) -> bool {
        self.tree.levels == other.tree.levels && self.tree.leaves == other.tree.leaves
    }
}

/// Equal cells are the same cells in the same places, however their trees are laid out.
impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        if Arc::ptr_eq(&self.tree, &other.tree) && (&self.x, &self.y) == (&other.x, &other.y) {
            return true;
        }
        self.bounds() == other.bounds() && self.normalized().same_tree(&other.normalized())
    }
}

/// A coordinate modulo the side of a leaf.
pub fn within_leaf(coordinate: &BigInt) -> usize {
    (0..LEAF_LEVEL).map(|bit| usize::from(coordinate.bit(bit.into())) << bit).sum()
}
