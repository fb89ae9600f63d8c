//! Tells guns from puffers, among patterns whose population grows in step with time.
//!
//! Both have an engine: a part that comes back, in place or further on, and that goes on growing
//! when it is cut out and left alone.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::cycle::fingerprint;
use super::object::{Isolator, Motion, Object};
use super::probe::{Probe, State};
use super::shape::{Point, block, clusters, moved, normalized};
use crate::pattern::{Cells, Rect};

/// The most cells that are searched for the ships that a gun emits.
const MOST_CELLS: usize = 200_000;
/// The longest period of an emitted ship.
const LONGEST_SHIP: u64 = 1024;

fn widened(rect: &Rect, margin: u64) -> Rect {
    Rect::new(&rect.x - margin, &rect.y - margin, &rect.width + 2 * margin, &rect.height + 2 * margin)
}

fn shifted(rect: &Rect, (right, down): Point, times: u64) -> Rect {
    Rect { x: &rect.x + BigInt::from(right) * times, y: &rect.y + BigInt::from(down) * times, ..rect.clone() }
}

fn side(rect: &Rect) -> Option<u64> {
    (&rect.width).max(&rect.height).to_u64()
}

/// Whether what is in `window` is back, with this motion, after so many periods.
fn returns(probe: &mut Probe, state: &State, window: &Rect, motion: Motion, laps: u64) -> Option<bool> {
    let later = probe.after(state, motion.period.checked_mul(laps)?)?;
    Some(later.cells.cut_out(&shifted(window, motion.shift, laps)).same_tree(&state.cells.cut_out(window)))
}

/// The period of what is left in the place where the pattern started.
pub fn home_period(probe: &mut Probe, late: &State) -> Option<u64> {
    let home = widened(&probe.start().cells.bounds()?, 2);
    let in_place = |period| Motion { period, shift: (0, 0) };
    let view = |state: &State| fingerprint(&state.cells.cut_out(&home));
    // Guns that are built for hashlife have a power of two for a period, often a large one.
    let mut period = late.age / 4;
    if returns(probe, late, &home, in_place(period), 1)? && returns(probe, late, &home, in_place(period), 3)? {
        while period > 1 && returns(probe, late, &home, in_place(period / 2), 1)? {
            period /= 2;
        }
        return Some(period);
    }
    let period = probe.period_of(late, 1 << 22, 1024, view)?;
    (returns(probe, late, &home, in_place(period), 1)? && returns(probe, late, &home, in_place(period), 1000)?)
        .then_some(period)
}

/// The gun alone, if what stays at home keeps the population growing when all else is removed.
///
/// A cut may break a ship, and the debris may break the gun, so several cuts are tried.
pub fn isolated_gun(probe: &mut Probe, late: &State, period: u64) -> Option<Option<State>> {
    let home = probe.start().cells.bounds()?;
    let laps = (64 * side(&home)? + 4096).div_ceil(period).max(8).next_power_of_two();
    let in_phase = probe.after(late, period - late.age % period)?;
    for state in [in_phase.clone(), probe.after(&in_phase, period / 3)?, probe.after(&in_phase, period * 2 / 3)?] {
        for margin in [0, 3, 10, 30] {
            let gun = state.with(state.cells.cut_out(&widened(&home, margin)));
            let later = probe.after(&gun, period.checked_mul(laps)?)?;
            let latest = probe.after(&later, period * laps)?;
            if latest.population() > later.population()
                && later.cells.cut_out(&home).same_tree(&state.cells.cut_out(&home))
            {
                return Some(Some(gun));
            }
        }
    }
    Some(None)
}

/// The ships at the head of a gun's streams, each with its code if it is small enough to have one.
pub fn emitted(probe: &mut Probe, gun: &State, period: u64) -> Option<Vec<(Motion, Option<Arc<Object>>)>> {
    let home = probe.start().cells.bounds().filter(|_| probe.pattern().rule.is_binary())?;
    let state = probe.after(gun, (64 * side(&home)? + 4096).max(4 * period).next_multiple_of(2))?;
    let mut points = state.cells.without(&Cells::filled(&widened(&home, 40))).points(MOST_CELLS)?;
    points.sort_unstable();
    let isolator = Isolator::new(&probe.pattern().rule, (&probe.pattern().generation + state.age).bit(0));
    let mut heads: Vec<Point> = block()
        .filter(|&way| way != (0, 0))
        .filter_map(|(dx, dy)| points.iter().copied().max_by_key(|(x, y)| x * dx + y * dy))
        .collect();
    let mut ships: Vec<(Motion, Option<Arc<Object>>)> = Vec::new();
    for reach in [2, 4, 8, 12, 16, 24, 32, 48, 64] {
        let is_near_head = |&(x, y): &Point| heads.iter().any(|head| (x - head.0).abs().max((y - head.1).abs()) < 600);
        let near: Vec<Point> = points.iter().copied().filter(is_near_head).collect();
        for cluster in clusters(&near, reach) {
            if !heads.iter().any(|head| cluster.binary_search(head).is_ok()) {
                continue;
            }
            let alone = state.with(Cells::from_points(cluster.iter().copied()));
            let Some(motion) = probe.recurrence(&alone, LONGEST_SHIP, 128) else { continue };
            // A part of a larger ship may be a ship too, but it would not keep its course.
            let expected = Cells::from_points(moved(&cluster, (motion.shift.0 * 1000, motion.shift.1 * 1000)));
            if !expected.without(&probe.after(&state, motion.period * 1000)?.cells).is_empty() {
                continue;
            }
            heads.retain(|head| cluster.binary_search(head).is_err());
            let object = (cluster.len() <= 2000)
                .then(|| isolator.object(&normalized(&cluster).1, motion.period as usize))
                .flatten()
                .map(Arc::new);
            let code = |object: &Option<Arc<Object>>| object.as_ref().map(|object| object.apgcode.clone());
            if motion.travels() && !ships.iter().any(|(_, known)| code(known) == code(&object)) {
                ships.push((motion, object));
            }
        }
    }
    Some(ships)
}

/// The first and last live cell on each side of the bounds.
fn extremes(cells: &Cells) -> Option<Vec<Point>> {
    let all = cells.bounds()?;
    let sides = [
        Rect::new(all.x.clone(), all.y.clone(), 1u32, all.height.clone()),
        Rect::new(all.right() - 1, all.y.clone(), 1u32, all.height.clone()),
        Rect::new(all.x.clone(), all.y.clone(), all.width.clone(), 1u32),
        Rect::new(all.x.clone(), all.bottom() - 1, all.width.clone(), 1u32),
    ];
    let ends = |side: &Rect| {
        let on_side = cells.cropped(side).bounds()?;
        Some([
            (on_side.x.to_i64()?, on_side.y.to_i64()?),
            (on_side.right().to_i64()? - 1, on_side.bottom().to_i64()? - 1),
        ])
    };
    Some(sides.iter().map(ends).collect::<Option<Vec<_>>>()?.concat())
}

/// The period and displacement of a moving engine, which is at one of the pattern's extremes.
pub fn puffer_motion(probe: &mut Probe, late: &State) -> Option<Motion> {
    let reach = side(&probe.start().cells.bounds()?)?.max(40) + 20;
    let mut heads = extremes(&late.cells)?;
    heads.sort_unstable();
    heads.dedup();
    for (x, y) in heads {
        let window = widened(&Rect::new(x, y, 1u32, 1u32), reach);
        let engine = late.with(late.cells.cut_out(&window));
        let later = probe.after(&engine, (64 * reach).next_power_of_two())?;
        if probe.after(&later, later.age - engine.age)?.population() < later.population() * 1.3 {
            continue;
        }
        // The window follows this extreme from one generation to the next.
        let Some(index) = extremes(&late.cells)?.iter().position(|&head| head == (x, y)) else { continue };
        let around = |state: &State| {
            let head = *extremes(&state.cells)?.get(index)?;
            Some((
                head,
                fingerprint(&state.cells.cut_out(&widened(&Rect::new(head.0, head.1, 1u32, 1u32), reach)).at_origin()),
            ))
        };
        let Some(period) = probe.period_of(late, 1 << 16, 320, |state| around(state).map(|(_, view)| view)) else {
            continue;
        };
        let (head, _) = around(&probe.after(late, period)?)?;
        let motion = Motion { period, shift: (head.0 - x, head.1 - y) };
        if motion.travels() && returns(probe, late, &window, motion, 1)? && returns(probe, late, &window, motion, 16)? {
            return Some(motion);
        }
    }
    None
}
