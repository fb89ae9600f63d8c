//! What each panel says.

use std::sync::LazyLock;

use crate::app::{App, Command, Entry, Panel, Purpose, Question, keys};
use crate::error::printable;
use crate::format::library::ENTRIES;
use crate::language::say;
use crate::pattern::Pattern;
use crate::render::Button;
use crate::render::panel::{self, Item};

static BUILT_IN: LazyLock<Vec<Pattern>> = LazyLock::new(|| ENTRIES.iter().map(|entry| entry.pattern()).collect());

/// A panel's title, its width at scale 1, and its items.
type Contents = (&'static str, i32, Vec<Item<Command>>);

impl App {
    pub(super) fn panel(&self) -> Option<panel::Panel<Command>> {
        let (title, width, items) = match self.panel.as_ref()? {
            Panel::Help => self.help(),
            Panel::Library => self.library(),
            Panel::GoTo(entry) => self.go_to_panel(entry),
            Panel::Path(purpose, entry) => self.path_panel(*purpose, entry),
            Panel::Identity(identity) => {
                let waiting = || vec![say!(self.language, "Looking… Escape cancels.", "Recherche… Échap annule.")];
                let lines = identity.as_ref().map_or_else(waiting, |identity| identity.describe(self.language));
                let whole = self.language.pick("This pattern", "Ce motif");
                let title = self
                    .document
                    .selection
                    .as_ref()
                    .map_or(whole, |_| self.language.pick("This selection", "Cette sélection"));
                (title, 520, lines.into_iter().map(Item::Text).collect())
            }
            Panel::Question(question) => self.question(question),
        };
        Some(panel::Panel { title, width, items, controls: [Command::Scroll(-3), Command::Scroll(3), Command::Cancel] })
    }

    fn help(&self) -> Contents {
        let (language, mut items) = (self.language, vec![Item::Text(self.rule_in_words())]);
        for ([english, french], lines) in keys::HELP {
            items.push(Item::Heading(language.pick(english, french)));
            for (texts, command) in *lines {
                let (key, meaning) = language.pick((texts[0], texts[1]), (texts[2], texts[3]));
                items.push(Item::Key(self.view.screen.keys(key), meaning, command.clone()));
            }
        }
        (
            language.pick("Help: press a key, or click its line", "Aide : tapez une touche, ou cliquez sur sa ligne"),
            770,
            items,
        )
    }

    fn library(&self) -> Contents {
        let (language, mut items) = (self.language, Vec::new());
        for (index, (entry, pattern)) in ENTRIES.iter().zip(&*BUILT_IN).enumerate() {
            if index == 0 || ENTRIES[index - 1].family != entry.family {
                items.push(Item::Heading(entry.family.title(language)));
            }
            let stamp = Button::new(language.pick("Stamp", "Poser"), Command::Stamp(index));
            items.push(Item::Pattern(pattern, entry.caption(language), Command::OpenBuiltIn(index), stamp));
        }
        (language.pick("Patterns: click one to open it", "Motifs : cliquez sur l'un d'eux pour l'ouvrir"), 1100, items)
    }

    /// An explanation, or what was wrong, and the line that is being typed.
    fn typing(explanation: String, entry: &Entry) -> Vec<Item<Command>> {
        vec![entry.fault.clone().map_or(Item::Text(explanation), Item::Error), Item::Input(entry.text.clone())]
    }

    fn answers(&self, yes: &str, other: Option<Button<Command>>) -> Item<Command> {
        let yes = Button::new(format!("{yes} ({})", self.language.pick("Enter", "Entrée")), Command::Confirm);
        let no = Button::new(self.language.pick("Cancel (Escape)", "Annuler (Échap)"), Command::Cancel);
        Item::Buttons([yes].into_iter().chain(other).chain([no]).collect())
    }

    fn go_to_panel(&self, entry: &Entry) -> Contents {
        let language = self.language;
        let mut items = Self::typing(
            say!(language, "For instance 1103, 1e12, 2^100, +500 or -1.", "Par exemple 1103, 1e12, 2^100, +500 ou -1."),
            entry,
        );
        let keypad = "1234567890e^+-".chars().map(|key| Button::new(key, Command::Type(key)));
        items.push(Item::Buttons(keypad.chain([Button::new("⌫", Command::Erase)]).collect()));
        items.push(self.answers(language.pick("Go", "Aller"), None));
        (language.pick("Go to generation", "Aller à la génération"), 490, items)
    }

    fn path_panel(&self, purpose: Purpose, entry: &Entry) -> Contents {
        let language = self.language;
        let title = purpose.title(language);
        let ending = match purpose {
            Purpose::Open => "",
            Purpose::Save => " (.rle, .mc, .cells, .lif, .txt, .csv)",
            Purpose::Picture => " (.png)",
        };
        let folder = printable(&std::env::current_dir().unwrap_or_default().display().to_string());
        let mut items = Self::typing(
            say!(language, "Type a path{ending}, from {folder}", "Tapez un chemin{ending}, à partir de {folder}"),
            entry,
        );
        items.push(self.answers(title, None));
        (title, 600, items)
    }

    fn question(&self, question: &Question) -> Contents {
        let language = self.language;
        let (title, text, answers) = match question {
            Question::Unsaved(_) => (
                language.pick("Save your drawing?", "Enregistrer votre dessin ?"),
                say!(
                    language,
                    "What you drew is not in any file yet.",
                    "Votre dessin n'est encore dans aucun fichier."
                ),
                self.answers(
                    language.pick("Save", "Enregistrer"),
                    Some(Button::new(
                        language.pick("Don't save (Delete)", "Ne pas enregistrer (Suppr)"),
                        Command::Discard,
                    )),
                ),
            ),
            Question::Recover(_) => (
                language.pick("Recover your drawing?", "Récupérer votre dessin ?"),
                say!(
                    language,
                    "vivant was stopped before a drawing was saved. If you cancel, it is offered again next time.",
                    "vivant s'est arrêté avant qu'un dessin soit enregistré. Si vous annulez, il sera reproposé la prochaine fois."
                ),
                self.answers(
                    language.pick("Recover", "Récupérer"),
                    Some(Button::new(language.pick("Discard (Delete)", "Jeter (Suppr)"), Command::Discard)),
                ),
            ),
            Question::Cut(rule, kept) => {
                let all = &self.document.now.population;
                let (cut, all) = (language.number(&(all - kept.population().min(all.clone()))), language.number(all));
                let size = rule.grid.map(|grid| grid.sides_in_words().join("×")).unwrap_or_default();
                (
                    language.pick("Cut cells off?", "Supprimer des cellules ?"),
                    say!(
                        language,
                        "A {size} grid would cut off {cut} of the {all} cells.",
                        "Une grille de {size} supprimerait {cut} des {all} cellules."
                    ),
                    self.answers(language.pick("Cut off", "Supprimer"), None),
                )
            }
            Question::Overwrite(_, path) => {
                let name = printable(&path.display().to_string());
                (
                    language.pick("Replace the file?", "Remplacer le fichier ?"),
                    say!(language, "{name} exists already.", "{name} existe déjà."),
                    self.answers(language.pick("Replace", "Remplacer"), None),
                )
            }
        };
        (title, 520, vec![Item::Text(text), answers])
    }
}
