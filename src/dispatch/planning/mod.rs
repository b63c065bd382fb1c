//! Questions asked before the day starts: how many trucks, in what order, and where to buy fuel.

mod fuel;
mod smallest;
mod timetable;
mod tour;

#[cfg(test)]
pub use fuel::FuelError;
pub use fuel::{FuelPlan, Station, Tank, fuel_plan};
pub use smallest::smallest_scenario;
pub use timetable::{Times, retime};
pub use tour::tour;
