//! Raw memory for nodes, leaves and the hash table. Pages cost nothing until they are touched.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicU64};

use memmap2::{MmapOptions, MmapRaw};

use crate::pattern::{Leaf, Quad};

/// The place of a node or leaf in the arena, in units. 0 is the empty square of every level.
pub type Handle = u32;

/// The size of a node, in bytes.
pub const UNIT: usize = size_of::<Node>();
/// The units that a leaf takes.
pub const LEAF_UNITS: u32 = (size_of::<Leaf>() / UNIT) as u32;
/// The first handle after the empty node and the empty leaf.
pub const FIRST: Handle = 2 * LEAF_UNITS;
/// A result that has not been computed.
pub const UNKNOWN: Handle = Handle::MAX;

/// The size of a huge page, in bytes.
pub const HUGE_PAGE: usize = 2 << 20;

/// A square above the leaves, with what is known of its future. Two fill a cache line.
#[repr(C, align(32))]
#[derive(Default)]
pub struct Node {
    /// NW, NE, SW, SE.
    pub children: Quad,
    /// The centre, a quarter of the side's length in generations later.
    pub full: AtomicU32,
    /// The centre after the shorter step that `epoch` names.
    pub partial: AtomicU32,
    /// Which step `partial` belongs to.
    pub epoch: AtomicU32,
    /// Whether some thread has undertaken to compute a result.
    pub claimed: AtomicBool,
    /// The store's clock when a result was last asked for.
    pub used: AtomicU8,
    /// The level, up to 255.
    pub level: u8,
}

/// Zeroed memory from the system.
struct Pages {
    #[cfg_attr(not(unix), expect(dead_code, reason = "it owns the memory"))]
    map: MmapRaw,
    /// The first usable byte, which starts a huge page.
    start: *mut u8,
}

// SAFETY: `start` points into `map`, which may be sent and shared.
unsafe impl Send for Pages {}
// SAFETY: as for `Send`.
unsafe impl Sync for Pages {}

impl Pages {
    fn new(bytes: usize) -> Option<Self> {
        let map =
            MmapRaw::from(MmapOptions::new().len(bytes.checked_add(HUGE_PAGE)?).no_reserve_swap().map_anon().ok()?);
        Some(Self { start: map.as_mut_ptr().wrapping_add(map.as_ptr().align_offset(HUGE_PAGE)), map })
    }

    /// The distance from the start of the mapping to one of the usable bytes.
    #[cfg(unix)]
    fn offset(&self, byte: usize) -> usize {
        self.start.addr() - self.map.as_ptr().addr() + byte
    }

    /// Hashlife reads at random, so with small pages most reads would also miss the address cache.
    fn prefer_huge(&self, bytes: Range<usize>) {
        #[cfg(target_os = "linux")]
        let _ = self.map.advise_range(memmap2::Advice::HugePage, self.offset(bytes.start), bytes.len());
        #[cfg(not(target_os = "linux"))]
        let _ = bytes;
    }
}

/// Starts loading the cache line at an address.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and SSE is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// The slots of a hash table, all zero at first.
pub struct Slots {
    pages: Pages,
    count: usize,
}

impl Slots {
    /// `None` if the system refuses the memory.
    pub fn new(count: usize) -> Option<Self> {
        let pages = Pages::new(count * 8)?;
        if count * 8 >= HUGE_PAGE / 4 {
            pages.prefer_huge(0..(count * 8).max(HUGE_PAGE));
        }
        Some(Self { pages, count })
    }
}

impl std::ops::Deref for Slots {
    type Target = [AtomicU64];

    #[inline(always)]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the pages hold `count` aligned words, and any bits are a valid atomic.
        unsafe { std::slice::from_raw_parts(self.pages.start.cast(), self.count) }
    }
}

/// Nodes fill it from the bottom and leaves from the top, so that neither needs a share of its own.
///
/// Handles come only from the store, which hands each out once, and writes its contents before
/// any other thread can learn it. Nodes are read only where a node was written, or
/// in zeroed memory, and any bits are a valid leaf.
pub struct Arena {
    pages: Pages,
    units: u32,
}

impl Arena {
    /// Reserves addresses for this many units, a multiple of [`LEAF_UNITS`].
    pub fn new(units: u32) -> Option<Self> {
        let bytes = (units as usize + LEAF_UNITS as usize).checked_mul(UNIT)?;
        let pages = Pages::new(bytes)?;
        Some(Self { pages, units })
    }

    /// Switches to huge pages, which small work does not want.
    pub fn prefer_huge_pages(&self) {
        self.pages.prefer_huge(0..self.units as usize * UNIT);
    }

    /// Has the system prepare the page of a unit, so that the first write there does not wait.
    pub fn touch(&self, unit: Handle) {
        #[cfg(target_os = "linux")]
        let _ = self.pages.map.advise_range(memmap2::Advice::PopulateWrite, self.pages.offset(unit as usize * UNIT), 1);
        #[cfg(not(target_os = "linux"))]
        let _ = unit;
    }

    /// The number of units.
    pub fn units(&self) -> u32 {
        self.units
    }

    /// Read access, as a value that hot loops can keep in a register.
    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        View { start: self.pages.start.cast(), arena: PhantomData }
    }

    /// Writes a node anywhere, during a collection.
    pub fn overwrite_node(&mut self, handle: Handle, node: Node) {
        self.view().fill_node(&mut Vacancy(handle..self.units), node);
    }

    /// Writes a leaf anywhere, during a collection.
    pub fn overwrite_leaf(&mut self, handle: Handle, leaf: &Leaf) {
        self.view().fill_leaf(&mut Vacancy(handle..self.units), leaf);
    }

    /// Gives the pages of unused units back to the system.
    pub fn release(&mut self, units: Range<Handle>) {
        let start = ((units.start + LEAF_UNITS) as usize * UNIT).next_multiple_of(1 << 16);
        let length = (units.end as usize * UNIT).saturating_sub(start) >> 16 << 16;
        #[cfg(unix)]
        // SAFETY: `&mut self` rules out references into the pages, which read as zero afterwards.
        let _ = unsafe {
            self.pages.map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, self.pages.offset(start), length)
        };
        #[cfg(not(unix))]
        let _ = (start, length);
    }
}

/// A borrowed [`Arena`].
#[derive(Clone, Copy)]
pub struct View<'a> {
    start: *mut Node,
    arena: PhantomData<&'a Arena>,
}

impl<'a> View<'a> {
    #[inline(always)]
    fn node_address(self, handle: Handle) -> *mut Node {
        self.start.wrapping_add(handle as usize)
    }

    /// A leaf lies one leaf past its handle, so that the empty leaf and the empty node are apart.
    #[inline(always)]
    fn leaf_address(self, handle: Handle) -> *mut Leaf {
        self.node_address(handle).cast::<Leaf>().wrapping_add(1)
    }

    /// The node at a handle.
    #[inline(always)]
    pub fn node(self, handle: Handle) -> &'a Node {
        // SAFETY: a handle is in bounds, and its plain fields do not change while the arena is shared.
        unsafe { &*self.node_address(handle) }
    }

    /// The leaf at a handle.
    #[inline(always)]
    pub fn leaf(self, handle: Handle) -> &'a Leaf {
        // SAFETY: as for `node`.
        unsafe { &*self.leaf_address(handle) }
    }

    /// Starts loading a node.
    #[inline(always)]
    pub fn prefetch_node(self, handle: Handle) {
        prefetch(self.node_address(handle));
    }

    /// Starts loading both cache lines of a leaf.
    #[inline(always)]
    pub fn prefetch_leaf(self, handle: Handle) {
        prefetch(self.leaf_address(handle));
        prefetch(self.leaf_address(handle).wrapping_byte_add(64));
    }

    /// Writes a node at the start of a vacancy, which the caller then shortens or reuses.
    #[inline(always)]
    pub fn fill_node(self, vacancy: &mut Vacancy, node: Node) {
        assert!(!vacancy.0.is_empty());
        // SAFETY: a vacancy is in bounds, has one owner, and no handle into it has been published.
        unsafe { self.node_address(vacancy.0.start).write(node) }
    }

    /// [`View::fill_node`] for a leaf.
    #[inline(always)]
    pub fn fill_leaf(self, vacancy: &mut Vacancy, leaf: &Leaf) {
        assert!(vacancy.0.len() >= LEAF_UNITS as usize);
        // SAFETY: as for `fill_node`.
        unsafe { self.leaf_address(vacancy.0.start).write(*leaf) }
    }
}

/// Unused units that one thread may fill.
#[derive(Default)]
pub struct Vacancy(pub Range<Handle>);
