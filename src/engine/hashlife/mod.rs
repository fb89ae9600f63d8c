//! Hashlife on the infinite plane. docs/architecture.md explains the algorithm and the memory layout.
//!
//! Growing the table and collecting garbage never happen inside the recursion. When the store is
//! full the recursion unwinds, the store makes room, and the step starts again from the top, where
//! it finds its results so far in the nodes.

mod arena;
mod collect;
mod crew;
mod key;
mod pass;
mod root;
mod solve;
mod store;
mod table;
mod transfer;

use std::sync::{Arc, Mutex};

use ahash::AHashMap;
use num_bigint::BigUint;
use num_traits::Zero;

use super::contract::Audience;
use super::{Engine, Sight, Tools, Turn};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::pattern::{Builder, Cells, LEAF_LEVEL, Rect};
use arena::{Handle, UNIT};
use collect::Marks;
use crew::Crew;
use pass::{Pass, Stop};
use root::Root;
use store::{Full, Store, lock};
use transfer::{Import, Twin, export, glimpse, tree_bytes};

/// The most nodes solved together, while memory allows.
const BATCH: usize = 1024;
/// Threads pay once a step has solved this many nodes under Conway's rule.
const LONG_STEP: usize = 4096;
/// How full a collection leaves the store, if it can choose.
const KEPT: f64 = 0.45;
/// A collection lasts as long as it keeps. So many units make a pause of some tenths of a second.
const KEPT_WHILE_WATCHED: f64 = 4e6;
/// A viewer's pause comes just after a frame if the store is this full, and not on top of a long leap.
const NEARLY_FULL: f64 = 0.85;
/// Past this fullness, collections would come too often to be of use.
const CHOKED: f64 = 0.9;
/// Memory that a pattern's own tree may take beside the limit.
const SLACK: u64 = 8 << 20;
/// A tree of fewer new bytes is made in less time than a frame.
const QUICK_TREE: u64 = 4 << 20;
/// The most levels that a tree is made higher than it need be, to share squares with the one before.
const SPARE_LEVELS: u32 = 8;

/// The engine for the infinite plane.
pub struct Hashlife {
    tools: Arc<Tools>,
    store: Store,
    root: Root,
    /// Whether the root is of an odd generation.
    odd: bool,
    /// The length and parity of the step that partial results are for, and its number.
    step: (BigUint, bool),
    epoch: u32,
    twin: Option<Twin>,
    builder: Builder,
    /// About the memory that trees of the pattern take: the last one, and what the next adds to it.
    tree_bytes: [u64; 2],
    /// The populations of nodes, until they move.
    counted: AHashMap<Handle, u64>,
}

impl Hashlife {
    /// Fails if the system has no addresses to spare.
    pub fn new(tools: Arc<Tools>) -> Result<Self> {
        let store = Store::new(tools.limits.memory).ok_or(tools.limits.exceeded())?;
        let (root, odd, step, epoch, twin, builder, tree_bytes, counted) = Default::default();
        Ok(Self { tools, store, root, odd, step, epoch, twin, builder, tree_bytes, counted })
    }

    /// Leaves memory for others, and mends what a cancellation has left undone.
    fn prepare(&mut self, turn: &Turn) -> Result<()> {
        let others = turn.held + (self.tree_bytes[0] + self.tree_bytes[1]).saturating_sub(SLACK);
        self.store.reserved = u32::try_from(others / UNIT as u64).unwrap_or(u32::MAX);
        if !self.store.is_indexed && !self.collect_useful(&[], turn)? {
            self.keep_only_root(turn.control)?;
        }
        Ok(())
    }

    /// Grows the table, or collects. Returns false if the root and `pinned` leave no room to work.
    fn make_room(&mut self, pinned: &[Handle], turn: &Turn) -> Result<bool> {
        let control = turn.control;
        if !self.store.wants_larger_table() {
            return self.collect_useful(pinned, turn);
        }
        self.store.arena.prefer_huge_pages();
        let pool = self.tools.workers.pool(self.store.used() as usize >= 16 * LONG_STEP);
        self.store.table.grow(pool, control).ok_or(self.tools.limits.exceeded())?;
        self.store.is_indexed = !control.is_cancelled();
        if self.store.is_indexed { Ok(true) } else { Err(Error::Cancelled) }
    }

    /// Keeps the root, `pinned`, and what else is useful. Returns false if the first two leave no room to work.
    fn collect_useful(&mut self, pinned: &[Handle], turn: &Turn) -> Result<bool> {
        let control = turn.control;
        let mut marks = self.needed(pinned, control)?;
        let needed = marks.fullness(&self.store);
        if needed > CHOKED {
            return Ok(false);
        }
        let mut fullness = KEPT.max(needed + (CHOKED - needed) / 4.0);
        if turn.audience() != Audience::Nobody {
            fullness = fullness.min(needed + KEPT_WHILE_WATCHED / f64::from(self.store.capacity()));
        }
        marks.keep_useful(&mut self.store, fullness, self.epoch, control)?;
        if marks.fullness(&self.store) > CHOKED {
            marks = self.needed(pinned, control)?;
        }
        self.collect(marks, control).map(|()| true)
    }

    fn keep_only_root(&mut self, control: &Control) -> Result<()> {
        let marks = self.needed(&[], control)?;
        self.collect(marks, control)
    }

    /// Marks the root, and `pinned` with their results.
    fn needed(&self, pinned: &[Handle], control: &Control) -> Result<Marks> {
        let mut marks = Marks::new(&self.store);
        marks.keep(&self.store, self.root.handle, control)?;
        pinned.iter().try_for_each(|&node| marks.keep_solved(&self.store, node, self.epoch, control))?;
        Ok(marks)
    }

    fn collect(&mut self, marks: Marks, control: &Control) -> Result<()> {
        let moves = self.store.compact(marks, self.epoch);
        self.root.handle = moves.result(self.root.handle).expect("the root is always kept");
        self.twin = self.twin.take().and_then(|twin| Some(Twin { handle: moves.result(twin.handle)?, ..twin }));
        self.counted = AHashMap::new();
        self.store.reindex(control)
    }

    /// Replaces the root by what `change` makes of it, making room if that is needed.
    fn change_root(&mut self, turn: &Turn, change: impl Fn(&Root, &Store) -> Result<Root, Full>) -> Result<()> {
        let mut collections = 0;
        loop {
            if let Ok(changed) = change(&self.root, &self.store) {
                self.root = changed;
                return Ok(());
            }
            collections += u32::from(!self.store.wants_larger_table());
            match collections {
                _ if self.store.wants_larger_table() => _ = self.make_room(&[], turn)?,
                1 if self.collect_useful(&[], turn)? => {}
                1 | 2 => self.keep_only_root(turn.control)?,
                _ => return Err(self.tools.limits.exceeded()),
            }
        }
    }

    /// Narrows the root as far as its cells and the room in the store allow.
    fn narrow(&mut self) {
        while let Ok(Some(narrower)) = self.root.narrowed(&self.store) {
            self.root = narrower;
        }
    }

    /// Advances the root by any number of generations in one pass, or leaves it as it was.
    fn leap(&mut self, generations: &BigUint, turn: &Turn) -> Result<()> {
        if self.root.handle == 0 {
            return Ok(());
        }
        let odd = self.odd && self.tools.kernel.alternates();
        if (&self.step.0, self.step.1) != (generations, odd) {
            if self.epoch == u32::MAX {
                // Before the numbers start again, a collection forgets the partial results of every step but number 0.
                (self.step, self.epoch) = Default::default();
                let marks = self.needed(&[], &Control::default())?;
                self.collect(marks, turn.control)?;
            }
            (self.step, self.epoch) = ((generations.clone(), odd), self.epoch + 1);
        }
        // The cells must lie in the middle quarter, and have no time to leave the middle half.
        self.narrow();
        let level = (self.root.level + 2).max((generations - 1u32).bits() as u32 + 3);
        while self.root.level < level {
            turn.check()?;
            self.change_root(turn, Root::widened)?;
        }
        let (tools, mut batch, mut is_long) = (self.tools.clone(), BATCH, false);
        loop {
            let (store, kernel, epoch, threads) = (&self.store, &tools.kernel, self.epoch, tools.limits.thread_count());
            let pool = tools.workers.pool(is_long && batch == BATCH);
            let budget = if !is_long && threads > 1 { (LONG_STEP / kernel.cost()) as u64 } else { u64::MAX };
            let (pinned, crew) = (Mutex::default(), Crew::new(threads));
            let pass = Pass { store, kernel, generations, epoch, odd, batch, budget, turn, pinned, crew };
            match pass.centre(self.root.handle, level, pool) {
                Ok(centre) => {
                    self.root = self.root.centre(centre);
                    self.narrow();
                    return Ok(());
                }
                Err(Stop::Cancelled) => return Err(Error::Cancelled),
                Err(Stop::Long) => is_long = true,
                Err(Stop::Full) => {
                    let pinned = std::mem::take(&mut *lock(&pass.pinned));
                    turn.check()?;
                    if !self.make_room(&pinned, turn)? {
                        // Smaller batches hold less work in progress.
                        batch /= 32;
                        if batch == 0 || !self.make_room(&[], turn)? {
                            return Err(tools.limits.exceeded());
                        }
                    }
                }
            }
        }
    }
}

impl Engine for Hashlife {
    fn load(&mut self, cells: &Cells, odd: bool, turn: &Turn) -> Result<()> {
        let cells = if cells.level == LEAF_LEVEL { cells.widened() } else { cells.clone() };
        (self.root, self.odd) = (Root::default(), odd);
        self.prepare(turn)?;
        let root = |handle| Root { handle, level: cells.level, corner: [cells.x.clone(), cells.y.clone()] };
        let twin = self.twin.take().filter(|twin| twin.cells.same_frame(&cells));
        match twin.and_then(|twin| Import::new(&cells, Some(&twin), self.store.arena.view()).store(&self.store).ok()) {
            Some(handle) => self.root = root(handle),
            None => {
                let import = Import::new(&cells, None, self.store.arena.view());
                self.tree_bytes = [import.tree_bytes(), 0];
                self.prepare(turn)?;
                self.change_root(turn, |_, store| import.store(store).map(root))?;
            }
        }
        self.twin = Some(Twin { cells, handle: self.root.handle });
        Ok(())
    }

    fn advance(&mut self, left: &mut BigUint, turn: &Turn) -> Result<()> {
        self.prepare(turn)?;
        if turn.audience() == Audience::JustServed && self.store.spent() > NEARLY_FULL {
            self.collect_useful(&[], turn)?;
        }
        while !left.is_zero() {
            // If rules alternate, full results are an even number of generations, and all start from an even one.
            let generations = match self.tools.kernel.alternates() {
                true if self.odd || left.bits() == 1 => BigUint::from(1u32),
                true => &*left >> 1 << 1,
                false => left.clone(),
            };
            self.leap(&generations, turn)?;
            self.odd ^= generations.bit(0);
            *left -= generations;
        }
        Ok(())
    }

    fn make_room_for_cells(&mut self, turn: &Turn) -> Result<()> {
        let room = (self.tools.limits.memory + SLACK).saturating_sub(turn.held + self.tree_bytes[0]);
        if self.store.bytes() + tree_bytes((0, self.store.used() as usize)) <= room {
            return Ok(());
        }
        let bytes = self.needed(&[], turn.control)?.tree_bytes();
        if self.store.bytes() + bytes > room && self.store.bytes() / 2 + bytes <= room {
            self.collect_useful(&[], turn)?;
        }
        if self.store.bytes() + bytes > room {
            self.keep_only_root(turn.control)?;
        }
        if self.store.bytes() + bytes > room {
            return Err(self.tools.limits.exceeded());
        }
        self.tree_bytes[0] = bytes;
        Ok(())
    }

    fn cells(&mut self) -> Cells {
        let mut root = self.root.clone();
        let wanted =
            self.twin.as_ref().map(|twin| twin.cells.level).filter(|&level| level <= root.level + SPARE_LEVELS);
        while self.store.is_indexed
            && Some(root.level) < wanted
            && let Ok(wider) = root.widened(&self.store)
        {
            root = wider;
        }
        let twin = self.twin.as_ref().filter(|twin| root.same_frame(&twin.cells));
        let (cells, added) = export(&root, twin, self.store.arena.view(), &mut self.builder);
        self.tree_bytes = [if twin.is_some() { self.tree_bytes[0].max(added) } else { added }, added];
        self.twin = Some(Twin { cells: cells.clone(), handle: root.handle });
        cells
    }

    fn glimpse(&mut self, sight: &Sight) -> Option<(Cells, Option<Rect>)> {
        // The next tree is taken to differ from the last by as much as that one did, or wholly.
        let [whole, added] = self.tree_bytes;
        if (if added > 0 { added } else { whole }) < QUICK_TREE {
            return None;
        }
        Some((glimpse(&self.root, sight, self.store.arena.view(), &mut self.counted)?, self.bounds()))
    }

    fn population(&mut self) -> BigUint {
        // A table that is emptied now and then stays small beside the store, and in the cache.
        if self.counted.len() as u64 > (self.tools.limits.memory >> 11).min(1 << 20) {
            self.counted.clear();
        }
        self.root.population(self.store.arena.view(), &mut self.counted)
    }

    fn bounds(&mut self) -> Option<Rect> {
        self.root.bounds(self.store.arena.view())
    }

    fn bytes(&self) -> u64 {
        self.store.bytes() + self.tree_bytes[0]
    }
}
