//! The planner's use of threads. A budget of time would hide it, so this counts steps, through the library.

use std::time::{Duration, Instant};

use anyhow::Result;
use stowline::cargo::{Carton, Container, Setup, Size};
use stowline::effort::Steps;
use stowline::plan::{self, Lot, Offer, Request};

use crate::inputs::parcel;
use crate::meter::{Bench, Reading};
use crate::{Case, case};

pub const CASES: &[Case] = &[case("plan, threads", 5_000, "steps", |bench, steps| {
    let cores = std::thread::available_parallelism()?.get();
    let [one, all] = [search(bench, steps, 1)?, search(bench, steps, cores)?];
    let note = format!("; {:.1} times as fast on {cores}", one.div_duration_f64(all));
    Ok(Reading { time: one, megabytes: None, note })
})];

/// Twenty kinds of carton, more than the container holds.
fn search(bench: &Bench, steps: usize, threads: usize) -> Result<Duration> {
    let mut random = bench.random();
    let lot = |number: u32| {
        let [length, width, height] = parcel(&mut random).0.map(|side| 3 * side as i32);
        Lot { quantity: 10, ..Carton::new(number.to_string(), Size::cm(length, width, height)).into() }
    };
    let lots: Vec<Lot> = (0..20).map(lot).collect();
    let setup = Setup::new(Container::bare(Size::cm(587, 233, 220)));
    let offers = [Offer { setup, cost: None, available: None }];
    let request = Request { lots: &lots, offers: &offers, most_loads: Some(1), centre: false, seed: 0 };
    let (pool, start) = (rayon::ThreadPoolBuilder::new().num_threads(threads).build()?, Instant::now());
    pool.install(|| plan::plan(&request, &Steps::new(steps as u64), &|_| {}));
    Ok(start.elapsed())
}
