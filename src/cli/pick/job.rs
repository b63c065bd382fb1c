//! From files and flags to finished trips: the work that `route` and `watch` share.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

use super::layout::LayoutArgs;
use super::learn;
use super::lists::{self, Lists, Wave};
use crate::cli::options::{Misuse, SearchArgs};
use crate::cli::output::note;
use crate::clock::Deadline;
use crate::pick::{self, Floor, Line, Method, Order, Search, Trip};

/// Grouping into carts has no natural end, unlike routing.
const BATCHING: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Way {
    /// The shortest walk, in any order
    #[value(alias = "exact")]
    Best,
    /// The shortest walk that keeps the listed order
    #[value(alias = "fixed")]
    Listed,
    /// Cross every aisle that has a pick
    SShape,
    /// Cross the outer aisles, and skip the longest empty stretch of the others
    LargestGap,
    /// Let a trained picker find its way
    Learned,
}

#[derive(Debug, clap::Args)]
#[command(mut_arg("budget", |budget| budget.help(
    "The most seconds of search [default: 5 for grouping into carts; routes end by themselves]. \
     0 means no search, and exact routes stay exact"
)))]
pub struct JobArgs {
    /// A table with the columns order,item; or a load plan; or - for standard input
    #[arg(value_name = "ORDERS")]
    orders: PathBuf,
    /// A table of item,place for items that are not named after their shelf
    #[arg(long, value_name = "FILE")]
    stock: Option<PathBuf>,
    /// How to walk [default: best; for a load plan, listed, which is loading order]
    #[arg(long)]
    method: Option<Way>,
    /// The units that a cart holds: orders then share carts, and a long list is cut into several
    #[arg(long, value_name = "UNITS")]
    cart: Option<NonZeroU32>,
    /// Share the trips among this many pickers
    #[arg(long, value_name = "N")]
    pickers: Option<NonZeroUsize>,
    /// Only this order; may be repeated
    #[arg(long, value_name = "NAME")]
    order: Vec<String>,
    /// The trained picker to use; implies --method learned [default: the one for the reference grid]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    layout: LayoutArgs,
    #[command(flatten)]
    search: SearchArgs,
}

/// One trip with all that is needed to show it.
pub struct Job {
    pub floor: Arc<Floor>,
    pub order: Order,
    pub trip: Trip,
    /// From 1, if trips are shared among pickers.
    pub picker: Option<usize>,
}

impl JobArgs {
    /// Those that it reads.
    pub fn files(&self) -> Vec<&Path> {
        let own = [Some(self.orders.as_path()), self.stock.as_deref()];
        own.into_iter().flatten().chain(self.layout.files()).collect()
    }

    pub fn solve(&self) -> Result<Vec<Job>> {
        let Lists { mut waves, from_plan } = self.read()?;
        let way = match (self.method, &self.model) {
            (None | Some(Way::Learned), Some(_)) => Way::Learned,
            (Some(_), Some(_)) => bail!(Misuse("--model goes with --method learned".into())),
            (way, None) => way.unwrap_or(if from_plan { Way::Listed } else { Way::Best }),
        };
        let pool = self.search.pool()?;
        if let Some(cart) = self.cart {
            let effort = Deadline::after(self.search.budget.unwrap_or(BATCHING));
            let search = Search { seed: self.search.seed, effort: &effort };
            let in_order = from_plan || way == Way::Listed;
            pool.install(|| {
                waves.par_iter_mut().try_for_each(|wave| fill_carts(wave, cart, in_order, search))
            })?;
        }
        let effort = Deadline::after(self.search.budget.unwrap_or(Duration::MAX));
        let search = Search { seed: self.search.seed, effort: &effort };
        let route = |wave: &Wave| -> Result<Vec<Trip>> {
            let method = match way {
                Way::Best => Method::Best,
                Way::Listed => Method::Listed,
                Way::SShape => Method::SShape,
                Way::LargestGap => Method::LargestGap,
                Way::Learned => {
                    return Ok(learn::picker(&wave.floor, self.model.as_deref())?.route(&wave.orders)?);
                }
            };
            Ok(pick::route(&wave.floor, &wave.orders, method, search)?)
        };
        let trips: Vec<Vec<Trip>> = pool.install(|| waves.par_iter().map(route).collect::<Result<_>>())?;
        let trips: Vec<Trip> = trips.into_iter().flatten().collect();
        let mut pickers =
            self.pickers.map_or(Vec::new(), |count| pick::assign(&trips, count.get())).into_iter();
        let orders = waves.into_iter().flat_map(|Wave { floor, orders, .. }| {
            orders.into_iter().map(move |order| (Arc::clone(&floor), order))
        });
        let job = |((floor, order), trip)| Job {
            floor,
            order,
            trip,
            picker: pickers.next().map(|picker| picker + 1),
        };
        Ok(orders.zip(trips).map(job).collect())
    }

    fn read(&self) -> Result<Lists> {
        let mut lists = match self.layout.floor()? {
            Some(floor) => lists::read(&self.orders, floor, self.stock.as_deref())?,
            None => lists::problems(&self.orders, self.layout.blocks)?,
        };
        let shelves = lists.waves.first().map_or(&[][..], |wave| wave.floor.shelves());
        let mut cut_off = shelves.iter().filter(|shelf| shelf.door.is_none());
        if let Some(shelf) = cut_off.next() {
            let count = 1 + cut_off.count();
            note(&format!(
                "unreachable shelves that no order needs: {count}, starting with {} at {}",
                shelf.name, shelf.at
            ));
        }
        for name in &self.order {
            let mut orders = lists.waves.iter().flat_map(|wave| &wave.orders);
            ensure!(
                orders.any(|order| *order.name == **name),
                "{} has no order {name:?}",
                self.orders.display()
            );
        }
        if !self.order.is_empty() {
            let chosen = |order: &Order| self.order.iter().any(|name| **name == *order.name);
            lists.waves.iter_mut().for_each(|wave| wave.orders.retain(chosen));
        }
        Ok(lists)
    }
}

/// Replaces a wave's orders with carts: each order cut into runs if `in_order`, otherwise whole
/// orders grouped.
fn fill_carts(wave: &mut Wave, cart: NonZeroU32, in_order: bool, search: Search) -> Result<()> {
    let named = |prefix: &str, carts: Vec<Vec<Line>>| -> Vec<Order> {
        let name = |number: usize| format!("{prefix} cart {number}").trim_start().into();
        (1..).zip(carts).map(|(number, lines)| Order { name: name(number), lines }).collect()
    };
    wave.orders = if in_order {
        let carts = pick::split(&wave.floor, &wave.orders, cart, search)?;
        wave.orders.iter().zip(carts).flat_map(|(order, carts)| named(&order.name, carts)).collect()
    } else {
        named(&wave.name, pick::batch(&wave.floor, &wave.orders, cart, search)?)
    };
    Ok(())
}
