//! Time: running, fast-forwarding, and going to a generation forwards or backwards.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::CheckedSub;

use super::worker::{Arrival, Job, Outcome, Trip};
use super::{App, Panel};
use crate::engine::Limits;
use crate::language::say;
use crate::number::{MAX_DIGITS, parse_count};
use crate::pattern::{Cells, Pattern};

/// Past this many generations a second, the steps grow instead.
const FRAME_RATE: f64 = 60.0;
/// The time between two doublings of a fast-forward.
const DOUBLING: Duration = Duration::from_millis(100);
/// Shorter work shows no progress.
const NOTICEABLE: Duration = Duration::from_millis(250);
/// The most points of the population graph.
const GRAPH_POINTS: usize = 320;

/// The state of the clock.
pub struct Play {
    /// Generations per second.
    pub speed: f64,
    /// Whether generations follow each other at that speed.
    pub is_running: bool,
    /// In a fast-forward, the next step is 2 to this power.
    pub doubling: Option<u64>,
    /// A generation to go to.
    pub goal: Option<BigUint>,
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
    due: Instant,
    job_began: Instant,
    lineage: u64,
}

impl Play {
    /// At the start.
    pub fn new(speed: f64, is_running: bool, now: Instant) -> Self {
        let (doubling, goal, period, previews, preview, populations, randoms, end, is_preview_stale, lineage) =
            Default::default();
        Self {
            speed,
            is_running,
            doubling,
            goal,
            period,
            previews,
            preview,
            populations,
            randoms,
            end,
            is_preview_stale,
            due: now,
            job_began: now,
            lineage,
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

    /// The power of two of a step, and the time until the next. Hashlife likes such steps best.
    fn pace(&self) -> (u64, Duration) {
        let power = (self.speed / FRAME_RATE).log2().ceil().max(0.0);
        self.doubling
            .map_or((power as u64, Duration::from_secs_f64(power.exp2() / self.speed)), |power| (power, DOUBLING))
    }
}

impl App {
    /// Whether the worker has something to finish.
    pub fn is_busy(&self) -> bool {
        self.worker.progress().is_some() || self.play.goal.is_some()
    }

    /// Whether a tick is needed within a few milliseconds.
    pub fn is_brisk(&self) -> bool {
        self.is_busy() || (self.play.is_moving() && self.play.due < self.clock + Duration::from_millis(50))
    }

    /// Sets a generation that running never passes.
    pub fn stop_at(&mut self, end: Option<BigUint>) {
        self.play.end = end;
    }

    /// How far the worker has come, once it has been at it for a while.
    pub(super) fn progress(&self) -> Option<f64> {
        self.worker.progress().filter(|_| self.clock >= self.play.job_began + NOTICEABLE)
    }

    /// Takes the worker's outcome if it comes in time, and starts what is due.
    pub(super) fn drive(&mut self, patience: Duration) {
        self.needs_drawing |= self.progress().is_some();
        if let Some(outcome) = self.worker.outcome(patience) {
            self.needs_drawing = true;
            match outcome {
                Ok(Outcome::Arrived(arrival)) => self.arrive(arrival),
                Ok(Outcome::Identified(identity)) => self.panel = Some(Panel::Identity(Some(identity))),
                Err(error) => {
                    self.play.previews = false;
                    self.pause();
                    self.complain(error);
                }
            }
        }
        if self.worker.progress().is_none()
            && let Some(to) = self.next_generation()
        {
            self.set_out(to);
        }
    }

    /// Lets a quick step end, so that what the user does next applies to the generation that they asked for.
    pub(super) fn catch_up(&mut self) {
        let end = Instant::now() + Duration::from_millis(50);
        while self.play.goal.is_some() && Instant::now() < end {
            self.drive(end.saturating_duration_since(Instant::now()));
        }
    }

    fn next_generation(&mut self) -> Option<BigUint> {
        let is_held = self.pointer.is_drawing() || matches!(self.panel, Some(Panel::Question(_) | Panel::Path(..)));
        let (now, play) = (self.document.now.generation(), &mut self.play);
        if play.goal.is_some() {
            return play.goal.clone();
        }
        if play.is_moving() && !is_held && self.clock >= play.due {
            let (power, interval) = play.pace();
            // A late step does not make the next ones hurry.
            play.due = (if self.clock - play.due > interval { self.clock } else { play.due }) + interval;
            play.doubling = play.doubling.map(|power| (power + 1).min(3 * MAX_DIGITS as u64));
            return play.end.iter().cloned().chain([now + (BigUint::from(1u32) << power)]).min();
        }
        (play.previews && play.is_preview_stale).then(|| now.clone())
    }

    fn set_out(&mut self, to: BigUint) {
        let (now, play) = (&self.document.now, &self.play);
        let is_back = to < *now.generation();
        let from = self.document.timeline.before(&to).filter(|_| is_back).unwrap_or(now).clone();
        let to = to.max(from.generation().clone());
        // Before an edit lies another history.
        let lineage = play.lineage + u64::from(to < *self.document.timeline.last_edit().generation());
        let trip = Trip { from, to, is_back, is_stop: play.goal.is_some(), with_next: play.previews, lineage };
        self.play.lineage = lineage;
        self.begin(Job::Travel(trip));
    }

    fn begin(&mut self, job: Job) {
        let memory = self.settings.limits.memory - 4 * self.history_budget();
        self.worker.begin(job, Limits { memory, ..self.settings.limits });
        self.play.job_began = self.clock;
    }

    fn arrive(&mut self, Arrival { waypoint, state, next, period }: Arrival) {
        let (generation, rule, budget) =
            (state.generation().clone(), self.pattern().rule.clone(), self.history_budget());
        let has_moved = generation != *self.document.now.generation();
        if generation < *self.document.timeline.last_edit().generation() {
            self.remember();
            self.tell(say!(
                self.language,
                "This is before your change; Ctrl+Z brings it back",
                "C'est avant votre modification ; Ctrl+Z la rétablit"
            ));
        }
        waypoint.iter().chain([&state]).for_each(|state| self.document.timeline.record(state, false, budget));
        self.play.goal.take_if(|goal| {
            *goal == generation || generation == *self.document.timeline.earliest() && *goal < generation
        });
        self.play.is_preview_stale = next.is_none();
        self.play.preview = next.map(|next| (state.pattern.cells.clone(), next));
        (self.play.period, self.document.now) = (period, state);
        self.sample();
        if self.pattern().rule != rule {
            // Going back undoes generations, not the choice of a rule.
            let goal = self.play.goal.take();
            self.amend(self.pattern().under(&rule));
            self.play.goal = goal;
        }
        if has_moved {
            self.follow();
        }
    }

    fn sample(&mut self) {
        let (now, populations) = (&self.document.now, &mut self.play.populations);
        populations.retain(|(generation, _)| generation < now.generation());
        populations.push_back((now.generation().clone(), now.population.clone()));
        populations.drain(..populations.len().saturating_sub(GRAPH_POINTS));
    }

    /// Forgets what was computed from cells that have since been changed.
    pub(super) fn restart_play(&mut self) {
        if matches!(self.panel, Some(Panel::Identity(_))) {
            self.panel = None;
        }
        self.worker.cancel();
        (self.play.goal, self.play.period, self.play.is_preview_stale) = (None, None, true);
        self.play.lineage += 1;
        self.play.due = self.clock + self.play.pace().1;
        self.sample();
    }

    pub(super) fn pause(&mut self) {
        self.panel.take_if(|panel| matches!(panel, Panel::Identity(None)));
        self.worker.cancel();
        (self.play.is_running, self.play.doubling, self.play.goal) = (false, None, None);
    }

    pub(super) fn toggle_run(&mut self) {
        let was_still = !self.play.is_moving() && self.play.goal.is_none();
        self.pause();
        (self.play.is_running, self.play.due) = (was_still, self.clock);
    }

    pub(super) fn toggle_fast_forward(&mut self) {
        let (was_running, doubling) = (self.play.is_running, self.play.doubling.is_none().then(|| self.play.pace().0));
        self.pause();
        (self.play.is_running, self.play.doubling, self.play.due) = (was_running, doubling, self.clock);
    }

    /// In a fast-forward, this goes on from the speed that it has reached.
    pub(super) fn change_speed(&mut self, factor: f64) {
        if let Some(power) = self.play.doubling.take() {
            (self.play.speed, self.play.is_running) = ((power as f64 + 3.0).exp2().min(1e300), true);
        }
        self.set_speed((self.play.speed * factor).clamp(self.play.speed.min(0.125), 1e300));
    }

    pub(super) fn set_speed(&mut self, speed: f64) {
        self.play.speed = speed;
        self.play.due = self.play.due.min(self.clock + self.play.pace().1);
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
