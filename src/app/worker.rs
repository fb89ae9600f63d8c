//! The simulation thread. It holds the engine, does one job at a time, and can always be interrupted.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use num_bigint::BigUint;

use super::timeline::Snapshot;
use crate::analysis::cycle::Watch;
use crate::analysis::{Identity, USUAL_TIME, identify};
use crate::engine::{Control, Limits, Universe};
use crate::error::{Error, Result};
use crate::pattern::{Cells, Pattern};

/// On a long way back, a checkpoint is left this far before the goal, for the next steps back.
const WAYPOINT: u32 = 64;

/// A move to a generation.
pub struct Trip {
    /// Where to compute it from.
    pub from: Arc<Snapshot>,
    /// The generation, which may be that of `from`.
    pub to: BigUint,
    /// Whether the user is going back.
    pub is_back: bool,
    /// Whether the user will stay there.
    pub is_stop: bool,
    /// Whether the generation after it is wanted too.
    pub with_next: bool,
    /// Trips with the same number are on one history.
    pub lineage: u64,
}

/// The end of a trip.
pub struct Arrival {
    /// A checkpoint on the way.
    pub waypoint: Option<Arc<Snapshot>>,
    /// The generation asked for.
    pub state: Arc<Snapshot>,
    /// The cells one generation later.
    pub next: Option<Cells>,
    /// The period, if it is known to be in a cycle.
    pub period: Option<u64>,
}

/// Something for the worker to do.
pub enum Job {
    /// Compute a generation.
    Travel(Trip),
    /// Say what a pattern is.
    Identify(Box<Pattern>),
}

/// What a job gives.
pub enum Outcome {
    /// For [`Job::Travel`].
    Arrived(Arrival),
    /// For [`Job::Identify`].
    Identified(Box<Identity>),
}

/// The app's end of the thread, which ends when this is dropped.
pub struct Worker {
    jobs: Sender<(Job, Limits, Control, Sender<Result<Outcome>>)>,
    /// Each job answers on a channel of its own, so that a cancelled one is never heard.
    pending: Option<(Control, Receiver<Result<Outcome>>)>,
}

impl Worker {
    /// Starts the thread.
    pub fn start() -> Result<Self> {
        let (jobs, queue) = channel();
        let worker = Self { jobs, pending: None };
        let work = move || {
            let mut bench = Bench::default();
            for (job, limits, control, reply) in queue {
                _ = reply.send(bench.work(job, limits, &control));
            }
        };
        std::thread::Builder::new()
            .name("simulation".into())
            .spawn(work)
            .map_err(|error| Error::io("the simulation thread", error))?;
        Ok(worker)
    }

    /// Starts a job, in place of any other.
    pub fn begin(&mut self, job: Job, limits: Limits) {
        self.cancel();
        let (control, (reply, answer)) = (Control::default(), channel());
        _ = self.jobs.send((job, limits, control.clone(), reply));
        self.pending = Some((control, answer));
    }

    /// Stops the job, whose outcome will never come.
    pub fn cancel(&mut self) {
        self.pending.take().into_iter().for_each(|(control, _)| control.cancel());
    }

    /// How far the job has come, if there is one.
    pub fn progress(&self) -> Option<f64> {
        self.pending.as_ref().map(|(control, _)| control.progress())
    }

    /// The job's outcome, if it comes in time.
    pub fn outcome(&mut self, patience: Duration) -> Option<Result<Outcome>> {
        let outcome = self.pending.as_ref()?.1.recv_timeout(patience).ok()?;
        self.pending = None;
        Some(outcome)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// What the thread keeps between jobs.
#[derive(Default)]
struct Bench {
    universe: Option<(Universe, Limits)>,
    watch: Watch,
    lineage: u64,
}

impl Bench {
    fn work(&mut self, job: Job, limits: Limits, control: &Control) -> Result<Outcome> {
        control.check()?;
        match job {
            Job::Travel(trip) => self.travel(trip, limits, control).map(Outcome::Arrived),
            Job::Identify(pattern) => {
                // The study has its own engine, and the limit is for both.
                self.universe = None;
                identify(&pattern, limits, USUAL_TIME, control).map(Box::new).map(Outcome::Identified)
            }
        }
    }

    fn travel(&mut self, trip: Trip, limits: Limits, control: &Control) -> Result<Arrival> {
        if std::mem::replace(&mut self.lineage, trip.lineage) != trip.lineage {
            self.watch = Watch::default();
        }
        self.universe.take_if(|(_, used)| *used != limits);
        let (universe, _) =
            self.universe.get_or_insert_with(|| (Universe::with_limits(Pattern::default(), limits), limits));
        universe.set_pattern(trip.from.pattern.clone());
        let mut reach = |generation: &BigUint| -> Result<Arc<Snapshot>> {
            universe.advance_with(generation - &universe.pattern().generation, control)?;
            // Shades are computed here, so that drawing never waits for them.
            universe.pattern().cells.tree.thumbnails(0);
            Ok(Snapshot::new(universe.pattern().clone()))
        };
        let is_far = trip.is_back && trip.to > trip.from.generation() + 2 * WAYPOINT;
        let waypoint = is_far.then(|| reach(&(&trip.to - WAYPOINT))).transpose()?;
        let state = if trip.to == *trip.from.generation() { trip.from } else { reach(&trip.to)? };
        let period = self.watch.observe(universe, trip.is_stop, control);
        let next = trip
            .with_next
            .then(|| universe.advance_with(1u32, control).map(|()| universe.pattern().cells.clone()))
            .transpose()?;
        Ok(Arrival { waypoint, state, next, period })
    }
}
