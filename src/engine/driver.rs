//! Hands the cells from one engine to the other as the referee says, and keeps each turn short for a viewer.

use std::sync::Arc;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::blocks::Blocks;
use super::contract::Audience;
use super::grid::Dense;
use super::hashlife::Hashlife;
use super::leaps::Leaps;
use super::referee::{Method, Outcome, Referee};
use super::{Engine, Tiles, Tools, Turn};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::number::ratio;
use crate::pattern::Cells;

/// An engine that is not at work stays if it takes no more than this share of the memory.
const IDLE_SHARE: u64 = 4;

/// What someone who watches asks of an advance.
#[derive(Clone, Copy)]
pub struct Viewer {
    /// The time after which they want a frame.
    pub patience: Duration,
    /// The generations a second that they want, unless it is as many as can be.
    pub speed: Option<f64>,
}

/// The engines of one rule, and the cells that they pass between them.
pub struct Driver {
    tools: Arc<Tools>,
    /// Tiles, then the other engine that suits the grid.
    slots: [Slot; 2],
    /// The present as a tree. If it is `None`, an engine holds the present.
    cells: Option<Cells>,
    odd: bool,
    referee: Referee,
    leaps: Leaps,
}

#[derive(Default)]
struct Slot {
    engine: Option<Box<dyn Engine>>,
    holds_present: bool,
}

fn slot_of(method: Method) -> usize {
    usize::from(method != Method::Tiles)
}

impl Driver {
    /// Starts from cells of a generation of this parity. `only` rules out the other engine.
    pub fn new(tools: Tools, cells: Cells, odd: bool, only: Option<Method>) -> Self {
        let referee = Referee::new(&tools, &cells, only);
        Self {
            tools: Arc::new(tools),
            slots: Default::default(),
            cells: Some(cells),
            odd,
            referee,
            leaps: Leaps::new(),
        }
    }

    /// Goes on from other cells.
    pub fn set_cells(&mut self, cells: Cells, odd: bool) {
        if odd == self.odd
            && self.cells.as_ref().is_some_and(|old| old.planes() == cells.planes() && old.same_frame(&cells))
        {
            return;
        }
        self.referee.meet(&cells);
        self.slots.iter_mut().for_each(|slot| slot.holds_present = false);
        (self.cells, self.odd, self.leaps) = (Some(cells), odd, Leaps::new());
    }

    /// Asks the tree of the present if there is one, or else the engine that holds it.
    pub fn ask<T>(&mut self, tree: impl FnOnce(&Cells) -> T, engine: impl FnOnce(&mut dyn Engine) -> T) -> T {
        let holder = self.slots.iter_mut().find(|slot| slot.holds_present).and_then(|slot| slot.engine.as_deref_mut());
        match (&self.cells, holder) {
            (Some(cells), _) => tree(cells),
            (None, Some(holder)) => engine(holder),
            (None, None) => unreachable!("an engine gives up the present only once it is a tree"),
        }
    }

    /// The present as a tree, even if that takes more than the memory limit.
    pub fn cells(&mut self) -> Cells {
        let cells = self.ask(Cells::clone, |engine| engine.cells());
        self.referee.see(&cells);
        self.cells.insert(cells).clone()
    }

    /// The same within the limit, and for as long as it is wanted.
    pub fn cells_within_limits(&mut self, control: &Control) -> Result<Cells> {
        let held = self.slots.iter().filter(|slot| !slot.holds_present).map(Slot::bytes).sum();
        let turn = Turn::beside(control, held);
        self.ask(|_| Ok(()), |engine| engine.make_room_for_cells(&turn))?;
        control.supervise(|| Ok(self.cells()))
    }

    /// Advances by `left` generations, and takes those that it has done off `left`, even if it fails.
    ///
    /// For a viewer, it returns once it has moved and their patience is over, or would be after another leap.
    pub fn advance(&mut self, left: &mut BigUint, viewer: Option<Viewer>, control: &Control) -> Result<()> {
        let (total, began) = (left.clone(), Instant::now());
        self.referee.begin(viewer.and_then(|viewer| Some((viewer.speed?, viewer.patience.as_secs_f64()))));
        control.spend(self.referee.uncounted_work(left.to_f64().unwrap_or(f64::MAX)));
        let mut last_turn = Duration::ZERO;
        while !left.is_zero() {
            control.check()?;
            let elapsed = began.elapsed();
            let rest = viewer.map(|viewer| viewer.patience.saturating_sub(elapsed));
            if rest.is_some_and(|rest| rest <= last_turn) && *left != total {
                return Ok(());
            }
            let audience = match rest {
                None => Audience::Nobody,
                Some(_) if last_turn.is_zero() => Audience::JustServed,
                Some(_) => Audience::Waiting,
            };
            self.take_turn(left, &total, (audience, rest), control)?;
            last_turn = began.elapsed() - elapsed;
        }
        self.leaps.arrive();
        Ok(())
    }

    fn take_turn(
        &mut self,
        left: &mut BigUint,
        total: &BigUint,
        (audience, rest): (Audience, Option<Duration>),
        control: &Control,
    ) -> Result<()> {
        let generations = |count: &BigUint| count.to_f64().unwrap_or(f64::MAX).min(1e100);
        let plan = self.referee.plan(generations(left), self.slots[0].holds_present);
        let (method, mut allowance) = plan.ok_or(self.tools.limits.exceeded())?;
        let (is_watched_leap, has_moved) = (rest.is_some() && method == Method::Hashlife, left != total);
        let (asked, longest) = match rest.map(|rest| rest.as_secs_f64()) {
            // With a frame in hand, a leap is put off when that frame is due.
            Some(rest) if is_watched_leap && has_moved => (self.leaps.next(left).0, rest),
            Some(_) if is_watched_leap => self.leaps.next(left),
            // Tiles count their last generation as they go, so they should know which that is.
            Some(rest) if method == Method::Tiles => {
                (left.clone().min(self.referee.tile_generations_in(rest).into()), 2.0 * rest)
            }
            Some(rest) => (left.clone(), rest),
            None => (left.clone(), f64::INFINITY),
        };
        (allowance.longest, allowance.audience) = (allowance.longest.min(longest), audience);
        allowance.earned *= ratio(&asked, left);
        let held = self.clear_the_way(method, control)?;
        // A viewer's progress is the generations that it can keep.
        let share = (1.0 - ratio(left, total), if rest.is_some() { 0.0 } else { ratio(&asked, total) });
        let (began, mut undone, mut loading, mut lost_at) = (Instant::now(), asked.clone(), None, None);
        let result = control.supervise(|| {
            let slot = &mut self.slots[slot_of(method)];
            let engine = match (&mut slot.engine, method) {
                (Some(engine), _) => engine,
                (none, Method::Tiles) if self.tools.bytes.is_some() => {
                    none.insert(Box::new(Blocks::new(self.tools.clone())))
                }
                (none, Method::Tiles) => none.insert(Box::new(Tiles::new(self.tools.clone()))),
                (none, Method::Hashlife) => none.insert(Box::new(Hashlife::new(self.tools.clone())?)),
                (none, Method::Dense(grid)) => none.insert(Box::new(Dense::new(self.tools.clone(), grid))),
            };
            if let Some(cells) = self.cells.as_ref().filter(|_| !slot.holds_present) {
                engine.load(cells, self.odd, &Turn::beside(control, held))?;
                (slot.holds_present, loading) = (true, Some(began.elapsed().as_secs_f64()));
            }
            let turn = Turn::limited(control, allowance, share, held);
            engine
                .advance(&mut undone, &turn)
                .inspect_err(|_| lost_at = turn.is_late().then(|| turn.progress() * generations(&asked)))
        });
        let (done, seconds) = (&asked - &undone, began.elapsed().as_secs_f64());
        if !done.is_zero() {
            self.slots[1 - slot_of(method)].holds_present = false;
            (self.cells, self.odd) = (None, self.odd ^ done.bit(0));
            *left -= &done;
        }
        match result {
            Ok(()) => {}
            Err(Error::Cancelled) => control.check()?,
            Err(Error::OutOfMemory { .. }) => return self.dismiss(method, control),
            Err(error) => return Err(error),
        }
        if is_watched_leap && lost_at.is_none() && (undone.is_zero() || !has_moved) {
            self.leaps.note(&asked, undone.is_zero().then_some(seconds - loading.unwrap_or(0.0)));
        }
        if self.referee.note(method, Outcome { generations: generations(&done), seconds, loading, lost_at }) {
            self.cells_within_limits(control)?;
        }
        Ok(())
    }

    /// Gets the present ready for an engine, and returns the memory that the other one keeps.
    fn clear_the_way(&mut self, method: Method, control: &Control) -> Result<u64> {
        if !self.slots[slot_of(method)].holds_present {
            self.cells_within_limits(control)?;
        }
        let other = &mut self.slots[1 - slot_of(method)];
        if other.bytes() > self.tools.limits.memory / IDLE_SHARE {
            *other = Slot::default();
        }
        Ok(other.bytes())
    }

    /// Drops an engine that has run out of memory, unless the other one was in its way.
    fn dismiss(&mut self, method: Method, control: &Control) -> Result<()> {
        self.cells_within_limits(control)?;
        if self.slots[1 - slot_of(method)].engine.is_none() {
            self.referee.rule_out(method);
        }
        self.slots = Default::default();
        Ok(())
    }
}

impl Slot {
    fn bytes(&self) -> u64 {
        self.engine.as_ref().map_or(0, |engine| engine.bytes())
    }
}
