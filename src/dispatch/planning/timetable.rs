//! What fuel stops do to the times of a run.
//!
//! Each drive grows by its detours and its stops at stations. Time that the truck would have spent
//! waiting, to set off or for a dock, takes up the delay. Rests and queues stay as they were.

use super::FuelPlan;
use crate::dispatch::Seconds;

/// When a truck was to set off for a stop, arrive, get a dock and leave.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Times {
    pub departs: Seconds,
    pub arrives: Seconds,
    pub docks: Seconds,
    pub leaves: Seconds,
}

/// The time at which each call of `plan` is reached. `planned` has, for each stop after the first,
/// its times and the length of the direct drive to it. A station takes `fuel_stop`.
pub fn retime(plan: &FuelPlan, planned: &[(Times, Seconds)], fuel_stop: Seconds) -> Vec<Seconds> {
    let (mut reached, mut free) = (Vec::new(), Seconds::MIN);
    for (calls, &(times, direct)) in plan.stops.split_inclusive(|call| call.buys == 0).zip(planned) {
        let mut now = free.max(times.departs);
        for call in calls {
            now += call.leg.time();
            if call.buys == 0 {
                // What the run allowed beyond the map's time, for traffic or rests, is still needed.
                now += times.arrives - times.departs - direct;
            }
            reached.push(now);
            now += if call.buys > 0 { fuel_stop } else { 0 };
        }
        free = now.max(times.docks) + times.leaves - times.docks;
    }
    reached
}
