//! The kernel for many states and wide neighbourhoods: a byte to a cell, in loops that compile to vectors.
//!
//! Hashlife's base case and the blocks both hand it a [`Window`]. The rule's family is chosen once for each.

mod far;
mod leaves;
mod marks;
mod near;

pub use leaves::Packing;

use super::kernel::Path;
use crate::rule::{Family, Rule};
use far::Far;
use near::{Lookup, Verdict};

/// The cells that go through a loop together: one register of AVX-512.
const CHUNK: usize = 64;
/// The bytes past a window's last row, and past that of its output, that a step may read or write.
pub const SLACK: usize = 2 * CHUNK;

type Chunk = [u8; CHUNK];

/// Cells to step, with a margin of the rule's reach all round. The output has the same stride, and no margin.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    /// Row by row, and then [`SLACK`].
    pub cells: &'a [u8],
    /// The bytes from one row to the next.
    pub stride: usize,
    /// The columns and rows inside the margin.
    pub size: [usize; 2],
    /// Whether the generation is odd.
    pub odd: bool,
    /// Whether x + y is odd at the first cell inside the margin.
    pub is_flipped: bool,
}

/// Room that a thread keeps from one step to the next.
#[derive(Default)]
pub struct Scratch {
    weights: Vec<u8>,
    short_sums: Vec<u16>,
    long_sums: Vec<u32>,
}

enum Logic {
    Decay(Verdict, u8),
    Marks(Verdict),
    Investigator(Verdict),
    Lookup(Lookup),
    Far(Far),
}

/// A rule, ready to run.
pub struct ByteKernel {
    logic: Logic,
    path: Path,
    /// How far a cell looks, across and down.
    pub reach: [usize; 2],
    /// Whether even and odd generations step differently.
    pub alternates: bool,
    /// How hashlife's leaves hold its cells; `None` if hashlife does not suit it.
    pub packing: Option<Packing>,
}

impl ByteKernel {
    /// `None` for a rule that the bit-parallel kernel runs.
    pub fn new(rule: &Rule, path: Path) -> Option<Self> {
        let (logic, reach) = match &rule.family {
            Family::Life => return None,
            Family::Generations(states) => (Logic::Decay(Verdict::new(rule), (states - 1) as u8), [1; 2]),
            Family::History | Family::Super => (Logic::Marks(Verdict::new(rule)), [1; 2]),
            Family::Investigator => (Logic::Investigator(Verdict::new(rule)), [1; 2]),
            Family::Tree(tree) => (Logic::Lookup(Lookup::new(tree)), [1; 2]),
            Family::Range(range) => (Logic::Far(Far::new(range)), range.reach()),
        };
        let is_uniform = !rule.alternates() && !matches!(&rule.family, Family::Range(range) if range.is_triangular);
        let mut kernel = Self { logic, path, reach, alternates: rule.alternates(), packing: None };
        // Where a cell is dear, small leaves are better, since they are met again more often.
        let packing = if rule.states() <= 16 && kernel.is_cheap() { Packing::Nibbles } else { Packing::Bytes };
        kernel.packing = (reach == [1; 2] && is_uniform).then_some(packing);
        Some(kernel)
    }

    /// Whether a generation is all in vectors.
    pub fn is_cheap(&self) -> bool {
        matches!(&self.logic, Logic::Decay(verdict, _) | Logic::Marks(verdict) if verdict.counts())
    }

    /// Writes the next generation of a window.
    pub fn step(&self, window: Window, out: &mut [u8], scratch: &mut Scratch) {
        self.path.vectorised(
            #[inline(always)]
            || self.step_inline(window, out, scratch),
        );
    }

    /// The first and the last corner of the cells that must wake their surroundings, given two generations and their
    /// stride and size. Those are the cells that differ, and if generations alternate, also those that live.
    pub fn changes(
        &self,
        old: &[u8],
        new: &[u8],
        (stride, size): (usize, [usize; 2]),
        columns: &mut Vec<u8>,
    ) -> Option<[[usize; 2]; 2]> {
        columns.clear();
        columns.resize(size[0].next_multiple_of(CHUNK), 0);
        let (mut top, mut bottom, living) = (usize::MAX, 0, if self.alternates { u8::MAX } else { 0 });
        self.path.vectorised(
            #[inline(always)]
            || {
                for (columns, x) in columns.as_chunks_mut().0.iter_mut().zip((0..).step_by(CHUNK)) {
                    let width = (size[0] - x).min(CHUNK) as u8;
                    let inside = lanes(
                        #[inline(always)]
                        |lane| if (lane as u8) < width { u8::MAX } else { 0 },
                    );
                    for y in 0..size[1] {
                        let (old, new) = (&old[y * stride + x..][..CHUNK], &new[y * stride + x..][..CHUNK]);
                        let differs = lanes(
                            #[inline(always)]
                            |lane| ((old[lane] ^ new[lane]) | (old[lane] & living)) & inside[lane],
                        );
                        if differs != [0; CHUNK] {
                            (top, bottom) = (top.min(y), bottom.max(y + 1));
                            *columns = lanes(
                                #[inline(always)]
                                |lane| columns[lane] | differs[lane],
                            );
                        }
                    }
                }
            },
        );
        let (left, right) = (columns.iter().position(|&any| any != 0)?, columns.iter().rposition(|&any| any != 0)? + 1);
        Some([[left, top], [right, bottom]])
    }

    #[inline(always)]
    fn step_inline(&self, window: Window, out: &mut [u8], scratch: &mut Scratch) {
        match &self.logic {
            Logic::Decay(verdict, last) => near::sweep(
                window,
                out,
                #[inline(always)]
                |block| near::decay(block, verdict, *last),
            ),
            Logic::Marks(verdict) => near::sweep(
                window,
                out,
                #[inline(always)]
                |block| marks::marked(block, verdict),
            ),
            Logic::Investigator(verdict) => near::sweep(
                window,
                out,
                #[inline(always)]
                |block| marks::investigated(block, verdict),
            ),
            Logic::Lookup(lookup) => near::sweep(
                window,
                out,
                #[inline(always)]
                |block| lookup.next(block),
            ),
            Logic::Far(far) => far.step(window, out, scratch),
        }
    }
}

/// A chunk, from a function of the lane.
#[inline(always)]
fn lanes(lane: impl Fn(usize) -> u8) -> Chunk {
    let mut chunk = [0; CHUNK];
    for (index, byte) in chunk.iter_mut().enumerate() {
        *byte = lane(index);
    }
    chunk
}

/// The next state where cells decay through the states up to `last`. `lives` is the rule's verdict, 0 or 1.
#[inline(always)]
fn decayed(state: u8, lives: u8, last: u8) -> u8 {
    let older = if state == 0 || state == last { 0 } else { state.wrapping_add(1) };
    if state <= 1 && lives != 0 { 1 } else { older }
}
