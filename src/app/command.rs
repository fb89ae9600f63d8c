//! Everything that the user can ask for, and where each request goes.

use std::path::PathBuf;

use super::{App, Effect, Entry, Panel, Purpose, Question};
use crate::pattern::Cells;

/// A request, from a key or a click.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// Run, or pause.
    Run,
    /// One generation on.
    Step,
    /// One generation back.
    Back,
    /// Twice the speed.
    Faster,
    /// Half the speed.
    Slower,
    /// Start or stop doubling the step.
    FastForward,
    /// Ask for a generation to go to.
    GoTo,
    /// Back to the start.
    Reset,
    /// A new random start.
    Random,
    /// No cells.
    Clear,
    /// The next kind of edges.
    Edges,
    /// Show or hide what the next generation changes.
    Preview,
    /// Show or hide the lines between cells.
    Lines,
    /// Show or hide the population graph.
    Graph,
    /// Show or hide the help.
    Help,
    /// Show or hide the built-in patterns.
    Library,
    /// Say what the selection or the pattern is.
    Identify,
    /// Fit the view, and keep fitting it.
    Fit,
    /// One notch closer, or further.
    Zoom(bool),
    /// Move the view by so many eighths of it, right and down.
    Pan(i32, i32),
    /// Scroll the panel by so many steps down.
    Scroll(i32),
    /// Make the next drag select.
    Select,
    /// Select every cell.
    SelectAll,
    /// Copy the selection or the pattern.
    Copy,
    /// Copy and delete.
    Cut,
    /// Pick up what is on the clipboard.
    Paste,
    /// Delete the selection.
    Delete,
    /// A quarter turn, clockwise or not.
    Rotate(bool),
    /// Swap left and right.
    FlipX,
    /// Swap top and bottom.
    FlipY,
    /// Take back an edit.
    Undo,
    /// Make it again.
    Redo,
    /// Ask for a file.
    Choose(Purpose),
    /// Open a file.
    OpenFile(PathBuf),
    /// Open the built-in pattern with this index.
    OpenBuiltIn(usize),
    /// Pick up the built-in pattern with this index.
    Stamp(usize),
    /// Add a character to the line that is being typed.
    Type(char),
    /// Remove its last character.
    Erase,
    /// Say yes to the panel.
    Confirm,
    /// Go on without saving.
    Discard,
    /// Close, stop or drop whatever is uppermost.
    Cancel,
    /// End.
    Quit,
}

impl Command {
    /// False for those that only concern the view, the panels or the speed.
    pub(super) fn needs_cells(&self) -> bool {
        use Command::*;
        !matches!(
            self,
            Run | Faster
                | Slower
                | FastForward
                | GoTo
                | Lines
                | Graph
                | Help
                | Library
                | Fit
                | Zoom(_)
                | Pan(..)
                | Scroll(_)
                | Select
                | Type(_)
                | Erase
                | Cancel
        )
    }

    fn loses_drawing(&self) -> bool {
        matches!(self, Self::Quit | Self::OpenFile(_) | Self::OpenBuiltIn(_))
    }
}

impl App {
    /// Does what is asked, or first asks whether to save a drawing that it would lose.
    pub fn perform(&mut self, command: Command) {
        self.needs_drawing = true;
        // A row of the help is a button for its command, whose result the help would hide.
        if matches!(self.panel, Some(Panel::Help))
            && !matches!(command, Command::Help | Command::Scroll(_) | Command::Cancel)
        {
            self.show(None);
        }
        if command.loses_drawing() && self.document.is_unsaved {
            self.show(Some(Panel::Question(Question::Unsaved(command))));
        } else {
            self.execute(command);
        }
    }

    pub(super) fn execute(&mut self, command: Command) {
        match command {
            Command::Run => self.toggle_run(),
            Command::Step => self.step(true),
            Command::Back => self.step(false),
            Command::Faster => self.change_speed(2.0),
            Command::Slower => self.change_speed(0.5),
            Command::FastForward => self.toggle_fast_forward(),
            Command::GoTo => self.toggle_panel(Panel::GoTo(Entry::default())),
            Command::Reset => self.reset(),
            Command::Random => self.randomise(),
            Command::Clear => self.clear(),
            Command::Edges => self.next_edges(),
            Command::Preview => self.toggle_preview(),
            Command::Lines => self.shows_lines ^= true,
            Command::Graph => self.shows_graph ^= true,
            Command::Help => self.toggle_panel(Panel::Help),
            Command::Library => self.toggle_panel(Panel::Library),
            Command::Identify => self.identify(),
            Command::Fit => self.fit_fully(),
            Command::Zoom(closer) => self.view.zoom(if closer { 1.0 } else { -1.0 }, None),
            Command::Pan(right, down) => self.view.pan_eighths(right, down),
            Command::Scroll(steps) => self.scroll += steps * self.font.scaled(80),
            Command::Select => self.start_selecting(),
            Command::SelectAll => self.select_all(),
            Command::Copy => self.copy(false),
            Command::Cut => self.cut(),
            Command::Paste => self.effects.push(Effect::Paste),
            Command::Delete => self.delete(),
            Command::Rotate(true) => self.transform(&[Cells::transposed, Cells::mirrored_x]),
            Command::Rotate(false) => self.transform(&[Cells::transposed, Cells::mirrored_y]),
            Command::FlipX => self.transform(&[Cells::mirrored_x]),
            Command::FlipY => self.transform(&[Cells::mirrored_y]),
            Command::Undo => self.undo(),
            Command::Redo => self.redo(),
            Command::Choose(purpose) => self.choose(purpose, None),
            Command::OpenFile(path) => self.open_file(path, None),
            Command::OpenBuiltIn(index) => self.open_built_in(index),
            Command::Stamp(index) => self.stamp(index),
            Command::Type(letter) => self.type_text(&letter.to_string()),
            Command::Erase => self.entry().into_iter().for_each(|entry| _ = entry.text.pop()),
            Command::Confirm => self.confirm(),
            Command::Discard => self.discard(),
            Command::Cancel => self.cancel(),
            Command::Quit => self.effects.push(Effect::Quit),
        }
    }

    fn toggle_panel(&mut self, panel: Panel) {
        let is_open = self.panel.as_ref().map(std::mem::discriminant) == Some(std::mem::discriminant(&panel));
        self.show((!is_open).then_some(panel));
    }

    /// The line that is being typed, if one is.
    pub(super) fn entry(&mut self) -> Option<&mut Entry> {
        match &mut self.panel {
            Some(Panel::GoTo(entry) | Panel::Path(_, entry)) => Some(entry),
            _ => None,
        }
    }

    pub(super) fn type_text(&mut self, text: &str) {
        const LONGEST: usize = 4096;
        if let Some(entry) = self.entry() {
            entry.text.extend(
                text.chars().filter(|letter| !letter.is_control()).take(LONGEST.saturating_sub(entry.text.len())),
            );
            entry.fault = None;
        }
        if let Some(Panel::GoTo(entry)) = &mut self.panel {
            entry.text = crate::number::with_caret(&entry.text);
        }
    }

    fn confirm(&mut self) {
        match self.panel.take() {
            Some(Panel::GoTo(Entry { text, .. })) => {
                self.panel = self.go_to(&text).err().map(|fault| Panel::GoTo(Entry { text, fault: Some(fault) }));
            }
            Some(Panel::Path(purpose, Entry { text, .. })) => self.typed_path(purpose, text),
            Some(Panel::Question(Question::Unsaved(then))) => self.choose(Purpose::Save, Some(then)),
            Some(Panel::Question(Question::Cut(rule, cells))) => self.change_rule(rule, cells),
            Some(Panel::Question(Question::Overwrite(purpose, path))) => self.use_file(purpose, path, None),
            Some(Panel::Question(Question::Recover(slot))) => self.recover(slot),
            other => self.panel = other,
        }
    }

    fn discard(&mut self) {
        match self.panel.take() {
            Some(Panel::Question(Question::Unsaved(then))) => self.execute(then),
            Some(Panel::Question(Question::Recover(slot))) => slot.clear(),
            other => self.panel = other,
        }
    }

    fn cancel(&mut self) {
        if self.has_chore() {
            self.cancel_chore();
        } else if self.panel.is_some() {
            self.show(None);
        } else if self.play.is_travelling() {
            self.pause();
        } else if self.ghost.is_some() || self.pointer.will_select {
            (self.ghost, self.pointer.will_select) = (None, false);
        } else if self.document.selection.take().is_none()
            && self.note.take().is_none()
            && self.config_fault.take().is_none()
        {
            self.pause();
        }
    }
}
