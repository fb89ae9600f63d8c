//! An immutable quadtree in which equal squares are stored once.
//!
//! Nodes are kept level by level, so every algorithm is a loop over levels, whatever the depth.

use std::hash::Hash;
use std::sync::OnceLock;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::leaf::{LEAF_LEVEL, Leaf};
use super::shades::Shades;

/// The children NW, NE, SW, SE of a node: indices into the level below, where 0 is empty.
pub type Quad = [u32; 4];

/// A square of 2^level cells. Index 0 of each level is the empty square, and the root is index 1.
#[derive(Debug)]
pub struct Tree {
    pub(super) leaves: Vec<Leaf>,
    /// The nodes above the leaves, lowest level first.
    pub(super) levels: Vec<Vec<Quad>>,
    pub(super) shades: OnceLock<Shades>,
}

impl Tree {
    /// Takes levels that each start with the empty square, and hold no square twice.
    pub(super) fn new(leaves: Vec<Leaf>, levels: Vec<Vec<Quad>>) -> Self {
        Self { leaves, levels, shades: OnceLock::new() }
    }

    /// Builds the tree that `root` stands for, from the top down.
    ///
    /// A key is anything that determines a square of its level. `split` gives the keys of a
    /// square's quarters, with `None` for empty ones, and is called once for each distinct key.
    /// Equal squares built at the same level give equal trees.
    pub fn grow<K: Hash + Eq + Copy>(
        level: u32,
        root: K,
        split: impl FnMut(u32, K) -> [Option<K>; 4],
        mut leaf: impl FnMut(K) -> Leaf,
    ) -> Self {
        let (keys, mut levels) = unfold(level, root, split);
        let mut leaves = Interner::new(Leaf::EMPTY);
        let mut renamed = vec![0];
        renamed.extend(keys.into_iter().map(|key| leaves.intern(leaf(key))));
        for level in &mut levels {
            let mut nodes = Interner::new([0; 4]);
            renamed = level.iter().map(|quad| nodes.intern(quad.map(|child| renamed[child as usize]))).collect();
            *level = nodes.finish();
        }
        Self::new(leaves.finish(), levels)
    }

    /// [`Tree::grow`] for keys that all stand for different, non-empty squares.
    pub fn grow_distinct<K: Hash + Eq + Copy>(
        level: u32,
        root: K,
        split: impl FnMut(u32, K) -> [Option<K>; 4],
        leaf: impl FnMut(K) -> Leaf,
    ) -> Self {
        let (keys, levels) = unfold(level, root, split);
        Self::new([Leaf::EMPTY].into_iter().chain(keys.into_iter().map(leaf)).collect(), levels)
    }

    /// The root is 2^level cells wide.
    pub fn level(&self) -> u32 {
        LEAF_LEVEL + self.levels.len() as u32
    }

    /// The index of the root, which is 0 if the tree is empty.
    pub fn root(&self) -> u32 {
        u32::from(self.leaves.len() > 1)
    }

    /// The children of a node. Above the root, the tree goes on with the root in its NW corner.
    #[inline]
    pub fn children(&self, level: u32, node: u32) -> Quad {
        self.levels.get((level - LEAF_LEVEL - 1) as usize).map_or([node, 0, 0, 0], |nodes| nodes[node as usize])
    }

    /// The leaves, by index.
    #[inline]
    pub fn leaves(&self) -> &[Leaf] {
        &self.leaves
    }

    /// The nodes of each level above the leaves, lowest level first.
    pub fn levels(&self) -> &[Vec<Quad>] {
        &self.levels
    }

    /// The memory that the tree takes.
    pub fn bytes(&self) -> u64 {
        let nodes: usize = self.levels.iter().map(|nodes| size_of_val(nodes) + size_of_val(&nodes[..])).sum();
        (size_of::<Self>() + size_of_val(&self.leaves[..]) + nodes) as u64
    }
}

/// Splits keys level by level. Returns the leaves' keys, and the levels above them, lowest first.
fn unfold<K: Hash + Eq + Copy>(
    level: u32,
    root: K,
    mut split: impl FnMut(u32, K) -> [Option<K>; 4],
) -> (Vec<K>, Vec<Vec<Quad>>) {
    let mut keys = vec![root];
    let mut levels = Vec::new();
    for level in (LEAF_LEVEL + 1..=level).rev() {
        let mut indices = ahash::AHashMap::with_capacity(keys.len() * 2);
        let mut below = Vec::new();
        let mut index = |key: K| {
            *indices.entry(key).or_insert_with(|| {
                below.push(key);
                below.len() as u32
            })
        };
        let nodes = keys.iter().map(|&key| split(level, key).map(|child| child.map_or(0, &mut index)));
        levels.push([[0; 4]].into_iter().chain(nodes).collect());
        keys = below;
    }
    levels.reverse();
    (keys, levels)
}

/// Numbers distinct values in order of first appearance.
pub struct Interner<T> {
    values: Vec<T>,
    /// Each value's hash, so that growing the table reads no value, and its number.
    table: HashTable<(u32, u32)>,
    hasher: ahash::RandomState,
}

impl<T: Hash + Eq> Interner<T> {
    /// Starts with `empty` as number 0.
    pub fn new(empty: T) -> Self {
        let mut interner = Self { values: Vec::new(), table: HashTable::new(), hasher: ahash::RandomState::new() };
        interner.intern(empty);
        interner
    }

    /// The number of this value.
    pub fn intern(&mut self, value: T) -> u32 {
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let hash = self.hasher.hash_one(&value) as u32;
        let same = |&(other, index): &(u32, u32)| other == hash && self.values[index as usize] == value;
        match self.table.entry(spread(hash), same, |&(hash, _)| spread(hash)) {
            Entry::Occupied(entry) => entry.get().1,
            Entry::Vacant(entry) => {
                self.values.push(value);
                entry.insert((hash, self.values.len() as u32 - 1)).get().1
            }
        }
    }

    /// The values, by number.
    pub fn finish(mut self) -> Vec<T> {
        self.values.shrink_to_fit();
        self.values
    }
}
