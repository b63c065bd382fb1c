//! Making the props under one body balance its load, with as small a change as will do.

use super::stack::{Body, Prop, Stack};

const MOST_ROUNDS: usize = 24;

/// A value for each point of a body, as the factors of its [`Body::effect`].
pub type Plane = [f64; 3];

pub fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The sum over props of each one's effect, times `amount`.
pub fn moments(body: &Body, props: &[Prop], amount: impl Fn(&Prop) -> f64) -> [f64; 3] {
    props.iter().fold([0.0; 3], |sum, prop| {
        let (effect, amount) = (body.effect(prop.point), amount(prop));
        std::array::from_fn(|k| sum[k] + amount * effect[k])
    })
}

/// The plane of factors that gives the props' forces the sum and (if `tilt`) the moments in `goal`.
pub fn calibration(body: &Body, props: &[Prop], goal: [f64; 3], tilt: bool) -> Plane {
    let [total, x, y] = moments(body, props, |prop| prop.force);
    if !tilt {
        return [goal[0] / total, 0.0, 0.0];
    }
    let mean = [x / total, y / total];
    let [xx, xy, yy] = props.iter().fold([0.0; 3], |[xx, xy, yy], prop| {
        let [_, x, y] = body.effect(prop.point);
        let (x, y) = (x - mean[0], y - mean[1]);
        [xx + prop.force * x * x, xy + prop.force * x * y, yy + prop.force * y * y]
    });
    let [x, y] = [0, 1].map(|k| goal[k + 1] - goal[0] * mean[k]);
    let slope = [yy * x - xy * y, xx * y - xy * x].map(|term| term / (xx * yy - xy * xy));
    [goal[0] / total - slope[0] * mean[0] - slope[1] * mean[1], slope[0], slope[1]]
}

/// Leaves each prop only its share beyond the margin. None is left at 0, or it could never grow.
pub fn strip_margin(props: &mut [Prop], margin: f64) {
    let (each, old) = ((props.len() as f64).recip(), props.iter().map(|prop| prop.force).sum::<f64>());
    for prop in props {
        prop.force = (prop.force / old - margin * each).max(1e-3 * each);
    }
}

pub fn nudge(stack: &mut Stack, index: usize) {
    let margin = stack.margin();
    strip_margin(&mut stack.props[stack.bodies[index].under.clone()], margin);
    balance(stack, index);
}

/// Turns the shares under a body into forces that balance it. It reweights them as a survey is
/// calibrated to known means. If pushing alone cannot do it, some will pull.
pub fn balance(stack: &mut Stack, index: usize) {
    let (body, margin, equations) = (&stack.bodies[index], stack.margin(), stack.equations());
    if body.under.is_empty() {
        return;
    }
    let mut load = stack.sum(body, body.on_top.iter().copied());
    load[0] += body.kg;
    let (props, tips) = (&mut stack.props[body.under.clone()], stack.tips);
    let even = margin * load[0] / props.len() as f64;
    let spread = moments(body, props, |_| even);
    let goal: [f64; 3] = std::array::from_fn(|k| load[k] - spread[k]);

    let pushes = (0..MOST_ROUNDS).any(|_| {
        let plane = calibration(body, props, goal, tips);
        let factor = |prop: &Prop| dot(plane, body.effect(prop.point));
        let pushes = props.iter().all(|prop| factor(prop) > 0.0);
        let least =
            if pushes { 0.0 } else { 0.1 * goal[0] / props.iter().map(|prop| prop.force).sum::<f64>() };
        props.iter_mut().for_each(|prop| prop.force *= factor(prop).max(least));
        pushes
    });
    let reached = moments(body, props, |prop| prop.force);
    if !(pushes && (0..equations).all(|k| (reached[k] - goal[k]).abs() < 1e-10 * goal[0])) {
        props.iter_mut().for_each(|prop| prop.force = 1.0);
        let plane = calibration(body, props, goal, tips);
        props.iter_mut().for_each(|prop| prop.force = dot(plane, body.effect(prop.point)));
    }
    props.iter_mut().for_each(|prop| prop.force += even);
}
