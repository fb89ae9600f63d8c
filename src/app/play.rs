//! Time: running, fast-forwarding, and going to a generation forwards or backwards.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::CheckedSub;

use super::pace::Pace;
use super::snapshot::Snapshot;
use super::travel::{Arrival, Trip};
use super::worker::{Job, Outcome};
use super::{App, Panel};
use crate::engine::{Limits, Sight, Viewer};
use crate::error::Error;
use crate::language::say;
use crate::number::{MAX_DIGITS, parse_count, ratio};
use crate::pattern::{Cells, Pattern};

/// The time between two doublings of a fast-forward.
const DOUBLING: Duration = Duration::from_millis(100);
/// Shorter work shows no progress.
const NOTICEABLE: Duration = Duration::from_millis(250);
/// The time after which a frame is wanted: when running, on the way forward, and on the way back.
const RUNNING_PATIENCE: Duration = Duration::from_millis(25);
const FORWARD_PATIENCE: Duration = Duration::from_millis(100);
const BACKWARD_PATIENCE: Duration = Duration::from_millis(400);
/// The most points of the population graph.
const GRAPH_POINTS: usize = 320;

/// The state of the clock.
pub struct Play {
    /// The speed, and when the next step is due.
    pub pace: Pace,
    /// Whether generations follow each other at that speed.
    pub is_running: bool,
    /// In a fast-forward, the next step is 2 to this power.
    pub doubling: Option<u64>,
    /// A generation to go to.
    pub goal: Option<BigUint>,
    /// What is shown in place of the document while the engine is ahead of it, and from where it looks right.
    pub glimpse: Option<(Arc<Snapshot>, Sight)>,
    /// The period, if the present is known to be in a cycle.
    pub period: Option<u64>,
    /// Whether the next generation is previewed.
    pub previews: bool,
    /// The cells and their next generation. After an edit they lag for a moment, rather than flicker.
    pub preview: Option<(Cells, Cells)>,
    /// The generations that were shown, with their populations.
    pub populations: VecDeque<(BigUint, BigUint)>,
    /// How many random starts have been asked for.
    pub randoms: u64,
    /// A generation that running never passes.
    end: Option<BigUint>,
    is_preview_stale: bool,
    way: Option<Way>,
    lineage: u64,
}

/// A step or a jump that has begun. It may take many trips.
struct Way {
    from: BigUint,
    to: BigUint,
    began: Instant,
}

impl Play {
    /// At the start.
    pub fn new(speed: f64, is_running: bool, now: Instant) -> Self {
        Self {
            pace: Pace::new(speed, now),
            is_running,
            doubling: None,
            goal: None,
            glimpse: None,
            period: None,
            previews: false,
            preview: None,
            populations: VecDeque::new(),
            randoms: 0,
            end: None,
            is_preview_stale: false,
            way: None,
            lineage: 0,
        }
    }

    /// Whether it is on its way to a generation, or fast-forwarding.
    pub fn is_travelling(&self) -> bool {
        self.goal.is_some() || self.doubling.is_some()
    }

    /// Whether time passes by itself.
    pub fn is_moving(&self) -> bool {
        self.is_running || self.doubling.is_some()
    }
}

impl App {
    /// Whether there is something to finish.
    pub fn is_busy(&self) -> bool {
        self.worker.progress().is_some() || self.play.goal.is_some() || self.chores.has_backlog()
    }

    /// Whether a tick is needed within a few milliseconds.
    pub fn is_brisk(&self) -> bool {
        self.is_busy() || (self.play.is_moving() && self.play.pace.due() < self.clock + Duration::from_millis(50))
    }

    /// Sets a generation that running never passes.
    pub fn stop_at(&mut self, end: Option<BigUint>) {
        self.play.end = end;
    }

    /// How far long work has come: the share of a chore, or of the generations to go.
    pub(super) fn progress(&self) -> Option<f64> {
        let is_long = |began: Instant| self.clock >= began + NOTICEABLE;
        if let Some((_, began)) = self.chores.current() {
            return self.worker.progress().filter(|_| is_long(began));
        }
        let Way { from, to, .. } =
            self.play.way.as_ref().filter(|way| self.play.is_travelling() && is_long(way.began))?;
        let here = self.shown().generation();
        Some(if (from..to).contains(&here) { ratio(&(here - from), &(to - from)) } else { 0.0 })
    }

    /// Sleeps for so long, or until the worker has something for the next tick.
    pub fn idle(&mut self, time: Duration) {
        self.worker.wait(time);
    }

    /// Takes the worker's outcome if it has come.
    fn collect(&mut self) {
        let Some(outcome) = self.worker.outcome() else { return };
        self.needs_drawing = true;
        // The engine has a share of the limit, but the user knows only the whole.
        let limit = self.settings.limits.memory;
        match outcome
            .map_err(|error| if let Error::OutOfMemory { .. } = error { Error::OutOfMemory { limit } } else { error })
        {
            Ok(Outcome::Arrived(arrival)) => self.arrive(arrival),
            Ok(Outcome::Identified(identity)) => self.panel = Some(Panel::Identity(Some(identity))),
            Ok(Outcome::Done(product)) => self.finish_chore(Ok(product)),
            Err(error) if self.has_chore() => self.finish_chore(Err(error)),
            Err(error) => {
                // If the generation on show cannot be had whole either, the last one that could comes back.
                self.play.glimpse.take_if(|_| !self.play.is_running && self.play.way.is_none());
                self.play.previews = false;
                self.pause();
                self.complain(error);
            }
        }
    }

    /// Takes the worker's outcome, reacts to the input that waited for it, and starts what is due.
    pub(super) fn drive(&mut self) {
        self.collect();
        self.work_off_backlog();
        self.start_next_trip();
    }

    /// Lets a quick step end, so that what the user does next applies to the generation that they asked for.
    pub(super) fn catch_up(&mut self) {
        let end = Instant::now() + Duration::from_millis(50);
        while self.play.goal.is_some() && self.progress().is_none() && Instant::now() < end {
            self.start_next_trip();
            self.worker.wait(end.saturating_duration_since(Instant::now()));
            self.collect();
        }
    }

    fn start_next_trip(&mut self) {
        if self.worker.progress().is_some() {
            return;
        }
        let glimpsed = self.play.glimpse.as_ref().map(|(_, sight)| sight.clone());
        let is_going = self.play.is_moving() || self.play.goal.is_some();
        if glimpsed.is_some() && (!is_going || self.chores.has_backlog()) {
            self.set_out(None);
        } else if let Some(to) = self.next_generation() {
            self.set_out(Some(to));
        } else if (self.play.previews && self.play.is_preview_stale)
            || glimpsed.is_some_and(|sight| sight != self.view.sight())
        {
            self.set_out(Some(self.shown().generation().clone()));
        }
    }

    fn next_generation(&mut self) -> Option<BigUint> {
        let is_held = self.pointer.is_drawing() || matches!(self.panel, Some(Panel::Question(_) | Panel::Path(..)));
        let (here, play) = (self.shown().generation().clone(), &mut self.play);
        let step = match play.doubling {
            _ if play.goal.is_some() => return play.goal.clone(),
            _ if !play.is_moving() => return None,
            _ if is_held => {
                play.pace.restart(play.pace.due().max(self.clock));
                return None;
            }
            Some(_) if play.way.is_some() => return play.way.as_ref().map(|way| way.to.clone()),
            Some(_) if self.clock < play.pace.due() => return None,
            Some(power) => {
                play.pace.restart(self.clock + DOUBLING);
                play.doubling = Some((power + 1).min(3 * MAX_DIGITS as u64));
                BigUint::from(1u32) << power
            }
            None => play.pace.take_due(self.clock)?,
        };
        play.end.iter().cloned().chain([here + step]).min()
    }

    /// Sends the worker towards a generation, or else for the whole of the one that it is at.
    fn set_out(&mut self, to: Option<BigUint>) {
        let (here, timeline) = (self.shown().generation().clone(), &self.document.timeline);
        let past = to.as_ref().filter(|&to| *to < here).map(|to| timeline.before(to).unwrap_or(&self.document.now));
        let from = past.unwrap_or(&self.document.now).clone();
        let (is_back, to) = (past.is_some(), to.map(|to| to.max(from.generation().clone())));
        let play = &mut self.play;
        if let Some(to) = to.as_ref().filter(|&to| play.way.as_ref().is_none_or(|way| way.to != *to)) {
            let from = if is_back { from.generation().clone() } else { here };
            play.way = Some(Way { from, to: to.clone(), began: self.clock });
        }
        // Before an edit lies another history.
        play.lineage += u64::from(from.generation() < timeline.last_edit().generation());
        let patience = match () {
            // A stop on the way would bring the present rule in too early.
            () if from.pattern.rule != self.document.now.pattern.rule => Duration::MAX,
            () if is_back => BACKWARD_PATIENCE,
            () if play.is_travelling() => FORWARD_PATIENCE,
            () => RUNNING_PATIENCE,
        };
        let viewer = Viewer { patience, speed: (play.is_running && !play.is_travelling()).then(|| play.pace.speed()) };
        let (sight, is_stop) = (to.as_ref().map(|_| self.view.sight()), play.goal.is_some());
        let trip = Trip { from, to, viewer, sight, is_back, is_stop, with_next: play.previews, lineage: play.lineage };
        self.begin(Job::Travel(trip));
    }

    pub(super) fn begin(&mut self, job: Job) {
        let memory = self.settings.limits.memory - 4 * self.history_budget();
        self.worker.begin(job, Limits { memory, ..self.settings.limits });
    }

    fn arrive(&mut self, arrival: Arrival) {
        let (before, rule) = (self.shown().generation().clone(), self.pattern().rule.clone());
        match arrival {
            Arrival::Glimpse(state, sight) => (self.play.glimpse, self.play.period) = (Some((state, sight)), None),
            Arrival::Whole { waypoint, state, next, period } => {
                self.play.is_preview_stale = next.is_none();
                self.play.preview = next.map(|next| (state.pattern.cells.clone(), next));
                (self.play.glimpse, self.play.period) = (None, period);
                self.take_as_present(waypoint, state);
            }
        }
        let (here, play) = (self.shown().generation().clone(), &mut self.play);
        let earliest = self.document.timeline.earliest();
        play.goal.take_if(|goal| *goal == here || here == *earliest && *goal < here);
        let missing = play.way.as_ref().and_then(|way| way.to.checked_sub(&here)).unwrap_or_default();
        if play.is_running && !play.is_travelling() {
            play.pace.reach(&here, &missing, self.clock);
        }
        play.way.take_if(|_| missing.bits() == 0 || (play.goal.is_none() && play.doubling.is_none()));
        self.sample();
        if self.pattern().rule != rule {
            // Going back undoes generations, not the choice of a rule.
            let goal = self.play.goal.take();
            self.amend(self.document.now.followed_by(self.pattern().under(&rule)));
            self.play.goal = goal;
        }
        if here != before {
            self.follow();
        }
    }

    fn take_as_present(&mut self, waypoint: Option<Arc<Snapshot>>, state: Arc<Snapshot>) {
        if state.generation() < self.document.timeline.last_edit().generation() {
            self.remember();
            self.tell(say!(
                self.language,
                "This is before your change; Ctrl+Z brings it back",
                "C'est avant votre modification ; Ctrl+Z la rétablit"
            ));
        }
        let budget = self.history_budget();
        waypoint.iter().chain([&state]).for_each(|state| self.document.timeline.record(state, false, budget));
        self.document.now = state;
    }

    fn sample(&mut self) {
        let (generation, population) = (self.shown().generation().clone(), self.shown().population.clone());
        let populations = &mut self.play.populations;
        populations.retain(|(earlier, _)| *earlier < generation);
        populations.push_back((generation, population));
        populations.drain(..populations.len().saturating_sub(GRAPH_POINTS));
    }

    /// Forgets what was computed from cells that have since been changed.
    pub(super) fn restart_play(&mut self) {
        if matches!(self.panel, Some(Panel::Identity(_))) {
            self.panel = None;
        }
        self.worker.cancel();
        let play = &mut self.play;
        (play.goal, play.way, play.glimpse, play.period, play.is_preview_stale) = (None, None, None, None, true);
        play.lineage += 1;
        if play.doubling.is_none() {
            play.pace.rest(self.clock);
        }
        self.sample();
    }

    /// Stops at the generation reached.
    pub(super) fn pause(&mut self) {
        self.panel.take_if(|panel| matches!(panel, Panel::Identity(None)));
        if !self.has_chore() {
            self.worker.cancel();
        }
        (self.play.is_running, self.play.doubling, self.play.goal, self.play.way) = (false, None, None, None);
        self.play.pace.restart(self.clock);
    }

    pub(super) fn toggle_run(&mut self) {
        let was_still = !self.play.is_moving() && self.play.goal.is_none();
        self.pause();
        self.play.is_running = was_still;
    }

    pub(super) fn toggle_fast_forward(&mut self) {
        let (was_running, doubling) =
            (self.play.is_running, self.play.doubling.is_none().then(|| self.play.pace.power()));
        self.pause();
        (self.play.is_running, self.play.doubling) = (was_running, doubling);
    }

    /// In a fast-forward, this goes on from the speed that it has reached.
    pub(super) fn change_speed(&mut self, factor: f64) {
        let reached = self.play.doubling.take().map(|power| (power as f64 + 3.0).exp2().min(1e300));
        self.play.is_running |= reached.is_some();
        let speed = reached.unwrap_or(self.play.pace.speed());
        self.play.pace.set_speed((speed * factor).clamp(speed.min(0.125), 1e300), self.clock);
    }

    pub(super) fn step(&mut self, forwards: bool) {
        let from = self.play.goal.clone().unwrap_or_else(|| self.document.now.generation().clone());
        let to = if forwards { Some(from + 1u32) } else { from.checked_sub(&1u32.into()) };
        if let Err(fault) = self.aim(to) {
            self.tell(fault);
        }
    }

    /// Goes to `1103`, `1e12`, `+500` or `-1`.
    pub(super) fn go_to(&mut self, text: &str) -> Result<(), String> {
        let (text, now) = (text.trim(), self.document.now.generation());
        let count = parse_count(text.strip_prefix(['+', '-', '−']).unwrap_or(text)).map_err(|_| {
            say!(
                self.language,
                "Write a whole number up to 1e{MAX_DIGITS}, such as 1103 or +500.",
                "Écrivez un entier jusqu'à 1e{MAX_DIGITS}, comme 1103 ou +500."
            )
        })?;
        let to = match text.chars().next() {
            Some('+') => Some(now + count),
            Some('-' | '−') => now.checked_sub(&count),
            _ => Some(count),
        };
        self.aim(to)
    }

    /// Steps that are asked for faster than they are made add up.
    fn aim(&mut self, to: Option<BigUint>) -> Result<(), String> {
        if self.play.goal.is_none() {
            self.pause();
        }
        let earliest = self.document.timeline.earliest();
        let first = self.language.number(earliest);
        let too_early = || {
            say!(self.language, "The past begins at generation {first}", "Le passé commence à la génération {first}")
        };
        self.play.goal = Some(to.filter(|to| to >= earliest).ok_or_else(too_early)?);
        Ok(())
    }

    pub(super) fn toggle_preview(&mut self) {
        self.play.previews ^= true;
        (self.play.preview, self.play.is_preview_stale) = (None, true);
    }

    pub(super) fn identify(&mut self) {
        if matches!(self.panel, Some(Panel::Identity(_))) {
            return self.show(None);
        }
        let whole = self.pattern().clone();
        let pattern = match &self.document.selection {
            Some(rect) => Pattern { cells: whole.cells.cropped(rect), rule: whole.rule.on(None), ..whole },
            None => whole,
        };
        self.pause();
        self.show(Some(Panel::Identity(None)));
        self.begin(Job::Identify(Box::new(pattern)));
    }
}
