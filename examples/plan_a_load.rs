//! Plans 150 known boxes into a 20 ft container, and has the checker verify the plan.

use std::time::Duration;

use stowline::cargo::{Carton, Preset, Setup, Size, Weight};
use stowline::check;
use stowline::clock::Deadline;
use stowline::plan::{self, Lot, Offer, Request};

fn main() {
    let lot = |id: &str, size: Size, kg: u64, quantity: u32| {
        let carton = Carton { weight: Some(Weight::kg(kg)), ..Carton::new(id, size) };
        Lot { quantity, ..carton.into() }
    };
    let lots = [lot("tins", Size::cm(60, 40, 30), 18, 100), lot("towels", Size::cm(80, 60, 50), 9, 50)];
    let container = Preset::find("20ft").expect("a known preset").container();
    let offers = [Offer { setup: Setup::new(container), cost: None, available: None }];
    let request = Request { lots: &lots, offers: &offers, most_loads: None, centre: true, seed: 0 };

    let plan = plan::plan(&request, &Deadline::after(Duration::from_millis(200)), &|_progress| {});

    assert!(plan.left.is_empty());
    for load in &plan.loads {
        assert_eq!(check::stowage(load).faults, []);
        println!("{} boxes fill {:.1}% of the container", load.stowed.len(), 100.0 * load.fill());
    }
}
