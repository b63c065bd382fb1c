//! Shared runs of many stops, planned afresh as orders arrive.
//!
//! A moving truck keeps its next site and what is aboard stays aboard. Everything else may change.
//! New orders go in by cheapest insertion, and local search then moves orders between trucks.
//! Besides distance and lateness, the search counts the time for which trucks are tied up, since
//! orders not yet known will need it (after Horváth, Kis and Györgyi, 2024).

mod insertion;
mod problem;
mod schedule;
mod search;

use std::collections::BTreeMap;

use rand::rngs::Xoshiro256PlusPlus;

use super::fleet::Fleet;
use super::{HOUR, OrderId, Seconds, Stop, TruckId, World};
use problem::{NEVER, Op, Problem};
use schedule::{Run, Weights};
use search::Search;

#[derive(Debug, Default)]
pub struct Plan {
    /// The trucks whose stops change.
    pub routes: Vec<(TruckId, Vec<Stop>)>,
    pub bookings: BTreeMap<OrderId, Booking>,
}

#[derive(Debug, Default)]
pub struct Booking {
    pub trucks: Vec<TruckId>,
    pub pickup: Option<Seconds>,
    pub delivery: Seconds,
    /// A route that it is on has changed.
    pub moved: bool,
}

/// One planning step. Without `improve` it is plain cheapest insertion, blind to queues. A new
/// order that has no booking in the plan could go on no truck.
pub fn plan(
    world: World,
    fleet: &Fleet,
    new: &[OrderId],
    pace: f64,
    improve: bool,
    rng: &mut Xoshiro256PlusPlus,
) -> Plan {
    let waiting = || fleet.trucks().any(|(_, truck)| truck.stops.iter().any(|stop| !stop.load.is_empty()));
    if new.is_empty() && !(improve && waiting()) {
        return Plan::default();
    }
    let effort = world.host.effort();
    let (problem, routes, fresh) = Problem::new(world, fleet, new, pace);
    let settings = &world.settings.shared;
    let late_second = settings.late_hour * problem.lanes.len() as f64 / HOUR as f64;
    let plain = Weights { late_second, busy_second: 0.0, tight_second: 0.0, margin: 0 };
    let busy = routes.iter().filter(|ops| !ops.is_empty()).count() as f64 / routes.len().max(1) as f64;
    // Time is nearly free while some trucks stand empty, and dear once all have work.
    let dear_second = late_second * busy.powi(8);
    let careful = Weights {
        late_second,
        busy_second: 2.0 / HOUR as f64 + 0.1 * dear_second,
        tight_second: 0.02 * dear_second,
        margin: HOUR,
    };
    let mut search = Search::new(&problem, routes, if improve { careful } else { plain });
    if improve {
        search.settle();
    }
    fresh.iter().for_each(|jobs| search.add(jobs));
    search.settle();
    if improve {
        search.improve(settings.tries, &*effort, rng);
    }
    let mut plan = Plan::default();
    for (lane, (run, reached)) in search.runs.iter().zip(&search.schedule.reached).enumerate() {
        write(&problem, lane, run, reached, &mut plan);
    }
    // Parts that are delivered, or on frozen stops, are in no run, and their trucks still count.
    for (&order, booking) in &mut plan.bookings {
        let state = &fleet[order];
        if state.trucks.len() > 1 && state.picked_up.is_some() {
            let carried = |truck: &&TruckId| {
                fleet.visits().iter().rev().take_while(|visit| visit.reached() >= state.created).any(
                    |visit| visit.truck == **truck && visit.stop.load.iter().any(|part| part.order == order),
                )
            };
            booking.trucks.extend(state.trucks.iter().filter(carried));
        }
        booking.trucks.sort_unstable();
        booking.trucks.dedup();
    }
    plan
}

/// Turns a run into stops and bookings.
fn write(problem: &Problem, lane: usize, run: &Run, reached: &[Seconds], plan: &mut Plan) {
    let (start, now) = (&problem.lanes[lane], problem.fleet.now());
    let old = &problem.fleet[start.truck].stops;
    let mut stops: Vec<Stop> = old.iter().take(start.frozen).cloned().collect();
    for (index, call) in run.calls.iter().enumerate() {
        let parts = |pickups: bool| {
            let ops = run.ops[call.ops.clone()].iter().filter(|op: &&Op| op.is_pickup() == pickups);
            ops.map(|op| problem.jobs[op.job()].part).collect()
        };
        // Times already past are written as 0, so that an unchanged route compares equal.
        let future = |time: Seconds| if time > now { time } else { 0 };
        let mut stop = Stop {
            site: problem.sites[call.site].clone(),
            leg: call.leg,
            leave_after: future(call.opens - call.leg.time()),
            opens: future(call.opens),
            service: call.service,
            unload: parts(false),
            load: parts(true),
            ..Stop::default()
        };
        if index == 0 && start.bound {
            (stop.leg, stop.leave_after) = (old[0].leg, old[0].leave_after);
            // A truck may come sooner than expected, and must then wait for work added on its way.
            let opens = run.ops[call.ops.clone()].iter().map(|&op| future(problem.task(op).opens)).max();
            stop.opens = opens.map_or(0, |opens| opens.max(old[0].opens));
        }
        stops.push(stop);
    }
    let moved = !stops.iter().eq(old);
    for (call, &at) in run.calls.iter().zip(reached) {
        for &op in &run.ops[call.ops.clone()] {
            let booking = plan.bookings.entry(problem.jobs[op.job()].part.order).or_default();
            booking.moved |= moved;
            if op.is_pickup() {
                booking.pickup = Some(booking.pickup.unwrap_or(NEVER).min(at));
            } else {
                booking.trucks.push(start.truck);
                booking.delivery = booking.delivery.max(at);
            }
        }
    }
    if moved {
        plan.routes.push((start.truck, stops));
    }
}
