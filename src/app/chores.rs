//! Work on a pattern that may be huge is done by the worker, while the window stays alive.
//!
//! Input that needs the cells waits its turn meanwhile. It also waits while only a glimpse of the
//! present is on show, until the worker has brought the whole of it.

use std::collections::VecDeque;
use std::time::Instant;

use super::worker::{Job, Product};
use super::{App, Command, Event, Key, MouseButton};
use crate::config::Settings;
use crate::error::Result;
use crate::language::say;

/// What the app does with a chore's product.
type Sequel = Box<dyn FnOnce(&mut App, Result<Product>)>;

/// The chore in hand, and what waits.
#[derive(Default)]
pub struct Chores {
    current: Option<Chore>,
    waiting: VecDeque<Input>,
}

struct Chore {
    /// What it is doing, such as "Saving".
    name: &'static str,
    began: Instant,
    sequel: Sequel,
}

/// Something for the app to react to.
pub enum Input {
    /// From the display.
    Event(Event),
    /// From the config file.
    Settings(Box<Settings>),
}

impl Chores {
    /// The name of the chore in hand, and when it began.
    pub fn current(&self) -> Option<(&'static str, Instant)> {
        self.current.as_ref().map(|chore| (chore.name, chore.began))
    }

    /// Whether any input waits.
    pub fn has_backlog(&self) -> bool {
        !self.waiting.is_empty()
    }
}

impl App {
    /// Has the worker do something, and then goes on with its product. Time stands still meanwhile.
    pub(super) fn attempt<T: Send + 'static>(
        &mut self,
        [english, french]: [&'static str; 2],
        work: impl Fn() -> Result<T> + Send + 'static,
        sequel: impl FnOnce(&mut Self, Result<T>) + 'static,
    ) {
        self.panel.take_if(|panel| matches!(panel, super::Panel::Identity(None)));
        self.begin(Job::Chore(Box::new(move || work().map(|product| Box::new(product) as Product))));
        let sequel = Box::new(|app: &mut Self, product: Result<Product>| {
            sequel(app, product.map(|product| *product.downcast().expect("a chore is answered by its own job")));
        });
        self.chores.current = Some(Chore { name: self.language.pick(english, french), began: self.clock, sequel });
    }

    /// The same, with any error shown in the bar.
    pub(super) fn delegate<T: Send + 'static>(
        &mut self,
        name: [&'static str; 2],
        work: impl Fn() -> Result<T> + Send + 'static,
        sequel: impl FnOnce(&mut Self, T) + 'static,
    ) {
        self.attempt(name, work, |app, product| match product {
            Ok(product) => sequel(app, product),
            Err(error) => app.complain(error),
        });
    }

    /// Whether the worker is reading, writing or editing a pattern.
    pub fn has_chore(&self) -> bool {
        self.chores.current.is_some()
    }

    pub(super) fn finish_chore(&mut self, product: Result<Product>) {
        if let Some(chore) = self.chores.current.take() {
            (chore.sequel)(self, product);
        }
    }

    /// Gives up the chore, and what the user asked for after it.
    pub(super) fn cancel_chore(&mut self) {
        self.worker.cancel();
        self.chores.current = None;
        self.chores.waiting.retain(|input| matches!(input, Input::Settings(_) | Input::Event(Event::Release)));
        self.tell(say!(self.language, "Cancelled", "Annulé"));
    }

    /// Reacts to an input now, or as soon as it can.
    pub(super) fn receive(&mut self, input: Input) {
        let is_urgent = match &input {
            Input::Event(Event::Key(Key::Escape)) => self.has_chore(),
            Input::Event(event) => matches!(event, Event::Resize(..) | Event::Wheel(_) | Event::Screen(_)),
            Input::Settings(_) => false,
        };
        if is_urgent {
            return self.react(input);
        }
        // An answer belongs to the input that asked for it, which came before all that wait.
        if matches!(input, Input::Event(Event::Pasted(_) | Event::Chosen(..) | Event::NoDialog(_))) {
            self.chores.waiting.push_front(input);
        } else {
            self.chores.waiting.push_back(input);
        }
        self.work_off_backlog();
    }

    pub(super) fn work_off_backlog(&mut self) {
        let effects = self.effects.len();
        // The display's answer to an effect may change what the next input means.
        while self.effects.len() == effects
            && let Some(input) = self.chores.waiting.pop_front()
        {
            if !self.is_ready_for(&input) {
                return self.chores.waiting.push_front(input);
            }
            self.react(input);
        }
    }

    fn react(&mut self, input: Input) {
        self.needs_drawing = true;
        match input {
            Input::Event(event) => self.dispatch(event),
            Input::Settings(settings) => self.apply(*settings),
        }
    }

    fn is_ready_for(&mut self, input: &Input) -> bool {
        let command = match input {
            Input::Event(Event::Key(key)) => self.command_of(*key),
            Input::Event(Event::Press(button)) if *button != MouseButton::Pan => self.command_under_pointer(),
            Input::Event(Event::Pasted(_) | Event::Chosen(..) | Event::Close) | Input::Settings(_) => None,
            Input::Event(_) => return true,
        };
        let is_first_try = !self.has_chore() && self.play.glimpse.is_none();
        if is_first_try && !matches!(command, Some(Command::Step | Command::Back | Command::Cancel)) {
            self.catch_up();
        }
        command.is_some_and(|command| !command.needs_cells()) || (!self.has_chore() && self.play.glimpse.is_none())
    }
}
