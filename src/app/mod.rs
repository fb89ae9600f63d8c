//! The program without its display: events go in, pixels and effects come out.
//!
//! [`App`] is one state. Each file here adds the methods for one side of it.

mod chores;
mod command;
mod edit;
mod files;
mod input;
mod keys;
mod pace;
mod play;
mod pointer;
mod recovery;
mod reload;
mod screen;
mod selection;
mod snapshot;
mod timeline;
mod travel;
mod undo;
mod view;
mod worker;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use command::Command;
pub use files::Purpose;
pub use input::{Event, Key, MouseButton};

use crate::analysis::Identity;
use crate::config::{Settings, Source};
use crate::error::{Fault, Result, printable};
use crate::language::Language;
use crate::pattern::{Cells, Pattern, Rect};
use crate::render::{Area, Font};
use crate::rule::Rule;
use chores::Chores;
use play::Play;
use pointer::Pointer;
use snapshot::Snapshot;
use timeline::Timeline;
use undo::History;
pub use view::Screen;
use view::View;
use worker::Worker;

/// How long a note stays in the bar.
const NOTE_TIME: Duration = Duration::from_secs(6);

/// What the app needs from whatever displays it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Put this text on the clipboard.
    Copy(String),
    /// Answer with [`Event::Pasted`].
    Paste,
    /// Show a file dialog that suggests this path. Answer with [`Event::Chosen`] or [`Event::NoDialog`].
    Choose(Purpose, PathBuf),
    /// Take the size that [`App::wanted_size`] now gives.
    Resize,
    /// End.
    Quit,
}

/// What an undo brings back.
#[derive(Clone)]
struct Document {
    now: Arc<Snapshot>,
    timeline: Timeline,
    selection: Option<Rect>,
    /// Whether it holds a drawing that is in no file.
    is_unsaved: bool,
    /// Whether it began as a random or empty start.
    is_fresh: bool,
}

/// What covers the grid.
enum Panel {
    Help,
    Library,
    GoTo(Entry),
    Path(Purpose, Entry),
    /// `None` while the answer is sought.
    Identity(Option<Box<Identity>>),
    Question(Question),
}

/// A line that is being typed, and what was wrong with it.
#[derive(Default)]
struct Entry {
    text: String,
    fault: Option<String>,
}

/// What the user is asked before something is lost.
enum Question {
    /// Whether to save the drawing before this command.
    Unsaved(Command),
    /// Whether to take these edges, which leave only these cells.
    Cut(Rule, Cells),
    /// Whether to replace this file.
    Overwrite(Purpose, PathBuf),
    /// Whether to take back the drawing that was left here.
    Recover(recovery::Slot),
}

/// A message in the bar.
struct Note {
    text: String,
    is_error: bool,
    until: Instant,
}

/// The whole state of the window or the terminal.
pub struct App {
    settings: Settings,
    source: Source,
    language: Language,
    /// The time of the latest tick.
    clock: Instant,
    next_config_look: Instant,
    document: Document,
    history: History,
    play: Play,
    worker: Worker,
    chores: Chores,
    view: View,
    pointer: Pointer,
    /// Cells that follow the pointer until a click places them, centred on the origin.
    ghost: Option<Cells>,
    panel: Option<Panel>,
    scroll: i32,
    shows_lines: bool,
    shows_graph: bool,
    note: Option<Note>,
    config_fault: Option<String>,
    files: files::Files,
    recovery: Option<recovery::Recovery>,
    font: Font,
    /// What took clicks in the last frame.
    hotspots: Vec<(Area, Option<Command>)>,
    effects: Vec<Effect>,
    needs_drawing: bool,
    /// In thousandths.
    drawn_progress: Option<u16>,
}

impl App {
    /// Loads the settings, and opens a pattern or else the configured start.
    pub fn new(mut source: Source, pattern: Option<PathBuf>) -> Result<Self> {
        let settings = source.load()?;
        let start = pattern.unwrap_or_else(|| settings.pattern.clone());
        let pattern = settings.open(&start)?;
        let is_fresh = !start.is_file() && ["random", "empty"].map(PathBuf::from).contains(&start);
        let (now, clock) = (Snapshot::new(pattern), Instant::now());
        let mut app = Self {
            language: settings.language(),
            clock,
            next_config_look: clock,
            // An empty grid is for drawing on, and cells would die as they were drawn.
            play: Play::new(settings.speed, !settings.paused && now.bounds.is_some(), clock),
            document: Document { timeline: Timeline::new(&now), now, selection: None, is_unsaved: false, is_fresh },
            history: History::default(),
            worker: Worker::start()?,
            chores: Chores::default(),
            view: View::new(settings.cell_size),
            pointer: Pointer::default(),
            ghost: None,
            panel: None,
            scroll: 0,
            shows_lines: true,
            shows_graph: false,
            note: None,
            config_fault: None,
            files: files::Files::default(),
            recovery: None,
            font: Font::new(settings.scale),
            hotspots: Vec::new(),
            effects: Vec::new(),
            needs_drawing: true,
            drawn_progress: None,
            settings,
            source,
        };
        let size = app.wanted_size();
        app.resize(size);
        app.restart_play();
        app.show_warnings();
        Ok(app)
    }

    /// The latest generation that the app has whole.
    pub fn pattern(&self) -> &Pattern {
        &self.document.now.pattern
    }

    /// What is on show. Its cells may be right only where they are seen.
    pub fn shown(&self) -> &Snapshot {
        self.play.glimpse.as_ref().map_or(&self.document.now, |(glimpse, _)| glimpse)
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The window's title.
    pub fn title(&self) -> String {
        self.pattern().name().map_or("Life".into(), |name| format!("Life - {}", crate::error::excerpt(name)))
    }

    /// Lets time pass: takes the worker's results, gives it more to do, and looks at the config.
    pub fn tick(&mut self, now: Instant) {
        self.clock = now;
        self.needs_drawing |= self.note.take_if(|note| note.until <= now).is_some();
        self.reload_config();
        self.drive();
        self.update_copy();
        let progress = self.progress().map(|progress| (progress * 1000.0) as u16);
        self.needs_drawing |= std::mem::replace(&mut self.drawn_progress, progress) != progress;
    }

    /// Whether anything has changed since the last call.
    pub fn take_redraw(&mut self) -> bool {
        std::mem::take(&mut self.needs_drawing)
    }

    /// What the display has to do.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    fn tell(&mut self, text: String) {
        self.note = Some(Note {
            text: printable(&self.view.screen.keys(&text)),
            is_error: false,
            until: self.clock + NOTE_TIME,
        });
        self.needs_drawing = true;
    }

    fn complain(&mut self, fault: impl Into<Fault>) {
        self.alarm(fault.into().shown(self.language));
    }

    fn alarm(&mut self, text: String) {
        self.note = Some(Note { text, is_error: true, until: self.clock + 3 * NOTE_TIME });
        self.needs_drawing = true;
    }

    /// Opens a panel, or closes it.
    fn show(&mut self, panel: Option<Panel>) {
        if matches!(self.panel, Some(Panel::Identity(None))) {
            self.worker.cancel();
        }
        (self.panel, self.scroll) = (panel, 0);
    }
}
