//! Steering weight away from the boxes that it crushes, in a stack too large for a linear programme.
//!
//! Load past a limit has a price. Prices pass up the stack, so that each prop knows what a kilogram
//! on it would cost further down, and every body moves weight to its cheaper props. That is descent
//! on the sum of the squared overloads. Where the overloads will not go, the same prices prove that
//! no forces can do better (Farkas's lemma).

use super::nudge::{self, Plane, calibration, dot, moments};
use super::stack::{Body, Prop, ROUNDING, Stack};

/// How far a prop's share moves for a unit of price. Much more, and deep stacks start to swing.
const STEP: f64 = 3.0;
/// The most that a share changes in one sweep.
const LONGEST_STEP: f64 = 0.5;
/// A proof costs a pass over the whole stack, so it is tried only this often.
const SWEEPS_TO_A_PROOF: usize = 25;

/// One try at steering.
#[derive(Debug, Clone, Copy)]
pub struct Steering {
    pub sweeps: usize,
    /// Load has a price from this share under the limit. More leaves room for the next box, and
    /// less comes nearer the truth.
    pub spare: f64,
}

/// No forces keep every box within its limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Overloaded;

impl Steering {
    /// Sweeps `region`, which holds all that carry it, until no box of it is crushed.
    pub fn run(self, stack: &mut Stack, region: &[usize]) -> Result<(), Overloaded> {
        let (mut planes, mut speeds) = (vec![[0.0; 3]; stack.bodies.len()], vec![0.0; stack.props.len()]);
        let (mut step, mut run, mut last) = (STEP, 0.0, f64::INFINITY);
        for sweep in 1..=self.sweeps {
            if !region.iter().any(|&body| stack.is_crushed(body)) || !stack.spend(region.len()) {
                break;
            }
            let prices: Vec<f64> =
                region.iter().map(|&body| self.price(stack, &stack.bodies[body])).collect();
            let priced = region.iter().zip(&prices).filter(|(_, price)| **price > 0.0);
            let pain: f64 = priced.map(|(&body, price)| stack.bodies[body].bears * price * price).sum();
            // Nesterov's momentum starts afresh after going too far. So soon, the step itself was too long.
            step *= if pain > last && run < 8.0 { 0.7 } else { 1.0 };
            run = if pain > last { 0.0 } else { run + 1.0 };
            last = pain;
            let margin = stack.margin();
            for (&index, price) in region.iter().zip(prices).rev() {
                let (bodies, body) = (&stack.bodies, &stack.bodies[index]);
                let props = &mut stack.props[body.under.clone()];
                nudge::strip_margin(props, margin);
                let (fit, surcharge) = fit(bodies, &planes, body, props, stack.tips);
                let (each, mut mean) = ((props.len() as f64).recip(), 0.0);
                for (prop, speed) in props.iter_mut().zip(&mut speeds[body.under.clone()]) {
                    let surcharge = surcharge(prop);
                    mean += each * surcharge;
                    *speed =
                        (run / (run + 3.0) * *speed - step * surcharge).clamp(-LONGEST_STEP, LONGEST_STEP);
                    prop.force *= 1.0 + *speed;
                }
                drop(surcharge);
                planes[index] = [fit[0] + margin * mean + price, fit[1], fit[2]];
            }
            region.iter().for_each(|&body| nudge::balance(stack, body));
            if sweep.is_multiple_of(SWEEPS_TO_A_PROOF) && self.proves_overload(stack) {
                return Err(Overloaded);
            }
        }
        Ok(())
    }

    fn price(self, stack: &Stack, body: &Body) -> f64 {
        // The floor keeps the price of a fragile box finite.
        ((stack.gross(body) - body.kg) / body.bears.max(1e-3) - 1.0 + self.spare).max(0.0)
    }

    /// Whether the least that the weights can cost, by any way down, is more than loads at every
    /// limit would. That holds for any prices, so the present forces only make it likelier.
    fn proves_overload(self, stack: &Stack) -> bool {
        let (mut planes, mut props) = (Vec::with_capacity(stack.bodies.len()), Vec::new());
        let (mut least, mut allowed, margin) = (0.0, 0.0, stack.margin());
        for body in &stack.bodies {
            stack.props[body.under.clone()].clone_into(&mut props);
            nudge::strip_margin(&mut props, margin);
            let (mut plane, surcharge) = fit(&stack.bodies, &planes, body, &props, stack.tips);
            // The margin falls on every prop alike, and the rest at best on the cheapest.
            let mean: f64 = props.iter().map(|prop| surcharge(prop) / props.len() as f64).sum();
            plane[0] +=
                margin * mean + (1.0 - margin) * props.iter().map(surcharge).reduce(f64::min).unwrap_or(0.0);
            least += body.kg * plane[0];
            let price = self.price(stack, body);
            if price > 0.0 {
                allowed += price * (body.bears + ROUNDING * stack.gross(body));
            }
            planes.push([plane[0] + price, plane[1], plane[2]]);
        }
        least > allowed
    }
}

/// The plane that best fits the costs of a body's props, and what each prop costs beyond it. Forces
/// that balance the body all pay the same on the plane, so only that surcharge can be saved.
fn fit<'a>(
    bodies: &'a [Body],
    planes: &'a [Plane],
    body: &'a Body,
    props: &[Prop],
    tips: bool,
) -> (Plane, impl Fn(&Prop) -> f64 + use<'a>) {
    let cost = move |prop: &Prop| {
        prop.lower.map_or(0.0, |lower| dot(planes[lower], bodies[lower].effect(prop.point)))
    };
    let plane = match props {
        [] => [0.0; 3],
        _ => calibration(body, props, moments(body, props, |prop| prop.force * cost(prop)), tips),
    };
    (plane, move |prop: &Prop| cost(prop) - dot(plane, body.effect(prop.point)))
}
