//! What the bar says, and the buttons that come with a selection.

use num_bigint::BigUint;
use num_traits::{FromPrimitive, Zero};

use crate::app::{App, Command};
use crate::language::say;
use crate::render::Button;
use crate::render::bar::Bar;
use crate::rule::Edges;

impl App {
    pub(super) fn bar(&self) -> Bar<Command> {
        let (language, now) = (self.language, self.shown());
        let button = |english, french, command| Button::new(language.pick(english, french), command);
        let is_going = self.play.is_moving() || (self.play.goal.is_some() && self.progress().is_some());
        Bar {
            buttons: vec![
                if is_going { button("Pause", "Pause", Command::Run) } else { button("Run", "Lancer", Command::Run) },
                button("Step", "Avancer", Command::Step),
                button("Back", "Reculer", Command::Back),
                button("Reset", "Début", Command::Reset),
                button("Random", "Hasard", Command::Random),
                button("Clear", "Effacer", Command::Clear),
                button("Patterns", "Motifs", Command::Library),
                button("Help", "Aide", Command::Help),
            ],
            widest_first: language.pick("Pause", "Lancer"),
            speed: (Button::new("−", Command::Slower), self.speed_in_words(), Button::new("+", Command::Faster)),
            figures: vec![
                (language.pick("Generation ", "Génération "), language.number(now.generation()), Command::GoTo),
                ("Population ", language.number(&now.population), Command::Graph),
                (language.pick("Rule ", "Règle "), self.short_rule(), Command::Help),
                ("", self.edges_in_words().into(), Command::Edges),
            ],
            message: self.message(),
            progress: self.progress(),
        }
    }

    pub(in crate::app) fn bar_height(&mut self, width: i32) -> i32 {
        if self.settings.toolbar { self.bar().height(&mut self.font, width) } else { 0 }
    }

    /// The bar's figures and message as one line of text.
    pub fn status_line(&self) -> String {
        let Bar { figures, speed: (_, speed, _), message, .. } = self.bar();
        let pace = if self.play.is_moving() { speed } else { self.language.pick("paused", "en pause").into() };
        let figures = figures.into_iter().map(|(label, value, _)| format!("{label}{value}")).chain([pace]);
        let mut parts: Vec<String> = figures.collect();
        match message {
            Some((text, true)) => parts = vec![text],
            Some((text, false)) => parts.insert(2, text),
            None => {}
        }
        parts.join("  ")
    }

    fn short_rule(&self) -> String {
        let notation = &self.pattern().rule.notation;
        if notation.len() > 22 { format!("{}…", &notation[..20]) } else { notation.clone() }
    }

    fn edges_in_words(&self) -> &'static str {
        let is_endless = self.pattern().rule.grid.is_some_and(|grid| !grid.is_finite());
        let (english, french) = match self.pattern().rule.grid.map(|grid| grid.edges) {
            None => ("infinite", "plan infini"),
            Some(Edges::Dead) if is_endless => ("strip", "bande"),
            Some(Edges::Torus) if is_endless => ("tube", "tube"),
            Some(Edges::Dead) => ("dead edges", "bords morts"),
            Some(Edges::Torus) => ("torus", "tore"),
            Some(Edges::Shifted { .. }) => ("shifted torus", "tore décalé"),
            Some(Edges::Klein { .. }) => ("Klein bottle", "bouteille de Klein"),
            Some(Edges::Cross) => ("cross-surface", "plan projectif"),
            Some(Edges::Sphere) => ("sphere", "sphère"),
        };
        self.language.pick(english, french)
    }

    fn speed_in_words(&self) -> String {
        let (language, speed) = (self.language, self.play.pace.speed());
        if let Some(power) = self.play.doubling {
            let power = crate::language::raised(power);
            return say!(language, "step 2{power}", "pas de 2{power}");
        }
        let in_words = |rate: f64| {
            if rate < 1000.0 {
                language.decimal(rate)
            } else {
                language.short_number(&BigUint::from_f64(rate).unwrap_or_default())
            }
        };
        let asked = in_words(speed);
        match self
            .play
            .pace
            .real_rate()
            .map(|rate| in_words(if rate < 10.0 { (rate * 10.0).round() / 10.0 } else { rate.round() }))
        {
            Some(real) if speed < 1e4 => say!(language, "{real} of {asked} gen/s", "{real} gén/s sur {asked}"),
            Some(real) => say!(language, "only {real} gen/s", "{real} gén/s au plus"),
            None => say!(language, "{asked} gen/s", "{asked} gén/s"),
        }
    }

    /// The most pressing thing to say, and whether it is an error.
    fn message(&self) -> Option<(String, bool)> {
        let language = self.language;
        let travel = || {
            let percent = (self.progress()? * 100.0).floor();
            if let Some((chore, _)) = self.chores.current() {
                return Some(say!(
                    language,
                    "{chore}: {percent}%. Escape cancels",
                    "{chore} : {percent} %. Échap annule"
                ));
            }
            let goal = language.number(self.play.goal.as_ref()?);
            Some(say!(language, "To {goal}: {percent}%. Escape stops", "Vers {goal} : {percent} %. Échap arrête"))
        };
        let hint = || match (&self.ghost, self.pointer.will_select) {
            (Some(_), _) => Some(say!(language, "Click to place", "Cliquez pour poser")),
            (None, true) => Some(say!(language, "Drag to select", "Faites glisser pour sélectionner")),
            (None, false) => self.hovered_cell().filter(|_| self.play.previews).map(|cell| self.fate_in_words(&cell)),
        };
        let state = || match self.play.period {
            _ if self.shown().population.is_zero()
                && self.shown().generation() > self.document.timeline.last_edit().generation() =>
            {
                Some(say!(language, "Died out", "Tout a disparu"))
            }
            _ if self.shown().population.is_zero() => Some(say!(language, "Click to draw", "Cliquez pour dessiner")),
            Some(1) => Some(say!(language, "Still", "Stable")),
            period => period.map(|period| say!(language, "Cycle of period {period}", "Cycle de période {period}")),
        };
        let plain = |text: String| (text, false);
        let note = || self.note.as_ref().map(|note| (note.text.clone(), note.is_error));
        let fault = || self.config_fault.clone().map(|text| (text, true));
        travel().map(plain).or_else(note).or_else(fault).or_else(|| hint().or_else(state).map(plain))
    }

    /// The buttons for the ghost or the selection.
    pub(super) fn tools(&self) -> Vec<Button<Command>> {
        let button = |english, french, command| Button::new(self.language.pick(english, french), command);
        let mut tools = match (&self.ghost, &self.document.selection) {
            _ if self.panel.is_some() || self.pointer.is_dragging() => return Vec::new(),
            (None, None) => return Vec::new(),
            (Some(_), _) => Vec::new(),
            (None, Some(_)) => vec![
                button("Copy", "Copier", Command::Copy),
                button("Cut", "Couper", Command::Cut),
                button("Paste", "Coller", Command::Paste),
                button("Delete", "Supprimer", Command::Delete),
                button("Identify", "Identifier", Command::Identify),
            ],
        };
        let turns = [
            ("↺", Command::Rotate(false)),
            ("↻", Command::Rotate(true)),
            ("↔", Command::FlipX),
            ("↕", Command::FlipY),
            ("×", Command::Cancel),
        ];
        tools.extend(turns.map(|(sign, command)| Button::new(sign, command)));
        tools
    }
}
