//! The selection, the clipboard, and the ghost that a paste puts under the pointer.

use num_bigint::BigInt;

use super::{App, Effect};
use crate::format::{Format, library};
use crate::language::say;
use crate::pattern::{Cells, Pattern, Rect};

/// More cells than this are copied as a macrocell, which Golly pastes too.
const MOST_IN_RLE: u32 = 4_000_000;

impl App {
    pub(super) fn start_selecting(&mut self) {
        (self.ghost, self.pointer.will_select) = (None, true);
    }

    pub(super) fn select_all(&mut self) {
        self.document.selection = self.document.now.bounds.clone();
    }

    pub(super) fn copy(&mut self) {
        let Pattern { cells, rule, .. } = self.pattern();
        let cells =
            self.document.selection.as_ref().map_or_else(|| cells.clone(), |rect| cells.cropped(rect)).normalized();
        let pattern = Pattern { rule: rule.on(None), ..Pattern::of(Cells { tree: cells.tree, ..Cells::default() }) };
        let (population, mut text) = (pattern.population(), Vec::new());
        let is_flat = population <= MOST_IN_RLE.into() && Format::Rle.check(&pattern).is_ok();
        match pattern.write(&mut text, if is_flat { Format::Rle } else { Format::Macrocell }) {
            Ok(()) => {
                let count = self.language.number(&population);
                self.effects.push(Effect::Copy(String::from_utf8_lossy(&text).into()));
                self.tell(say!(self.language, "Cells copied: {count}", "Cellules copiées : {count}"));
            }
            Err(error) => self.complain(error),
        }
    }

    pub(super) fn cut(&mut self) {
        if self.document.selection.is_some() {
            self.copy();
        }
        self.delete();
    }

    pub(super) fn delete(&mut self) {
        match &self.document.selection {
            Some(rect) => self.edit(self.pattern().cells.without(&Cells::filled(rect))),
            None => self.tell(say!(
                self.language,
                "Select first, with Shift+drag",
                "Sélectionnez d'abord, avec Maj+glisser"
            )),
        }
    }

    pub(super) fn paste(&mut self, text: String) {
        if text.trim().is_empty() {
            return self.tell(say!(
                self.language,
                "The clipboard holds no text",
                "Le presse-papiers ne contient pas de texte"
            ));
        }
        match Pattern::read(text.as_bytes(), self.language.pick("clipboard", "presse-papiers")) {
            Ok(pattern) => self.pick_up(&pattern),
            Err(error) => self.complain(error),
        }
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
            self.tell(warning.clone());
        }
        self.ghost = Some(pattern.cells.normalized().centred_on(&BigInt::ZERO, &BigInt::ZERO));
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
        let grid = format!("{}×{}", grid.width, grid.height);
        self.complain(say!(
            self.language,
            "{width}×{height} cells do not fit on the {grid} grid; T changes the edges",
            "{width}×{height} cellules ne tiennent pas dans la grille de {grid} ; T change les bords"
        ));
        false
    }

    pub(super) fn place_ghost(&mut self) {
        if let Some(cells) = self.placed_ghost().filter(|cells| self.admits(cells)) {
            self.ghost = None;
            self.edit(self.pattern().cells.union(&cells));
        }
    }

    /// Turns or flips the ghost, or else the selection, or else every cell, about its middle.
    pub(super) fn transform(&mut self, change: impl Fn(&Cells) -> Cells) {
        if let Some(ghost) = &mut self.ghost {
            *ghost = change(ghost).centred_on(&BigInt::ZERO, &BigInt::ZERO);
            return;
        }
        let Some(rect) = self.document.selection.clone().or(self.document.now.bounds.clone()) else { return };
        let (frame, (x, y)) = (change(&Cells::filled(&rect)), rect.centre());
        let placed = self.pushed_inside(frame.centred_on(&x, &y));
        let turned =
            change(&self.pattern().cells.cropped(&rect)).moved(&(&placed.x - &frame.x), &(&placed.y - &frame.y));
        if self.admits(&turned) {
            self.edit(self.pattern().cells.without(&Cells::filled(&rect)).union(&turned));
            self.document.selection = self.document.selection.take().and(placed.bounds());
        }
    }
}
