//! Simulated drivers and customers. No data stands behind these formulas: they are a stated model
//! under which policies can be compared.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::dispatch::fleet::{Decision, Event, Fleet};
use crate::dispatch::learn::score::logistic;
use crate::dispatch::settings::Settings;
use crate::dispatch::{OrderId, Seconds, TruckId};

/// The share of refusals that are silence.
const SILENT: f64 = 0.2;

pub struct People<'a> {
    pub settings: &'a Settings,
    pub rng: Xoshiro256PlusPlus,
}

impl People<'_> {
    /// What someone does about a decision, and when.
    pub fn react(&mut self, fleet: &Fleet, decision: &Decision) -> Option<(Seconds, Event)> {
        match *decision {
            Decision::Offer { order, truck, ref features, .. } => {
                self.answer(fleet, order, truck, features[0].into())
            }
            Decision::Assign { order, ref trucks, pickup, delivery, .. }
                if self.settings.simulation.cancellations && fleet[order].assigned == Some(fleet.now()) =>
            {
                let [wait, detour] = fleet[order].wait_and_detour(pickup, delivery);
                let odds = -4.0 + 0.25 * wait + 0.02 * detour + 1.5 * (4.8 - fleet[trucks[0]].truck.rating);
                self.rng.random_bool(logistic(odds)).then(|| match pickup - fleet.now() {
                    time @ 2.. if self.rng.random_bool(0.8) => {
                        (fleet.now() + self.rng.random_range(0..time / 2), Event::Cancel { order })
                    }
                    _ => (delivery, Event::Complaint { order }),
                })
            }
            _ => None,
        }
    }

    /// Whether a customer puts off an order at this surge.
    pub fn defers(&mut self, surge: f64) -> bool {
        surge > 1.0 && !self.rng.random_bool(surge.powf(-self.settings.simulation.elasticity))
    }

    fn answer(
        &mut self,
        fleet: &Fleet,
        order: OrderId,
        truck: TruckId,
        pickup_km: f64,
    ) -> Option<(Seconds, Event)> {
        let (refusal, terms) = (self.settings.simulation.refusal, &fleet[order].terms);
        // Each driver has a temper of their own, spread evenly from -1 to 1.
        let temper = (truck.0 as f64 * 0.618_034).fract() * 2.0 - 1.0;
        // Points make up for most of what is bad about a bad job.
        let choosiness = if self.settings.factors_at(fleet.now()).fairness > 0.0 && terms.quality < 0.0 {
            0.5
        } else {
            2.0
        };
        let distance = pickup_km / (pickup_km + terms.trip.km()).max(1e-9);
        let odds = ((1.0 - refusal) / refusal).ln() + temper + choosiness * terms.quality
            - 6.0 * (distance - 0.15)
            + 2.0 * terms.surge.ln();
        let accept = self.rng.random_bool(logistic(odds));
        let delay = self.rng.random_range(0.1..0.7) * self.settings.offers.timeout as f64;
        (accept || !self.rng.random_bool(SILENT))
            .then_some((fleet.now() + delay as Seconds, Event::Answer { order, truck, accept }))
    }
}
