//! A load together with its free room: the state that the packer plays on.

use crate::cargo::{Cuboid, Setup, Stowed};
use crate::load::{Breach, Free, Item, Load};

#[derive(Debug, Clone)]
pub struct Board {
    pub load: Load,
    pub free: Free,
}

impl Board {
    pub fn new(setup: &Setup) -> Self {
        Self { load: Load::new(setup), free: Free::new(setup) }
    }

    /// Puts `item` there if the rules allow it. `longest` is the longest side that is expected.
    pub fn place(&mut self, item: &Item, at: Cuboid, longest: i32) -> Result<(), Breach> {
        self.load.place(item, at)?;
        self.carve(item, at, longest);
        Ok(())
    }

    /// Takes the room of `item`, and leaves the load as it is.
    pub fn carve(&mut self, item: &Item, at: Cuboid, longest: i32) {
        self.free.carve(&at, item.bears(at.extent()) > 0.0, longest);
    }

    /// Adds a box that is in the container already, whatever the rules say.
    pub fn record(&mut self, stowed: &Stowed, longest: i32) {
        let carries = self.load.record(stowed) && stowed.carton.top_load.is_none_or(|limit| limit.0 > 0);
        self.free.carve(&stowed.at, carries, longest);
    }
}
