//! Offers, claims and what drivers do about them; and events that change a booking.

use super::*;
use crate::dispatch::fleet::{Decision, Event, Record};
use crate::dispatch::{Engine, HOUR, Rejected, TruckId};

/// An engine that has taken in a scenario at time 0, and run its first round.
fn started<'a>(bench: &'a Bench, scenario: Scenario, policy: Policy) -> Engine<'a> {
    let mut engine = Engine::new(bench.world(), policy, 0, Fleet::new(bench.settings.hours));
    let trucks = scenario.trucks.into_iter().map(|truck| Event::Truck(Box::new(truck)));
    for event in trucks.chain(scenario.orders.into_iter().map(|(_, order)| Event::Order(Box::new(order)))) {
        engine.handle(0, event).unwrap();
    }
    engine.tick(0);
    engine
}

fn answer(order: usize, truck: usize, accept: bool) -> Event {
    Event::Answer { order: OrderId(order), truck: TruckId(truck), accept }
}

fn offered(engine: &Engine, order: usize) -> Vec<usize> {
    engine.fleet()[OrderId(order)].standing_offers().map(|offer| offer.truck.0).collect()
}

#[test]
fn simultaneous_claims_book_one_truck() {
    let bench = Bench::new();
    let trucks = [truck("far", 3.0), truck("near", 1.0), truck("silent", 0.0)];
    let mut engine = started(&bench, scenario(trucks, [(0, order("a", 0.0, 9.0))]), Policy::Broadcast);
    assert_eq!(offered(&engine, 0), [2, 1, 0]);
    engine.handle(5, answer(0, 0, true)).unwrap();
    engine.handle(5, answer(0, 1, true)).unwrap();
    assert!(matches!(engine.handle(5, answer(0, 1, true)), Err(Rejected::NoOffer { .. })));
    assert_eq!(engine.next_tick(), Some(8));
    engine.tick(8);
    assert!(matches!(engine.handle(9, answer(0, 2, true)), Err(Rejected::NoOffer { .. })));
    let busy: Vec<_> = engine.fleet().trucks().map(|(_, truck)| (truck.stops.len(), truck.offer)).collect();
    assert_eq!(busy, [(0, None), (2, None), (0, None)]);
    assert_eq!(
        engine.handle(9, Event::Order(Box::new(order("a", 0.0, 1.0)))),
        Err(Rejected::KnownOrder("a".into()))
    );
}

#[test]
fn a_direct_offer_goes_down_the_list_on_a_refusal_and_on_silence() {
    let bench = Bench::new();
    let mut engine = started(
        &bench,
        scenario([0.0, 1.0, 2.0].map(|at| truck(&at.to_string(), at)), [(0, order("a", 0.0, 9.0))]),
        Policy::Direct,
    );
    assert_eq!(offered(&engine, 0), [0]);
    engine.handle(4, answer(0, 0, false)).unwrap();
    for (at, next) in [(4, 1), (24, 2)] {
        assert_eq!(engine.next_tick(), Some(at));
        engine.tick(at);
        assert_eq!(offered(&engine, 0), [next]);
    }
    engine.handle(25, answer(0, 2, true)).unwrap();
    assert_eq!(Summary::of(engine.fleet(), &bench.settings).reoffers, 2);
    assert_eq!(
        engine.fleet().trucks().map(|(_, truck)| truck.record.acceptance()).collect::<Vec<_>>(),
        [0.0, 0.0, 1.0]
    );
}

#[test]
fn broadcasts_gain_on_direct_offers_as_refusals_rise() {
    let mut bench = Bench::new();
    let gains = [0.1, 0.4, 0.7].map(|refusal| {
        bench.settings.simulation.refusal = refusal;
        let [direct, broadcast, success] = [Policy::Direct, Policy::Broadcast, Policy::Success]
            .map(|policy| bench.summary(&town(6, 200, HOUR, 150), policy));
        assert!(broadcast.reoffers < direct.reoffers && success.reoffers < direct.reoffers);
        direct.assign - broadcast.assign
    });
    assert!(gains[0] < 5.0 && gains[2] > 10.0, "{gains:?}");
}

#[test]
fn fairness_points_get_more_bad_jobs_served_and_even_out_income() {
    let mut bench = Bench::new();
    let mut day = town(7, 900, 8 * HOUR, 50);
    let rng = &mut rng(7);
    for (_, order) in &mut day.orders {
        // Half are hops of a few streets, and half cross the town.
        let (east, north) = (if rng.random_bool(0.5) { 3.0 } else { -3.0 }, rng.random_range(-1.0..1.0));
        order.from = site_near(east, north, 0.5, rng);
        order.to = site_near(if rng.random_bool(0.5) { east } else { -east }, north, 0.5, rng);
    }
    let [without, with] = [0.0, 3.0].map(|fairness| {
        bench.settings.factors.fairness = fairness;
        let fleet = bench.run(&day, Policy::Direct);
        let bad = fleet
            .orders()
            .filter(|(_, state)| state.terms.quality < -0.3 && state.status == Status::Delivered)
            .count();
        (bad, Summary::of(&fleet, &bench.settings).inequality)
    });
    assert!(with.0 > without.0 && with.1 < without.1, "{without:?} {with:?}");
}

#[test]
fn the_bonus_gates_hold() {
    let record = |accepted: u32, offered: u32, complaints: u32| Record {
        accepted,
        offered,
        complaints,
        jobs: accepted,
        ..Record::default()
    };
    assert!(!record(3, 5, 0).earns_bonus(4.9));
    assert!(record(8, 10, 0).earns_bonus(4.8));
    assert!(!record(8, 10, 0).earns_bonus(4.7) && !record(8, 10, 1).earns_bonus(4.9));
}

#[test]
fn payment_is_reserved_before_a_booking() {
    struct Limit;
    impl Host for Limit {
        fn reserve(&self, _: &Order, price: f64, owed: f64) -> bool {
            owed + price <= 150.0
        }
    }
    let bench = Bench { host: Box::new(Limit), ..Bench::new() };
    let orders = ["a", "b"]
        .map(|id| (0, Order { customer: Some("mill".into()), price: Some(100.0), ..order(id, 0.0, 5.0) }));
    for policy in [Policy::Nearest, Policy::Shared] {
        let fleet = bench.run(&scenario([truck("t", 0.0), truck("u", 1.0)], orders.clone()), policy);
        assert_eq!([fate(&fleet, 0), fate(&fleet, 1)], [Ok("t"), Err(Reason::Credit)]);
    }
}

#[test]
fn a_position_moves_the_promise_and_a_cancellation_stops_the_truck() {
    let bench = Bench::new();
    let mut engine =
        started(&bench, scenario([truck("t", 0.0)], [(0, order("a", 8.0, 20.0))]), Policy::Batch);
    let at = |east: f64| Event::Position { truck: TruckId(0), place: site(east, 0.0).place };
    assert_eq!(engine.handle(120, at(2.2)).unwrap().decisions, []);
    let delayed = engine.handle(300, at(3.0)).unwrap().decisions.pop();
    assert_eq!(
        delayed,
        Some(Decision::Eta { order: OrderId(0), truck: TruckId(0), pickup: Some(600), delivery: 1320 })
    );
    engine.handle(420, Event::Cancel { order: OrderId(0) }).unwrap();
    let truck = &engine.fleet()[TruckId(0)];
    assert!(truck.is_idle() && truck.place.point.metres_to(point(5.0, 0.0)) < 5.0);
    assert_eq!(check::violations(bench.world(), engine.fleet()), [""; 0]);
}

#[test]
fn a_truck_that_reports_is_awaited_and_its_real_times_correct_later_promises() {
    let bench = Bench::new();
    let mut engine = started(
        &bench,
        scenario([Truck { reports: true, ..truck("t", 0.0) }], [(0, order("a", 0.0, 10.0))]),
        Policy::Batch,
    );
    engine.advance(1100);
    assert_eq!(engine.handle(1100, Event::Cancel { order: OrderId(0) }), Err(Rejected::TooLate("a".into())));
    engine.handle(1200, Event::Arrived { truck: TruckId(0) }).unwrap();
    engine.advance(1200);
    assert_eq!(engine.fleet()[OrderId(0)].delivered, Some(1200));
    assert_eq!(engine.quote(&order("b", 0.0, 10.0)).unwrap().trip.seconds, 603);
}

#[test]
fn a_truck_that_loses_an_ability_gives_up_its_waiting_orders_and_keeps_its_past() {
    let bench = Bench::new();
    let reefer = |id: &str, at: f64| Truck { abilities: vec!["reefer".into()], ..truck(id, at) };
    let cold = |id: &str, from: f64, to: f64| Order { needs: vec!["reefer".into()], ..order(id, from, to) };
    let day = scenario([reefer("t", 0.0), reefer("u", 12.0)], [(0, cold("a", 0.0, 2.0))]);
    let mut engine = started(&bench, day, Policy::Batch);
    engine.handle(300, Event::Order(Box::new(cold("b", 5.0, 30.0)))).unwrap();
    engine.tick(300);
    assert_eq!(engine.fleet()[OrderId(1)].trucks, [TruckId(0)]);
    assert!(engine.fleet()[TruckId(0)].record.points < -0.5);
    let step = engine.handle(310, Event::Truck(Box::new(truck("t", 0.0)))).unwrap();
    assert!(step.decisions.contains(&Decision::Release { order: OrderId(1) }));
    assert_eq!(engine.fleet()[TruckId(0)].record.points, 0.0);
    engine.tick(330);
    engine.advance(HOUR);
    assert_eq!([0, 1].map(|order| fate(engine.fleet(), order)), [Ok("t"), Ok("u")]);
    assert_eq!(check::violations(bench.world(), engine.fleet()), [""; 0]);
}

#[test]
fn a_truck_that_comes_early_waits_for_a_load_added_on_its_way() {
    let bench = Bench::new();
    let day = scenario([Truck { reports: true, ..truck("t", 0.0) }], [(0, order("a", 30.0, 40.0))]);
    let mut engine = started(&bench, day, Policy::Insertion);
    let later = Order { ready: Some(1700), ..order("b", 30.0, 40.0) };
    engine.handle(600, Event::Order(Box::new(later))).unwrap();
    engine.tick(600);
    engine.handle(1000, Event::Arrived { truck: TruckId(0) }).unwrap();
    engine.advance(1800);
    assert_eq!(engine.fleet()[OrderId(1)].picked_up, Some(1700));
}
