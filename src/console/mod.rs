//! Full-screen views: the loading console, and the player that replays anything with steps.
//!
//! Keys become commands (`field`, `keymap`, `command`), commands become the shift's events (`app`),
//! the `ledger` saves them, and `view` draws the state. The packer answers from `adviser`'s thread.

mod adviser;
mod app;
pub mod command;
mod feeds;
mod field;
pub mod inbox;
mod keymap;
pub mod ledger;
mod paint;
pub mod player;
pub mod replay;
mod rescue;
mod run;
pub mod terminal;
pub mod theme;
mod view;
pub mod widgets;

pub use app::Dock;
pub use feeds::Supply;
pub use keymap::Keymap;
pub use run::{Brains, Parting, run};
