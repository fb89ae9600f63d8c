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

use std::sync::Mutex;

use num_bigint::BigUint;
use num_traits::Zero;

use super::{Control, Engine, Kernel, Limits, Workers};
use crate::error::{Error, Result};
use crate::pattern::Cells;
use arena::{Handle, UNIT};
use collect::Marks;
use crew::Crew;
use pass::{Pass, Stop};
use root::Root;
use store::{Full, Store, lock};

/// The most nodes solved together, while memory allows.
const BATCH: usize = 1024;
/// Threads pay once a step has solved this many nodes under Conway's rule.
const LONG_STEP: usize = 4096;
/// How full a collection leaves the store, if it can choose.
const KEPT: f64 = 0.45;
/// Past this fullness, collections would come too often to be of use.
const CHOKED: f64 = 0.9;
/// Memory that a pattern's own tree may take beside the limit.
const SLACK: u64 = 8 << 20;

/// The engine for the infinite plane.
pub struct Hashlife {
    kernel: Kernel,
    alternates: bool,
    limits: Limits,
    workers: Workers,
    /// `None` before the first step, and after a collection or a growth that was cut short.
    store: Option<Store>,
    root: Root,
    /// The length and parity of the step that partial results are for, and its number.
    step: (BigUint, bool),
    epoch: u32,
}

impl Hashlife {
    /// `alternates` says that even and odd generations have different rules.
    pub fn new(kernel: Kernel, alternates: bool, limits: Limits) -> Self {
        Self {
            kernel,
            alternates,
            limits,
            workers: Workers::new(&limits),
            store: None,
            root: Root::default(),
            step: Default::default(),
            epoch: 0,
        }
    }

    fn store(&mut self) -> Result<&mut Store> {
        if self.store.is_none() {
            self.store = Store::new(self.limits.memory);
        }
        self.store.as_mut().ok_or(self.limits.exceeded())
    }

    /// Grows the table, or collects. Returns false if the root and `pinned` leave no room to work.
    fn make_room(&mut self, pinned: &[Handle], control: &Control) -> Result<bool> {
        if self.store()?.wants_larger_table() {
            return self.grow_table(control).map(|()| true);
        }
        let (root, epoch) = (self.root.handle, self.epoch);
        let store = self.store()?;
        let mut marks = Marks::new(store);
        marks.keep(store, root, control)?;
        pinned.iter().try_for_each(|&node| marks.keep_solved(store, node, epoch, control))?;
        let needed = marks.fullness(store);
        if needed > CHOKED {
            return Ok(false);
        }
        marks.keep_useful(store, KEPT.max(needed + (CHOKED - needed) / 4.0), epoch, control)?;
        let roomy = marks.fullness(store) <= CHOKED;
        if !roomy {
            marks = Marks::new(store);
            marks.keep(store, root, control)?;
            pinned.iter().try_for_each(|&node| marks.keep_solved(store, node, epoch, control))?;
        }
        self.collect(marks, control)?;
        Ok(true)
    }

    fn grow_table(&mut self, control: &Control) -> Result<()> {
        if let Some(mut store) = self.store.take() {
            store.arena.prefer_huge_pages();
            let pool = self.workers.pool(store.used() as usize >= 16 * LONG_STEP);
            store.table.grow(pool, control).ok_or(self.limits.exceeded())?;
            control.check()?;
            self.store = Some(store);
        }
        Ok(())
    }

    fn collect(&mut self, marks: Marks, control: &Control) -> Result<()> {
        if let Some(mut store) = self.store.take() {
            self.root.handle = store.collect(marks, self.root.handle, self.epoch, control)?;
            self.store = Some(store);
        }
        Ok(())
    }

    /// Replaces the root by what `change` makes of it, making room if that is needed.
    fn change_root(&mut self, control: &Control, change: impl Fn(&Root, &Store) -> Result<Root, Full>) -> Result<()> {
        let mut collections = 0;
        loop {
            let root = self.root.clone();
            let store = self.store()?;
            if let Ok(changed) = change(&root, store) {
                self.root = changed;
                return Ok(());
            }
            if store.wants_larger_table() {
                self.make_room(&[], control)?;
                continue;
            }
            collections += 1;
            match collections {
                1 if self.make_room(&[], control)? => {}
                1 | 2 => self.keep_only_root(control)?,
                _ => return Err(self.limits.exceeded()),
            }
        }
    }

    fn root_marks(&mut self, control: &Control) -> Result<Marks> {
        let root = self.root.handle;
        let store = self.store()?;
        let mut marks = Marks::new(store);
        marks.keep(store, root, control)?;
        Ok(marks)
    }

    fn keep_only_root(&mut self, control: &Control) -> Result<()> {
        let marks = self.root_marks(control)?;
        self.collect(marks, control)
    }

    /// Narrows the root as far as its cells allow.
    fn narrow(&mut self, control: &Control) -> Result<()> {
        self.change_root(control, |root, store| {
            let mut root = root.clone();
            while let Some(narrower) = root.narrowed(store)? {
                root = narrower;
            }
            Ok(root)
        })
    }

    /// Advances the root by any number of generations, in one pass.
    fn leap(&mut self, generations: &BigUint, odd: bool, control: &Control) -> Result<()> {
        if generations.is_zero() || self.root.handle == 0 {
            return Ok(());
        }
        if (&self.step.0, self.step.1) != (generations, odd) {
            self.step = (generations.clone(), odd);
            self.epoch += 1;
        }
        // The cells must lie in the middle quarter, and have no time to leave the middle half.
        let level = (self.root.level + 2).max((generations - 1u32).bits() as u32 + 3);
        while self.root.level < level {
            control.check()?;
            self.change_root(control, Root::widened)?;
        }
        let (mut batch, mut is_long) = (BATCH, false);
        loop {
            let store = self.store.as_ref().ok_or(Error::Cancelled)?;
            let pool = self.workers.pool(is_long && batch == BATCH);
            let may_share = !is_long && self.limits.thread_count() > 1;
            let budget = if may_share { (LONG_STEP / self.kernel.cost()) as u64 } else { u64::MAX };
            let (pinned, crew) = (Mutex::default(), Crew::new(self.limits.thread_count()));
            let (kernel, epoch) = (&self.kernel, self.epoch);
            let pass = Pass { store, kernel, generations, epoch, odd, batch, budget, control, pinned, crew };
            match pass.centre(self.root.handle, level, pool) {
                Ok(centre) => {
                    self.root = self.root.centre(centre);
                    return self.narrow(control);
                }
                Err(Stop::Cancelled) => return Err(Error::Cancelled),
                Err(Stop::Long) => is_long = true,
                Err(Stop::Full) => {
                    let pinned = std::mem::take(&mut *lock(&pass.pinned));
                    if !self.make_room(&pinned, control)? {
                        // Smaller batches hold less work in progress.
                        batch /= 32;
                        if batch == 0 || !self.make_room(&[], control)? {
                            return Err(self.limits.exceeded());
                        }
                    }
                }
            }
        }
    }

    /// Copies the root out, after freeing memory for the copy if there is too little.
    fn snapshot(&mut self, held: u64, control: &Control) -> Result<Cells> {
        let limits = self.limits;
        let fits = |store: &Store, units: u32| {
            store.bytes() + held + u64::from(units) * UNIT as u64 * 5 / 4 <= limits.memory + SLACK
        };
        let store = self.store()?;
        if !fits(store, store.used()) {
            let marks = self.root_marks(control)?;
            let units = marks.units;
            if !fits(self.store()?, units) {
                self.collect(marks, control)?;
                if !fits(self.store()?, units) {
                    return Err(limits.exceeded());
                }
            }
        }
        let root = self.root.clone();
        let cells = root.cells(self.store()?, control);
        control.check().map(|()| cells)
    }
}

impl Engine for Hashlife {
    fn advance(
        &mut self,
        cells: &Cells,
        resumed: bool,
        generations: &BigUint,
        odd: bool,
        control: &Control,
    ) -> Result<Cells> {
        let renumber = self.epoch > u32::MAX - 4;
        if renumber {
            (self.store, self.step, self.epoch) = Default::default();
        }
        let held = cells.tree.bytes();
        self.store()?.reserved = u32::try_from(held.saturating_sub(SLACK) / UNIT as u64).unwrap_or(u32::MAX);
        if !resumed || renumber {
            self.root = Root::default();
            self.change_root(control, |_, store| Root::load(store, cells))?;
            self.narrow(control)?;
        }
        if self.alternates {
            // Full results are an even number of generations, and all start from an even one.
            let rest = generations - u32::from(odd);
            self.leap(&u32::from(odd).into(), true, control)?;
            self.leap(&(&rest >> 1 << 1), false, control)?;
            self.leap(&u32::from(rest.bit(0)).into(), false, control)?;
        } else {
            self.leap(generations, false, control)?;
        }
        self.snapshot(held, control)
    }
}
