//! What takes several of the app's owners: one file for each kind of request.

mod answer;
mod edit;
mod files;
mod mouse;
mod route;
mod select;
mod settings;
mod time;
