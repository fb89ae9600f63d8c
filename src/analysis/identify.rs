//! Says what a pattern is, by trying the cheap and exact answers first.

use std::sync::Arc;
use std::time::Duration;

use num_bigint::BigUint;

use super::census::{Census, Placed, lcm, tally};
use super::object::{Isolator, Motion, Object};
use super::probe::{Probe, State};
use super::{growth, names, settle};
use crate::control::Control;
use crate::engine::Limits;
use crate::error::Result;
use crate::format::library::Entry;
use crate::pattern::Pattern;
use crate::rule::WALL;

/// The furthest look is 2^34 generations, well past the start-up of the largest machines.
const HORIZON: u64 = 1 << 34;

/// The time that an answer may take, unless the user says otherwise.
pub const USUAL_TIME: Duration = Duration::from_secs(5);

/// What a pattern does in the long run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// It never changes.
    StillLife,
    /// It comes back in place.
    Oscillator,
    /// It comes back elsewhere.
    Spaceship,
    /// It comes back in place, and emits spaceships.
    Gun,
    /// It travels, and leaves debris or spaceships.
    Puffer,
    /// Its population grows as the square of the time.
    Quadratic,
    /// Nothing is left.
    Dies,
    /// It becomes objects that never meet.
    Stabilises,
    /// The time ran out before anything was established.
    #[default]
    Unknown,
}

impl Kind {
    /// The kind of something that comes back with this motion.
    pub fn of(motion: Motion) -> Self {
        match motion.period {
            _ if motion.travels() => Self::Spaceship,
            1 => Self::StillLife,
            _ => Self::Oscillator,
        }
    }

    /// Whether this answer rests on an exact recurrence. The others are inferred from samples.
    pub fn is_proved(self) -> bool {
        !matches!(self, Self::Gun | Self::Puffer | Self::Quadratic | Self::Unknown)
    }
}

/// An answer. Each field is set where it applies.
#[derive(Clone, Default)]
pub struct Identity {
    /// What it does.
    pub kind: Kind,
    /// How it, its engine or its remains repeat.
    pub motion: Option<Motion>,
    /// When it dies or stabilises; for an answer that is not proved, the last generation seen.
    pub generation: Option<BigUint>,
    /// The population when it stabilises.
    pub population: Option<BigUint>,
    /// The pattern as an object, with its code.
    pub object: Option<Object>,
    /// The built-in pattern that it is.
    pub entry: Option<&'static Entry>,
    /// What it is made of, or leaves: each object with its count.
    pub census: Vec<(Arc<Object>, u64)>,
    /// The spaceships that a gun emits.
    pub emits: Vec<(Motion, Option<Arc<Object>>)>,
}

/// Identifies a pattern in about `time` at most. It fails only if it is cancelled.
pub fn identify(pattern: &Pattern, limits: Limits, time: Duration, control: &Control) -> Result<Identity> {
    // Marks change nothing but through walls.
    let has_walls = || pattern.cells.census().iter().any(|&(state, _)| state == WALL);
    let pattern = &if pattern.rule.family.has_marks() && !has_walls() {
        pattern.under(&pattern.rule.unmarked())
    } else {
        pattern.clone()
    };
    // The states that are compared need memory too.
    let (overall, limits) = (control.within(time), Limits { memory: limits.memory / 2, ..limits });
    let mut study = Study {
        probe: Probe::new(pattern, limits, &overall),
        census: Census::new(&pattern.rule, pattern.generation.bit(0)),
        overall,
        time,
    };
    let identity = if pattern.rule.grid.is_some() { study.on_grid(limits) } else { study.on_plane() };
    control.check()?;
    Ok(Identity { entry: names::built_in(pattern), ..identity })
}

struct Study {
    probe: Probe,
    census: Census,
    overall: Control,
    time: Duration,
}

impl Study {
    /// Gives the next looks this share of the whole time.
    fn allow(&mut self, share: f64) -> &mut Probe {
        self.probe.control = self.overall.within(self.time.mul_f64(share));
        &mut self.probe
    }

    fn generation(&self, state: &State) -> Option<BigUint> {
        Some(&self.probe.pattern().generation + state.age)
    }

    fn inconclusive(&self, kind: Kind, last: &State) -> Identity {
        Identity { kind, generation: self.generation(last), ..Identity::default() }
    }

    fn periodic(&mut self, motion: Motion) -> Identity {
        let (pattern, start) = (self.probe.pattern().clone(), self.probe.start());
        let mut points = start.cells.points((2_000_000 / motion.period).min(5000) as usize).filter(|_| {
            pattern.rule.is_binary() && start.cells.bounds().is_some_and(|b| b.width.max(b.height) < 2000u32.into())
        });
        points.iter_mut().for_each(|points| points.sort_unstable());
        let object = points.and_then(|points| {
            Isolator::new(&pattern.rule, pattern.generation.bit(0)).object(&points, motion.period as usize)
        });
        self.allow(0.05);
        let parts = settle::objects(&self.probe, &mut self.census, &start, false)
            .filter(|parts| parts.len() > 1)
            .unwrap_or_default();
        Identity {
            kind: Kind::of(motion),
            motion: Some(motion),
            object: object.filter(|object| object.motion == motion),
            census: tally(&parts),
            ..Identity::default()
        }
    }

    fn settled(&mut self, first: &State, motion: Motion, parts: &[Placed]) -> Identity {
        let generation = self.generation(first);
        if first.cells.is_empty() {
            return Identity { kind: Kind::Dies, generation, ..Identity::default() };
        }
        let population = Some(first.cells.population());
        Identity {
            kind: Kind::Stabilises,
            motion: Some(motion),
            generation,
            population,
            census: tally(parts),
            ..Identity::default()
        }
    }

    /// The answer for a pattern that has reached a state which comes back.
    fn cycled(&mut self, state: &State, motion: Motion) -> Option<Identity> {
        let first = settle::first_in_cycle(self.allow(1.0), state, motion.period)?;
        if first.age == 0 && !first.cells.is_empty() {
            return Some(self.periodic(motion));
        }
        self.allow(0.1);
        let parts = settle::objects(&self.probe, &mut self.census, state, false).unwrap_or_default();
        Some(self.settled(&first, motion, &parts))
    }

    /// The answer for a pattern that has fallen apart into objects.
    fn separated(&mut self, state: &State, thorough: bool) -> Option<Identity> {
        let parts = settle::objects(&self.probe, &mut self.census, state, thorough)?;
        let first = settle::first_settled(self.allow(1.0), state, &parts)?;
        let period = parts.iter().fold(1, |all, (object, _)| lcm(all, object.motion.period));
        let later = self.probe.after(&first, period)?;
        if let Some(motion) = self.probe.motion(&first, &later).filter(|_| first.age == 0 && !parts.is_empty()) {
            return Some(self.periodic(motion));
        }
        // Ships that have left have no part in the period of what stays.
        let staying = parts.iter().filter(|(object, _)| !object.motion.travels());
        let period = staying.map(|(object, _)| object.motion.period).reduce(lcm).unwrap_or(period);
        Some(self.settled(&first, Motion { period, shift: (0, 0) }, &parts))
    }

    fn on_grid(&mut self, limits: Limits) -> Identity {
        // A spaceship is one even if it will reach an edge.
        let (pattern, mut state) = (self.probe.pattern().clone(), self.probe.start());
        let mut plane = Probe::new(
            &Pattern { rule: pattern.rule.on(None), ..pattern },
            limits,
            &self.overall.within(self.time / 20),
        );
        if let Some(motion) = plane.recurrence(&state, 64, 64).filter(Motion::travels) {
            return self.periodic(motion);
        }
        for stride in (3..34).step_by(2).map(|power| 1 << power) {
            let probe = self.allow(1.0);
            if let Some(identity) =
                probe.recurrence(&state, stride, stride.isqrt() * 2).and_then(|motion| self.cycled(&state, motion))
            {
                return identity;
            }
            let Some(later) = self.probe.after(&state, stride) else { break };
            state = later;
        }
        self.inconclusive(Kind::Unknown, &state)
    }

    fn on_plane(&mut self) -> Identity {
        let start = self.probe.start();
        if let Some(identity) =
            self.allow(0.05).recurrence(&start, 64, 64).and_then(|motion| self.cycled(&start, motion))
        {
            return identity;
        }
        // Look at each doubling of the age, for as long as that is quick.
        let climbing = self.overall.within(self.time.mul_f64(0.4));
        let (mut state, mut populations) = (start.clone(), Vec::new());
        let mut moderate = start.clone();
        while state.age < HORIZON {
            self.probe.control = climbing.clone();
            let Some(later) = self.probe.after(&state, state.age.max(64)) else { break };
            state = later;
            populations.push(state.population());
            if state.age <= 1 << 16 {
                moderate = state.clone();
            }
            let is_level = |pair: &[f64]| pair[1] < pair[0] * 1.2 + 1.0;
            self.allow(0.02);
            if let Some(identity) =
                populations.windows(2).last().is_some_and(is_level).then(|| self.separated(&state, false)).flatten()
            {
                return identity;
            }
        }
        let exponents: Vec<f64> = populations.windows(2).rev().take(3).map(|pair| (pair[1] / pair[0]).log2()).collect();
        let grows_as = |power: f64, within: f64| {
            state.age >= 1 << 11 && exponents.iter().all(|exponent| (exponent - power).abs() < within)
        };
        let identity = if grows_as(2.0, 0.25) {
            Some(self.inconclusive(Kind::Quadratic, &state))
        } else if grows_as(1.0, 0.15) {
            self.linear(&state, &moderate)
        } else {
            self.bounded(&start, &state)
        };
        identity.unwrap_or_else(|| self.inconclusive(Kind::Unknown, &state))
    }

    /// Long periods, and remains that are hard to separate.
    fn bounded(&mut self, start: &State, late: &State) -> Option<Identity> {
        let is_no_larger = late.population() < 16.0 * start.population() + 200.0;
        if let Some(motion) = is_no_larger.then(|| self.allow(0.3).recurrence(late, 1 << 24, 1024)).flatten() {
            return self.cycled(late, motion);
        }
        self.allow(1.0);
        self.separated(late, true)
    }

    fn linear(&mut self, late: &State, moderate: &State) -> Option<Identity> {
        let period = growth::home_period(self.allow(0.3), late);
        let gun = period.and_then(|period| growth::isolated_gun(self.allow(0.5), late, period));
        if let (Some(period), Some(Some(gun))) = (period, &gun) {
            let emits = growth::emitted(self.allow(0.3), gun, period).unwrap_or_default();
            return Some(Identity {
                motion: Some(Motion { period, shift: (0, 0) }),
                emits,
                ..self.inconclusive(Kind::Gun, late)
            });
        }
        // Without a moving engine to show, only ashes at home rule out a gun.
        let is_no_gun = gun.is_some() && period <= Some(6);
        let motion = growth::puffer_motion(self.allow(0.5), moderate);
        (motion.is_some() || is_no_gun).then(|| Identity { motion, ..self.inconclusive(Kind::Puffer, late) })
    }
}
