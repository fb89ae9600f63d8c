//! Raw memory for nodes and leaves.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32};

use crate::engine::pages::{Pages, prefetch};
use crate::pattern::Leaf;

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

/// The children of a node: NW, NE, SW, SE.
pub type Quad = [Handle; 4];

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

/// Nodes fill it from the bottom and leaves from the top, so that neither needs a share of its own.
///
/// Handles come only from the store, which hands each out once, and writes its contents before
/// any other thread can learn it. Nodes are read only where a node was written, or
/// in zeroed memory, and any bits are a valid leaf.
pub struct Arena {
    pages: Pages<[u8; UNIT]>,
    units: u32,
}

impl Arena {
    /// Reserves addresses for this many units, a multiple of [`LEAF_UNITS`].
    pub fn new(units: u32) -> Option<Self> {
        Some(Self { pages: Pages::new(units as usize + LEAF_UNITS as usize)?, units })
    }

    /// Switches to huge pages, which small work does not want.
    pub fn prefer_huge_pages(&self) {
        self.pages.prefer_huge();
    }

    /// Has the system prepare the page of a unit, so that the first write there does not wait.
    pub fn touch(&self, unit: Handle) {
        self.pages.touch(unit as usize);
    }

    /// The number of units.
    pub fn units(&self) -> u32 {
        self.units
    }

    /// Read access, as a value that hot loops can keep in a register.
    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        View { start: self.pages.start().cast(), arena: PhantomData }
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
        self.pages.release((units.start + LEAF_UNITS) as usize..units.end as usize);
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
