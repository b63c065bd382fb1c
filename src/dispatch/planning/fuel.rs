//! The cheapest way to make a run: which stations to call at, and how much to buy at each.
//!
//! Each place has the least cost of being there with each whole number of litres, so volume
//! discounts, detours, wages and tolls are all weighed exactly. Fuel burnt is rounded up, with the
//! fractions carried from one of the run's stops to the next.

use std::collections::VecDeque;

use crate::dispatch::roads::{Leg, Place};
use crate::dispatch::settings::Costs;
use crate::dispatch::{Seconds, Site};

/// For each stretch of a run, only this many stations are weighed: those least out of the way.
const MOST_STATIONS: usize = 150;
/// No call at a station is free, so that a way back through them cannot go round in circles.
const LEAST_CALL: f64 = 0.01;

#[derive(Debug, Clone, PartialEq)]
pub struct Station {
    pub site: Site,
    /// For a litre.
    pub price: f64,
    /// This much comes off each litre of a purchase of at least `discount_from` litres.
    pub discount: f64,
    pub discount_from: u32,
    /// What a call here is worth to a driver who likes the place. It is never paid.
    pub liking: f64,
}

impl Station {
    pub fn bill(&self, litres: u32) -> f64 {
        f64::from(litres)
            * (self.price - if litres >= self.discount_from { self.discount } else { 0.0 }).max(0.0)
    }
}

/// In litres.
#[derive(Debug, Clone, Copy)]
pub struct Tank {
    pub size: u32,
    pub start: u32,
    /// It never holds less.
    pub reserve: u32,
    /// The time that a fuel stop takes.
    pub stop: Seconds,
}

/// A call on the run: a station, or one of the run's own stops.
#[derive(Debug, Clone, PartialEq)]
pub struct FuelStop {
    pub site: Site,
    pub leg: Leg,
    pub arrives_with: u32,
    /// Above 0 at a station, and 0 at the run's own stops.
    pub buys: u32,
    pub bill: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct FuelPlan {
    pub stops: Vec<FuelStop>,
    /// Fuel bought, wear, wages and tolls.
    pub cost: f64,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum FuelError {
    #[error("no road leads from {0} to {1}")]
    NoRoad(String, String),
    #[error("no choice of these stations keeps the tank above its reserve")]
    Dry,
}

/// By litres in the tank: the least cost so far, which is infinite where there is no way.
type Levels = Vec<f64>;

#[derive(Clone, Copy)]
struct Drive {
    leg: Leg,
    burns: usize,
    cost: f64,
}

/// The ways from one stop to the next. Calls are numbered as `stations` are, and one number more
/// stands for the first stop when leaving and for the second when arriving.
struct Stretch<'a> {
    end: &'a Site,
    stations: Vec<&'a Station>,
    /// By the call left, then by the call reached.
    drives: Vec<Vec<Option<Drive>>>,
    arriving: Vec<Levels>,
    leaving: Vec<Levels>,
}

struct Planner<'a, F> {
    run: &'a [Site],
    stations: &'a [Station],
    tank: Tank,
    costs: &'a Costs,
    leg: F,
    /// At each stop, the part of a litre that rounding has so far counted and the truck not burnt.
    spare: Vec<f64>,
    /// A liking for some stations is a cost at the others, so that no step is negative.
    fondest: f64,
}

/// `run` is the stops in order, from the start. `leg` gives the road to take between two places.
pub fn fuel_plan(
    run: &[Site],
    stations: &[Station],
    tank: Tank,
    costs: &Costs,
    leg: impl Fn(Place, Place) -> Option<Leg>,
) -> Result<FuelPlan, FuelError> {
    let (mut spare, mut burnt) = (vec![0.0], 0.0);
    for ends in run.windows(2) {
        let no_road = || FuelError::NoRoad(ends[0].name.clone(), ends[1].name.clone());
        burnt += costs.litres(leg(ends[0].place, ends[1].place).ok_or_else(no_road)?.km());
        spare.push(whole_litres(burnt) as f64 - burnt);
    }
    spare[run.len() - 1] = 0.0;
    let fondest = stations.iter().map(|station| station.liking).fold(0.0, f64::max);
    let planner = Planner { run, stations, tank, costs, leg, spare, fondest };

    // Only the stops' costs are kept. A stretch is worked out again when the way back is traced.
    let mut at_stops = vec![vec![f64::INFINITY; tank.size as usize + 1]];
    at_stops[0][tank.start.min(tank.size) as usize] = 0.0;
    for number in 0..run.len() - 1 {
        at_stops.extend(planner.stretch(number, &at_stops[number]).arriving.pop());
    }
    let (mut litres, _) =
        cheapest(at_stops[run.len() - 1].iter().copied().enumerate()).ok_or(FuelError::Dry)?;
    let mut stops = Vec::new();
    for number in (0..run.len() - 1).rev() {
        litres = planner.stretch(number, &at_stops[number]).trace(litres, &mut stops);
    }
    stops.reverse();
    let cost = |stop: &FuelStop| {
        costs.without_fuel(stop.leg) + stop.bill + if stop.buys > 0 { costs.wages(tank.stop) } else { 0.0 }
    };
    Ok(FuelPlan { cost: stops.iter().fold(0.0, |sum, stop| sum + cost(stop)), stops })
}

fn whole_litres(litres: f64) -> usize {
    (litres - 1e-6).ceil() as usize
}

/// The first of the least costs that is finite.
fn cheapest<T>(choices: impl Iterator<Item = (T, f64)>) -> Option<(T, f64)> {
    choices.filter(|choice| choice.1.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1))
}

impl<'a, F: Fn(Place, Place) -> Option<Leg>> Planner<'a, F> {
    fn stretch(&self, number: usize, start: &Levels) -> Stretch<'a> {
        let mut stretch = self.roads(number);
        let (stop, nowhere) = (stretch.stations.len(), vec![f64::INFINITY; start.len()]);
        stretch.arriving = vec![nowhere.clone(); stop + 1];
        stretch.leaving = vec![nowhere; stop];
        stretch.leaving.push(start.clone());
        // Any call whose costs have fallen passes that on, until none falls.
        let (mut queue, mut queued) = (VecDeque::from([stop]), vec![false; stop]);
        while let Some(from) = queue.pop_front() {
            if from < stop {
                queued[from] = false;
                if !self.buy(stretch.stations[from], &stretch.arriving[from], &mut stretch.leaving[from]) {
                    continue;
                }
            }
            for (to, drive) in stretch.drives[from].iter().enumerate() {
                if let Some(drive) = drive
                    && self.drive(drive, &stretch.leaving[from], &mut stretch.arriving[to])
                    && to < stop
                    && !std::mem::replace(&mut queued[to], true)
                {
                    queue.push_back(to);
                }
            }
        }
        stretch
    }

    /// A stretch with its stations and drives, and no costs yet.
    fn roads(&self, number: usize) -> Stretch<'a> {
        let (first, end) = (&self.run[number], &self.run[number + 1]);
        let by_way_of = |station: &'a Station| {
            let there = (self.leg)(first.place, station.site.place)?;
            Some(((there + (self.leg)(station.site.place, end.place)?).metres, there.metres, station))
        };
        let mut near: Vec<_> = self.stations.iter().filter_map(by_way_of).collect();
        near.sort_by_key(|&(whole, ..)| whole);
        near.truncate(MOST_STATIONS);
        // In the order passed, most costs are final at their first turn.
        near.sort_by_key(|&(_, there, _)| there);
        let stations: Vec<&Station> = near.into_iter().map(|(.., station)| station).collect();
        let calls = |stop: usize| {
            let pumps = stations.iter().map(|station| (station.site.place, 0.0));
            pumps.chain([(self.run[stop].place, self.spare[stop])]).enumerate()
        };
        let drives = calls(number).map(|(from, (place, spare))| {
            let drive = |(to, (next, still_spare)): (usize, (Place, f64))| {
                let leg = (self.leg)(place, next).filter(|_| from != to || to == stations.len())?;
                let burns = whole_litres(self.costs.litres(leg.km()) - spare + still_spare);
                Some(Drive { leg, burns, cost: self.costs.without_fuel(leg) })
            };
            calls(number + 1).map(drive).collect()
        });
        Stretch { end, drives: drives.collect(), stations, arriving: Vec::new(), leaving: Vec::new() }
    }

    /// Lowers `arriving` by this drive, and says whether any cost fell.
    fn drive(&self, drive: &Drive, leaving: &[f64], arriving: &mut [f64]) -> bool {
        let reserve = self.tank.reserve as usize;
        let enough = leaving.get(reserve.saturating_add(drive.burns)..).unwrap_or_default();
        let mut fell = false;
        // With no branch, so that it runs on vectors.
        for (best, before) in arriving.iter_mut().skip(reserve).zip(enough) {
            let cost = before + drive.cost;
            fell |= cost < *best;
            *best = if cost < *best { cost } else { *best };
        }
        fell
    }

    /// Lowers `leaving` by every purchase, and says whether any cost fell.
    fn buy(&self, station: &Station, arriving: &[f64], leaving: &mut [f64]) -> bool {
        let call = (self.costs.wages(self.tank.stop) + self.fondest - station.liking).max(LEAST_CALL);
        let mut fell = false;
        // The least purchase at each price, and then a litre at a time.
        for least in [1, station.discount_from.max(1)] {
            let (first, mut so_far) = (station.bill(least), f64::INFINITY);
            for (best, before) in leaving.iter_mut().skip(least as usize).zip(arriving) {
                so_far = (so_far + first / f64::from(least)).min(before + first);
                fell |= so_far + call < *best;
                *best = best.min(so_far + call);
            }
        }
        fell
    }
}

impl Stretch<'_> {
    /// Adds the calls that end the stretch with `litres`, last first. Gives the litres at its start.
    fn trace(&self, mut litres: usize, stops: &mut Vec<FuelStop>) -> usize {
        let stop = self.stations.len();
        let (mut to, mut buys) = (stop, 0);
        loop {
            // The stop comes first, so that it wins a tie.
            let ways = (0..=stop).rev().filter_map(|from| {
                let drive = self.drives[from][to]?;
                Some(((from, drive), self.leaving[from].get(litres.checked_add(drive.burns)?)? + drive.cost))
            });
            let ((from, drive), _) = cheapest(ways).expect("a finite cost came by some drive");
            let station = self.stations.get(to);
            stops.push(FuelStop {
                site: station.map_or(self.end, |station| &station.site).clone(),
                leg: drive.leg,
                arrives_with: litres as u32,
                buys,
                bill: station.map_or(0.0, |station| station.bill(buys)),
            });
            let full = litres + drive.burns;
            let Some(station) = self.stations.get(from) else { return full };
            let purchases =
                (0..full).map(|had| (had, self.arriving[from][had] + station.bill((full - had) as u32)));
            (litres, _) = cheapest(purchases).expect("a finite cost came by some purchase");
            (to, buys) = (from, (full - litres) as u32);
        }
    }
}
