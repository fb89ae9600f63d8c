//! The selection, the clipboard, and the ghost that a paste puts under the pointer.

use num_bigint::BigInt;

use super::{App, Effect};
use crate::control::stage;
use crate::format::{Format, library};
use crate::language::say;
use crate::pattern::{Cells, Pattern, Rect};

/// More cells than this are copied as a macrocell, which Golly pastes too.
const MOST_IN_RLE: u32 = 4_000_000;

const PASTING: [&str; 2] = ["Pasting", "Collage"];
const TURNING: [&str; 2] = ["Turning", "Rotation"];

/// A turn or a flip, as one mirror image after another.
type Mirrors = &'static [fn(&Cells) -> Cells];

impl App {
    pub(super) fn start_selecting(&mut self) {
        (self.ghost, self.pointer.will_select) = (None, true);
    }

    pub(super) fn select_all(&mut self) {
        self.document.selection = self.document.now.bounds.clone();
    }

    pub(super) fn copy(&mut self, then_delete: bool) {
        let (Pattern { cells, rule, .. }, selection) = (self.pattern().clone(), self.document.selection.clone());
        let work = move || {
            let cells =
                stage(0, 2, || selection.as_ref().map_or(cells.clone(), |rect| cells.cropped(rect)).normalized());
            let pattern = Pattern { rule: rule.on(None), ..Pattern::of(cells.at_origin()) };
            let (population, mut text) = (pattern.population(), Vec::new());
            let is_flat = population <= MOST_IN_RLE.into() && Format::Rle.check(&pattern).is_ok();
            stage(1, 2, || pattern.write(&mut text, if is_flat { Format::Rle } else { Format::Macrocell }))?;
            Ok((population, String::from_utf8(text).unwrap_or_default()))
        };
        self.delegate(["Copying", "Copie"], work, move |app, (population, text)| {
            let count = app.language.number(&population);
            app.effects.push(Effect::Copy(text));
            app.tell(say!(app.language, "Cells copied: {count}", "Cellules copiées : {count}"));
            if then_delete {
                app.delete();
            }
        });
    }

    pub(super) fn cut(&mut self) {
        if self.document.selection.is_some() { self.copy(true) } else { self.delete() }
    }

    pub(super) fn delete(&mut self) {
        let Some(rect) = self.document.selection.clone() else {
            return self.tell(say!(
                self.language,
                "Select first, with Shift+drag",
                "Sélectionnez d'abord, avec Maj+glisser"
            ));
        };
        let now = self.document.now.clone();
        let work = move || Ok(now.with_cells(now.pattern.cells.without(&Cells::filled(&rect))));
        self.delegate(["Deleting", "Suppression"], work, Self::edit);
    }

    pub(super) fn paste(&mut self, text: String) {
        if text.trim().is_empty() {
            return self.tell(say!(
                self.language,
                "The clipboard holds no text",
                "Le presse-papiers ne contient pas de texte"
            ));
        }
        let name = self.language.pick("clipboard", "presse-papiers");
        let work = move || stage(0, 1, || Pattern::read_text(&text, name));
        self.delegate(PASTING, work, |app, pattern| app.pick_up(&pattern));
    }

    pub(super) fn stamp(&mut self, index: usize) {
        self.pick_up(&library::ENTRIES[index].pattern());
    }

    fn pick_up(&mut self, pattern: &Pattern) {
        self.show(None);
        self.note = None;
        if pattern.cells.is_empty() {
            return self.tell(say!(self.language, "That pattern has no cells", "Ce motif n'a aucune cellule"));
        }
        let (ours, theirs) = (&self.pattern().rule.notation, crate::error::excerpt(&pattern.rule.notation));
        if pattern.names_rule && pattern.rule.table != self.pattern().rule.table {
            self.tell(say!(
                self.language,
                "This pattern is for {theirs}, not {ours}",
                "Ce motif est fait pour {theirs}, pas pour {ours}"
            ));
        } else if let Some(warning) = pattern.warnings.first() {
            self.tell(warning.shown(self.language));
        }
        self.ghost = Some(pattern.cells.centred_on(&BigInt::ZERO, &BigInt::ZERO));
    }

    /// The ghost where a click would put it: under the pointer, pushed inside the grid.
    pub(super) fn placed_ghost(&self) -> Option<Cells> {
        let field = self.view.field;
        let (x, y) = self
            .view
            .port
            .cell_at(self.pointer.at.filter(|&at| field.contains(at)).unwrap_or((field.width / 2, field.height / 2)));
        Some(self.pushed_inside(self.ghost.as_ref()?.moved(&x, &y)))
    }

    fn pushed_inside(&self, cells: Cells) -> Cells {
        let Some((grid, bounds)) =
            self.pattern().rule.grid.as_ref().and_then(|grid| Some((Rect::of_grid(grid), cells.bounds()?)))
        else {
            return cells;
        };
        let push = |least: BigInt, most: BigInt| least.max(most.min(BigInt::ZERO));
        cells.moved(
            &push(&grid.x - &bounds.x, grid.right() - bounds.right()),
            &push(&grid.y - &bounds.y, grid.bottom() - bounds.bottom()),
        )
    }

    /// Whether these cells are on the grid. If not, the bar says so.
    fn admits(&mut self, cells: &Cells) -> bool {
        let Some((grid, bounds)) =
            self.pattern().rule.grid.zip(cells.bounds()).filter(|(grid, bounds)| !Rect::of_grid(grid).contains(bounds))
        else {
            return true;
        };
        let [width, height] = [&bounds.width, &bounds.height].map(|side| self.language.number(side));
        let grid = grid.sides_in_words().join("×");
        self.alarm(say!(
            self.language,
            "{width}×{height} cells do not fit on the {grid} grid; T changes the edges",
            "{width}×{height} cellules ne tiennent pas dans la grille de {grid} ; T change les bords"
        ));
        false
    }

    pub(super) fn place_ghost(&mut self) {
        if let Some(cells) = self.placed_ghost().filter(|cells| self.admits(cells)) {
            let now = self.document.now.clone();
            let work = move || Ok(now.with_cells(stage(0, 1, || now.pattern.cells.union(&cells))));
            self.delegate(PASTING, work, |app, state| {
                app.ghost = None;
                app.edit(state);
            });
        }
    }

    /// Turns or flips the ghost, or else the selection, or else every cell, about its middle.
    pub(super) fn transform(&mut self, mirrors: Mirrors) {
        if let Some(ghost) = self.ghost.clone() {
            let work = move || Ok(reflected(ghost.clone(), mirrors, 0).centred_on(&BigInt::ZERO, &BigInt::ZERO));
            return self.delegate(TURNING, work, |app, ghost| app.ghost = Some(ghost));
        }
        let Some(rect) = self.document.selection.clone().or(self.document.now.bounds.clone()) else { return };
        let (frame, (x, y), now) =
            (reflected(Cells::filled(&rect), mirrors, 0), rect.centre(), self.document.now.clone());
        let placed = self.pushed_inside(frame.centred_on(&x, &y));
        let (right, down) = (&placed.x - &frame.x, &placed.y - &frame.y);
        let work = move || {
            let (cells, last) = (&now.pattern.cells, mirrors.len() as u32);
            let turned = reflected(cells.cropped(&rect), mirrors, 1).moved(&right, &down);
            let all = stage(last, last + 1, || cells.without(&Cells::filled(&rect)).union(&turned));
            Ok((turned, now.with_cells(all)))
        };
        self.delegate(TURNING, work, move |app, (turned, state)| {
            if app.admits(&turned) {
                app.edit(state);
                app.document.selection = app.document.selection.take().and(placed.bounds());
            }
        });
    }
}

/// Each mirror image is a stage of the work, before so many others.
fn reflected(cells: Cells, mirrors: Mirrors, later_stages: u32) -> Cells {
    let stages = mirrors.len() as u32 + later_stages;
    mirrors.iter().zip(0..).fold(cells, |cells, (mirror, index)| stage(index, stages, || mirror(&cells)))
}
