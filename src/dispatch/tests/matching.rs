//! The solvers against brute force, and the policies that assign outright.

use super::*;
use crate::dispatch::learn::{Demand, origins};
use crate::dispatch::matching::{heaviest, likeliest, mean_success, most_successes};
use crate::dispatch::settings::{Factors, Reposition, Service, Tariff};
use crate::dispatch::{Engine, HOUR, Space, Strategy};

#[test]
fn the_assignment_equals_brute_force() {
    for seed in 0..400 {
        let rng = &mut rng(seed);
        let (count, columns, base) =
            (rng.random_range(0..6), rng.random_range(1..6), [0, 1 << 40][seed as usize % 2]);
        let mut row = |_| {
            let all =
                (0..columns).map(|column| (rng.random_bool(0.6), (column, base + rng.random_range(-3..9))));
            all.filter(|&(kept, _)| kept).map(|(_, pair)| pair).collect()
        };
        let rows: Vec<Vec<(usize, i64)>> = (0..count).map(&mut row).collect();
        let total = |chosen: Vec<Option<usize>>| {
            let taken: Vec<_> = chosen.iter().flatten().collect();
            let distinct = taken.iter().collect::<std::collections::BTreeSet<_>>().len() == taken.len();
            let weights = chosen.iter().zip(&rows).map(|(column, row)| {
                column.map_or(Some(0), |column| Some(row.iter().find(|pair| pair.0 == column)?.1))
            });
            weights.sum::<Option<i64>>().filter(|_| distinct)
        };
        let every = choices(&vec![columns + 1; count])
            .into_iter()
            .map(|choice| choice.into_iter().map(|column| column.checked_sub(1)).collect());
        assert_eq!(total(heaviest(&rows, columns)), every.filter_map(total).max(), "{rows:?}");
    }
}

#[test]
fn success_rate_matching_never_loses_and_is_close_to_brute_force() {
    let (mut found, mut started, mut best) = (0.0, 0.0, 0.0);
    for seed in 0..100 {
        let rng = &mut rng(seed);
        let drivers: Vec<Vec<_>> =
            (0..5).map(|_| (0..3).map(|order| (order, rng.random_range(0.0..1.0))).collect()).collect();
        let success = |choice: &[Option<usize>]| mean_success(&drivers, choice, 3);
        let (end, start) = (success(&most_successes(&drivers, 3)), success(&likeliest(&drivers)));
        assert!(end >= start);
        (found, started) = (found + end, started + start);
        best += choices(&[3; 5])
            .iter()
            .map(|choice| success(&choice.iter().copied().map(Some).collect::<Vec<_>>()))
            .fold(0.0, f64::max);
    }
    assert!(found > 0.98 * best && started < 0.95 * best, "{started} {found} {best}");
}

#[test]
fn batch_matching_ranks_from_both_sides_and_beats_nearest_truck() {
    let bench = Bench::new();
    // The first order's nearest truck is the only one that can reach the second.
    let pair = scenario(
        [truck("west", -6.0), truck("east", 4.0)],
        [(1, order("a", 0.0, 30.0)), (2, order("b", 8.0, 30.0))],
    );
    let (nearest, batch) = (bench.run(&pair, Policy::Nearest), bench.run(&pair, Policy::Batch));
    assert_eq!([fate(&nearest, 0), fate(&nearest, 1)], [Ok("east"), Err(Reason::Lapsed)]);
    assert_eq!([fate(&batch, 0), fate(&batch, 1)], [Ok("west"), Ok("east")]);
    let [nearest, batch] =
        [Policy::Nearest, Policy::Batch].map(|policy| bench.summary(&town(0, 1200, HOUR, 200), policy));
    assert!(batch.served > nearest.served && batch.pickup < nearest.pickup, "{batch:?} {nearest:?}");
}

#[test]
fn weights_change_the_ranking_and_hard_needs_always_hold() {
    let able =
        |id: &str, at: f64, rating: f64| Truck { rating, abilities: vec!["reefer".into()], ..truck(id, at) };
    let trucks = [
        Truck { rating: 5.0, ..truck("plain", 0.0) },
        able("near", 1.0, 4.0),
        able("good", 5.0, 5.0),
        able("liked", 8.0, 4.0),
    ];
    let cold = Order {
        needs: vec!["reefer".into()],
        prefers: vec!["liked".into(), "plain".into()],
        ..order("a", 0.0, 9.0)
    };
    let winner = |factors: Factors, peak_factors: Option<Factors>, at: Seconds| {
        let bench =
            Bench { settings: Settings { factors, peak_factors, ..Settings::default() }, ..Bench::new() };
        fate(&bench.run(&scenario(trucks.clone(), [(at, cold.clone())]), Policy::Batch), 0)
            .unwrap()
            .to_owned()
    };
    let by_rating = Factors { rating_star: 50.0, ..Factors::default() };
    assert_eq!(winner(Factors::default(), None, 0), "near");
    assert_eq!(winner(by_rating.clone(), None, 0), "good");
    assert_eq!(winner(Factors { preferred: 50.0, ..Factors::default() }, None, 0), "liked");
    assert_eq!(
        [6, 8].map(|hour| winner(Factors::default(), Some(by_rating.clone()), hour * HOUR)),
        ["near", "good"]
    );

    let lane = Truck { prefers: vec!["0.0 0.0 > 9.0 0.0".into()], ..truck("regular", 4.0) };
    assert_eq!(
        fate(
            &Bench::new()
                .run(&scenario([truck("near", 1.0), lane], [(0, order("a", 0.0, 9.0))]), Policy::Batch),
            0
        ),
        Ok("regular")
    );
}

#[test]
fn a_service_is_found_by_rule_sets_the_price_and_needs_a_verified_driver() {
    let mut bench = Bench::new();
    let price = Some(Tariff { base: 100.0, km: 1.0, minute: 0.5, pallet: 10.0 });
    bench.settings.services.insert(
        "adr".into(),
        Service { needs: vec!["hazardous".into()], vehicle: Some("tanker".into()), price, strategy: None },
    );
    bench.settings.vehicles.insert("tanker".into(), 2.0);
    let tanker = |id: &str, at: f64, abilities: &[&str]| Truck {
        vehicle: Some("tanker".into()),
        capacity: Space(40),
        abilities: abilities.iter().map(|&name| name.to_owned()).collect(),
        ..truck(id, at)
    };
    let trucks = [tanker("equipped", 0.0, &["hazardous"]), tanker("verified", 5.0, &["hazardous", "adr"])];
    let orders = [
        Order { needs: vec!["hazardous".into()], space: Space(8), ..order("a", 0.0, 10.0) },
        Order { needs: vec!["crane".into()], ..order("b", 0.0, 10.0) },
        Order { service: Some("express".into()), ..order("c", 0.0, 10.0) },
        Order { space: Space(41), ..order("d", 0.0, 10.0) },
    ];
    let fleet = bench.run(&scenario(trucks, orders.map(|order| (0, order))), Policy::Nearest);
    assert_eq!(
        (fate(&fleet, 0), fleet[OrderId(0)].terms.price),
        (Ok("verified"), 2.0 * (100.0 + 10.0 + 5.0 + 20.0))
    );
    let reasons =
        [Reason::Unqualified("crane".into()), Reason::UnknownService("express".into()), Reason::TooLarge];
    assert_eq!([1, 2, 3].map(|order| fate(&fleet, order)), reasons.map(Err));
}

#[test]
fn booked_times_hold_under_every_policy() {
    let mut day = town(3, 200, 3 * HOUR, 25);
    for (at, order) in day.orders.iter_mut().step_by(8) {
        (order.ready, order.strategy) = (Some(*at + 2 * HOUR), Some(Strategy::Booked));
    }
    for policy in
        [Policy::Nearest, Policy::Batch, Policy::Chain, Policy::Direct, Policy::Broadcast, Policy::Success]
    {
        let fleet = Bench::new().run(&day, policy);
        let bookings = || fleet.orders().step_by(8).map(|(_, state)| state);
        assert!(
            bookings().all(|state| state.picked_up.is_none() || state.picked_up == state.order.ready),
            "{policy:?}"
        );
        // Drivers who are asked may all say no.
        let least = if policy.makes_offers() { 22 } else { 25 };
        assert!(bookings().filter(|state| state.picked_up.is_some()).count() >= least, "{policy:?}");
    }
}

#[test]
fn trucks_about_to_finish_or_passing_by_count_when_the_settings_say() {
    let mut bench = Bench::new();
    bench.settings.matching.patience = 30;
    let finishing = scenario([truck("t", 0.0)], [(0, order("a", 0.0, 10.0)), (400, order("b", 11.0, 0.0))]);
    // Idle from the start, it sets off at 600 s for the one origin of the history.
    let passing = scenario([truck("t", 0.0)], [(1200, order("a", 11.0, 0.0))]);
    bench.models.demand = Some(Demand::fit(&[(2000, point(40.0, 0.0))]).unwrap());
    let served =
        |bench: &Bench| [&finishing, &passing].map(|scenario| bench.summary(scenario, Policy::Batch).served);
    assert_eq!(served(&bench), [1, 0]);
    (bench.settings.matching.finishing, bench.settings.matching.passing) = (300, true);
    assert_eq!(served(&bench), [2, 1]);
}

#[test]
fn repositioning_serves_more_for_more_empty_distance() {
    let mut bench = Bench::new();
    bench.models.demand = Some(Demand::fit(&origins(&town(1, 600, 6 * HOUR, 0).orders)).unwrap());
    let [none, random, forecast] = [Reposition::None, Reposition::Random, Reposition::Forecast].map(|rule| {
        bench.settings.idle.reposition = rule;
        bench.summary(&town(2, 600, 6 * HOUR, 50), Policy::Batch)
    });
    assert!(
        none.reposition_km == 0.0
            && forecast.reposition_km > 0.0
            && forecast.reposition_km < random.reposition_km
    );
    assert!(
        random.served > none.served * 5 / 4 && forecast.served > none.served * 5 / 4,
        "{none:?} {random:?} {forecast:?}"
    );
}

#[test]
fn a_surge_shortens_peak_waits_keeps_its_cap_and_decays() {
    let mut bench = Bench::new();
    let mut peak = town(4, 400, HOUR, 40);
    peak.orders.iter_mut().for_each(|(_, order)| order.to = site(order.from.place.point.lat() * 100.0, 0.0));
    peak.orders.push((6 * HOUR, order("quiet", 0.0, 1.0)));
    let flat = bench.summary(&peak, Policy::Batch);
    bench.settings.surge.cap = 2.0;
    let fleet = bench.run(&peak, Policy::Batch);
    let surged = Summary::of(&fleet, &bench.settings);
    assert!(
        surged.assign + surged.pickup < 0.9 * (flat.assign + flat.pickup) && surged.lapsed < flat.lapsed,
        "{flat:?} {surged:?}"
    );
    let highest = fleet.orders().map(|(_, state)| state.terms.surge).fold(1.0, f64::max);
    assert!(highest > 1.3 && highest <= 2.0 && fleet.surge().is_empty());
}

#[test]
fn chaining_return_loads_drives_and_waits_less_than_nearest_truck() {
    let rng = &mut rng(5);
    let haul = |number: i64| {
        let [from, to] = if rng.random_bool(0.5) { [0.0, 50.0] } else { [50.0, 0.0] }
            .map(|east| site_near(east, 0.0, 5.0, rng));
        let ready = number * 600 + 1800;
        (
            number * 600,
            Order {
                id: number.to_string(),
                from,
                to,
                ready: Some(ready),
                due: Some(ready + 4 * HOUR),
                ..Order::default()
            },
        )
    };
    let mut day = scenario([], (0..80).map(haul).collect::<Vec<_>>());
    day.spread_trucks(10);
    let [nearest, chain] = [Policy::Nearest, Policy::Chain].map(|policy| Bench::new().summary(&day, policy));
    assert_eq!((nearest.served, chain.served), (80, 80));
    assert!(
        chain.total.empty_km < 0.8 * nearest.total.empty_km && chain.pickup < nearest.pickup,
        "{nearest:?} {chain:?}"
    );
}

#[test]
fn remembering_who_is_out_of_reach_saves_work_and_changes_no_decision() {
    let (bench, day) = (Bench::new(), town(3, 400, 2 * HOUR, 40));
    for policy in [Policy::Batch, Policy::Direct] {
        // An engine that is made anew for each step remembers nothing.
        let (mut fleet, mut forgetful, mut steps) = (Fleet::new(bench.settings.hours), 0, Vec::new());
        let remembering =
            replay::run(bench.world(), &day, policy, 1, &mut |step| steps.push(step)).pairs_scored;
        for step in steps {
            if step.event.is_none() && step.at % bench.settings.matching.round == 0 && step.at > fleet.now() {
                let mut engine = Engine::new(bench.world(), policy, 1, fleet.clone());
                assert_eq!(engine.tick(step.at), step, "{policy:?}");
                forgetful += engine.pairs_scored();
            }
            fleet.replay(&step).unwrap();
        }
        assert!(policy == Policy::Direct || 3 * remembering < forgetful, "{remembering} {forgetful}");
    }
}
