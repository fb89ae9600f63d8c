//! Looks into a pattern's future, for the analyses that need many looks.

use ahash::AHashMap;
use num_traits::ToPrimitive;

use super::cycle::fingerprint;
use super::object::Motion;
use crate::control::Control;
use crate::engine::{Limits, Universe};
use crate::pattern::{Cells, Pattern};
use crate::rule::Family;

/// The most single steps taken in a search for a repeat.
const SINGLE_STEPS: u64 = 2048;

/// An engine for one rule, with a time limit. A look that fails or runs out of time gives `None`.
pub struct Probe {
    universe: Universe,
    start: Pattern,
    /// What stops the next looks.
    pub control: Control,
}

/// Cells, and how many generations after the start they are.
#[derive(Clone)]
pub struct State {
    /// The cells.
    pub cells: Cells,
    /// The generations since the start.
    pub age: u64,
}

impl State {
    /// The population, roughly if it is huge.
    pub fn population(&self) -> f64 {
        self.cells.population().to_f64().unwrap_or(f64::MAX)
    }

    /// Other cells at the same time.
    pub fn with(&self, cells: Cells) -> Self {
        Self { cells, age: self.age }
    }
}

impl Probe {
    /// Starts from a pattern.
    pub fn new(pattern: &Pattern, limits: Limits, control: &Control) -> Self {
        Self {
            universe: Universe::with_limits(pattern.clone(), limits),
            start: pattern.clone(),
            control: control.clone(),
        }
    }

    /// The pattern that it started from.
    pub fn pattern(&self) -> &Pattern {
        &self.start
    }

    /// That pattern's cells.
    pub fn start(&self) -> State {
        State { cells: self.start.cells.clone(), age: 0 }
    }

    /// A state, some generations later.
    pub fn after(&mut self, state: &State, generations: u64) -> Option<State> {
        let age = state.age.checked_add(generations)?;
        self.universe.set_pattern(Pattern {
            rule: self.start.rule.clone(),
            generation: &self.start.generation + state.age,
            ..Pattern::of(state.cells.clone())
        });
        self.universe.approach(generations.into(), None, &self.control).ok()?;
        Some(State { cells: self.universe.snapshot(&self.control).ok()?.cells.clone(), age })
    }

    /// How far `later` is from `earlier`, if it has the same shape and will go on in the same way.
    pub fn motion(&self, earlier: &State, later: &State) -> Option<Motion> {
        let (from, to, period) = (
            earlier.cells.bounds().map(|b| (b.x, b.y)),
            later.cells.bounds().map(|b| (b.x, b.y)),
            later.age - earlier.age,
        );
        let ((x, y), (to_x, to_y)) = (from.unwrap_or_default(), to.unwrap_or_default());
        let shift = ((to_x - x).to_i64()?, (to_y - y).to_i64()?);
        let in_phase = !self.start.rule.alternates() || period % 2 == 0 || later.cells.is_empty();
        // A triangle that has moved by an odd number of cells is upside down.
        let is_upright = !matches!(&self.start.rule.family, Family::Range(range) if range.is_triangular && (shift.0 ^ shift.1) & 1 == 1);
        (in_phase && is_upright && earlier.cells.normalized().same_tree(&later.cells.normalized()))
            .then_some(Motion { period, shift })
    }

    /// The least number of generations after which `view` of the pattern is seen again, up to `most`.
    ///
    /// Single steps are remembered, and then strides of their number look for any of them.
    pub fn period_of<K: std::hash::Hash + Eq>(
        &mut self,
        from: &State,
        most: u64,
        single_steps: u64,
        view: impl Fn(&State) -> K,
    ) -> Option<u64> {
        let (first, mut seen, mut state) = (view(from), AHashMap::new(), from.clone());
        let stride = single_steps.min(most).min(SINGLE_STEPS);
        for step in 1..=stride {
            state = self.after(&state, 1)?;
            let key = view(&state);
            if key == first {
                return Some(step);
            }
            seen.insert(key, step);
        }
        while state.age - from.age < most {
            state = self.after(&state, stride)?;
            if let Some(step) = seen.get(&view(&state)) {
                return Some(state.age - from.age - step);
            }
        }
        None
    }

    /// How a state comes back, if it does within `most` generations. On a grid it must come back in place.
    pub fn recurrence(&mut self, from: &State, most: u64, single_steps: u64) -> Option<Motion> {
        let (alternates, bounded) =
            (self.start.rule.alternates(), self.start.rule.grid.is_some_and(|grid| grid.is_finite()));
        let shape = |state: &State| {
            let cells = state.cells.normalized();
            (fingerprint(&if bounded { cells } else { cells.at_origin() }), alternates && state.age % 2 == 1)
        };
        let period = self.period_of(from, most, single_steps, shape)?;
        let later = self.after(from, period)?;
        self.motion(from, &later)
    }

    /// The first state up to `last` of which something holds, if it holds from then on.
    pub fn first_where(
        &mut self,
        last: State,
        mut holds: impl FnMut(&mut Self, &State) -> Option<bool>,
    ) -> Option<State> {
        let (mut before, mut after) = (self.start(), last);
        if holds(self, &before)? {
            return Some(before);
        }
        while after.age - before.age > 1 {
            let middle = self.after(&before, 1 << (after.age - before.age - 1).ilog2())?;
            if holds(self, &middle)? { after = middle } else { before = middle }
        }
        Some(after)
    }
}
