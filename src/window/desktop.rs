//! The system's clipboard and file dialogs.

use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use arboard::Clipboard;

use crate::app::{Event, Purpose};

/// A paste that comes within this time comes before the next key.
const QUICK_PASTE: Duration = Duration::from_millis(100);
/// Nobody cancels a dialog faster than this.
const REACTION: Duration = Duration::from_millis(600);

/// The link to the desktop.
#[derive(Default)]
pub struct Desktop {
    /// On X11 the text is lost when this is dropped.
    clipboard: Option<Clipboard>,
    pasting: Option<Receiver<Option<String>>>,
    /// Whether the last dialog gave no file.
    was_fruitless: bool,
}

impl Desktop {
    fn clipboard(&mut self) -> Option<&mut Clipboard> {
        self.clipboard = self.clipboard.take().or_else(|| Clipboard::new().ok());
        self.clipboard.as_mut()
    }

    /// Puts text on the clipboard.
    pub fn copy(&mut self, text: &str) {
        self.clipboard().into_iter().for_each(|clipboard| _ = clipboard.set_text(text));
    }

    /// Reads the clipboard. If its owner is slow or its text is huge, the answer comes from [`Desktop::late_paste`].
    pub fn paste(&mut self) -> Option<Event> {
        let (reply, answer) = channel();
        std::thread::spawn(move || reply.send(Clipboard::new().and_then(|mut clipboard| clipboard.get_text()).ok()));
        let text = answer.recv_timeout(QUICK_PASTE).ok();
        self.pasting = text.is_none().then_some(answer);
        text.map(Event::Pasted)
    }

    /// The clipboard's text, once it has come.
    pub fn late_paste(&mut self) -> Option<Event> {
        let text = self.pasting.as_ref()?.try_recv().ok()?;
        self.pasting = None;
        Some(Event::Pasted(text))
    }

    /// Shows a file dialog. `None` if it is cancelled.
    pub fn choose(&mut self, purpose: Purpose, title: &str, suggestion: &Path) -> Option<Event> {
        let folder = std::path::absolute(suggestion).unwrap_or_default().with_file_name("");
        let (dialog, began) = (rfd::FileDialog::new().set_title(title).set_directory(folder), Instant::now());
        let path = match purpose {
            Purpose::Open => dialog.pick_file(),
            Purpose::Save | Purpose::Picture => {
                dialog.set_file_name(suggestion.file_name().unwrap_or_default().to_string_lossy()).save_file()
            }
        };
        // rfd gives the same answer for a cancelled dialog and for a desktop that has none.
        let is_absent = std::mem::replace(&mut self.was_fruitless, path.is_none()) || began.elapsed() < REACTION;
        path.map(|path| Event::Chosen(purpose, path)).or(is_absent.then_some(Event::NoDialog(purpose)))
    }
}
