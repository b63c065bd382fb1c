//! One planning step's view of the fleet, in flat tables: the sites, the jobs that may still move,
//! and where each truck's free part begins.

use rustc_hash::FxHashMap;

use crate::dispatch::fleet::{Fleet, TruckState};
use crate::dispatch::hours::Timeline;
use crate::dispatch::roads::{Leg, Way};
use crate::dispatch::{Errand, OrderId, Part, Seconds, Site, Space, Stop, Strategy, TruckId, World};

/// New orders are taken in until the table of legs is this wide; the others wait a step.
const MOST_SITES: usize = 2000;
/// Stands for a missing road. No plan that uses it is allowed.
pub const NO_ROAD: Leg = Leg { seconds: 1 << 30, metres: 1 << 30, toll_cents: 0 };
pub const NEVER: Seconds = Seconds::MAX / 4;

/// The pickup or the delivery of a job: twice its number, plus one for the delivery.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Op(u32);

impl Op {
    pub fn pickup(job: usize) -> Self {
        Self(2 * job as u32)
    }

    pub fn delivery(job: usize) -> Self {
        Self(2 * job as u32 + 1)
    }

    pub fn job(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_pickup(self) -> bool {
        self.0.is_multiple_of(2)
    }
}

/// What an [`Op`] asks for.
#[derive(Debug, Clone, Copy)]
pub struct Task {
    pub site: usize,
    /// The change in the load.
    pub space: i64,
    pub handling: Seconds,
    pub opens: Seconds,
    pub due: Seconds,
}

pub struct Job {
    pub part: Part,
    /// The metres it has ridden, if it is aboard and so cannot change trucks.
    pub ridden: Option<u64>,
    /// By lane: whether that truck may carry it. Empty when all may.
    pub carriers: Vec<bool>,
}

/// A truck, from the first moment at which its plan may change.
pub struct Lane {
    pub truck: TruckId,
    /// How many of its stops stay as they are.
    pub frozen: usize,
    pub site: usize,
    pub timeline: Timeline,
    /// It is driving to `site`, arrives at `timeline.now` and calls there whatever the plan.
    pub bound: bool,
    pub capacity: i64,
    /// Jobs, in loading order.
    pub aboard: Vec<usize>,
    pub load: i64,
}

pub struct Problem<'a> {
    pub world: World<'a>,
    pub fleet: &'a Fleet,
    pub pace: f64,
    pub sites: Vec<Site>,
    /// By site: the time that any visit takes.
    pub approach: Vec<Seconds>,
    pub jobs: Vec<Job>,
    /// Whether any job has real boxes.
    pub has_cargo: bool,
    pub lanes: Vec<Lane>,
    tasks: Vec<Task>,
    /// From every site to each of the first `columns`.
    legs: Vec<Leg>,
    columns: usize,
    numbers: FxHashMap<Site, usize>,
}

impl<'a> Problem<'a> {
    /// The problem, each lane's present route, and the jobs of each new order.
    pub fn new(
        world: World<'a>,
        fleet: &'a Fleet,
        new: &[OrderId],
        pace: f64,
    ) -> (Self, Vec<Vec<Op>>, Vec<Vec<usize>>) {
        let mut problem = Self {
            world,
            fleet,
            pace,
            sites: Vec::new(),
            approach: Vec::new(),
            jobs: Vec::new(),
            has_cargo: false,
            lanes: Vec::new(),
            tasks: Vec::new(),
            legs: Vec::new(),
            columns: 0,
            numbers: FxHashMap::default(),
        };
        let trucks = fleet.trucks().filter(|(_, truck)| truck.offer.is_none());
        let routes = trucks.map(|(id, truck)| problem.add_lane(id, truck)).collect();
        let limit = problem.sites.len() + MOST_SITES;
        let fresh = new
            .iter()
            .map_while(|&id| (problem.sites.len() < limit).then(|| problem.add_order(id)))
            .collect();
        for job in &mut problem.jobs {
            let state = &fleet[job.part.order];
            job.carriers =
                problem.lanes.iter().map(|lane| world.qualified(&fleet[lane.truck].truck, state)).collect();
            if job.carriers.iter().all(|&may| may) {
                job.carriers.clear();
            }
        }
        // No plan leads to where a truck merely starts, so those columns are left out.
        let mut wanted = vec![false; problem.sites.len()];
        problem.tasks.iter().for_each(|task| wanted[task.site] = true);
        problem.put_first(&wanted);
        let columns = &problem.sites[..wanted.iter().filter(|&&wanted| wanted).count()];
        let row = |from: &Site| {
            let leg = world.roads.fan(from.place, Way::Out, columns.len());
            columns.iter().map(move |to| leg(to.place).map_or(NO_ROAD, |leg| leg.at_pace(pace)))
        };
        problem.legs = problem.sites.iter().flat_map(row).collect();
        problem.approach =
            problem.sites.iter().map(|site| world.settings.docks.approach(site.docks)).collect();
        problem.columns = columns.len();
        (problem, routes, fresh)
    }

    pub fn task(&self, op: Op) -> &Task {
        &self.tasks[op.0 as usize]
    }

    /// `to` is the site of a task.
    pub fn leg(&self, from: usize, to: usize) -> Leg {
        self.legs[from * self.columns + to]
    }

    /// Whether some sites have no road between them.
    pub fn has_gaps(&self) -> bool {
        self.legs.contains(&NO_ROAD)
    }

    pub fn may_carry(&self, lane: usize, job: usize) -> bool {
        self.jobs[job].carriers.get(lane).is_none_or(|&may| may)
    }

    /// Renumbers the sites so that the marked ones come first.
    fn put_first(&mut self, marked: &[bool]) {
        let mut order: Vec<usize> = (0..marked.len()).collect();
        order.sort_by_key(|&site| !marked[site]);
        let mut number = vec![0; order.len()];
        order.iter().enumerate().for_each(|(new, &old)| number[old] = new);
        self.sites = order.iter().map(|&old| self.sites[old].clone()).collect();
        let users = self
            .tasks
            .iter_mut()
            .map(|task| &mut task.site)
            .chain(self.lanes.iter_mut().map(|lane| &mut lane.site));
        users.for_each(|site| *site = number[*site]);
    }

    fn site(&mut self, site: &Site) -> usize {
        *self.numbers.entry(site.clone()).or_insert_with(|| {
            self.sites.push(site.clone());
            self.sites.len() - 1
        })
    }

    fn add_job(&mut self, part: Part, ridden: Option<u64>) -> usize {
        let (order, now) = (&self.fleet[part.order].order, self.fleet.now());
        let (space, handling) = (i64::from(part.space.0), self.world.settings.docks.handling(part.space));
        let (from, to) = (self.site(&order.from), self.site(&order.to));
        self.has_cargo |= order.cargo.is_some();
        let opens = |time: Option<Seconds>| time.unwrap_or(now).max(now);
        self.tasks.push(Task { site: from, space, handling, opens: opens(order.ready), due: NEVER });
        self.tasks.push(Task {
            site: to,
            space: -space,
            handling,
            opens: opens(order.opens),
            due: order.due.unwrap_or(NEVER),
        });
        self.jobs.push(Job { part, ridden, carriers: Vec::new() });
        self.jobs.len() - 1
    }

    /// Only an order larger than every truck that may carry it is split, into whole truckloads
    /// and the rest.
    fn add_order(&mut self, id: OrderId) -> Vec<usize> {
        let state = &self.fleet[id];
        let carriers = self.fleet.trucks().filter(|(_, truck)| self.world.qualified(&truck.truck, state));
        let most = carriers.map(|(_, truck)| truck.truck.capacity.0).max().unwrap_or(0);
        let space = state.order.space.0;
        let each = if space <= most || most < 4 || state.order.cargo.is_some() {
            space.max(1)
        } else {
            most / 4 * 4
        };
        let part = |number: u32| Part { order: id, number, space: Space(each.min(space - number * each)) };
        (0..space.div_ceil(each).max(1)).map(|number| self.add_job(part(number), None)).collect()
    }

    fn add_lane(&mut self, id: TruckId, truck: &TruckState) -> Vec<Op> {
        let fleet = self.fleet;
        let fixed = |stop: &Stop| {
            stop.errand != Errand::Work
                || stop
                    .load
                    .iter()
                    .chain(&stop.unload)
                    .any(|part| fleet[part.order].terms.strategy != Strategy::Shared)
        };
        // Other work is only ever added at the end of a route, so the truck is empty after it.
        let frozen = truck.stops.iter().rposition(fixed).map_or(0, |last| last + 1);
        let (place, mut timeline) = truck.project(fleet.now(), frozen, |_, _| ());
        let heading = truck.stops.front().filter(|_| frozen == 0 && truck.is_driving());
        heading.inspect(|stop| timeline.work(stop.opens));
        let site = self.site(heading.map_or(&Site { place, ..Site::default() }, |stop| &stop.site));
        let odometer = truck.odometer + heading.map_or(0, |stop| stop.leg.metres.into());
        let mut jobs: FxHashMap<(OrderId, u32), usize> = FxHashMap::default();
        let mut aboard = Vec::new();
        for &(part, loaded_at) in truck.aboard.iter().filter(|_| frozen == 0) {
            aboard.push(self.add_job(part, Some(odometer - loaded_at)));
            jobs.insert((part.order, part.number), self.jobs.len() - 1);
        }
        let mut route = Vec::new();
        for stop in truck.stops.iter().skip(frozen) {
            route.extend(
                stop.unload
                    .iter()
                    .filter_map(|part| jobs.get(&(part.order, part.number)))
                    .map(|&job| Op::delivery(job)),
            );
            for &part in &stop.load {
                route.push(Op::pickup(self.add_job(part, None)));
                jobs.insert((part.order, part.number), self.jobs.len() - 1);
            }
        }
        let load = aboard.iter().map(|&job| self.task(Op::pickup(job)).space).sum();
        let capacity = truck.truck.capacity.0.into();
        self.lanes.push(Lane {
            truck: id,
            frozen,
            site,
            timeline,
            bound: heading.is_some(),
            capacity,
            aboard,
            load,
        });
        route
    }
}
