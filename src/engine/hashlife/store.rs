//! Hash-consing: one handle for each distinct square, found in batches so that cache misses overlap.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::arena::{Arena, FIRST, Handle, LEAF_UNITS, Node, Slots, UNIT, Vacancy, prefetch};
use super::key::Key;
use crate::pattern::{Leaf, Quad};

/// The units that a thread takes from the arena at a time.
const CHUNK: u32 = 256;
/// How many lookups ahead a slot is prefetched.
const AHEAD: usize = 16;
/// The number of times that the clock ticks while the arena fills.
pub const TICKS: u8 = 16;

/// The store needs a larger table or a collection before it can take more.
#[derive(Debug)]
pub struct Full;

/// What one thread needs to work in the store.
#[derive(Default)]
pub struct Worker {
    /// Room for new nodes, and for new leaves.
    vacancies: [Vacancy; 2],
    /// Whether other threads are at work too.
    pub shared: bool,
    /// The number of its latest batch.
    pub claim: u16,
    /// Spare scratch memory, since most batches are too small to pay for an allocation.
    buffers: Vec<Vec<u32>>,
    /// Spare room for the kernel's results.
    pub leaves: Vec<Leaf>,
}

impl Worker {
    /// Lends at least `length` words of scratch memory to `work`.
    #[inline(always)]
    pub fn with_scratch<T>(&mut self, length: usize, work: impl FnOnce(&mut Self, &mut [u32]) -> T) -> T {
        let mut buffer = self.buffers.pop().unwrap_or_default();
        if buffer.len() < length {
            buffer.resize(length, 0);
        }
        let output = work(self, &mut buffer);
        self.buffers.push(buffer);
        output
    }
}

/// Every square that hashlife knows.
///
/// The table is open-addressed. A slot holds a hash above a handle, and its place grows with the
/// hash, so that copying to a larger table reads and writes in order.
pub struct Store {
    pub(super) arena: Arena,
    pub(super) table: Slots,
    most_slots: usize,
    /// The units between the nodes and the leaves.
    pub(super) gap: Mutex<Range<Handle>>,
    /// The workers that no thread is using.
    idle: Mutex<Vec<Worker>>,
    /// Units that stay untouched, to leave memory for the pattern's own tree.
    pub(super) reserved: u32,
    /// The age of the arena since the last collection, from 1 to [`TICKS`].
    pub(super) clock: AtomicU8,
    /// The units that were in use just after the last collection.
    pub(super) survivors: u32,
    /// Spreads out the batch numbers that workers start from.
    claims: AtomicU16,
}

/// The first slot in which to look for a hash.
#[inline(always)]
pub fn home(table: &[AtomicU64], hash: u32) -> usize {
    ((u64::from(hash) * table.len() as u64) >> 32) as usize
}

/// Locks what no panic can leave half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Store {
    /// A store that grows to at most `memory` bytes, or to less if the system has fewer addresses.
    pub fn new(memory: u64) -> Option<Self> {
        let memory = memory.clamp(1 << 18, 1 << 37);
        // A sixth goes to the table, and a little to the collector's marks.
        let most_slots = usize::try_from(memory / 6 / 8).ok()?;
        let units = (memory / 100 * 82 / UNIT as u64) as u32 / CHUNK * CHUNK;
        let Some(arena) = Arena::new(units) else {
            return (memory > 1 << 20).then(|| Self::new(memory / 2))?;
        };
        let store = Self {
            arena,
            table: Slots::new(most_slots.min(1 << 14))?,
            most_slots,
            gap: Mutex::new(FIRST..units),
            idle: Mutex::default(),
            reserved: 0,
            clock: 1.into(),
            survivors: 0,
            claims: 0.into(),
        };
        store.insert_empty_squares();
        Some(store)
    }

    /// The empty squares are ordinary entries, so that no hot loop has to test for them.
    pub(super) fn insert_empty_squares(&self) {
        self.insert(u64::from(Quad::default().hash()) << 32);
        self.insert(u64::from(Leaf::EMPTY.hash()) << 32);
    }

    /// Lends a worker to `work`. `shared` says whether other threads are at work too.
    pub fn with_worker<T>(&self, shared: bool, work: impl FnOnce(&mut Worker) -> T) -> T {
        let idle = lock(&self.idle).pop();
        let mut worker =
            idle.unwrap_or_else(|| Worker { claim: self.claims.fetch_add(0x9e37, Relaxed), ..Worker::default() });
        worker.shared = shared;
        let output = work(&mut worker);
        lock(&self.idle).push(worker);
        output
    }

    /// The units in use.
    pub fn used(&self) -> u32 {
        self.arena.units() - lock(&self.gap).len() as u32
    }

    /// The units that may be used.
    pub fn capacity(&self) -> u32 {
        self.arena.units().saturating_sub(self.reserved)
    }

    /// The memory that has been touched.
    pub fn bytes(&self) -> u64 {
        (self.used() as usize * UNIT + self.table.len() * 8) as u64
    }

    /// The number of squares, counting those that threads have taken room for.
    pub(super) fn entries(&self, gap: &Range<Handle>) -> usize {
        (gap.start + (self.arena.units() - gap.end) / LEAF_UNITS) as usize
    }

    /// Probes are short while the table can still grow, and longer once memory is scarce.
    pub(super) fn most_entries(&self) -> usize {
        if self.table.len() < self.most_slots { self.table.len() / 2 } else { self.table.len() / 5 * 4 }
    }

    #[cold]
    fn take_chunk(&self, kind: usize) -> Result<Vacancy, Full> {
        let mut gap = lock(&self.gap);
        let free = (gap.len() as u32).saturating_sub(self.reserved);
        if free < CHUNK || self.entries(&gap) + CHUNK as usize > self.most_entries() {
            return Err(Full);
        }
        let span = u64::from(self.capacity().saturating_sub(self.survivors)).max(free.into());
        let tick = TICKS - (u64::from(free - 1) * u64::from(TICKS) / span) as u8;
        if self.clock.load(Relaxed) != tick {
            self.clock.store(tick, Relaxed);
        }
        Ok(Vacancy(if kind == Leaf::KIND {
            gap.end -= CHUNK;
            gap.end..gap.end + CHUNK
        } else {
            gap.start += CHUNK;
            gap.start - CHUNK..gap.start
        }))
    }

    /// [`Store::intern`] for a single thread outside the recursion.
    pub fn intern_all<K: Key>(&self, keys: &[K], level: u32) -> Result<Vec<Handle>, Full> {
        let mut handles = vec![0; keys.len()];
        self.with_worker(false, |worker| self.intern(worker, keys, level, &mut handles)).map(|()| handles)
    }

    /// Finds or makes the handle of each key, all of one level.
    ///
    /// Three stages run a fixed distance apart: hash a key and ask for its slot; find a matching
    /// hash and ask for that square; compare the square with the key.
    pub fn intern<K: Key>(
        &self,
        worker: &mut Worker,
        keys: &[K],
        level: u32,
        handles: &mut [Handle],
    ) -> Result<(), Full> {
        let (table, arena, handles) = (&*self.table, self.arena.view(), &mut handles[..keys.len()]);
        let distance = AHEAD.min(keys.len());
        for turn in 0..keys.len() + 2 * distance {
            if let Some(key) = keys.get(turn) {
                handles[turn] = key.hash();
                prefetch(table.as_ptr().wrapping_add(home(table, handles[turn])));
            }
            let index = turn.wrapping_sub(distance);
            if let Some(key) = keys.get(index) {
                let hash = handles[index];
                let mut place = home(table, hash);
                handles[index] = loop {
                    match table.get(place).map_or(0, |slot| slot.load(Acquire)) {
                        entry if (entry >> 32) as u32 == hash => break entry as Handle,
                        0 => break self.find_or_add(worker, key, hash, place, level)?,
                        _ => place += 1,
                    }
                };
                K::prefetch(arena, handles[index]);
            }
            let index = index.wrapping_sub(distance);
            if let Some(key) = keys.get(index).filter(|&key| K::stored(arena, handles[index]) != key) {
                handles[index] = self.find_or_add(worker, key, key.hash(), home(table, key.hash()), level)?;
            }
        }
        Ok(())
    }

    /// The exact search, from `place` on.
    #[inline(never)]
    fn find_or_add<K: Key>(
        &self,
        worker: &mut Worker,
        key: &K,
        hash: u32,
        mut place: usize,
        level: u32,
    ) -> Result<Handle, Full> {
        let (table, arena, vacancy) = (&*self.table, self.arena.view(), &mut worker.vacancies[K::KIND]);
        loop {
            let Some(slot) = table.get(place) else {
                place = 0;
                continue;
            };
            let entry = slot.load(Acquire);
            if (entry >> 32) as u32 == hash && K::stored(arena, entry as Handle) == key {
                return Ok(entry as Handle);
            }
            if entry != 0 {
                place += 1;
                continue;
            }
            if vacancy.0.is_empty() {
                *vacancy = self.take_chunk(K::KIND)?;
            }
            let handle = vacancy.0.start;
            key.write(arena, vacancy, level);
            let entry = u64::from(hash) << 32 | u64::from(handle);
            if !worker.shared {
                slot.store(entry, Release);
            } else if slot.compare_exchange(0, entry, Release, Relaxed).is_err() {
                continue;
            }
            vacancy.0.start += K::UNITS;
            return Ok(handle);
        }
    }

    /// Puts an entry that is known to be new into the table.
    #[inline(always)]
    pub(super) fn insert(&self, entry: u64) {
        let table = &*self.table;
        let mut place = home(table, (entry >> 32) as u32);
        while table[place].load(Relaxed) != 0 {
            place = if place + 1 == table.len() { 0 } else { place + 1 };
        }
        table[place].store(entry, Relaxed);
    }

    /// The size of the next table, if it is the table that is full and it may grow.
    pub fn next_table_size(&self) -> Option<usize> {
        let crowded = self.entries(&lock(&self.gap)) + CHUNK as usize > self.most_entries();
        let slots = self.table.len() * if self.table.len() < 1 << 22 { 4 } else { 2 };
        let slots = if slots * 2 > self.most_slots { self.most_slots } else { slots };
        (crowded && slots > self.table.len()).then_some(slots)
    }

    /// Moves to a larger table. Returns `None`, and keeps the old one, if `stop` says so meanwhile.
    pub fn grow_table(&mut self, slots: usize, stop: impl Fn() -> bool) -> Option<()> {
        self.arena.prefer_huge_pages();
        let old = std::mem::replace(&mut self.table, Slots::new(slots)?);
        for part in old.chunks(1 << 16) {
            if stop() {
                self.table = old;
                return None;
            }
            part.iter().map(|slot| slot.load(Relaxed)).filter(|&entry| entry != 0).for_each(|entry| self.insert(entry));
        }
        Some(())
    }

    /// Takes back the workers' unused room, and blanks it so that it reads as unused nodes.
    pub(super) fn dismiss_workers(&mut self) {
        for Worker { vacancies: [nodes, _], .. } in lock(&self.idle).drain(..) {
            nodes.0.for_each(|handle| self.arena.overwrite_node(handle, Node::default()));
        }
    }
}
