//! One attempt at a step: which nodes lack a result, in what batches they are solved, and by whom.

use std::hint::select_unpredictable;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

use num_bigint::BigUint;
use rayon::ThreadPool;

use super::arena::{Handle, Node, UNKNOWN};
use super::crew::Crew;
use super::store::{Full, Store, Worker, lock};
use crate::engine::Turn;
use crate::engine::kernel::Kernel;

/// Why the recursion unwound. Results so far are in the nodes, so starting again is cheap.
pub enum Stop {
    /// The store needs room.
    Full,
    /// The budget is spent.
    Long,
    /// The caller gave up, or the turn is over.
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
    /// Where it starts, from 0 to 1.
    pub start: f64,
    size: f64,
}

impl Share {
    /// One of so many equal parts.
    pub fn part(self, index: usize, parts: usize) -> Self {
        let size = self.size / parts as f64;
        Self { start: self.start + size * index as f64, size }
    }
}

/// What a batch of nodes is asked for.
#[derive(Clone, Copy)]
pub struct Task {
    /// Their level.
    pub level: u32,
    /// How far they go.
    pub stride: Stride,
    /// For the progress.
    pub share: Share,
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
    /// The most nodes to solve before stopping to call other threads.
    pub budget: u64,
    /// Cancellation and progress.
    pub turn: &'a Turn<'a>,
    /// After a stop: the nodes that were being worked on, which a collection must keep.
    pub pinned: Mutex<Vec<Handle>>,
    /// The threads, which hand each other claimed nodes.
    pub crew: Crew<(Vec<Handle>, Task)>,
}

impl Pass<'_> {
    /// The centre of the root after the whole step, with the help of a pool's threads if there is one.
    pub fn centre(&self, root: Handle, level: u32, pool: Option<&ThreadPool>) -> Result<Handle, Stop> {
        self.store.arena.view().node(0).epoch.store(self.epoch, Relaxed);
        let task = Task { level, stride: Stride::Partial, share: Share { start: 0.0, size: 1.0 } };
        let lead = |worker: &mut Worker| {
            let mut centre = [0];
            worker.solved = 0;
            let outcome = self.results(worker, &[root], task, &mut centre);
            self.crew.dismiss();
            outcome.map(|()| centre[0])
        };
        let Some(pool) = pool else { return self.store.with_worker(false, lead) };
        let outcome = pool.in_place_scope(|scope| {
            for _ in 1..pool.current_num_threads() {
                scope.spawn(|_| _ = self.store.with_worker(true, |worker| self.help(worker, u32::MAX, || false)));
            }
            self.store.with_worker(true, lead)
        });
        while let Some((jobs, _)) = self.crew.take(u32::MAX) {
            self.abandon(&jobs);
        }
        outcome
    }

    /// Fails if the caller has given up, or if another thread has found the store full.
    pub(super) fn check(&self) -> Result<(), Stop> {
        if self.turn.check().is_err() {
            return Err(Stop::Cancelled);
        }
        if self.crew.is_dismissed() { Err(Stop::Full) } else { Ok(()) }
    }

    /// Ends the pass, and leaves these nodes unclaimed and pinned for the next.
    #[cold]
    fn abandon(&self, nodes: &[Handle]) {
        self.crew.dismiss();
        nodes.iter().for_each(|&node| self.store.arena.view().node(node).claimed.store(false, Relaxed));
        lock(&self.pinned).extend(nodes);
    }

    /// Solves what threads offer, up to a level, until `is_over`.
    fn help(&self, worker: &mut Worker, level: u32, is_over: impl Fn() -> bool) -> Result<(), Stop> {
        while let Some((jobs, task)) = self.crew.wait(level, &is_over, || self.store.touch_next_pages()) {
            self.solve_all(worker, &jobs, task).inspect_err(|_| self.abandon(&jobs))?;
        }
        self.check()
    }

    /// Looks up or computes the centre of each node, one stride later.
    pub(super) fn results(
        &self,
        worker: &mut Worker,
        nodes: &[Handle],
        task: Task,
        results: &mut [Handle],
    ) -> Result<(), Stop> {
        let epoch = self.epoch;
        let partial =
            |node: &Node| if node.epoch.load(Acquire) == epoch { 0 } else { UNKNOWN } | node.partial.load(Relaxed);
        match task.stride {
            Stride::Full => self.results_by(worker, nodes, task, results, |node| node.full.load(Acquire)),
            Stride::Partial => self.results_by(worker, nodes, task, results, partial),
        }
    }

    fn results_by(
        &self,
        worker: &mut Worker,
        nodes: &[Handle],
        task: Task,
        results: &mut [Handle],
        known: impl Fn(&Node) -> Handle,
    ) -> Result<(), Stop> {
        let (arena, clock) = (self.store.arena.view(), self.store.clock.load(Relaxed));
        worker.with_scratch(2 * nodes.len(), |worker, scratch| {
            let (missing, jobs) = scratch.split_at_mut(nodes.len());
            // Hits and misses come at random, so they are sorted without a branch.
            let mut count = 0;
            for ((&handle, result), index) in nodes.iter().zip(&mut *results).zip(0..) {
                let node = arena.node(handle);
                if node.used.load(Relaxed) != clock {
                    node.used.store(clock, Relaxed);
                }
                *result = known(node);
                missing[count] = index;
                count += usize::from(*result == UNKNOWN);
            }
            while count > 0 {
                // Two threads may claim one node at once. Both then solve it, to the same result.
                let (spare, mut claimed) = (AtomicBool::new(false), 0);
                for &index in &missing[..count] {
                    let node = arena.node(nodes[index as usize]);
                    let is_free = !node.claimed.load(Relaxed);
                    select_unpredictable(is_free, &node.claimed, &spare).store(true, Relaxed);
                    jobs[claimed] = nodes[index as usize];
                    claimed += usize::from(is_free);
                }
                let awaited = arena.node(nodes[missing[0] as usize]);
                match claimed {
                    0 => self.help(worker, task.level, || !awaited.claimed.load(Acquire)),
                    _ => self.solve_all(worker, &jobs[..claimed], task),
                }
                .inspect_err(|_| self.abandon(nodes))?;
                for at in 0..std::mem::take(&mut count) {
                    let index = missing[at];
                    results[index as usize] = known(arena.node(nodes[index as usize]));
                    missing[count] = index;
                    count += usize::from(results[index as usize] == UNKNOWN);
                }
            }
            Ok(())
        })
    }

    /// Solves claimed nodes in even batches, but leaves some of them to any thread that is idle.
    fn solve_all(&self, worker: &mut Worker, mut jobs: &[Handle], task: Task) -> Result<(), Stop> {
        let (tier, mut share) = (task.level as usize % worker.work_per_node.len(), task.share);
        while !jobs.is_empty() {
            if worker.solved >= self.budget {
                return Err(Stop::Long);
            }
            while worker.shared
                && jobs.len() > 1
                && self.crew.wants(jobs.len() as f32 * worker.work_per_node[tier].max(1.0))
            {
                let offered;
                (jobs, offered) = jobs.split_at(jobs.len().div_ceil(2));
                self.crew.offer(task.level, (offered.to_vec(), Task { share: Share { size: 0.0, ..share }, ..task }));
            }
            let batches = if jobs.len() > self.batch { jobs.len().div_ceil(self.batch) } else { 1 };
            let (batch, rest) = jobs.split_at(if batches > 1 { jobs.len().div_ceil(batches) } else { jobs.len() });
            let (part, before) = (share.part(0, batches), worker.solved);
            self.solve(worker, batch, Task { share: part, ..task })?;
            worker.solved += batch.len() as u64;
            let work = (worker.solved - before) as f32 / batch.len() as f32;
            worker.work_per_node[tier] = worker.work_per_node[tier].midpoint(work);
            (jobs, share) = (rest, Share { start: share.start + part.size, size: share.size - part.size });
        }
        Ok(())
    }
}
