//! Evenly spaced generations, for tables, animations and printed grids.

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::engine::{Control, Universe};
use crate::error::{Error, Result};
use crate::pattern::{Pattern, Rect};

/// Generations 0, `step`, 2 `step`… and the last one, counted from a pattern's own.
pub struct Series<'a> {
    start: &'a Pattern,
    generations: &'a BigUint,
    step: BigUint,
    length: u32,
}

impl<'a> Series<'a> {
    /// Fails if there would be more than `most` of them, which are `what`.
    pub fn new(start: &'a Pattern, generations: &'a BigUint, step: BigUint, (most, what): (u32, &str)) -> Result<Self> {
        let length = ((generations + &step - 1u32) / &step + 1u32).to_u32().filter(|&length| length <= most + 1);
        let length = length.ok_or(Error::Invalid(format!("that is more than {most} {what}")))?;
        Ok(Self { start, generations, step, length })
    }

    /// Computes them in order. The universe is left at the last.
    pub fn patterns(&self, universe: &mut Universe, control: &Control) -> impl Iterator<Item = Result<Pattern>> {
        universe.set_pattern(self.start.clone());
        control.restart_progress();
        let one_step = control.within(Duration::MAX);
        (0..self.length).map(move |index| {
            let to = (&self.step * index).min(self.generations.clone()) + &self.start.generation;
            universe.advance_with(to - &universe.pattern().generation, &one_step)?;
            control.report(f64::from(index + 1) / f64::from(self.length));
            Ok(universe.pattern().clone())
        })
    }

    /// The grid, or else a rectangle that holds the cells of them all.
    pub fn frame(&self, universe: &mut Universe, control: &Control) -> Result<Rect> {
        let mut frame = None;
        if self.start.rule.grid.is_none() {
            for pattern in self.patterns(universe, control) {
                frame = pattern?.bounds().into_iter().chain(frame).reduce(|a, b| a.joined(&b));
            }
        }
        Ok(frame.unwrap_or_else(|| crate::format::text::frame(self.start)))
    }
}
