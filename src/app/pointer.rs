//! The mouse: clicks on the interface, and drags that draw, select or pan.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::{App, Command, MouseButton, Panel};
use crate::language::say;
use crate::pattern::{Cells, Rect};

type Cell = (BigInt, BigInt);

enum Drag {
    /// The latest cell, and whether the stroke makes cells alive.
    Draw(Cell, bool),
    /// The first corner.
    Select(Cell),
    Pan,
}

/// The state of the mouse.
#[derive(Default)]
pub struct Pointer {
    /// Its pixel, while it is in the window or dragging.
    pub at: Option<(i32, i32)>,
    /// Whether the next drag selects, for those who use the mouse alone.
    pub will_select: bool,
    drag: Option<Drag>,
}

impl Pointer {
    /// Whether a button is held.
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Whether a stroke is under way. Time waits for its end.
    pub fn is_drawing(&self) -> bool {
        matches!(self.drag, Some(Drag::Draw(..)))
    }
}

impl App {
    fn is_on_grid(&self, (x, y): &Cell) -> bool {
        self.pattern()
            .rule
            .grid
            .is_none_or(|grid| Rect::of_grid(&grid).contains(&Rect::new(x.clone(), y.clone(), 1u32, 1u32)))
    }

    /// The cell under the pointer, if single cells can be told apart.
    pub(super) fn hovered_cell(&self) -> Option<Cell> {
        let at = self
            .pointer
            .at
            .filter(|&at| self.view.field.contains(at) && self.view.port.shift == 0 && self.panel.is_none())?;
        Some(self.view.port.cell_at(at)).filter(|cell| self.is_on_grid(cell))
    }

    /// What a click on the interface would do.
    pub(super) fn command_under_pointer(&self) -> Option<Command> {
        let at = self.pointer.at?;
        self.hotspots.iter().rfind(|(area, _)| area.contains(at))?.1.clone()
    }

    pub(super) fn press(&mut self, button: MouseButton) {
        let Some(at) = self.pointer.at else { return };
        self.pointer.drag = None;
        if self.hotspots.iter().any(|(area, _)| area.contains(at)) {
            return self
                .command_under_pointer()
                .filter(|_| button != MouseButton::Pan)
                .into_iter()
                .for_each(|command| self.perform(command));
        }
        match button {
            MouseButton::Pan => self.pointer.drag = Some(Drag::Pan),
            _ if matches!(self.panel, Some(Panel::Help | Panel::Library | Panel::Identity(_))) => {
                self.perform(Command::Cancel)
            }
            _ if self.panel.is_some() => {}
            _ if self.ghost.is_some() => self.place_ghost(),
            _ if std::mem::take(&mut self.pointer.will_select) || button == MouseButton::Select => {
                self.pointer.drag = Some(Drag::Select(self.view.port.cell_at(at)));
                self.pointer_moved(at);
            }
            _ if self.view.port.shift > 0 => self.tell(say!(self.language, "Zoom in to draw", "Zoomez pour dessiner")),
            _ => self.hovered_cell().into_iter().for_each(|cell| {
                let alive = !self.pattern().cells.get(&cell.0, &cell.1);
                self.remember();
                self.stroke(&cell, &cell, alive);
                self.pointer.drag = Some(Drag::Draw(cell, alive));
            }),
        }
    }

    pub(super) fn release(&mut self) {
        self.pointer.drag = None;
    }

    pub(super) fn pointer_left(&mut self) {
        self.pointer.at.take_if(|_| self.pointer.drag.is_none());
    }

    pub(super) fn pointer_moved(&mut self, at: (i32, i32)) {
        let (before, field) = (self.pointer.at.replace(at).unwrap_or(at), self.view.field);
        let cell = self.view.port.cell_at((at.0.min(field.width - 1).max(0), at.1.min(field.height - 1).max(0)));
        self.pointer.drag = match self.pointer.drag.take() {
            Some(Drag::Pan) => {
                self.view.pan(before.0 - at.0, before.1 - at.1);
                Some(Drag::Pan)
            }
            Some(Drag::Select(corner)) => {
                self.document.selection = self.between(&corner, &cell);
                Some(Drag::Select(corner))
            }
            Some(Drag::Draw(last, alive)) if self.view.port.shift == 0 => {
                let cell = self.view.port.cell_at(at);
                if cell != last {
                    self.stroke(&last, &cell, alive);
                }
                Some(Drag::Draw(cell, alive))
            }
            _ => None,
        };
    }

    /// The rectangle with these two dots at its corners, as far as it is on the grid.
    fn between(&self, first: &Cell, second: &Cell) -> Option<Rect> {
        let (dot, grid) =
            (BigInt::from(1) << self.view.port.shift, self.pattern().rule.grid.as_ref().map(Rect::of_grid));
        let span = |a: &BigInt, b: &BigInt, limits: Option<(BigInt, BigInt)>| {
            let (low, high) = (a.min(b).clone(), a.max(b) + &dot);
            let (low, high) =
                limits.map_or((low.clone(), high.clone()), |(least, most)| (low.max(least), high.min(most)));
            Some(high - &low).filter(BigInt::is_positive).map(|length| (low, length.into_parts().1))
        };
        let (x, width) = span(&first.0, &second.0, grid.as_ref().map(|grid| (grid.x.clone(), grid.right())))?;
        let (y, height) = span(&first.1, &second.1, grid.as_ref().map(|grid| (grid.y.clone(), grid.bottom())))?;
        Some(Rect::new(x, y, width, height))
    }

    /// Sets every visible cell on a line, so that a fast stroke has no gaps.
    fn stroke(&mut self, from: &Cell, to: &Cell, alive: bool) {
        // Only a view that jumps during a stroke puts its ends further apart than this.
        let short = |length: BigInt| length.to_i16().map(i64::from);
        let (right, down) = short(&from.0 - &to.0).zip(short(&from.1 - &to.1)).unwrap_or_default();
        let steps = right.abs().max(down.abs()).max(1);
        let along = |length: i64, step: i64| (2 * length * step + steps).div_euclid(2 * steps);
        let mut line =
            Cells::from_points((0..=steps).map(|step| (along(right, step), along(down, step)))).moved(&to.0, &to.1);
        for limit in self.pattern().rule.grid.as_ref().map(Rect::of_grid).into_iter().chain([self.view.visible()]) {
            line = line.cropped(&limit);
        }
        let cells = &self.pattern().cells;
        self.redraw(self.document.now.with_cells(if alive { cells.union(&line) } else { cells.without(&line) }));
    }
}
