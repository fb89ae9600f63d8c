//! Hands the cells from one engine to the other as the referee says, and keeps each turn short for a viewer.

use std::sync::Arc;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::contract::Allowance;
use super::grid::Dense;
use super::hashlife::Hashlife;
use super::referee::{Method, Outcome, Referee};
use super::{Engine, Tiles, Tools, Turn};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::number::ratio;
use crate::pattern::Cells;

/// An engine that is not at work stays if it takes no more than this share of the memory.
const IDLE_SHARE: u64 = 4;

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
        if odd == self.odd && self.cells.as_ref().is_some_and(|old| old.root == cells.root && old.same_frame(&cells)) {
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
        let turn = Turn::limited(control, Allowance::ENDLESS, (0.0, 0.0), held);
        self.ask(|_| Ok(()), |engine| engine.make_room_for_cells(&turn))?;
        control.supervise(|| Ok(self.cells()))
    }

    /// Advances by `left` generations, and takes those that it has done off `left`, even if it fails.
    ///
    /// With `patience`, it returns as soon as it can once that time has passed and it has moved.
    pub fn advance(&mut self, left: &mut BigUint, patience: Option<Duration>, control: &Control) -> Result<()> {
        let (total, began) = (left.clone(), Instant::now());
        self.referee.begin();
        while !left.is_zero() {
            control.check()?;
            let rest = patience.map(|patience| patience.saturating_sub(began.elapsed()));
            if rest == Some(Duration::ZERO) && *left != total {
                return Ok(());
            }
            self.take_turn(left, &total, rest, control)?;
        }
        self.leaps.is_bold = true;
        Ok(())
    }

    fn take_turn(
        &mut self,
        left: &mut BigUint,
        total: &BigUint,
        rest: Option<Duration>,
        control: &Control,
    ) -> Result<()> {
        let generations = |count: &BigUint| count.to_f64().unwrap_or(f64::MAX).min(1e100);
        let plan = self.referee.plan(generations(left), self.slots[0].holds_present);
        let (method, mut allowance) = plan.ok_or(self.tools.limits.exceeded())?;
        let is_watched_leap = rest.is_some() && method == Method::Hashlife;
        let (asked, longest) = match rest {
            Some(_) if is_watched_leap => self.leaps.next(left),
            Some(rest) => (left.clone(), rest.as_secs_f64()),
            None => (left.clone(), f64::INFINITY),
        };
        allowance.longest = allowance.longest.min(longest);
        allowance.earned *= ratio(&asked, left);
        let held = self.clear_the_way(method, control)?;
        // A viewer's progress is the generations that it can keep.
        let share = (1.0 - ratio(left, total), if rest.is_some() { 0.0 } else { ratio(&asked, total) });
        let turn = Turn::limited(control, allowance, share, held);

        let (mut undone, mut loading) = (asked.clone(), None);
        let result = control.supervise(|| {
            let slot = &mut self.slots[slot_of(method)];
            let engine = match (&mut slot.engine, method) {
                (Some(engine), _) => engine,
                (none, Method::Tiles) => none.insert(Box::new(Tiles::new(self.tools.clone()))),
                (none, Method::Hashlife) => none.insert(Box::new(Hashlife::new(self.tools.clone())?)),
                (none, Method::Dense(grid)) => none.insert(Box::new(Dense::new(self.tools.clone(), grid))),
            };
            if let Some(cells) = self.cells.as_ref().filter(|_| !slot.holds_present) {
                engine.load(cells, self.odd, &turn)?;
                (slot.holds_present, loading) = (true, Some(turn.seconds()));
            }
            engine.advance(&mut undone, &turn)
        });
        let (done, seconds) = (&asked - &undone, turn.seconds());
        if !done.is_zero() {
            self.slots[1 - slot_of(method)].holds_present = false;
            (self.cells, self.odd) = (None, self.odd ^ done.bit(0));
            *left -= &done;
        }
        let is_late = result.is_err() && seconds > turn.time_won();
        match result {
            Ok(()) => {}
            Err(Error::Cancelled) => control.check()?,
            Err(Error::OutOfMemory { .. }) => return self.dismiss(method, control),
            Err(error) => return Err(error),
        }
        if is_watched_leap && !is_late {
            self.leaps.note(&asked, undone.is_zero().then_some(seconds));
        }
        if self.referee.note(method, Outcome { generations: generations(&done), seconds, loading, is_late }) {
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
        if self.cells.is_none() {
            // Even if this fails, the engine must not go on from where it broke off.
            _ = self.cells_within_limits(&Control::default());
            self.cells();
        }
        if self.slots[1 - slot_of(method)].engine.is_none() {
            self.referee.rule_out(method);
        }
        self.slots = Default::default();
        control.check()
    }
}

impl Slot {
    fn bytes(&self) -> u64 {
        self.engine.as_ref().map_or(0, |engine| engine.bytes())
    }
}

/// The length of hashlife's leaps when someone watches: as long as they can be with a frame every second.
///
/// A leap that takes too long is given up. Its results so far are remembered, so little is lost.
struct Leaps {
    /// Whether to try the whole way at once, which is the cheapest if it is quick.
    is_bold: bool,
    /// Otherwise a leap is 2 to this power.
    power: u64,
}

impl Leaps {
    /// The kernel goes 2^4 generations at once, so shorter leaps are no quicker.
    const LEAST_POWER: u64 = 4;
    /// The seconds under which a leap may double, and after which it is given up.
    const QUICK: f64 = 0.22;
    const TOO_LONG: f64 = 0.7;

    fn new() -> Self {
        Self { is_bold: true, power: Self::LEAST_POWER }
    }

    /// The next leap, and the seconds that it may take.
    fn next(&self, left: &BigUint) -> (BigUint, f64) {
        let usual = BigUint::from(1u32) << self.power;
        match &usual {
            _ if self.is_bold && *left > usual => (left.clone(), Self::QUICK),
            _ if self.power == Self::LEAST_POWER => (usual.min(left.clone()), f64::INFINITY),
            _ => (usual.min(left.clone()), Self::TOO_LONG),
        }
    }

    /// Notes how long a leap took, or that it was given up.
    fn note(&mut self, leap: &BigUint, seconds: Option<f64>) {
        let (power, was_bold) = (leap.bits() - 1, std::mem::take(&mut self.is_bold));
        self.power = match seconds {
            None if was_bold && power >= self.power => self.power,
            None => power.saturating_sub(2),
            // Counts of thousands of digits cannot be reached one bit at a time.
            Some(seconds) if seconds < Self::QUICK => self.power.max(power + 1 + power.saturating_sub(64) / 2),
            Some(_) => power,
        }
        .max(Self::LEAST_POWER);
    }
}
