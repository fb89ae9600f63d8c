//! Changes to the pattern as a whole: its cells, its rule and its edges. Each can be undone.

use std::sync::Arc;

use num_bigint::BigInt;

use super::snapshot::Snapshot;
use super::timeline::Timeline;
use super::{App, Document, Panel, Question};
use crate::control::stage;
use crate::language::say;
use crate::pattern::{Cells, Pattern, Rect};
use crate::rule::{Edges, Grid, Rule};

impl App {
    /// Changes the present, as part of the latest undo step.
    pub(super) fn amend(&mut self, state: Arc<Snapshot>) {
        let budget = self.history_budget();
        self.document.now = state;
        self.document.timeline.record(&self.document.now, true, budget);
        self.restart_play();
    }

    /// Changes the cells by the user's hand, as part of the latest undo step.
    pub(super) fn redraw(&mut self, state: Arc<Snapshot>) {
        self.document.is_unsaved = state.bounds.is_some();
        self.amend(state);
    }

    /// Changes the cells by the user's hand, as an undo step.
    pub(super) fn edit(&mut self, state: Arc<Snapshot>) {
        self.remember();
        self.redraw(state);
    }

    /// Begins another history.
    pub(super) fn replace(&mut self, now: Arc<Snapshot>, is_fresh: bool) {
        self.remember();
        self.note = None;
        if self.document.is_unsaved {
            self.mention_undo();
        }
        self.document = Document { timeline: Timeline::new(&now), now, selection: None, is_unsaved: false, is_fresh };
        self.play.populations.clear();
        self.play.doubling = None;
        self.restart_play();
    }

    fn mention_undo(&mut self) {
        self.tell(say!(self.language, "Ctrl+Z brings your drawing back", "Ctrl+Z rétablit votre dessin"));
    }

    pub(super) fn reset(&mut self) {
        let timeline = &self.document.timeline;
        let start = timeline.start().followed_by(timeline.start().pattern.under(&self.pattern().rule));
        if timeline.last_edit().generation() > start.generation() {
            self.remember();
            self.mention_undo();
        }
        self.pause();
        self.amend(start);
        self.follow();
    }

    pub(super) fn randomise(&mut self) {
        let rule = if self.document.is_fresh { self.pattern().rule.clone() } else { self.settings.fresh_rule() };
        // With a seed, the series of random starts is the same every time.
        self.play.randoms += 1;
        let (settings, seed) =
            (self.settings.clone(), self.settings.seed.map(|seed| seed.wrapping_add(self.play.randoms)));
        let work = move || stage(0, 1, || settings.random(&rule, seed)).map(Snapshot::new);
        self.delegate(["Filling", "Remplissage"], work, |app, start| {
            app.replace(start, true);
            app.fit();
        });
    }

    pub(super) fn clear(&mut self) {
        self.pause();
        self.replace(
            Snapshot::new(Pattern { rule: self.pattern().rule.clone(), names_rule: true, ..Pattern::default() }),
            self.document.is_fresh,
        );
        if self.view.is_fitting {
            self.fit();
        }
    }

    /// Dead edges, then a torus, then the plane.
    pub(super) fn next_edges(&mut self) {
        let rule = self.pattern().rule.clone();
        let grid = match rule.grid {
            Some(grid) if grid.edges == Edges::Dead => Some(Grid { edges: Edges::Torus, ..grid }),
            Some(_) => None,
            None => {
                let (width, height) = self.view.last_grid.unwrap_or(self.settings.size);
                Some(Grid { width, height, edges: Edges::Dead })
            }
        };
        let (cells, rule) = (self.cells_on(grid), rule.on(grid));
        if cells.population() == self.document.now.population {
            self.change_rule(rule, cells);
        } else {
            self.pause();
            self.show(Some(Panel::Question(Question::Cut(rule, cells))));
        }
    }

    /// The cells that a grid keeps: in place, or centred if that keeps more.
    pub(super) fn cells_on(&self, grid: Option<Grid>) -> Cells {
        let cells = &self.pattern().cells;
        match (grid.as_ref().map(Rect::of_grid), &self.document.now.bounds) {
            (Some(grid), Some(bounds)) if !grid.contains(bounds) => {
                let (in_place, centred) =
                    (cells.cropped(&grid), cells.centred_on(&BigInt::ZERO, &BigInt::ZERO).cropped(&grid));
                if centred.population() > in_place.population() { centred } else { in_place }
            }
            _ => cells.clone(),
        }
    }

    /// `cells` are on the rule's grid.
    pub(super) fn change_rule(&mut self, rule: Rule, cells: Cells) {
        let size = |rule: &Rule| rule.grid.map(|grid| (grid.width, grid.height));
        let is_other_grid = rule.grid.is_some() && size(&rule) != size(&self.pattern().rule);
        self.view.last_grid = size(&self.pattern().rule).or(self.view.last_grid);
        self.remember();
        self.amend(self.document.now.followed_by(Pattern { cells, rule, names_rule: true, ..self.pattern().clone() }));
        if is_other_grid {
            self.document.selection = None;
            self.fit();
        }
    }
}
