//! Opening and saving, by the system's dialog or a typed path.

use std::path::{Path, PathBuf};

use super::snapshot::Snapshot;
use super::{App, Command, Effect, Entry, Panel, Question};
use crate::config::Color;
use crate::control::stage;
use crate::error::{Error, Fault, Result};
use crate::format::{Format, library};
use crate::language::{Language, say};
use crate::pattern::Pattern;
use crate::render::picture;

/// What a file is chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// To open a pattern.
    Open,
    /// To save the pattern.
    Save,
    /// To save a PNG of the view.
    Picture,
}

impl Purpose {
    /// The title of its dialog.
    pub fn title(self, language: Language) -> &'static str {
        match self {
            Self::Open => language.pick("Open", "Ouvrir"),
            Self::Save => language.pick("Save", "Enregistrer"),
            Self::Picture => language.pick("Export", "Exporter"),
        }
    }
}

/// What is remembered between dialogs.
#[derive(Default)]
pub struct Files {
    /// The file last opened or saved.
    last: Option<PathBuf>,
    /// What to do once the pattern is saved.
    after_saving: Option<Command>,
}

impl App {
    /// The extension of the most widely read format that holds the pattern.
    fn extension(&self, purpose: Purpose) -> &'static str {
        match purpose {
            Purpose::Picture => "png",
            _ if self.document.now.population.bits() < 24 && Format::Rle.check(self.pattern()).is_ok() => "rle",
            _ => "mc",
        }
    }

    pub(super) fn choose(&mut self, purpose: Purpose, then: Option<Command>) {
        self.pause();
        self.files.after_saving = then;
        let name = Path::new(self.language.pick("pattern", "motif")).with_extension(self.extension(purpose));
        self.effects.push(Effect::Choose(
            purpose,
            self.files.last.as_ref().map_or(name.clone(), |last| last.with_file_name(name)),
        ));
    }

    pub(super) fn ask_for_path(&mut self, purpose: Purpose) {
        self.show(Some(Panel::Path(purpose, Entry::default())));
    }

    pub(super) fn typed_path(&mut self, purpose: Purpose, text: String) {
        let typed = Path::new(text.trim().trim_matches(['"', '\'']));
        let path =
            typed.strip_prefix("~").ok().zip(std::env::home_dir()).map_or(typed.into(), |(rest, home)| home.join(rest));
        if path.file_name().is_none() || path.is_dir() {
            let fault = Some(say!(self.language, "Type the name of a file.", "Tapez le nom d'un fichier."));
            return self.show(Some(Panel::Path(purpose, Entry { text, fault })));
        }
        self.chosen(purpose, path, Some(text));
    }

    /// `typed` is the line that gave the path. Otherwise a dialog did, and has asked about an existing file.
    pub(super) fn chosen(&mut self, purpose: Purpose, mut path: PathBuf, typed: Option<String>) {
        let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
        let mut may_replace = typed.is_none();
        if (purpose == Purpose::Save && path.extension().is_none()) || (purpose == Purpose::Picture && !is_png) {
            path.add_extension(self.extension(purpose));
            may_replace = false;
        }
        if purpose != Purpose::Open && !may_replace && path.exists() {
            self.show(Some(Panel::Question(Question::Overwrite(purpose, path))));
        } else {
            self.use_file(purpose, path, typed);
        }
    }

    pub(super) fn use_file(&mut self, purpose: Purpose, path: PathBuf, typed: Option<String>) {
        let (pattern, target) = (self.pattern().clone(), path.clone());
        let picture = match purpose {
            Purpose::Open if self.document.is_unsaved => return self.perform(Command::OpenFile(path)),
            Purpose::Open => return self.open_file(path, typed),
            Purpose::Save => None,
            Purpose::Picture => Some(self.picture_of_view()),
        };
        let work = move || match &picture {
            Some((pixels, size)) => picture::save_png(&target, [pixels.clone()].into_iter(), *size),
            None => stage(0, 1, || pattern.save(&target)),
        };
        self.attempt(["Saving", "Enregistrement"], work, move |app, saved| match saved {
            Ok(()) => app.saved(purpose, path),
            Err(error) => app.refuse_path(purpose, typed, error),
        });
    }

    fn saved(&mut self, purpose: Purpose, path: PathBuf) {
        let name = path.display();
        self.tell(say!(self.language, "Saved {name}", "Enregistré : {name}"));
        self.pattern().left_out_of(&path).for_each(|warning| self.complain(warning));
        self.document.is_unsaved &= purpose != Purpose::Save;
        self.files.last = Some(path);
        self.files.after_saving.take().into_iter().for_each(|command| self.execute(command));
    }

    fn refuse_path(&mut self, purpose: Purpose, typed: Option<String>, error: Error) {
        match typed {
            // A slip of the finger should not cost the whole line.
            Some(text) => self
                .show(Some(Panel::Path(purpose, Entry { text, fault: Some(Fault::from(error).shown(self.language)) }))),
            None => self.complain(error),
        }
    }

    fn picture_of_view(&self) -> (Vec<Color>, (u16, u16)) {
        let size = (self.view.field.width as u16, self.view.field.height as u16);
        let mut pixels = vec![0; usize::from(size.0) * usize::from(size.1)];
        self.draw_field(&mut crate::render::Surface::new(&mut pixels, size.0.into()));
        (pixels, size)
    }

    pub(super) fn open_file(&mut self, path: PathBuf, typed: Option<String>) {
        self.files.last = Some(path.clone());
        self.open(move || Pattern::load(&path), typed);
    }

    pub(super) fn open_built_in(&mut self, index: usize) {
        self.open(move || Ok(library::ENTRIES[index].pattern()), None);
    }

    fn open(&mut self, load: impl Fn() -> Result<Pattern> + Send + 'static, typed: Option<String>) {
        self.show(None);
        let settings = self.settings.clone();
        let work = move || settings.adopt(&stage(0, 1, &load)?).map(Snapshot::new);
        self.attempt(["Opening", "Ouverture"], work, |app, opened| match opened {
            Ok(start) => {
                app.replace(start, false);
                app.fit();
                app.show_warnings();
            }
            Err(error) => app.refuse_path(Purpose::Open, typed, error),
        });
    }

    pub(super) fn show_warnings(&mut self) {
        let warnings: Vec<String> = self.pattern().warnings().map(|warning| warning.shown(self.language)).collect();
        if !warnings.is_empty() {
            self.alarm(warnings.join("; "));
        }
    }

    /// Whether there is a drawing that is in no file.
    pub fn has_drawing(&self) -> bool {
        self.document.is_unsaved
    }

    /// Whether the user is being asked about a drawing that quitting would lose.
    pub fn is_asking_to_quit(&self) -> bool {
        matches!(self.panel, Some(Panel::Question(Question::Unsaved(Command::Quit))))
    }

    /// Saves an unsaved drawing under a new name in a folder, for when there is no time to ask.
    pub fn rescue(&self, folder: &Path) -> Result<Option<PathBuf>> {
        if !self.document.is_unsaved {
            return Ok(None);
        }
        std::fs::create_dir_all(folder).map_err(|error| Error::io(folder.display(), error))?;
        let names = (1u32..).map(|number| folder.join(format!("unsaved-{number}.{}", self.extension(Purpose::Save))));
        names.into_iter().find(|path| !path.exists()).map(|path| self.pattern().save(&path).map(|()| path)).transpose()
    }
}
