//! Hash-consing: one handle for each distinct square, found in batches so that cache misses overlap.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU32};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::arena::{Arena, Handle, LEAF_UNITS, Node, Slots, UNIT, UNKNOWN, Vacancy, prefetch};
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

/// What can be interned: the children of a node, or a leaf.
pub trait Key: PartialEq + Copy {
    /// The empty square, whose handle is 0.
    const EMPTY: Self;
    /// 0 for nodes and 1 for leaves. It is the low bit of the hash, so that the two never match.
    const KIND: usize;
    /// The units that one takes.
    const UNITS: u32;

    /// A hash whose high bits are good.
    fn mix(&self) -> u64;
    /// The key that a handle stands for.
    fn stored(arena: &Arena, handle: Handle) -> &Self;
    /// Starts loading [`Key::stored`].
    fn prefetch(arena: &Arena, handle: Handle);
    /// Writes a new square at the start of a vacancy.
    fn write(&self, arena: &Arena, vacancy: &mut Vacancy, level: u32);

    /// The hash that the table keeps.
    #[inline(always)]
    fn hash(&self) -> u32 {
        (self.mix() >> 32) as u32 & !1 | Self::KIND as u32
    }
}

/// Multiplies, and folds the product's halves together.
#[inline(always)]
fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
fn fold_four(words: &[u32; 4], salt: u64) -> u64 {
    let pair = |at: usize| u64::from(words[at]) | u64::from(words[at + 1]) << 32;
    fold(pair(0) ^ salt, pair(2) ^ salt.rotate_left(29) ^ 0x1319_8a2e_0370_7344)
}

impl Key for Quad {
    const EMPTY: Self = [0; 4];
    const KIND: usize = 0;
    const UNITS: u32 = 1;

    #[inline(always)]
    fn mix(&self) -> u64 {
        fold_four(self, 0x243f_6a88_85a3_08d3).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
    #[inline(always)]
    fn stored(arena: &Arena, handle: Handle) -> &Self {
        &arena.node(handle).children
    }
    #[inline(always)]
    fn prefetch(arena: &Arena, handle: Handle) {
        arena.prefetch_node(handle);
    }
    #[inline(always)]
    fn write(&self, arena: &Arena, vacancy: &mut Vacancy, level: u32) {
        arena.fill(vacancy, Node { children: *self, full: UNKNOWN.into(), level: level.min(255) as u8, ..Node::default() });
    }
}

impl Key for Leaf {
    const EMPTY: Self = Leaf::EMPTY;
    const KIND: usize = 1;
    const UNITS: u32 = LEAF_UNITS;

    #[inline(always)]
    fn mix(&self) -> u64 {
        let (mut sum, mut salt) = (0u64, 0xa409_3822_299f_31d1u64);
        for words in self.0.as_chunks().0 {
            salt = salt.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            sum = sum.wrapping_add(fold_four(words, salt));
        }
        sum.wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
    #[inline(always)]
    fn stored(arena: &Arena, handle: Handle) -> &Self {
        arena.leaf(handle)
    }
    #[inline(always)]
    fn prefetch(arena: &Arena, handle: Handle) {
        arena.prefetch_leaf(handle);
    }
    #[inline(always)]
    fn write(&self, arena: &Arena, vacancy: &mut Vacancy, _level: u32) {
        arena.fill(vacancy, *self);
    }
}

/// One thread's room for new nodes and for new leaves, on a cache line of its own.
#[derive(Default)]
#[repr(align(128))]
struct Room(Mutex<[Vacancy; 2]>);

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
    rooms: Vec<Room>,
    /// Units that stay untouched, to leave memory for the pattern's own tree.
    pub(super) reserved: u32,
    /// The age of the arena since the last collection, from 1 to [`TICKS`].
    pub(super) clock: AtomicU8,
    /// The units that were in use just after the last collection.
    pub(super) survivors: u32,
    /// The source of batch numbers.
    pub(super) batches: AtomicU32,
}

/// Locks what no panic can leave half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Store {
    /// A store that grows to at most `memory` bytes, or to less if the system has fewer addresses.
    pub fn new(memory: u64, threads: usize) -> Option<Self> {
        let memory = memory.clamp(1 << 18, 1 << 37);
        // A sixth goes to the table, and a little to the collector's marks.
        let most_slots = usize::try_from(memory / 6 / 8).ok()?;
        let units = (memory / 100 * 82 / UNIT as u64) as u32 / CHUNK * CHUNK;
        let Some(arena) = Arena::new(units) else {
            return (memory > 1 << 20).then(|| Self::new(memory / 2, threads))?;
        };
        Some(Self {
            arena,
            table: Slots::new(most_slots.min(1 << 14))?,
            most_slots,
            gap: Mutex::new(LEAF_UNITS..units),
            rooms: (0..threads).map(|_| Room::default()).collect(),
            reserved: 0,
            clock: 1.into(),
            survivors: 0,
            batches: 0.into(),
        })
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

    #[inline(always)]
    pub(super) fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.table.len() as u64) >> 32) as usize
    }

    /// Returns the handle of each key, all of one level. `thread` is `None` if no other is at work.
    pub fn intern<K: Key>(&self, keys: &[K], level: u32, thread: Option<usize>) -> Result<Vec<Handle>, Full> {
        let mut room = lock(&self.rooms[thread.unwrap_or(0)].0);
        let vacancy = &mut room[K::KIND];
        let table = &*self.table;
        let mut handles = vec![0; keys.len()];
        // Empty squares are common and come at random, so they are set aside without a branch.
        let mut wanted = vec![(0, 0); keys.len()];
        let mut count = 0;
        for (index, key) in keys.iter().enumerate() {
            wanted[count] = (index as u32, key.hash());
            count += usize::from(*key != K::EMPTY);
        }
        let wanted = &wanted[..count];
        let prefetch_slot = |&(_, hash): &(u32, u32)| prefetch(table.as_ptr().wrapping_add(self.home(hash)));
        wanted.iter().take(AHEAD).for_each(prefetch_slot);
        // Trust a matching hash for now, and compare the keys once they have all been fetched.
        for (position, &(index, hash)) in wanted.iter().enumerate() {
            wanted.get(position + AHEAD).map(prefetch_slot);
            let handle = self.find(&keys[index as usize], hash, level, thread.is_some(), vacancy, |_| true)?;
            K::prefetch(&self.arena, handle);
            handles[index as usize] = handle;
        }
        for &(index, hash) in wanted {
            let key = &keys[index as usize];
            let matches = |handle| K::stored(&self.arena, handle) == key;
            if !matches(handles[index as usize]) {
                handles[index as usize] = self.find(key, hash, level, thread.is_some(), vacancy, matches)?;
            }
        }
        Ok(handles)
    }

    /// The first entry with this hash that `accept`s, or else a new one.
    #[inline(always)]
    fn find<K: Key>(&self, key: &K, hash: u32, level: u32, shared: bool, vacancy: &mut Vacancy, accept: impl Fn(Handle) -> bool) -> Result<Handle, Full> {
        let table = &*self.table;
        let mut place = self.home(hash);
        loop {
            let slot = &table[place];
            let entry = slot.load(Acquire);
            if (entry >> 32) as u32 == hash && entry != 0 && accept(entry as Handle) {
                return Ok(entry as Handle);
            }
            if entry != 0 {
                place = if place + 1 == table.len() { 0 } else { place + 1 };
                continue;
            }
            if vacancy.0.is_empty() {
                *vacancy = self.take_chunk(K::KIND)?;
            }
            let handle = vacancy.0.start;
            key.write(&self.arena, vacancy, level);
            let entry = u64::from(hash) << 32 | u64::from(handle);
            if !shared {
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
        let mut place = self.home((entry >> 32) as u32);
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

    /// Takes back the threads' unused room, and blanks it so that it reads as unused nodes.
    pub(super) fn close_rooms(&mut self) {
        for room in &self.rooms {
            let [nodes, _] = std::mem::take(&mut *lock(&room.0));
            nodes.0.for_each(|handle| self.arena.overwrite(handle, Node::default()));
        }
    }
}
