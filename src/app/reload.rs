//! Applies a config that was saved while the app runs. Only the keys that changed take effect.

use std::time::Duration;

use super::chores::Input;
use super::{App, Effect};
use crate::config::Settings;
use crate::error::Fault;
use crate::language::say;
use crate::render::Font;
use crate::rule::Edges;

/// The time between two looks at the config file.
const INTERVAL: Duration = Duration::from_millis(100);

impl App {
    pub(super) fn reload_config(&mut self) {
        if self.clock < self.next_config_look {
            return;
        }
        self.next_config_look = self.clock + INTERVAL;
        match self.source.reload() {
            Some(Ok(settings)) => self.receive(Input::Settings(settings.into())),
            Some(Err(error)) => {
                (self.config_fault, self.note, self.needs_drawing) =
                    (Some(Fault::from(error).shown(self.language)), None, true)
            }
            None => {}
        }
    }

    /// Takes new settings, and keeps the pattern.
    pub(super) fn apply(&mut self, settings: Settings) {
        let old_size = self.wanted_size();
        let old = std::mem::replace(&mut self.settings, settings);
        (self.config_fault, self.language, self.font) =
            (None, self.settings.language(), Font::new(self.settings.scale * self.view.screen.density));
        self.tell(say!(self.language, "Config applied", "Configuration appliquée"));
        if self.settings.speed != old.speed {
            self.play.pace.set_speed(self.settings.speed, self.clock);
        }
        self.shows_lines |= self.settings.colors.grid != old.colors.grid;
        self.apply_rule(&old);

        let size = self.wanted_size();
        let is_other_field = (self.settings.size, self.settings.cell_size, self.settings.rule.grid)
            != (old.size, old.cell_size, old.rule.grid);
        if is_other_field {
            (self.view.is_fitting, self.view.fills, self.view.last_grid) = (true, false, None);
        }
        // A window that the user has sized is left alone, unless the grid itself has changed.
        let resizes = size != self.view.size && (is_other_field || old_size == self.view.size);
        self.resize(if resizes { size } else { self.view.size });
        self.effects.extend(resizes.then_some(Effect::Resize));
    }

    fn apply_rule(&mut self, old: &Settings) {
        let (new, now) = (&self.settings, &self.pattern().rule);
        let grid = if (new.edges, new.rule.grid) != (old.edges, old.rule.grid) {
            new.grid_for(new.rule.grid, self.document.is_fresh.then_some(Edges::Dead))
        } else if new.size != old.size && new.rule.grid.is_none() {
            let plain = |edges| if edges == Edges::Dead { edges } else { Edges::Torus };
            now.grid.map(|grid| crate::rule::Grid { width: new.size.0, height: new.size.1, edges: plain(grid.edges) })
        } else {
            now.grid
        };
        let rule = if new.rule.notation == old.rule.notation { now } else { &new.rule }.on(grid);
        if rule != *now {
            let cells = self.cells_on(grid);
            let cut = &self.document.now.population - cells.population();
            if cut.bits() > 0 {
                let cut = self.language.number(&cut);
                self.tell(say!(
                    self.language,
                    "Cells cut off: {cut}; Ctrl+Z brings them back",
                    "Cellules supprimées : {cut} ; Ctrl+Z les rétablit"
                ));
            }
            rule.caveat().into_iter().for_each(|caveat| self.complain(caveat));
            self.change_rule(rule, cells);
        }
    }
}
