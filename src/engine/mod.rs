//! The engines, behind one contract: hashlife on the plane, and a bit-packed grid inside edges.

mod control;
mod grid;
mod hashlife;
mod kernel;
mod tiles;

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::Zero;

pub use control::{Control, Limits, Workers};
pub use kernel::{Kernel, Path};
pub use tiles::Tiles;

use crate::error::Result;
use crate::pattern::{Cells, Pattern};

/// What every engine does, for one rule.
trait Engine: Send {
    /// Returns `cells` after `generations`, which is not zero. `odd` is the parity of their generation.
    ///
    /// With `resumed`, `cells` is what the last call returned, and need not be loaded again.
    fn advance(
        &mut self,
        cells: &Cells,
        resumed: bool,
        generations: &BigUint,
        odd: bool,
        control: &Control,
    ) -> Result<Cells>;
}

/// A pattern in motion. It picks its engine, and keeps what the engine learns from step to step.
///
/// ```
/// use vivant::{Pattern, Universe};
///
/// let mut universe = Universe::new(Pattern::named("r-pentomino")?);
/// universe.advance(1103u32)?;
/// assert_eq!(universe.pattern().population(), 116u32.into());
/// # Ok::<(), vivant::Error>(())
/// ```
pub struct Universe {
    pattern: Pattern,
    limits: Limits,
    path: Path,
    engine: Option<Box<dyn Engine>>,
    /// Whether the engine holds `pattern`.
    resumed: bool,
}

impl Universe {
    /// Starts from a pattern, with the default limits.
    pub fn new(pattern: Pattern) -> Self {
        Self::with_limits(pattern, Limits::default())
    }

    /// Starts from a pattern, with limits on memory and threads.
    pub fn with_limits(pattern: Pattern, limits: Limits) -> Self {
        Self { pattern, limits, path: Path::default(), engine: None, resumed: false }
    }

    /// Uses one instruction set, so that each can be tested.
    #[cfg(feature = "internals")]
    #[doc(hidden)]
    pub fn on_path(self, path: Path) -> Self {
        Self { path, engine: None, resumed: false, ..self }
    }

    /// The current state.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// Goes on from another pattern. What was learnt is kept if the rule is the same.
    pub fn set_pattern(&mut self, pattern: Pattern) {
        if pattern.rule != self.pattern.rule {
            self.engine = None;
        }
        let (old, new) = (&self.pattern.cells, &pattern.cells);
        let same_cells = Arc::ptr_eq(&old.tree, &new.tree) && (&old.x, &old.y) == (&new.x, &new.y);
        self.resumed &= self.engine.is_some() && same_cells && pattern.generation == self.pattern.generation;
        self.pattern = pattern;
    }

    /// Advances by any number of generations.
    ///
    /// # Errors
    /// If the live pattern outgrows the memory limit. The pattern is then as it was.
    pub fn advance(&mut self, generations: impl Into<BigUint>) -> Result<()> {
        self.advance_with(generations, &Control::default())
    }

    /// [`Universe::advance`], for another thread to watch or cancel.
    ///
    /// # Errors
    /// Also if it is cancelled. The pattern is then as it was.
    pub fn advance_with(&mut self, generations: impl Into<BigUint>, control: &Control) -> Result<()> {
        let generations = generations.into();
        control.restart_progress();
        control.check()?;
        if !generations.is_zero() {
            let Pattern { cells, rule, generation, .. } = &mut self.pattern;
            let engine = self.engine.get_or_insert_with(|| {
                let kernel = Kernel::new(rule, self.path);
                match rule.grid {
                    Some(grid) => Box::new(grid::Bounded::new(grid, kernel, self.limits)),
                    None => Box::new(hashlife::Hashlife::new(kernel, rule.alternates(), self.limits)),
                }
            });
            *cells =
                engine.advance(cells, std::mem::take(&mut self.resumed), &generations, generation.bit(0), control)?;
            *generation += generations;
            self.resumed = true;
        }
        control.report(1.0);
        Ok(())
    }
}

impl std::fmt::Debug for Universe {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { pattern, limits, .. } = self;
        out.debug_struct("Universe")
            .field("rule", &pattern.rule)
            .field("generation", &pattern.generation)
            .field("limits", limits)
            .finish_non_exhaustive()
    }
}
