//! Garbage collection: mark what must stay, then the most useful results, and slide them together.

use std::sync::atomic::Ordering::Relaxed;

use super::arena::{FIRST, Handle, LEAF_UNITS, Node, UNKNOWN};
use super::key::Key;
use super::store::{Store, TICKS, lock};
use super::table::{entry, prefetch_home};
use super::transfer::tree_bytes;
use crate::control::Control;
use crate::error::Result;
use crate::pattern::set_bits;

/// The squares chosen to survive a collection.
pub struct Marks {
    /// A bit for each unit; a leaf is marked at its first.
    bits: Vec<u64>,
    /// The lowest handle of a leaf.
    first_leaf: Handle,
    /// The units that are marked.
    units: u32,
    /// The squares that are marked.
    entries: usize,
    stack: Vec<Handle>,
}

impl Marks {
    /// Nothing is marked.
    pub fn new(store: &Store) -> Self {
        let bits = vec![0; (store.arena.units() as usize).div_ceil(64)];
        Self { bits, first_leaf: lock(&store.gap).end, units: 0, entries: 0, stack: Vec::new() }
    }

    /// The memory that the marked squares would take as a tree.
    pub fn tree_bytes(&self) -> u64 {
        let leaves = (self.units as usize - self.entries) / (LEAF_UNITS as usize - 1);
        tree_bytes((leaves, self.entries - leaves))
    }

    fn has(&self, handle: Handle) -> bool {
        handle == 0 || self.bits[handle as usize / 64] >> (handle % 64) & 1 == 1
    }

    fn mark(&mut self, store: &Store, handle: Handle) {
        if !self.has(handle) {
            self.bits[handle as usize / 64] |= 1 << (handle % 64);
            self.entries += 1;
            if handle >= self.first_leaf {
                self.units += LEAF_UNITS;
            } else {
                self.units += 1;
                store.arena.view().prefetch_node(handle);
                self.stack.push(handle);
            }
        }
    }

    /// Keeps a square and everything in it.
    pub fn keep(&mut self, store: &Store, handle: Handle, control: &Control) -> Result<()> {
        self.mark(store, handle);
        while let Some(node) = self.stack.pop() {
            control.check()?;
            store.arena.view().node(node).children.into_iter().for_each(|child| self.mark(store, child));
        }
        Ok(())
    }

    /// Keeps a node, with its full result and its partial one for this epoch.
    pub fn keep_solved(&mut self, store: &Store, handle: Handle, epoch: u32, control: &Control) -> Result<()> {
        let node = store.arena.view().node(handle);
        if node.full.load(Relaxed) != UNKNOWN {
            self.mark(store, node.full.load(Relaxed));
        }
        if node.epoch.load(Relaxed) == epoch {
            self.mark(store, node.partial.load(Relaxed));
        }
        self.keep(store, handle, control)
    }

    /// How much of the store the marks would fill, from 0 to 1.
    pub fn fullness(&self, store: &Store) -> f64 {
        (f64::from(self.units) / f64::from(store.capacity().max(1)))
            .max(self.entries as f64 / store.table.most_entries() as f64)
    }

    /// Keeps the results that are likeliest to save work, until the store would be this full.
    pub fn keep_useful(&mut self, store: &mut Store, fullness: f64, epoch: u32, control: &Control) -> Result<()> {
        store.dismiss_workers();
        let nodes = FIRST..lock(&store.gap).start;
        // A result is worth more the later it was used, and the more work it stands for.
        let worth = |node: &Node| match node.used.load(Relaxed) {
            0 => 0,
            used => used + 2 * node.level.saturating_sub(6).min(4),
        };
        let worths: Vec<u8> = nodes.clone().map(|handle| worth(store.arena.view().node(handle))).collect();
        for wanted in (1..=TICKS + 8).rev() {
            for index in memchr::memrchr_iter(wanted, &worths) {
                if index % 16 == 0 && self.fullness(store) >= fullness {
                    return Ok(());
                }
                self.keep_solved(store, nodes.start + index as u32, epoch, control)?;
            }
        }
        Ok(())
    }
}

/// Where each marked square goes: nodes slide to the bottom, and leaves to the top.
pub struct Moves {
    marks: Marks,
    /// The number of marks before each word of bits.
    ranks: Vec<u32>,
    units: u32,
}

impl Moves {
    fn new(marks: Marks, units: u32) -> Self {
        let ranks =
            marks.bits.iter().scan(0, |seen, word| Some(std::mem::replace(seen, *seen + word.count_ones()))).collect();
        Self { marks, ranks, units }
    }

    #[inline]
    fn destination(&self, handle: Handle) -> Handle {
        let word = handle as usize / 64;
        let rank = self.ranks[word] + (self.marks.bits[word] & ((1 << (handle % 64)) - 1)).count_ones();
        match handle {
            0 => 0,
            _ if handle < self.marks.first_leaf => FIRST + rank,
            _ => self.units - (self.marks.entries as u32 - rank) * LEAF_UNITS,
        }
    }

    /// The new handle of a square, if it was kept.
    pub fn result(&self, handle: Handle) -> Option<Handle> {
        (handle != UNKNOWN && self.marks.has(handle)).then(|| self.destination(handle))
    }

    fn moved(&self, node: &Node, epoch: u32) -> Node {
        let partial = if node.epoch.load(Relaxed) == epoch { self.result(node.partial.load(Relaxed)) } else { None };
        Node {
            children: node.children.map(|child| self.destination(child)),
            full: self.result(node.full.load(Relaxed)).unwrap_or(UNKNOWN).into(),
            partial: partial.unwrap_or(0).into(),
            epoch: partial.map_or(0, |_| epoch).into(),
            level: node.level,
            ..Node::default()
        }
    }
}

impl Store {
    /// Drops every square that is not marked, and says where the others went. The table must then be filled anew.
    pub fn compact(&mut self, marks: Marks, epoch: u32) -> Moves {
        self.dismiss_workers();
        let (units, first_leaf) = (self.arena.units(), marks.first_leaf);
        let moves = Moves::new(marks, units);
        let marked = |word: usize| set_bits(moves.marks.bits[word]).map(move |bit| (word * 64 + bit) as Handle);
        let mut gap = FIRST..units;
        for word in 0..=((first_leaf as usize - 1) / 64) {
            for handle in marked(word).filter(|&handle| handle < first_leaf) {
                let node = moves.moved(self.arena.view().node(handle), epoch);
                self.arena.overwrite_node(gap.start, node);
                gap.start += 1;
            }
        }
        for word in (first_leaf as usize / 64..moves.ranks.len()).rev() {
            let leaves = set_bits(moves.marks.bits[word].reverse_bits()).map(|bit| (word * 64 + 63 - bit) as Handle);
            for handle in leaves.filter(|&handle| handle >= first_leaf) {
                gap.end -= LEAF_UNITS;
                let leaf = *self.arena.view().leaf(handle);
                self.arena.overwrite_leaf(gap.end, &leaf);
            }
        }
        self.arena.release(gap.clone());
        *lock(&self.gap) = gap.clone();
        self.survivors = self.used();
        (self.clock, self.is_indexed) = (1.into(), false);
        moves
    }

    /// Fills the table anew, just after [`Store::compact`].
    pub fn reindex(&mut self, control: &Control) -> Result<()> {
        let (gap, units) = (lock(&self.gap).clone(), self.arena.units());
        for part in self.table.chunks(1 << 16) {
            control.check()?;
            part.iter().for_each(|slot| slot.store(0, Relaxed));
        }
        self.insert_empty_squares();
        self.index((FIRST..gap.start).map(|handle| (self.arena.view().node(handle).children.hash(), handle)), control)?;
        self.index(
            (gap.end..units).step_by(LEAF_UNITS as usize).map(|handle| (self.arena.view().leaf(handle).hash(), handle)),
            control,
        )?;
        self.is_indexed = true;
        Ok(())
    }

    /// Enters squares in the table, each a few turns after its slot was asked for.
    fn index(&self, squares: impl Iterator<Item = (u32, Handle)>, control: &Control) -> Result<()> {
        let mut waiting = [0; 16];
        for (turn, (hash, handle)) in squares.enumerate() {
            if turn % 1024 == 0 {
                control.check()?;
            }
            prefetch_home(&self.table, hash);
            let due = std::mem::replace(&mut waiting[turn % 16], entry(hash, handle));
            if due != 0 {
                self.table.insert(due);
            }
        }
        waiting.into_iter().filter(|&entry| entry != 0).for_each(|entry| self.table.insert(entry));
        Ok(())
    }
}
