//! Walks over quadtrees, at a cost that follows their distinct squares and not their area.

use std::hash::Hash;

use ahash::{AHashMap, AHashSet};
use num_bigint::BigUint;

use super::leaf::LEAF_LEVEL;
use super::node::{Node, deeper};
use super::summary::{Margins, SIDES};
use crate::control::{heed, reached};

/// Smaller parts of a walk do not report their progress.
const SMALLEST_SHARE: f64 = 1.0 / 1024.0;

/// A square whose value is wanted.
pub enum Square<K, T> {
    /// A leaf, by its key.
    Leaf(K),
    /// A square of this level, with the values of its quarters.
    Branch(u32, [T; 4]),
}

/// Computes a value for a square from those of its quarters, once for each distinct key.
///
/// A key is anything that determines a square of its level. `known` gives the values that need no
/// work, such as that of the empty square, `split` the keys of the quarters, and `make` a new value.
pub fn fold<K: Copy + Eq + Hash, T: Clone>(
    level: u32,
    root: K,
    known: impl FnMut(u32, K) -> Option<T>,
    split: impl FnMut(u32, K) -> [K; 4],
    make: impl FnMut(Square<K, T>) -> T,
) -> T {
    Fold { known, split, make, values: AHashMap::new(), done: 0.0 }.value(level, root, 1.0)
}

struct Fold<K, T, Known, Split, Make> {
    known: Known,
    split: Split,
    make: Make,
    values: AHashMap<(u32, K), T>,
    /// The share of the walk that is over.
    done: f64,
}

impl<K, T, Known, Split, Make> Fold<K, T, Known, Split, Make>
where
    K: Copy + Eq + Hash,
    T: Clone,
    Known: FnMut(u32, K) -> Option<T>,
    Split: FnMut(u32, K) -> [K; 4],
    Make: FnMut(Square<K, T>) -> T,
{
    fn found(&mut self, level: u32, key: K) -> Option<T> {
        (self.known)(level, key).or_else(|| self.values.get(&(level, key)).cloned())
    }

    fn value(&mut self, level: u32, key: K, share: f64) -> T {
        self.found(level, key).unwrap_or_else(|| self.new_value(level, key, share))
    }

    fn new_value(&mut self, level: u32, key: K, share: f64) -> T {
        heed(size_of::<((u32, K), T)>());
        let done = self.done + share;
        let square = if level == LEAF_LEVEL {
            Square::Leaf(key)
        } else {
            let keys = (self.split)(level, key);
            // Near the top, the progress is divided among the quarters that take work.
            let mut working = 4;
            if share >= SMALLEST_SHARE {
                working = keys.iter().filter(|&&key| self.found(level - 1, key).is_none()).count();
            }
            Square::Branch(level, deeper(|| keys.map(|key| self.value(level - 1, key, share / working as f64))))
        };
        let value = (self.make)(square);
        self.values.insert((level, key), value.clone());
        if share >= SMALLEST_SHARE {
            self.done = done;
            reached(done);
        }
        value
    }
}

/// [`fold`] over the squares of one tree.
pub fn fold_nodes<'a, T: Clone>(
    level: u32,
    root: &'a Node,
    known: impl FnMut(u32, &'a Node) -> Option<T>,
    make: impl FnMut(Square<&'a Node, T>) -> T,
) -> T {
    fold(level, root, known, |_, node| node.children().each_ref(), make)
}

/// The margins of a square with life. It follows each edge of the cells down to the squares of
/// level `floor`, whose margins `known` gives. `split` gives the quarters that have life.
pub fn margins<K: Copy + Eq + Hash>(
    level: u32,
    root: K,
    floor: u32,
    split: impl Fn(K) -> [Option<K>; 4],
    known: impl Fn(K) -> Margins<u32>,
) -> Margins<BigUint> {
    std::array::from_fn(|side| {
        let (mut margin, mut nearest) = (BigUint::ZERO, vec![root]);
        for level in (floor + 1..=level).rev() {
            let along = |side: usize| -> AHashSet<K> {
                nearest.iter().flat_map(|&square| SIDES[side].map(|quarter| split(square)[quarter])).flatten().collect()
            };
            let mut below = along(side);
            if below.is_empty() {
                margin.set_bit(u64::from(level - 1), true);
                below = along((side + 2) % 4);
            }
            nearest = below.into_iter().collect();
        }
        margin + nearest.into_iter().map(|square| known(square)[side]).min().unwrap_or(0)
    })
}

/// Whether two squares of one level have the same cells.
pub fn is_alike(level: u32, first: &Node, second: &Node) -> bool {
    let known = |_, (first, second): (&Node, &Node)| {
        (first == second).then_some(true).or((first.summary().hash != second.summary().hash).then_some(false))
    };
    fold(
        level,
        (first, second),
        known,
        |_, pair| paired_children(pair),
        |square| match square {
            Square::Leaf((first, second)) => first.leaf() == second.leaf(),
            Square::Branch(_, quarters) => quarters == [true; 4],
        },
    )
}

/// The quarters of two squares, side by side.
pub fn paired_children<'a>((first, second): (&'a Node, &'a Node)) -> [(&'a Node, &'a Node); 4] {
    std::array::from_fn(|quarter| (&first.children()[quarter], &second.children()[quarter]))
}

/// The memory of the squares in one tree that are not in another, or a little more. Each comes with its level.
///
/// Both are followed level by level, and never into a square that they share.
pub fn bytes_beside(ours: (u32, &Node), theirs: (u32, &Node)) -> u64 {
    let (mut own, mut other, mut bytes) = (Vec::new(), Vec::new(), 0);
    for level in (LEAF_LEVEL..=ours.0.max(theirs.0)).rev() {
        own.extend((ours.0 == level).then_some(ours.1));
        other.extend((theirs.0 == level).then_some(theirs.1));
        // For each square that has several holders: whether it is in our tree, and whether in theirs.
        let mut seen = AHashMap::<&Node, [bool; 2]>::new();
        for (tree, nodes) in [&mut own, &mut other].into_iter().enumerate() {
            let mut is_first = |node| !std::mem::replace(&mut seen.entry(node).or_default()[tree], true);
            nodes.retain(|&node| !node.is_empty() && (!node.is_shared() || is_first(node)));
        }
        for nodes in [&mut own, &mut other] {
            nodes.retain(|&node| !node.is_shared() || seen.get(node) != Some(&[true; 2]));
        }
        bytes += own.len() * if level == LEAF_LEVEL { Node::LEAF_BYTES } else { Node::BRANCH_BYTES };
        if level > LEAF_LEVEL {
            [own, other] = [own, other].map(|nodes| nodes.into_iter().flat_map(Node::children).collect());
        }
    }
    bytes as u64
}
