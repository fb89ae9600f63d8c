//! Trees into the store and out of it. Both skip what is still as it was in the last tree.

use std::array;
use std::hash::{Hash, Hasher};

use super::arena::{Handle, Quad, View};
use super::root::Root;
use super::store::{Full, Store};
use crate::pattern::walk::{Square, fold};
use crate::pattern::{Cells, LEAF_LEVEL, Leaf, Node};

/// The tree that last came in or went out, and the same cells in the store.
pub struct Twin {
    /// The tree.
    pub cells: Cells,
    /// Its root in the store.
    pub handle: Handle,
}

/// A square to copy, beside both forms of the twin's square at the same place. Only `square` tells keys apart.
#[derive(Clone, Copy)]
struct Beside<'a, S> {
    square: S,
    node: &'a Node,
    handle: Handle,
}

impl<'a, S: Copy> Beside<'a, S> {
    fn root(square: S, twin: Option<&'a Twin>) -> Self {
        static EMPTY: Node = Node::EMPTY;
        let (node, handle) = twin.map_or((&EMPTY, 0), |twin| (&twin.cells.root, twin.handle));
        Self { square, node, handle }
    }

    fn quarters(self, squares: [S; 4], arena: View<'_>) -> [Self; 4] {
        let (nodes, handles) = (self.node.children(), arena.node(self.handle).children);
        array::from_fn(|quarter| Self { square: squares[quarter], node: &nodes[quarter], handle: handles[quarter] })
    }
}

impl<S: PartialEq> PartialEq for Beside<'_, S> {
    fn eq(&self, other: &Self) -> bool {
        self.square == other.square
    }
}

impl<S: Eq> Eq for Beside<'_, S> {}

impl<S: Hash> Hash for Beside<'_, S> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.square.hash(state);
    }
}

/// Where a square of an [`Import`] is.
#[derive(Clone, Copy)]
enum Source {
    Stored(Handle),
    /// At this index of its level.
    Listed(u32),
}

/// The squares of a tree that the store may lack, listed by level so that they go in by batches.
pub struct Import<'a> {
    leaves: Vec<&'a Leaf>,
    /// From the level above the leaves.
    levels: Vec<Vec<[Source; 4]>>,
    root: Source,
}

impl<'a> Import<'a> {
    /// Lists the squares of some cells. `twin` is in the same frame, and must not be collected before they go in.
    pub fn new(cells: &'a Cells, twin: Option<&Twin>, arena: View<'_>) -> Self {
        let (mut leaves, mut levels) = (Vec::new(), vec![Vec::new(); (cells.level - LEAF_LEVEL) as usize]);
        let known = |_, Beside { square, node, handle }: Beside<&Node>| {
            if square.is_empty() { Some(Source::Stored(0)) } else { (square == node).then_some(Source::Stored(handle)) }
        };
        let root = fold(
            cells.level,
            Beside::root(&cells.root, twin),
            known,
            |_, key| key.quarters(key.square.children().each_ref(), arena),
            |square| match square {
                Square::Leaf(key) => list(&mut leaves, key.square.leaf()),
                Square::Branch(level, quarters) => list(&mut levels[(level - LEAF_LEVEL - 1) as usize], quarters),
            },
        );
        Self { leaves, levels, root }
    }

    /// The memory that the listed squares take in their tree.
    pub fn tree_bytes(&self) -> u64 {
        tree_bytes(self.leaves.len(), self.levels.iter().map(Vec::len).sum())
    }

    /// Puts them in the store, and returns the root.
    pub fn store(&self, store: &Store) -> Result<Handle, Full> {
        const BATCH: usize = 512;
        let mut handles = Vec::with_capacity(self.leaves.len());
        for batch in self.leaves.chunks(BATCH) {
            handles.extend(store.intern_all(&batch.iter().map(|&&leaf| leaf).collect::<Vec<_>>(), LEAF_LEVEL)?);
        }
        let handle = |source: Source, below: &[Handle]| match source {
            Source::Stored(handle) => handle,
            Source::Listed(index) => below[index as usize],
        };
        for (squares, level) in self.levels.iter().zip(LEAF_LEVEL + 1..) {
            let keys: Vec<Quad> = squares.iter().map(|square| square.map(|source| handle(source, &handles))).collect();
            handles = store.intern_all(&keys, level)?;
        }
        Ok(handle(self.root, &handles))
    }
}

fn list<T>(squares: &mut Vec<T>, square: T) -> Source {
    squares.push(square);
    Source::Listed(squares.len() as u32 - 1)
}

/// The memory of a tree of so many leaves and other squares.
pub fn tree_bytes(leaves: usize, branches: usize) -> u64 {
    (leaves * Node::LEAF_BYTES + branches * Node::BRANCH_BYTES) as u64
}

/// Copies a root out of the store, and says how much memory the new squares take. `twin` is in the same frame.
pub fn export(root: &Root, twin: Option<&Twin>, arena: View<'_>) -> (Cells, u64) {
    let (mut leaves, mut branches) = (0, 0);
    let known = |_, Beside { square, node, handle }: Beside<Handle>| {
        if square == 0 { Some(Node::EMPTY) } else { (square == handle).then(|| node.clone()) }
    };
    let node = fold(
        root.level,
        Beside::root(root.handle, twin),
        known,
        |_, key| key.quarters(arena.node(key.square).children, arena),
        |square| match square {
            Square::Leaf(key) => (leaves += 1, Node::of_leaf(arena.leaf(key.square))).1,
            Square::Branch(level, quarters) => (branches += 1, Node::join(level, quarters)).1,
        },
    );
    (Cells::new(node, root.level, root.corner[0].clone(), root.corner[1].clone()), tree_bytes(leaves, branches))
}
