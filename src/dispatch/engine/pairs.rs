//! Weighing orders against trucks: who is near, who may take it, and how good the pair is.

use rayon::prelude::*;

use super::reach::{Reach, Seats};
use super::{Engine, Policy};
use crate::dispatch::fleet::{Offer, OrderState, Reason, TruckState};
use crate::dispatch::hours::Timeline;
use crate::dispatch::roads::{Leg, Place, Way};
use crate::dispatch::settings::Factors;
use crate::dispatch::{Errand, OrderId, Seconds, Strategy, TruckId, keyword};

/// A truck as it would be on starting a new job.
#[derive(Debug, Clone)]
pub(super) struct Seat {
    pub truck: TruckId,
    pub place: Place,
    pub timeline: Timeline,
    /// It is passing by, and would break off its drive here, after this much of it.
    pub halt: Option<Leg>,
}

/// The times of one truck on one order.
#[derive(Debug, Clone, Copy)]
pub(super) struct Job {
    pub pickup: Leg,
    pub departs: Seconds,
    pub arrives: Seconds,
    pub delivers: Seconds,
    pub finishes: Seconds,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Pair {
    pub seat: usize,
    pub job: Job,
    /// By the match factors, in minutes; higher is better.
    pub merit: f64,
    /// The part of the merit that does not come from the pickup drive.
    pub liking: f64,
}

/// The orders and trucks of one round. `pairs` has a row for each order.
pub(super) struct Table {
    pub orders: Vec<OrderId>,
    pub seats: Vec<Seat>,
    pub pairs: Vec<Vec<Pair>>,
}

/// What a round finds for one order.
#[derive(Default)]
struct Row {
    pairs: Vec<Pair>,
    scored: usize,
    /// The trucks within reach, when it is worth remembering that the others are not.
    within: Option<Vec<TruckId>>,
}

impl Engine<'_> {
    /// `None` for a truck that is not free within `horizon`.
    pub(super) fn seat(&self, id: TruckId, horizon: Seconds) -> Option<Seat> {
        let (truck, now) = (&self.fleet[id], self.fleet.now());
        if self.world.settings.matching.passing
            && truck.is_repositioning()
            && let Some((place, driven)) = self.whereabouts(truck)
        {
            // The whole drive counts against its hours, which errs on the safe side.
            let timeline = Timeline { now, ..truck.released(now) };
            return Some(Seat { truck: id, place, timeline, halt: Some(driven) });
        }
        if !truck.is_idle() && (horizon == 0 || truck.stops.iter().any(|stop| stop.errand == Errand::Home)) {
            return None;
        }
        let (place, timeline) = truck.finish(now);
        (timeline.now - now <= horizon).then_some(Seat { truck: id, place, timeline, halt: None })
    }

    /// Where a driving truck has got to, and the drive so far.
    pub(super) fn whereabouts(&self, truck: &TruckState) -> Option<(Place, Leg)> {
        let (roads, share) = (self.world.roads, truck.progress(self.fleet.now()));
        let stop = truck.stops.front().filter(|_| truck.is_driving())?;
        let place = roads.part_way(truck.place, stop.site.place, share)?;
        Some((place, Leg { seconds: stop.leg.at_pace(share).seconds, ..roads.leg(truck.place, place)? }))
    }

    pub(super) fn horizon(&self) -> Seconds {
        let matching = &self.world.settings.matching;
        if self.policy == Policy::Chain { matching.finishing.max(matching.lead) } else { matching.finishing }
    }

    pub(super) fn table(&mut self, orders: Vec<OrderId>) -> Table {
        let free = self.fleet.trucks().filter(|(_, truck)| truck.offer.is_none());
        let seats: Vec<Seat> = free.filter_map(|(id, _)| self.seat(id, self.horizon())).collect();
        if seats.is_empty() {
            return Table { orders: Vec::new(), seats, pairs: Vec::new() };
        }
        let searchable = Seats::new(&seats, &self.reach);
        let row = |&id: &OrderId| self.row(id, &seats, &searchable);
        // Waking other threads costs more than a small round does.
        let rows: Vec<Row> = if orders.len() * seats.len() < 20_000 {
            orders.iter().map(row).collect()
        } else {
            orders.par_iter().map(row).collect()
        };
        self.reach = Reach { places: vec![None; self.fleet.trucks().len()], ..Reach::default() };
        seats.iter().for_each(|seat| self.reach.places[seat.truck.0] = Some(seat.place));
        let mut pairs = Vec::with_capacity(rows.len());
        for (&id, row) in orders.iter().zip(rows) {
            self.pairs_scored += row.scored as u64;
            self.reach.within.extend(row.within.map(|trucks| (id, trucks)));
            pairs.push(row.pairs);
        }
        Table { orders, seats, pairs }
    }

    fn row(&self, id: OrderId, seats: &[Seat], searchable: &Seats) -> Row {
        let (world, now, state) = (self.world, self.fleet.now(), &self.fleet[id]);
        let (matching, from) = (&world.settings.matching, state.order.from.place);
        // A driver who said no is left in peace for a while.
        let is_recent = |offer: &Offer| now - offer.at <= matching.patience;
        let wanted = |seat: &Seat| {
            !state.offers.iter().any(|offer| offer.truck == seat.truck && is_recent(offer))
                && world.suits(&self.fleet[seat.truck].truck, state)
        };
        if state.ready() - now > matching.lead {
            let nearest = searchable.near(from.point, 1, None, wanted);
            let drive = nearest.first().and_then(|&seat| self.pickup(&seats[seat], state));
            if drive.is_none_or(|leg| state.ready() - now > matching.lead + leg.time()) {
                return Row::default();
            }
        }
        // Once an order is ready, a truck that is too far from it stays so until it moves.
        let limit = self.longest_pickup(state).filter(|_| state.ready() <= now);
        let before = self.reach.within.get(&id).filter(|_| state.offers.iter().all(is_recent));
        let near = searchable.near(from.point, matching.candidates, before.map(Vec::as_slice), wanted);
        let leg = world.roads.fan(from, Way::In, near.len());
        let timed =
            near.iter().filter_map(|&seat| Some((seat, leg(seats[seat].place)?.at_pace(state.terms.pace))));
        let mut within: Vec<(usize, Leg)> =
            timed.filter(|(_, pickup)| limit.is_none_or(|limit| pickup.time() <= limit)).collect();
        within.sort_unstable_by_key(|&(seat, _)| seat);
        let factors = world.settings.factors_at(now);
        let pair = |&(seat, pickup): &(usize, Leg)| self.weigh(seat, &seats[seat], pickup, state, factors);
        // Where most of the nearest are within reach, so may be others that were never looked at.
        let few = 2 * within.len() < if before.is_some() { matching.candidates } else { near.len() };
        Row {
            pairs: within.iter().filter_map(pair).collect(),
            scored: near.len(),
            within: (few && limit.is_some())
                .then(|| within.iter().map(|&(seat, _)| seats[seat].truck).collect()),
        }
    }

    /// How long an order will wait for its truck. `None` when it has a time or a truck of its own.
    fn longest_pickup(&self, state: &OrderState) -> Option<Seconds> {
        let OrderState { order, terms, .. } = state;
        (terms.strategy != Strategy::Booked && order.due.is_none() && order.truck.is_none())
            .then_some(self.world.settings.matching.longest_pickup)
    }

    /// The drive to an order, at its pace.
    pub(super) fn pickup(&self, seat: &Seat, state: &OrderState) -> Option<Leg> {
        Some(self.world.roads.leg(seat.place, state.order.from.place)?.at_pace(state.terms.pace))
    }

    /// One truck and one order, outside any table.
    pub(super) fn pair(&self, seat: &Seat, state: &OrderState) -> Option<Pair> {
        self.weigh(
            0,
            seat,
            self.pickup(seat, state)?,
            state,
            self.world.settings.factors_at(self.fleet.now()),
        )
    }

    fn weigh(
        &self,
        number: usize,
        seat: &Seat,
        pickup: Leg,
        state: &OrderState,
        factors: &Factors,
    ) -> Option<Pair> {
        let (job, order, now) = (self.job(seat, pickup, state).ok()?, &state.order, self.fleet.now());
        let wait = job.arrives - state.ready().max(now);
        let in_time = match state.terms.strategy {
            Strategy::Booked => order.ready.is_some_and(|ready| job.arrives <= ready),
            _ => self.longest_pickup(state).is_none_or(|longest| wait <= longest),
        };
        if !in_time {
            return None;
        }
        let TruckState { truck, record, .. } = &self.fleet[seat.truck];
        let customer_likes = order.prefers.iter().any(|name| {
            *name == truck.id || truck.vehicle.as_ref().is_some_and(|vehicle| keyword(name) == *vehicle)
        });
        let driver_likes = truck.prefers.iter().any(|name| match name.split_once('>') {
            Some((from, to)) => {
                from.trim().eq_ignore_ascii_case(&order.from.name)
                    && to.trim().eq_ignore_ascii_case(&order.to.name)
            }
            None => name.eq_ignore_ascii_case(&order.to.name),
        });
        let minutes = |time: Seconds| time as f64 / 60.0;
        // Points win the good jobs. Winning bad ones too would only earn the same drivers more.
        let good = factors.fairness > 0.0 && state.terms.quality > 0.0;
        let fairness = if good { factors.fairness * (record.points / 2.0).tanh() / 2.0 } else { 0.0 };
        let liking = factors.rating_star * (truck.rating - 4.8)
            + factors.preferred * f64::from(u8::from(customer_likes) + u8::from(driver_likes))
            + fairness
            - factors.late_minute * minutes(order.due.map_or(0, |due| (job.delivers - due).max(0)));
        // A chained truck should neither drive nor stand long before its next load.
        let standing = if self.policy == Policy::Chain {
            (job.departs - seat.timeline.now) / 4 + job.pickup.time()
        } else {
            0
        };
        let drive = factors.pickup_minute * minutes(wait.max(job.pickup.time()) + standing)
            + factors.pickup_km * job.pickup.km();
        Some(Pair { seat: number, job, merit: liking - drive, liking })
    }

    /// Times an order for a truck. It may be late through distance, but never through its hours.
    pub(super) fn job(&self, seat: &Seat, pickup: Leg, state: &OrderState) -> Result<Job, Reason> {
        let (world, order) = (self.world, &state.order);
        let docks = &world.settings.docks;
        let run = |mut timeline: Timeline, leave: Seconds| {
            timeline.wait(leave);
            let departs = timeline.now;
            timeline.drive(pickup.time());
            let arrives = timeline.now;
            timeline.work(arrives.max(state.ready()) + docks.service(&order.from, order.space));
            timeline.drive(state.terms.trip.time());
            let delivers = timeline.now.max(order.opens.unwrap_or(Seconds::MIN));
            timeline.work(delivers + docks.service(&order.to, order.space));
            (Job { pickup, departs, arrives, delivers, finishes: timeline.now }, timeline)
        };
        let just_in_time = state.ready() - pickup.time();
        let (mut job, mut end) = run(seat.timeline, just_in_time);
        if seat.timeline.clock.is_some() {
            if job.arrives > state.ready() && job.departs > seat.timeline.now {
                // A rest falls on the way there, so set off that much sooner.
                let sooner = run(seat.timeline, just_in_time - (job.arrives - state.ready()));
                (job, end) = if sooner.0.arrives < job.arrives { sooner } else { (job, end) };
            }
            let unbound = run(Timeline { clock: None, ..seat.timeline }, just_in_time).0;
            if misses(state, job.arrives, job.delivers) && !misses(state, unbound.arrives, unbound.delivers) {
                return Err(Reason::Hours);
            }
        }
        let truck = &self.fleet[seat.truck].truck;
        world
            .gets_home(truck, job.departs, order.to.place, end, state.terms.pace)
            .then_some(job)
            .ok_or(Reason::HomeTime)
    }
}

/// Whether these times break a booked pickup or a due time.
pub(super) fn misses(state: &OrderState, pickup: Seconds, delivery: Seconds) -> bool {
    state.order.due.is_some_and(|due| delivery > due)
        || (state.terms.strategy == Strategy::Booked && pickup > state.ready())
}
