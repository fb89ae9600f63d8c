//! The pattern inside the store: copying it in and out, and giving it room to grow.

use std::array;

use num_bigint::BigInt;

use super::arena::Handle;
use super::store::{Full, Store};
use crate::engine::Control;
use crate::pattern::{Cells, LEAF_LEVEL, Quad, Tree};

/// A node with its place on the plane. It is above the leaves.
#[derive(Clone, Default)]
pub struct Root {
    /// The node.
    pub handle: Handle,
    /// Its side is 2^level.
    pub level: u32,
    /// Its top-left cell.
    pub corner: [BigInt; 2],
}

impl Root {
    /// Copies cells into the store.
    pub fn load(store: &Store, cells: &Cells) -> Result<Self, Full> {
        let mut handles = store.intern_all(cells.tree.leaves(), LEAF_LEVEL)?;
        let level = cells.tree.level() + 1;
        let above_root = vec![[0; 4], [cells.tree.root(), 0, 0, 0]];
        for (nodes, level) in cells.tree.levels().iter().chain([&above_root]).zip(LEAF_LEVEL + 1..) {
            let keys: Vec<Quad> = nodes.iter().map(|quad| quad.map(|child| handles[child as usize])).collect();
            handles = store.intern_all(&keys, level)?;
        }
        Ok(Self { handle: handles[1], level, corner: [cells.x.clone(), cells.y.clone()] })
    }

    /// Copies the cells out of the store. They are meaningless if `control` was cancelled.
    pub fn cells(&self, store: &Store, control: &Control) -> Cells {
        if self.handle == 0 {
            return Cells::default();
        }
        let split = |_, node| {
            store.arena.view().node(node).children.map(|child| (child != 0 && !control.is_cancelled()).then_some(child))
        };
        let tree = Tree::grow_distinct(self.level, self.handle, split, |leaf| *store.arena.view().leaf(leaf));
        Cells::new(tree, self.corner[0].clone(), self.corner[1].clone())
    }

    /// The root whose node is `handle`, the centre of this one.
    pub fn centre(&self, handle: Handle) -> Self {
        Self {
            handle,
            level: self.level - 1,
            corner: self.corner.each_ref().map(|at| at + (BigInt::from(1) << (self.level - 2))),
        }
    }

    /// The same cells in the middle of a square with twice the side.
    pub fn widened(&self, store: &Store) -> Result<Self, Full> {
        let children = store.arena.view().node(self.handle).children;
        let quarters: [Quad; 4] =
            array::from_fn(|quarter| array::from_fn(|part| if part == 3 - quarter { children[quarter] } else { 0 }));
        let quarters = store.intern_all(&quarters, self.level)?;
        let handle = store.intern_all(quarters.as_chunks::<4>().0, self.level + 1)?[0];
        Ok(Self {
            handle,
            level: self.level + 1,
            corner: self.corner.each_ref().map(|at| at - (BigInt::from(1) << (self.level - 1))),
        })
    }

    /// The same cells in the centre of this square, if nothing lies around it.
    pub fn narrowed(&self, store: &Store) -> Result<Option<Self>, Full> {
        if self.level <= LEAF_LEVEL + 1 {
            return Ok(None);
        }
        let quarters =
            store.arena.view().node(self.handle).children.map(|child| store.arena.view().node(child).children);
        if (0..16).any(|part| part % 4 != 3 - part / 4 && quarters[part / 4][part % 4] != 0) {
            return Ok(None);
        }
        let centre: Quad = array::from_fn(|quarter| quarters[quarter][3 - quarter]);
        Ok(Some(self.centre(store.intern_all(&[centre], self.level - 1)?[0])))
    }
}
