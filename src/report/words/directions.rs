//! Where a box goes, told by the walls and the boxes around it. Left is as seen from the door.

use super::{name, sentence};
use crate::cargo::{BRACE_GAP, Carton, Cuboid, Length, Rules, Setup, Stowed, Units, Up, X, Y, Z};

/// Edges this close look flush.
const FLUSH: i32 = Length::cm(1).0;

/// Where to put a box among those that were there before it.
pub fn put(setup: &Setup, before: &[Stowed], at: Cuboid, units: Units) -> String {
    let is_in_line = |other: &Cuboid| (0..3).filter(|&axis| at.overlaps_on(other, axis)).count() >= 2;
    let in_line = (0..before.len()).filter(|&index| is_in_line(&before[index].at)).collect();
    let scene = Scene { setup, before, in_line, at, units };
    let beneath = scene.beneath();
    let across = scene.anchor(Y, beneath.first().copied());
    let mut rest = scene.support(&beneath);
    if !across.contains("the left side") && !across.contains("the right side") && !setup.container.pallet {
        rest = format!("{rest}, {}", scene.zone());
    }
    format!("{rest}. {}", sentence(&format!("{across}, {}", scene.anchor(X, beneath.first().copied()))))
}

/// The part of a body that the box's base comes up to.
pub fn level(at: Cuboid) -> &'static str {
    match at.lo[Z] / Length::cm(1).0 {
        _ if at.lo[Z] == 0 => "floor",
        ..25 => "ankle",
        25..70 => "knee",
        70..115 => "waist",
        115..150 => "chest",
        // Lifting guides allow nothing with the hands over 175 cm.
        150..175 => "head",
        _ => "overhead",
    }
}

/// Which face the box lies on.
pub fn stance(carton: &Carton, at: Cuboid) -> &'static str {
    let [dx, dy, dz] = at.extent();
    match () {
        () if carton.up == Up::HEIGHT => "this way up",
        () if dz <= dx.min(dy) => "flat",
        () if dz > dx.max(dy) => "on end",
        () => "on edge",
    }
}

/// Which way round the box goes.
pub fn turn(carton: &Carton, at: Cuboid) -> String {
    let ([dx, dy, dz], stance) = (at.extent(), stance(carton, at));
    let along = |wide: bool| if wide { "left to right" } else { "pointing at you" };
    match () {
        () if dx == dy && dy == dz && carton.up != Up::HEIGHT => "any way round.".into(),
        () if dx == dy => format!("{stance}, square face down."),
        () if dz > dx.max(dy) => {
            format!("{stance}, broad face {}.", if dy > dx { "towards you" } else { "to the side" })
        }
        () => format!("{stance}, long side {}.", along(dy > dx)),
    }
}

/// What the loader should know before lifting.
pub fn cautions(carton: &Carton, rules: &Rules, units: Units) -> Vec<String> {
    let lift = rules.lift.or(Rules::DOCK.lift);
    let heavy = lift.zip(carton.weight).is_some_and(|(lift, weight)| weight > lift.over);
    let top = carton.top_load.map(|limit| match limit.0 {
        0 => "FRAGILE".to_owned(),
        _ => format!("TOP LOAD {}", super::mass(limit, units)),
    });
    let marks = [
        heavy.then(|| "HEAVY: GET HELP".to_owned()),
        (carton.up == Up::HEIGHT).then(|| "THIS WAY UP".to_owned()),
        top,
        carton.stop.map(|stop| format!("STOP {stop}")),
    ];
    marks.into_iter().flatten().collect()
}

struct Scene<'a> {
    setup: &'a Setup,
    before: &'a [Stowed],
    /// Those of them that face the box along some axis, which are all that it can be told by.
    in_line: Vec<usize>,
    at: Cuboid,
    units: Units,
}

/// What lies nearest to one face of the box.
struct Neighbour {
    gap: i32,
    /// `None` for the container's own wall or edge.
    name: Option<String>,
}

impl Scene<'_> {
    fn name(&self, index: usize) -> String {
        if index + 1 == self.before.len() {
            "the last box".into()
        } else {
            format!("the {}", name(&self.before[index].carton, self.units))
        }
    }

    /// The boxes that it rests on, the one that bears most of it first.
    fn beneath(&self) -> Vec<usize> {
        let (at, give) = (&self.at, self.setup.rules.give.0);
        let bears = |other: &Cuboid| at.is_over(other) && at.lo[Z] - other.hi[Z] <= give;
        let area = |other: &Cuboid| i64::from(at.shared(other, X)) * i64::from(at.shared(other, Y));
        let mut found: Vec<usize> =
            self.in_line.iter().copied().filter(|&index| bears(&self.before[index].at)).collect();
        found.sort_by_key(|&index| std::cmp::Reverse(area(&self.before[index].at)));
        found
    }

    fn support(&self, beneath: &[usize]) -> String {
        let container = &self.setup.container;
        let on = match beneath {
            _ if self.at.lo[Z] == 0 => {
                return if container.pallet { "on the pallet" } else { "on the floor" }.into();
            }
            [] if container.blocked.iter().any(|blocked| self.at.is_over(&blocked.at)) => {
                "on the fixed cargo".into()
            }
            [] => "with nothing beneath it".into(),
            [only] => format!("on {}", self.name(*only)),
            [most, _] => format!("across {} and one more", self.name(*most)),
            [most, others @ ..] => format!("across {} and {} more", self.name(*most), others.len()),
        };
        match level(self.at) {
            "overhead" => format!("{on}, overhead (use a step)"),
            level => format!("{on}, {level} high"),
        }
    }

    fn zone(&self) -> &'static str {
        let middle =
            i64::from(self.at.lo[Y] + self.at.hi[Y]) * 5 / 2 / i64::from(self.setup.container.size.width().0);
        ["far left", "left of centre", "in the middle", "right of centre", "far right"]
            [middle.clamp(0, 4) as usize]
    }

    fn neighbour(&self, axis: usize, far: bool) -> Neighbour {
        let at = &self.at;
        let gap =
            |other: &Cuboid| if far { other.lo[axis] - at.hi[axis] } else { at.lo[axis] - other.hi[axis] };
        let faces =
            |other: &Cuboid| gap(other) >= 0 && at.overlaps_on(other, Z) && at.overlaps_on(other, 1 - axis);
        let boxes = self.in_line.iter().rev().map(|&index| (Some(index), &self.before[index].at));
        let fixed = self.setup.container.blocked.iter().map(|blocked| (None, &blocked.at));
        match boxes.chain(fixed).filter(|(_, other)| faces(other)).min_by_key(|(_, other)| gap(other)) {
            Some((index, other)) => Neighbour {
                gap: gap(other),
                name: Some(index.map_or("the fixed cargo".into(), |index| self.name(index))),
            },
            None if far => {
                Neighbour { gap: self.setup.container.size.sides()[axis] - at.hi[axis], name: None }
            }
            None => Neighbour { gap: at.lo[axis], name: None },
        }
    }

    /// What fixes the box's place along x or y: a touch, else a flush edge, else a rough gap.
    fn anchor(&self, axis: usize, beneath: Option<usize>) -> String {
        let container = &self.setup.container;
        let touch = BRACE_GAP.0.max(container.clearance.0);
        let edge = |far: bool| [["back", "front"], ["left", "right"]][axis][usize::from(far)];
        let wall = |far: bool| match (container.pallet, axis, far) {
            (true, ..) => format!("the pallet's {} edge", edge(far)),
            (false, X, false) => "the nose".into(),
            (false, X, true) => "the door".into(),
            _ => format!("the {} side", edge(far)),
        };
        // Nothing stands between a box and the door, so only a pallet has a front to go by.
        let faces: &[bool] = if axis == X && !container.pallet { &[false] } else { &[false, true] };
        let nearest =
            faces.iter().map(|&far| (far, self.neighbour(axis, far))).min_by_key(|(_, near)| near.gap);
        let (far, near) = nearest.expect("there is at least one face");
        if near.gap <= touch {
            return match (near.name, axis) {
                (None, _) if container.pallet => format!("along {}", wall(far)),
                (None, X) => format!("back against {}", wall(far)),
                (None, _) => format!("against {}", wall(far)),
                (Some(name), X) if far => format!("just behind {name}"),
                (Some(name), X) => format!("back against {name}"),
                (Some(name), _) => format!("tight to the {} of {name}", edge(!far)),
            };
        }
        let flush = beneath.map(|index| self.before[index].at).and_then(|under| {
            let offsets = [under.lo[axis] - self.at.lo[axis], under.hi[axis] - self.at.hi[axis]];
            offsets.iter().position(|offset| offset.abs() <= FLUSH)
        });
        match (flush, near.name) {
            (Some(side), _) => format!("{} edge flush with the box below", edge(side == 1)),
            (None, Some(name)) if axis == Y => format!("{} to the {} of {name}", rough(near.gap), edge(!far)),
            (None, name) => format!("{} from {}", rough(near.gap), name.unwrap_or_else(|| wall(far))),
        }
    }
}

/// A gap, by the parts of a body.
fn rough(gap: i32) -> String {
    const PACE: i32 = 75;
    match gap / Length::cm(1).0 {
        ..6 => "two fingers".into(),
        6..15 => "a hand's width".into(),
        15..25 => "two hands".into(),
        25..35 => "a foot's length".into(),
        35..55 => "a forearm".into(),
        55..90 => "an arm's length".into(),
        90..130 => "a long stride".into(),
        cm => format!("{} paces", (cm + PACE / 2) / PACE),
    }
}
