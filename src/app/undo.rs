//! Undo and redo, within a share of the memory limit.

use std::collections::VecDeque;

use super::{App, Document};
use crate::language::say;

/// The documents before and after the present one, nearest last.
#[derive(Default)]
pub struct History {
    earlier: VecDeque<Document>,
    later: Vec<Document>,
}

impl Document {
    /// The same, without the checkpoints that can be computed again.
    fn stored(&self) -> Self {
        Self { timeline: self.timeline.edits(), ..self.clone() }
    }
}

impl App {
    /// The bytes that checkpoints may take, and undo as many again. The engine has the rest.
    pub(super) fn history_budget(&self) -> u64 {
        self.settings.limits.memory / 16
    }

    /// Makes the present what the next undo brings back.
    pub(super) fn remember(&mut self) {
        const MOST: usize = 2000;
        let (budget, History { earlier, later }) = (self.history_budget(), &mut self.history);
        later.clear();
        earlier.push_back(self.document.stored());
        let (mut bytes, mut later) = (0, &self.document);
        let fitting = earlier.iter().rev().take(MOST).position(|document| {
            bytes += document.now.bytes_beside(&later.now);
            bytes += document.timeline.last_edit().bytes_beside(later.timeline.last_edit());
            later = document;
            bytes > budget
        });
        let kept = fitting.unwrap_or(earlier.len().min(MOST)).max(1);
        earlier.drain(..earlier.len() - kept);
    }

    pub(super) fn undo(&mut self) {
        let Some(document) = self.history.earlier.pop_back() else {
            return self.tell(say!(self.language, "Nothing to undo", "Rien à annuler"));
        };
        self.history.later.push(self.document.stored());
        self.restore(document);
    }

    pub(super) fn redo(&mut self) {
        let Some(document) = self.history.later.pop() else {
            return self.tell(say!(self.language, "Nothing to redo", "Rien à rétablir"));
        };
        self.history.earlier.push_back(self.document.stored());
        self.restore(document);
    }

    fn restore(&mut self, document: Document) {
        let is_other_grid = document.now.pattern.rule.grid != self.pattern().rule.grid;
        (self.document, self.note) = (document, None);
        self.pause();
        self.restart_play();
        if is_other_grid { self.fit() } else { self.follow() }
    }
}
