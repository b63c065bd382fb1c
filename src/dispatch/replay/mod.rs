//! The simulator: feeds the engine a day of orders, and plays the drivers and customers.

mod people;

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::fleet::{Event, Fleet, Step};
use super::hours::Span;
use super::learn::{FitError, Models, Values, scarce_moves};
use super::{Engine, Order, Policy, Seconds, Truck, TruckId, World, midnight_of};
use people::People;

/// A customer puts an order off at most this often.
const MOST_DEFERRALS: u32 = 4;

#[derive(Debug, Clone, Default)]
pub struct Scenario {
    pub trucks: Vec<Truck>,
    /// Each with the time at which it becomes known, in that order.
    pub orders: Vec<(Seconds, Order)>,
    /// A line is known from its end on.
    pub duty: Vec<(TruckId, Span)>,
}

impl Scenario {
    /// `count` plain trucks, spread as the orders are: truck `i` starts at the origin of order
    /// `i * orders / count`.
    pub fn spread_trucks(&mut self, count: usize) {
        let truck = |number: usize| {
            let (_, order) = self.orders.get(number * self.orders.len() / count)?;
            Some(Truck { id: (number + 1).to_string(), start: order.from.clone(), ..Truck::default() })
        };
        self.trucks = (0..count).filter_map(truck).collect();
    }

    /// The midnight before the first order.
    pub fn start(&self) -> Seconds {
        self.orders.first().map_or(0, |&(at, _)| midnight_of(at))
    }
}

pub struct Outcome {
    pub fleet: Fleet,
    pub pairs_scored: u64,
}

/// Events to come, by time and then by when they were added, each with how often it was put off.
#[derive(Default)]
struct Agenda(BTreeMap<(Seconds, usize), (Event, u32)>, usize);

impl Agenda {
    fn add(&mut self, at: Seconds, event: Event, deferrals: u32) {
        self.0.insert((at, self.1), (event, deferrals));
        self.1 += 1;
    }
}

/// Runs a scenario to its end. `listener` hears each step.
pub fn run(
    world: World,
    scenario: &Scenario,
    policy: Policy,
    seed: u64,
    listener: &mut dyn FnMut(Step),
) -> Outcome {
    let mut engine = Engine::new(world, policy, seed, Fleet::new(world.settings.hours));
    let mut people = People { settings: world.settings, rng: Xoshiro256PlusPlus::seed_from_u64(!seed) };
    let (mut agenda, start) = (Agenda::default(), scenario.start());
    for truck in &scenario.trucks {
        // Nobody is there to report an arrival.
        agenda.add(start, Event::Truck(Box::new(Truck { reports: false, ..truck.clone() })), 0);
    }
    for &(truck, span) in &scenario.duty {
        agenda.add(span.to.max(start), Event::Duty { truck, spans: vec![span] }, 0);
    }
    scenario.orders.iter().for_each(|(at, order)| agenda.add(*at, Event::Order(Box::new(order.clone())), 0));
    loop {
        let event_at = agenda.0.first_key_value().map(|(&(at, _), _)| at);
        let tick =
            engine.next_tick().filter(|&tick| event_at.map_or_else(|| engine.is_busy(), |at| tick < at));
        let step = if let Some(at) = tick {
            engine.tick(at)
        } else if let Some(((at, _), (event, deferrals))) = agenda.0.pop_first() {
            if let Event::Order(order) = &event
                && !engine.fleet().surge().is_empty()
                && order.due.or(order.ready).is_none()
                && deferrals < MOST_DEFERRALS
                && engine.quote(order).is_ok_and(|terms| people.defers(terms.surge))
            {
                agenda.add(at + world.settings.simulation.deferral, event, deferrals + 1);
                continue;
            }
            // An answer may come after its offer has gone to another driver.
            let Ok(step) = engine.handle(at, event) else { continue };
            step
        } else {
            break;
        };
        for (at, event) in step.decisions.iter().filter_map(|decision| people.react(engine.fleet(), decision))
        {
            agenda.add(at, event, 0);
        }
        listener(step);
    }
    let pairs_scored = engine.pairs_scored();
    let mut fleet = engine.into_fleet();
    fleet.run_out();
    Outcome { fleet, pairs_scored }
}

/// Learns values from a batch replay of `history`, then again from replays under those values.
pub fn learn_values(world: World, history: &Scenario, seed: u64) -> Result<Values, FitError> {
    let settings = &world.settings.values;
    let mut models = Models { values: None, ..world.models.clone() };
    let mut days = Vec::new();
    for pass in 0..settings.passes.max(1) {
        let policy = if pass == 0 { Policy::Batch } else { Policy::Values };
        let fleet = run(
            World { models: &models, ..world },
            history,
            policy,
            seed.wrapping_add(pass.into()),
            &mut drop,
        )
        .fleet;
        days.extend(scarce_moves(&fleet));
        models.values = Some(Values::fit(&days, settings)?);
    }
    Ok(models.values.expect("there was a pass"))
}
