//! The engine for bounded grids: every cell is a bit, and every generation is computed.

mod ghosts;
mod layout;
mod sweep;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use rayon::prelude::*;

use super::kernel::Words;
use super::{Control, Engine, Kernel, Limits, Workers};
use crate::error::Result;
use crate::number::log10;
use crate::pattern::Cells;
use crate::rule::Grid;
use layout::Layout;
use sweep::Sweep;

/// Threads pay once a sweep updates this many vectors.
const SHARED_VECTORS: usize = 1 << 14;
/// About how many generations lie between two looks for a cycle.
const CYCLE_CHECK: usize = 128;

/// A bounded grid with its rule.
pub struct Bounded {
    layout: Layout,
    kernel: Kernel,
    limits: Limits,
    workers: Workers,
    state: Vec<Words>,
    next: Vec<Words>,
    /// Each thread's rows in flight.
    rings: Vec<Vec<Words>>,
    cycle: Cycle,
}

/// Brent's search for a cycle: compare with a saved state, and save anew at each doubling of age.
#[derive(Default)]
struct Cycle {
    /// The generations since the cells were loaded.
    age: u64,
    saved: Vec<Words>,
    saved_age: u64,
    /// A multiple of the period, once the cycle is found.
    length: Option<u64>,
}

impl Bounded {
    /// Takes no memory until the first step.
    pub fn new(grid: Grid, kernel: Kernel, limits: Limits) -> Self {
        let (state, next, rings, cycle) = Default::default();
        Self { layout: Layout::new(grid), kernel, limits, workers: Workers::new(&limits), state, next, rings, cycle }
    }

    fn load(&mut self, cells: &Cells) -> Result<()> {
        // Two states and the saved one, then the pattern's tree before and after.
        let bytes = (self.layout.vectors() as u64).saturating_mul(size_of::<Words>() as u64);
        if bytes.saturating_mul(9) / 2 + cells.tree.bytes() > self.limits.memory {
            return Err(self.limits.exceeded());
        }
        for buffer in [&mut self.state, &mut self.next] {
            buffer.clear();
            buffer.try_reserve_exact(self.layout.vectors()).map_err(|_| self.limits.exceeded())?;
            buffer.resize(self.layout.vectors(), Words::default());
        }
        self.cycle = Cycle::default();
        self.layout.write(cells, &mut self.state);
        self.layout.close_all(&mut self.state);
        Ok(())
    }

    fn sweep(&mut self, generations: usize, odd: bool, parts: usize, control: &Control) {
        let (layout, kernel) = (self.layout, &self.kernel);
        layout.fill_ghosts(&mut self.state, generations);
        self.rings.resize_with(parts, || vec![Words::default(); 3 * (layout.depth - 1) * layout.stride()]);
        let rows = layout.rows.div_ceil(parts);
        let source = &self.state[..];
        let targets = &mut self.next[layout.start(0)..layout.start(layout.rows as isize)];
        let run = |(part, (target, rings)): (usize, (&mut [Words], &mut Vec<Words>))| {
            let rows = (part * rows) as isize..(part * rows + target.len() / layout.stride()) as isize;
            kernel.run(Sweep { layout, source, rows, target, rings, generations, odd, control });
        };
        if parts == 1 {
            run((0, (targets, &mut self.rings[0])));
        } else {
            targets.par_chunks_mut(rows * layout.stride()).zip(&mut self.rings).enumerate().for_each(run);
        }
        std::mem::swap(&mut self.state, &mut self.next);
    }

    fn look_for_cycle(&mut self) {
        let Cycle { age, saved, saved_age, length } = &mut self.cycle;
        if !saved.is_empty() && self.layout.same_cells(saved, &self.state) {
            *length = Some(*age - *saved_age);
            *saved = Vec::new();
        } else if *age >= 2 * *saved_age {
            saved.clone_from(&self.state);
            *saved_age = *age;
        }
    }

    fn run(&mut self, generations: &BigUint, mut odd: bool, parts: usize, control: &Control) -> Result<()> {
        // An even interval keeps the parity, which a B0 rule depends on.
        let interval = CYCLE_CHECK.next_multiple_of(2 * self.layout.depth) as u64;
        let (mut left, total) = (generations.clone(), log10(generations));
        loop {
            if let Some(length) = self.cycle.length {
                left %= length;
            }
            if left.is_zero() {
                return Ok(());
            }
            let stretch = left.to_u64().unwrap_or(u64::MAX).min(interval - self.cycle.age % interval);
            let mut to_go = stretch as usize;
            while to_go > 0 {
                let generations = to_go.min(self.layout.depth);
                self.sweep(generations, odd, parts, control);
                control.check()?;
                odd ^= generations % 2 == 1;
                to_go -= generations;
            }
            left -= stretch;
            self.cycle.age += stretch;
            if self.cycle.length.is_none() && self.cycle.age.is_multiple_of(interval) {
                self.look_for_cycle();
            }
            control.report(1.0 - 10f64.powf(log10(&left) - total));
        }
    }
}

impl Engine for Bounded {
    fn advance(
        &mut self,
        cells: &Cells,
        resumed: bool,
        generations: &BigUint,
        odd: bool,
        control: &Control,
    ) -> Result<Cells> {
        if !resumed {
            self.load(cells)?;
        }
        let Layout { words, rows, depth, .. } = self.layout;
        // Each part repeats `depth` rows of its neighbours' work.
        let most_parts = rows / (4 * depth);
        let workers = std::mem::replace(&mut self.workers, Workers::new(&self.limits));
        let outcome = match workers.pool(words * rows * depth * self.kernel.cost() >= SHARED_VECTORS && most_parts > 1)
        {
            Some(pool) => {
                pool.install(|| self.run(generations, odd, pool.current_num_threads().min(most_parts), control))
            }
            None => self.run(generations, odd, 1, control),
        };
        self.workers = workers;
        outcome?;
        let cells = self.layout.read(&self.state, || control.is_cancelled());
        control.check().map(|()| cells)
    }
}
