//! Pictures of a load as it grows: walls seen from the door, or layers seen from above.

use std::ops::Range;

use crate::cargo::{Access, Cuboid, Stowage, Stowed, X, Y, Z};

/// The longer side of a picture, in its own units.
const SIDE: f64 = 400.0;
/// A picture's boxes and their rows fit on one page.
const MOST_BOXES: usize = 40;

pub struct View<'a> {
    stowage: &'a Stowage,
    /// The axis that points at the viewer.
    depth: usize,
    scale: f64,
    /// The boxes of the pictures so far that may still show.
    earlier: Vec<Cuboid>,
}

impl<'a> View<'a> {
    pub fn new(stowage: &'a Stowage) -> Self {
        let depth = if stowage.setup.rules.access == Access::Door { X } else { Z };
        let inside = stowage.setup.container.size.sides();
        let longest = (0..3).filter(|&axis| axis != depth).map(|axis| inside[axis]).max().unwrap_or(1);
        Self { stowage, depth, scale: SIDE / f64::from(longest), earlier: Vec::new() }
    }

    /// What one picture is called, and how it is seen.
    pub fn words(&self) -> (&'static str, &'static str) {
        match (self.depth, self.stowage.setup.container.pallet) {
            (X, _) => ("Wall", "From the door"),
            (_, true) => ("Layer", "From above; the front edge is below"),
            _ => ("Layer", "From above; the door is below"),
        }
    }

    /// Runs of the loading order. A run ends where the next box would hide one of its numbers.
    pub fn walls(&self) -> Vec<Range<usize>> {
        let (stowed, mut walls) = (&self.stowage.stowed, Vec::<Range<usize>>::new());
        for (index, new) in stowed.iter().enumerate() {
            let clash = |old: &Stowed| self.hides(&new.at, &old.at) || self.hides(&old.at, &new.at);
            match walls.last_mut() {
                Some(wall) if wall.len() < MOST_BOXES && !stowed[wall.clone()].iter().any(clash) => {
                    wall.end += 1
                }
                _ => walls.push(index..index + 1),
            }
        }
        walls
    }

    /// Whether `front` covers the middle of `back`.
    fn hides(&self, front: &Cuboid, back: &Cuboid) -> bool {
        (0..3).all(|axis| match axis == self.depth {
            true => front.lo[axis] >= back.hi[axis],
            false => (front.lo[axis]..front.hi[axis]).contains(&back.lo[axis].midpoint(back.hi[axis])),
        })
    }

    /// Left, top, width and height in the picture. Left is always the loader's left.
    fn frame(&self, at: &Cuboid) -> [f64; 4] {
        let (top, tall) = match self.depth {
            X => (self.stowage.setup.container.size.height().0 - at.hi[Z], at.side(Z)),
            _ => (at.lo[X], at.side(X)),
        };
        [at.lo[Y], top, at.side(Y), tall].map(|length| f64::from(length) * self.scale)
    }

    fn rectangle(&self, at: &Cuboid, class: &str) -> String {
        let [x, y, width, height] = self.frame(at);
        format!(r#"<rect class="{class}" x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}"/>"#)
    }

    fn svg(&self, label: &str, body: &str) -> String {
        let inside = self.stowage.setup.container.inside();
        let [_, _, width, height] = self.frame(&inside).map(|length| length + 4.0);
        format!(
            r#"<svg viewBox="-2 -2 {width:.0} {height:.0}" role="img" aria-label="{label}">{body}{}</svg>"#,
            self.rectangle(&inside, "hull")
        )
    }

    /// Drops the earlier boxes that no longer show, and puts the nearest first. What is covered is
    /// kept on a grid of 128 by 128 cells.
    fn drop_hidden(&mut self) {
        let (mut earlier, mut covered) = (std::mem::take(&mut self.earlier), [0u128; 128]);
        let mut shows = |at: &Cuboid| {
            let [x, y, width, height] = self.frame(at);
            let [left, right, top, bottom] = [x, x + width, y, y + height]
                .map(|edge| (edge * 127.0 / SIDE).clamp(0.0, 127.0).round() as usize);
            let columns: u128 = (1 << right) - (1 << left);
            let open = covered[top..bottom].iter().any(|row| columns & !row != 0);
            covered[top..bottom].iter_mut().for_each(|row| *row |= columns);
            open
        };
        earlier.sort_unstable_by_key(|at| (std::cmp::Reverse(at.hi[self.depth]), at.lo));
        earlier.retain(|at| shows(at));
        self.earlier = earlier;
    }

    /// The earlier boxes in grey. A browser is slow over many elements, so boxes share a path
    /// wherever none of them lies before another.
    fn backdrop(&self) -> String {
        let (mut paths, mut ranks) = (Vec::<String>::new(), Vec::<usize>::new());
        for at in &self.earlier {
            let covers = |near: &Cuboid| (0..3).all(|axis| axis == self.depth || near.overlaps_on(at, axis));
            let nearer = self.earlier.iter().zip(&ranks).filter(|(near, _)| covers(near));
            let rank = nearer.map(|(_, rank)| rank + 1).max().unwrap_or(0);
            ranks.push(rank);
            paths.resize(paths.len().max(rank + 1), String::new());
            let [x, y, width, height] = self.frame(at);
            let [left, top, right, bottom] = [x, y, x + width, y + height].map(|edge| edge.round() as i32);
            paths[rank] += &format!("M{left} {top}H{right}V{bottom}H{left}z");
        }
        paths.iter().rev().map(|path| format!(r#"<path class="old" d="{path}"/>"#)).collect()
    }

    /// The next wall's boxes with their steps, before the earlier boxes. `colours` has each box's.
    pub fn picture(&mut self, wall: &Range<usize>, colours: &[usize]) -> String {
        self.drop_hidden();
        let (stowed, mut body) = (&self.stowage.stowed, self.backdrop());
        self.earlier.extend(stowed[wall.clone()].iter().map(|stowed| stowed.at));
        body.extend(
            self.stowage.setup.container.blocked.iter().map(|blocked| self.rectangle(&blocked.at, "fixed")),
        );
        let mut own: Vec<usize> = wall.clone().collect();
        own.sort_by_key(|&index| stowed[index].at.hi[self.depth]);
        for index in own {
            let (at, step) = (&stowed[index].at, (index + 1).to_string());
            let [x, y, width, height] = self.frame(at);
            let size = (1.6 * width / step.len() as f64).min(0.9 * height).clamp(5.0, 15.0);
            body += &self.rectangle(at, &format!("c{}", colours[index]));
            body += &format!(
                r#"<text x="{:.1}" y="{:.1}" font-size="{size:.1}">{step}</text>"#,
                x + width / 2.0,
                y + height / 2.0
            );
        }
        self.svg(self.words().1, &body)
    }
}

/// The floor from above with the nose at the left: the zone in which the centre of gravity should
/// lie, and where it does.
pub fn balance(stowage: &Stowage) -> String {
    let [length, width, _] = stowage.setup.container.size.sides().map(f64::from);
    let Some([x, y, _]) = stowage.centre_of_gravity() else { return String::new() };
    let scale = (SIDE / length).min(0.4 * SIDE / width);
    let [length, width, x, y] = [length, width, x, width - y].map(|length| length * scale);
    let ends = if stowage.setup.container.pallet { ["back", "front"] } else { ["nose", "door"] };
    format!(
        r#"<svg class="balance" viewBox="-40 -8 {:.0} {:.0}" role="img" aria-label="The centre of gravity, from above"><rect class="hull" width="{length:.1}" height="{width:.1}"/><rect class="zone" x="{:.1}" y="{:.1}" width="{:.1}" height="{:.1}"/><circle cx="{x:.1}" cy="{y:.1}" r="4"/><text x="-20" y="{middle:.1}">{}</text><text x="{:.1}" y="{middle:.1}">{}</text></svg>"#,
        length + 80.0,
        width + 16.0,
        0.45 * length,
        0.45 * width,
        0.1 * length,
        0.1 * width,
        ends[0],
        length + 20.0,
        ends[1],
        middle = width / 2.0
    )
}
