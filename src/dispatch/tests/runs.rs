//! Shared runs, and the accounts of any run.

use super::*;
use crate::dispatch::accounts::{Accounts, lanes};
use crate::dispatch::hours::{Duty, Span};
use crate::dispatch::{HOUR, Home, Space, Strategy, TruckId};

pub(super) fn docked(east: f64, north: f64, docks: u16) -> Site {
    Site { docks: Some(docks), ..site(east, north) }
}

/// Part loads among a few sites, most of them from two busy ones.
pub(super) fn freight(seed: u64, count: usize, trucks: usize) -> Scenario {
    let rng = &mut rng(seed);
    let sites: Vec<Site> =
        (0..8).map(|_| Site { docks: Some(2), ..site_near(0.0, 0.0, 15.0, rng) }).collect();
    let order = |number: usize| {
        let (at, from) =
            ((number * 8 * 3600 / count) as Seconds, rng.random_range(0..8).min(rng.random_range(0..3)));
        let (to, space) = (
            (from + rng.random_range(1..8)) % 8,
            if number % 25 == 9 { 70 } else { rng.random_range(1..12) },
        );
        (
            at,
            Order {
                id: number.to_string(),
                from: sites[from].clone(),
                to: sites[to].clone(),
                space: Space(space),
                due: Some(at + 4 * HOUR),
                ..Order::default()
            },
        )
    };
    let mut day = scenario([], (0..count).map(order).collect::<Vec<_>>());
    day.spread_trucks(trucks);
    day.trucks.iter_mut().for_each(|truck| truck.capacity = Space(60));
    day
}

fn quick() -> Bench {
    let mut bench = Bench::new();
    bench.settings.shared.tries = 100;
    bench
}

#[test]
fn local_search_halves_the_score_of_cheapest_insertion() {
    let [insertion, search] = [Policy::Insertion, Policy::Shared].map(|policy| {
        let days = (0..3).map(|seed| quick().summary(&freight(seed, 70, 5), policy));
        days.inspect(|day| assert_eq!(day.served, 70)).map(|day| day.score).sum::<f64>()
    });
    assert!(search < insertion / 2.0, "{search} {insertion}");
}

#[test]
fn a_visit_takes_its_time_and_trucks_queue_for_a_dock() {
    let load = |id: &str| {
        (
            0,
            Order {
                from: docked(0.0, 0.0, 1),
                to: docked(10.0, 0.0, 6),
                space: Space(8),
                due: Some(HOUR),
                ..order(id, 0.0, 0.0)
            },
        )
    };
    let trucks = ["t", "u"].map(|id| Truck { capacity: Space(8), ..truck(id, 0.0) });
    let summary = Bench::new().summary(&scenario(trucks, [load("a"), load("b")]), Policy::Insertion);
    // Each holds the one dock for 1,800 s and 2 pallets of 240 s, and then drives for 600 s.
    let late_hours = (2.0 * 2280.0 + 600.0 - 3600.0) / 3600.0;
    assert_eq!(
        (summary.queue_hours, summary.late_hours, summary.score),
        (2280.0 / 3600.0, late_hours, 10.0 + 10_000.0 * late_hours)
    );
}

#[test]
fn a_load_joins_a_running_truck_that_goes_its_way_within_the_detour_limit() {
    let mut bench = quick();
    let aside = Order { from: site(20.0, 0.0), to: site(40.0, 12.0), ..order("b", 0.0, 0.0) };
    let day =
        scenario([truck("running", 0.0), truck("idle", -90.0)], [(0, order("a", 15.0, 60.0)), (1, aside)]);
    let km = |bench: &Bench| bench.summary(&day, Policy::Shared).total;
    assert!(km(&bench).loaded_km < 52.0);
    bench.settings.shared.detour = Some(1.05);
    assert!(km(&bench).loaded_km > 68.0);
}

#[test]
fn the_host_and_not_the_volume_decides_what_travels_together() {
    /// Long pipes fit alone, or under crates that come off first.
    struct Shapes;
    impl Host for Shapes {
        fn fits(&self, _: &Truck, orders: &[&Order]) -> bool {
            let cargo: Vec<_> = orders.iter().map(|order| order.cargo.as_deref().unwrap()).collect();
            matches!(cargo[..], ["pipes" | "crates"] | ["crates", "pipes"])
        }
    }
    let bench = Bench { host: Box::new(Shapes), ..quick() };
    let boxed = |cargo: &str, to: f64| (0, Order { cargo: Some(cargo.into()), ..order(cargo, 0.0, to) });
    let km = |pipes: f64, crates: f64| {
        let fleet = bench.run(
            &scenario(
                [truck("t", 0.0)],
                [boxed("pipes", pipes), boxed("crates", crates), boxed("boat", 5.0)],
            ),
            Policy::Shared,
        );
        assert_eq!(fate(&fleet, 2), Err(Reason::BoxesDoNotFit));
        fleet[TruckId(0)].odometer / 1000
    };
    assert_eq!(km(20.0, 10.0), 20);
    assert!(km(10.0, 20.0) >= 30);
}

#[test]
fn every_rule_holds_when_all_kinds_of_work_mix() {
    for seed in 0..10 {
        let (mut bench, mut day, rng) = (quick(), freight(seed, 40, 5), &mut rng(seed));
        let settings = &mut bench.settings;
        (settings.shared.tries, settings.simulation.cancellations, settings.shared.detour) =
            (30, true, (seed % 3 == 0).then_some(2.5));
        (settings.hours.everyone, settings.hours.driving, settings.hours.break_after, settings.hours.rest) =
            (seed % 2 == 0, 2.0, 1.0, 3.0);
        for (at, order) in &mut day.orders {
            order.strategy =
                [None, Some(Strategy::Shared), Some(Strategy::Dedicated), Some(Strategy::Booked)]
                    [rng.random_range(0..4)];
            order.ready = rng.random_bool(0.4).then_some(*at + HOUR);
            order.opens = rng.random_bool(0.2).then_some(*at + 3 * HOUR);
            order.needs.extend(rng.random_bool(0.2).then(|| "reefer".to_owned()));
        }
        day.trucks[0].abilities.push("reefer".into());
        day.trucks[1].home = Some(Home { site: site(0.0, 0.0), by: 6 * HOUR, until: 9 * HOUR });
        day.duty.push((TruckId(2), Span { duty: Duty::Driving, from: HOUR, to: 3 * HOUR }));
        for policy in [Policy::Shared, Policy::Chain, Policy::Broadcast] {
            let summary = bench.summary(&day, policy);
            assert!(
                summary.served >= 5
                    && summary.served + summary.lapsed + summary.refused + summary.cancelled == 40,
                "{summary:?}"
            );
        }
    }
}

#[test]
fn costs_are_shared_by_space_and_add_up() {
    let part = |id: &str, to: f64, space: u32| {
        (0, Order { space: Space(space), price: Some(100.0), ..order(id, 10.0, to) })
    };
    let mut bench = quick();
    (bench.settings.docks.pallet, bench.settings.costs.hour, bench.settings.costs.km) = (0, 0.0, 0.7);
    let fleet =
        bench.run(&scenario([truck("t", 0.0)], [part("a", 30.0, 12), part("b", 40.0, 4)]), Policy::Shared);
    // A kilometre costs 1. The first 30 are shared three to one, and the last 10 are b's.
    let Accounts { trucks, loads, total } = Accounts::of(&fleet, &bench.settings);
    let figures = [loads[0].cost, loads[1].cost, loads[1].empty_km, trucks[0].profit(), total.fuel];
    assert_eq!(figures.map(|figure| (figure * 100.0).round() / 100.0), [22.5, 17.5, 2.5, 160.0, 12.0]);
    assert_eq!(lanes(&fleet), [(["10.0 0.0", "30.0 0.0"], [1, 0]), (["10.0 0.0", "40.0 0.0"], [1, 0])]);
}

#[test]
fn neighbours_on_one_node_keep_their_own_names_and_docks() {
    let neighbour = |name: &str, docks: u16| Site { name: name.into(), ..docked(0.0, 0.0, docks) };
    let load = |(number, from): (usize, Site)| {
        (0, Order { from, space: Space(4), due: Some(9 * HOUR), ..order(&number.to_string(), 0.0, 5.0) })
    };
    let origins = [neighbour("large", 3), neighbour("large", 3), neighbour("small", 1)];
    let trucks = ["t", "u", "v"].map(|id| Truck { capacity: Space(4), ..truck(id, 0.0) });
    let day = scenario(trucks, origins.into_iter().enumerate().map(load).collect::<Vec<_>>());
    for policy in [Policy::Batch, Policy::Shared] {
        let fleet = quick().run(&day, policy);
        for visit in fleet.visits() {
            assert_eq!(visit.docked, visit.reached(), "{policy:?}");
            assert!(visit.stop.load.iter().all(|part| fleet[part.order].order.from == visit.stop.site));
        }
    }
}
