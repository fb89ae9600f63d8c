//! The hashlife recursion, on batches of nodes of one level.

use std::array;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use num_bigint::BigUint;
use rayon::prelude::*;

use super::arena::{Handle, Node, UNKNOWN};
use super::store::{Full, Key, Store, lock};
use crate::engine::{Control, Kernel};
use crate::pattern::{LEAF_LEVEL, Leaf, Quad};

/// The level of a square of four leaves, which the kernel advances directly.
const BASE_LEVEL: u32 = LEAF_LEVEL + 1;

/// Why the recursion unwound. Results so far are in the nodes, so starting again is cheap.
pub enum Stop {
    /// The store needs room.
    Full,
    /// The caller gave up.
    Cancelled,
}

impl From<Full> for Stop {
    fn from(_: Full) -> Self {
        Self::Full
    }
}

/// How far a node of level k is advanced.
#[derive(Clone, Copy, PartialEq)]
pub enum Stride {
    /// 2^(k − 2) generations.
    Full,
    /// The pass's generations modulo 2^(k − 2), which is not zero.
    Partial,
}

/// The part of the whole pass that some work stands for.
#[derive(Clone, Copy)]
pub struct Share {
    start: f64,
    size: f64,
}

impl Share {
    /// The whole pass.
    pub const WHOLE: Self = Self { start: 0.0, size: 1.0 };

    fn part(self, index: usize, parts: usize) -> Self {
        let size = self.size / parts as f64;
        Self { start: self.start + size * index as f64, size }
    }
}

/// One attempt at advancing by some number of generations.
pub struct Pass<'a> {
    /// The squares and their results.
    pub store: &'a Store,
    /// The rule.
    pub kernel: &'a Kernel,
    /// The length of the step.
    pub generations: &'a BigUint,
    /// The mark of partial results for this length.
    pub epoch: u32,
    /// Whether the step starts with the rule for odd generations.
    pub odd: bool,
    /// The most nodes to solve together.
    pub batch: usize,
    /// Whether this runs in a thread pool.
    pub parallel: bool,
    /// Cancellation and progress.
    pub control: &'a Control,
    /// After a stop: the nodes that were being worked on, which a collection must keep.
    pub pinned: Mutex<Vec<Handle>>,
}

impl Pass<'_> {
    /// The centres of these nodes, one stride later.
    pub fn results(&self, nodes: &[Handle], level: u32, stride: Stride, share: Share) -> Result<Vec<Handle>, Stop> {
        let arena = &self.store.arena;
        let clock = self.store.clock.load(Relaxed);
        let mut results = vec![0; nodes.len()];
        let mut missing = vec![0; nodes.len()];
        let mut count = 0;
        for (index, &handle) in nodes.iter().enumerate() {
            let node = arena.node(handle);
            // The empty node shares its bytes with the empty leaf, so nothing may be written to it.
            if (node.used.load(Relaxed) != clock) & (handle != 0) {
                node.used.store(clock, Relaxed);
            }
            results[index] = self.known(node, stride);
            missing[count] = index as u32;
            count += usize::from((results[index] == UNKNOWN) & (handle != 0));
            results[index] &= if handle == 0 { 0 } else { !0 };
        }
        missing.truncate(count);
        // Claims are short and threads race for them. A node that is skipped by mistake waits a round.
        while !missing.is_empty() {
            let claim = self.store.batches.fetch_add(1, Relaxed) as u16;
            let mut jobs = vec![0; missing.len()];
            let mut count = 0;
            for &index in &missing {
                let node = arena.node(nodes[index as usize]);
                jobs[count] = nodes[index as usize];
                count += usize::from(node.claim.load(Relaxed) != claim);
                node.claim.store(claim, Relaxed);
            }
            self.solve_all(&jobs[..count], level, stride, share).inspect_err(|_| lock(&self.pinned).extend(nodes))?;
            missing.retain(|&index| {
                results[index as usize] = self.known(arena.node(nodes[index as usize]), stride);
                results[index as usize] == UNKNOWN
            });
        }
        Ok(results)
    }

    #[inline(always)]
    fn known(&self, node: &Node, stride: Stride) -> Handle {
        match stride {
            Stride::Full => node.full.load(Acquire),
            Stride::Partial => {
                let stale = node.epoch.load(Acquire) != self.epoch;
                node.partial.load(Relaxed) | if stale { UNKNOWN } else { 0 }
            }
        }
    }

    /// Splits distinct nodes into batches, which are also what threads take from each other.
    fn solve_all(&self, jobs: &[Handle], level: u32, stride: Stride, share: Share) -> Result<(), Stop> {
        let least = if self.parallel && jobs.len() >= 64 { 2 } else { 1 };
        let parts = jobs.len().div_ceil(self.batch).max(least);
        let size = jobs.len().div_ceil(parts).max(1);
        let solve = |(index, batch)| self.solve(batch, level, stride, share.part(index, parts));
        if self.parallel && parts > 1 {
            jobs.par_chunks(size).enumerate().try_for_each(solve)
        } else {
            jobs.chunks(size).enumerate().try_for_each(solve)
        }
    }

    fn solve(&self, jobs: &[Handle], level: u32, stride: Stride, share: Share) -> Result<(), Stop> {
        if self.control.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        self.control.report(share.start);
        let squares: Vec<Quad> = jobs.iter().map(|&job| self.store.arena.node(job).children).collect();
        let results = if level == BASE_LEVEL {
            let low_digit = self.generations.iter_u32_digits().next().unwrap_or(0);
            self.advance_leaves(&squares, if stride == Stride::Full { 16 } else { low_digit % 16 })?
        } else {
            // The recursion is as deep as the generation count is long.
            stacker::maybe_grow(256 << 10, 4 << 20, || self.advance_nodes(&squares, level, stride, share))?
        };
        for (&job, result) in jobs.iter().zip(results) {
            let node = self.store.arena.node(job);
            match stride {
                Stride::Full => node.full.store(result, Release),
                Stride::Partial => {
                    node.partial.store(result, Relaxed);
                    node.epoch.store(self.epoch, Release);
                }
            }
        }
        Ok(())
    }

    fn advance_leaves(&self, squares: &[Quad], generations: u32) -> Result<Vec<Handle>, Full> {
        let arena = &self.store.arena;
        let leaves = squares.iter().enumerate().map(|(index, square)| {
            squares.get(index + 2).into_iter().flatten().for_each(|&leaf| arena.prefetch_leaf(leaf));
            square.map(|leaf| arena.leaf(leaf))
        });
        let mut centres: Vec<Leaf> = Vec::with_capacity(squares.len());
        self.kernel.advance_squares(leaves, generations, self.odd, &mut centres);
        self.intern(&centres, LEAF_LEVEL)
    }

    /// Two half-steps: on the nine overlapping squares of half the side, then on the four that their results make.
    fn advance_nodes(&self, squares: &[Quad], level: u32, stride: Stride, share: Share) -> Result<Vec<Handle>, Stop> {
        // The low bits of the step go first, so that a half that stands still is always the second.
        let half_bit = u64::from(level - 3);
        let (first, second_moves) = match stride {
            Stride::Partial if self.generations.trailing_zeros() < Some(half_bit) => (Stride::Partial, self.generations.bit(half_bit)),
            Stride::Partial => (Stride::Full, false),
            Stride::Full => (Stride::Full, true),
        };
        let halves = 1 + usize::from(second_moves);
        let nine = self.nine_squares(squares, level - 1)?;
        let advanced = self.results(nine.as_flattened(), level - 1, first, share.part(0, halves))?;
        let second_half = || {
            let overlapping = |nine: &[Handle; 9]| [0, 1, 3, 4].map(|at| [nine[at], nine[at + 1], nine[at + 3], nine[at + 4]]);
            let four: Vec<[Quad; 4]> = advanced.as_chunks().0.iter().map(overlapping).collect();
            let quarters = if second_moves {
                self.results(&self.intern(four.as_flattened(), level - 1)?, level - 1, Stride::Full, share.part(1, 2))?
            } else {
                self.centres(four.as_flattened(), level - 1)?
            };
            Ok(self.intern(quarters.as_chunks::<4>().0, level - 1)?)
        };
        second_half().inspect_err(|_| lock(&self.pinned).extend(nine.as_flattened()))
    }

    /// For each square of four nodes of this level: those four, and the five that straddle them, in reading order.
    fn nine_squares(&self, squares: &[Quad], level: u32) -> Result<Vec<[Handle; 9]>, Full> {
        let arena = &self.store.arena;
        squares.as_flattened().iter().for_each(|&node| arena.prefetch_node(node));
        let straddling = |square: &Quad| {
            let [nw, ne, sw, se] = square.map(|node| arena.node(node).children);
            [
                [nw[1], ne[0], nw[3], ne[2]],
                [nw[2], nw[3], sw[0], sw[1]],
                [nw[3], ne[2], sw[1], se[0]],
                [ne[2], ne[3], se[0], se[1]],
                [sw[1], se[0], sw[3], se[2]],
            ]
        };
        let keys: Vec<[Quad; 5]> = squares.iter().map(straddling).collect();
        let between = self.intern(keys.as_flattened(), level)?;
        let arrange = |(&[nw, ne, sw, se], &[north, west, middle, east, south]): (&Quad, &[Handle; 5])| [nw, north, ne, west, middle, east, sw, south, se];
        Ok(squares.iter().zip(between.as_chunks().0).map(arrange).collect())
    }

    /// The centres of squares of this level, with no time passing.
    fn centres(&self, squares: &[Quad], level: u32) -> Result<Vec<Handle>, Full> {
        if level == BASE_LEVEL {
            return self.advance_leaves(squares, 0);
        }
        let centre = |square: &Quad| array::from_fn(|quarter| self.store.arena.node(square[quarter]).children[3 - quarter]);
        self.intern(&squares.iter().map(centre).collect::<Vec<Quad>>(), level - 1)
    }

    fn intern<K: Key>(&self, keys: &[K], level: u32) -> Result<Vec<Handle>, Full> {
        self.store.intern(keys, level, self.parallel.then(|| rayon::current_thread_index().unwrap_or(0)))
    }
}
