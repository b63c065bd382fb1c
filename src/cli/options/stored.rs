//! Shifts and plans on the disk. Both are journals of the same events.

use std::path::Path;

use crate::cargo::{Carton, Refusal, Stowage, Units};
use crate::console::ledger::{self, FORMAT};
use crate::journal;
use crate::shift::{Shift, plan_events};

/// The state at the end of a journal or a saved plan.
pub fn read_shift(path: &Path) -> anyhow::Result<Shift> {
    Ok(ledger::replay(path, &journal::read(path, FORMAT)?)?)
}

/// Saves a plan, which `check`, `replay`, `report`, `pick` and the console read.
pub fn write_plan(
    path: &Path,
    loads: &[Stowage],
    leftovers: &[(Carton, Refusal)],
    units: Units,
) -> anyhow::Result<()> {
    Ok(journal::save(path, FORMAT, &plan_events(loads, leftovers, units))?)
}
