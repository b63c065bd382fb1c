//! The numbers that the networks see for each candidate, sixteen candidates at a time.
//!
//! None has a scale: lengths are in units of the mix. Left and right are swapped so that the nearer
//! neighbour comes first, so what is learned on one side holds on the other. Trained policies depend
//! on the order and meaning of these columns: add new ones only at the end.

use multiversion::multiversion;

use super::board::Board;
use super::candidates::Candidate;
use super::mix::{Gap, Mix};
use super::probes::{self, Boxes, Column, SLIVER, Side, WIDE};
use super::scene::Scene;
use crate::cargo::{X, Y, Z};
use crate::load::{Item, TIPPING_SLOPE, lane};
use crate::nn::{Batch, LANES, Lanes};

pub const FEATURES: usize = 141;
/// The column that is 1 for a slender box that nothing seems to brace.
pub const UNBRACED: usize = 0;
/// The column that tells how likely the box is to fall on the road, from 0.
pub const HAZARD: usize = 134;
/// The columns that tell how far the box is past its stack's tipping line, and how near the door.
const PAST_LINE: usize = HAZARD - 2;
const LAST_WALL: usize = HAZARD - 1;
/// The most boxes of the hand against which a spot is compared.
const MOST_KNOWN: usize = 8;

/// Everything that describes a decision.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub board: &'a Board,
    pub scene: &'a Scene,
    pub mix: &'a Mix,
    pub hand: &'a [Item],
}

/// Writes one row for each candidate. One whose `item` is past the hand stands for no box.
#[multiversion(targets = "simd")]
pub fn describe(view: View<'_>, candidates: &[Candidate], out: &mut Batch) {
    out.reshape(candidates.len(), FEATURES);
    let traits = traits(view, candidates);
    let lowest = [X, Z]
        .map(|axis| candidates.iter().map(|c| c.at.lo[axis]).min().unwrap_or(0) as f32 * view.scene.scale);
    for (index, chunk) in candidates.chunks(LANES).enumerate() {
        let block = Block::measure(view, chunk, &traits);
        let mut row = Row { columns: out.block_mut(index), next: 0 };
        block.write_box(view, &mut row);
        block.write_position(view, lowest, &mut row);
        block.write_sides(view, &mut row);
        block.write_surfaces(view, &mut row);
        block.write_hand(view, &mut row);
        for value in view.scene.context {
            row.put([value.into()]);
        }
        block.write_hazard(view, &mut row);
        block.write_risk(view, &mut row);
        assert_eq!(row.next, FEATURES);
    }
}

/// From 0 to 2, how much the candidate of this row helps to tip one of the last walls towards the door.
pub fn teetering(features: &Batch, row: usize) -> f32 {
    let past = (features.get(row, PAST_LINE) - 0.5) / 2.0;
    (past * 7.0 + 0.3).clamp(0.0, 2.0) * (features.get(row, LAST_WALL) + 0.2)
}

const TRAITS: usize = 5;

/// What sets each box of the hand apart, and then the same for no box.
fn traits(view: View<'_>, candidates: &[Candidate]) -> Vec<[f32; TRAITS]> {
    let mut spots = vec![0.0f32; view.hand.len() + 1];
    candidates.iter().for_each(|candidate| spots[candidate.item.min(view.hand.len())] += 1.0);
    let held: f32 = view.hand.iter().map(Item::volume).sum::<f32>() / view.hand.len().max(1) as f32;
    let bulk = |volume: f32| (volume / view.mix.mean_volume).ln().clamp(-4.0, 4.0);
    let own = view.hand.iter().zip(spots).map(|(item, spots)| {
        let density = (item.kg as f32 / view.mix.mean_kg).ln() - bulk(item.volume());
        let heavy = f32::from(item.highest_base < i32::MAX);
        [
            bulk(item.volume()) / 1.5,
            bulk(held) / 1.5,
            density.clamp(-2.0, 2.0),
            heavy,
            3.0 / (1.0 + spots).sqrt() - 0.5,
        ]
    });
    own.chain([[0.0, if view.hand.is_empty() { 0.0 } else { bulk(held) / 1.5 }, 0.0, 0.0, 0.0]]).collect()
}

struct Row<'a> {
    columns: &'a mut [Lanes],
    next: usize,
}

impl Row<'_> {
    #[inline(always)]
    fn put<const N: usize>(&mut self, values: [Lanes; N]) {
        self.columns[self.next..][..N].copy_from_slice(&values);
        self.next += N;
    }
}

/// [`Gap`] for sixteen gaps.
#[derive(Default)]
struct Gaps {
    waste: Lanes,
    least_waste: Lanes,
    fits: Lanes,
    snug: Lanes,
}

#[inline(always)]
fn gaps(lengths: Lanes, table: impl Fn(f32) -> Gap) -> Gaps {
    let mut gaps = Gaps::default();
    for lane in 0..LANES {
        let gap = table(lengths.0[lane]);
        (gaps.waste.0[lane], gaps.least_waste.0[lane]) = (gap.waste, gap.least_waste);
        (gaps.fits.0[lane], gaps.snug.0[lane]) = (gap.fits, gap.snug);
    }
    gaps
}

/// Sixteen candidates and their surroundings.
struct Block {
    boxes: Boxes,
    extent: [Lanes; 3],
    item: Lanes,
    traits: [Lanes; TRAITS],
    contact: Lanes,
    slender: Lanes,
    /// The share of its own limit that a full column of the mix would put on its top.
    strain: Lanes,
    /// How far it overhangs its footing, in the order of `sides`.
    overhang: [Lanes; 4],
    /// How far the load has come in its lane.
    front: Lanes,
    tipping_line: Lanes,
    /// The nearer side across, the farther, the back and the front.
    sides: [Side; 4],
    column: Column,
    /// How much of the room that large boxes depend on it takes.
    spoils: Lanes,
}

impl Block {
    #[inline(always)]
    fn measure(view: View<'_>, chunk: &[Candidate], all_traits: &[[f32; TRAITS]]) -> Self {
        let (scene, setup) = (view.scene, view.board.load.setup());
        let clearance = setup.container.clearance.0;
        let (mut boxes, mut overhang) =
            (Boxes { lo: [Lanes::ZERO; 3], hi: [Lanes::ZERO; 3] }, [Lanes::ZERO; 4]);
        let (mut traits, [mut item, mut contact, mut slender, mut strain, mut front, mut tipping_line]) =
            ([Lanes::ZERO; TRAITS], [Lanes::ZERO; 6]);
        let kg_per_volume = view.mix.mean_kg / view.mix.mean_volume;
        for index in 0..LANES {
            let candidate = &chunk[index.min(chunk.len() - 1)];
            let (at, footing) = (&candidate.at, &candidate.footing);
            let own = view.hand.get(candidate.item);
            for axis in [X, Y, Z] {
                let extra = if axis == Z || own.is_none() { 0 } else { clearance };
                boxes.lo[axis].0[index] = at.lo[axis] as f32;
                boxes.hi[axis].0[index] = (at.hi[axis] + extra) as f32;
            }
            let lips = [
                footing.lo[Y] - at.lo[Y],
                at.hi[Y] - footing.hi[Y],
                footing.lo[X] - at.lo[X],
                at.hi[X] - footing.hi[X],
            ];
            for side in 0..4 {
                overhang[side].0[index] = lips[side] as f32;
            }
            for (column, value) in traits.iter_mut().zip(all_traits[candidate.item.min(view.hand.len())]) {
                column.0[index] = value;
            }
            (item.0[index], contact.0[index]) = (candidate.item as f32, candidate.contact);
            tipping_line.0[index] = candidate.tipping_line as f32 * scene.scale;
            slender.0[index] = f32::from(candidate.slender);
            let above = at.side(X) as f32 * at.side(Y) as f32 * (view.board.free.size()[Z] - at.hi[Z]) as f32;
            strain.0[index] =
                own.map_or(0.0, |item| above * kg_per_volume / (item.bears(at.extent()) as f32 + 1e-6));
            front.0[index] = view.board.free.front(lane(at, setup.container.size.width().0)) as f32;
        }
        for axis in [X, Y, Z] {
            (boxes.lo[axis], boxes.hi[axis]) = (boxes.lo[axis] * scene.scale, boxes.hi[axis] * scene.scale);
        }
        let front = front * scene.scale;
        let mut sides = probes::sides(&scene.grounds, &boxes, scene.give);
        let by_door = view.board.free.by_door();
        for low in (0..if by_door { 2 } else { 4 }).step_by(2) {
            let (a, b) = (sides[low], sides[low + 1]);
            let swap = a.gap - b.gap + (b.touch - a.touch) * 0.01;
            (sides[low], sides[low + 1]) = (Side::pick(swap, &b, &a), Side::pick(swap, &a, &b));
            let (a, b) = (overhang[low], overhang[low + 1]);
            (overhang[low], overhang[low + 1]) = (swap.if_positive(b, a), swap.if_positive(a, b));
        }
        let limits = match setup.rules.reach {
            Some(reach) => [front - reach.0 as f32 * scene.scale, boxes.hi[X] - reach.0 as f32 * scene.scale],
            None => [Lanes::ZERO; 2],
        };
        let mut column = probes::column(scene.tiles(), &boxes, &limits, scene.size[Z], scene.give);
        if !by_door {
            (column.behind, column.open_behind) = (Lanes::ZERO, Lanes::ZERO);
        }
        let (mut spoils, back) = (Lanes::ZERO, if by_door { Lanes::ZERO } else { boxes.lo[X] });
        for shelf in &scene.precious {
            let met = (boxes.hi[X].min(shelf.hi[X]) - back.max(shelf.lo[X]))
                .min(boxes.hi[Y].min(shelf.hi[Y]) - boxes.lo[Y].max(shelf.lo[Y]));
            spoils += (met.min(boxes.hi[Z] - shelf.top) - SLIVER).if_positive(shelf.solid, 0.0);
        }
        for lip in &mut overhang {
            *lip = *lip * scene.scale;
        }
        let extent = [boxes.hi[X] - boxes.lo[X], boxes.hi[Y] - boxes.lo[Y], boxes.hi[Z] - boxes.lo[Z]];
        Self {
            boxes,
            extent,
            item,
            traits,
            contact,
            slender,
            strain,
            overhang,
            front,
            tipping_line,
            sides,
            column,
            spoils,
        }
    }

    #[inline(always)]
    fn write_box(&self, view: View<'_>, row: &mut Row<'_>) {
        let ([dx, dy, dz], [near, far, back, front]) = (self.extent, &self.sides);
        let braced = (dx - dy - SLIVER).if_positive(
            near.filled.max(near.touch).max(far.touch),
            back.filled.max(back.touch).max(front.touch),
        );
        row.put([(0.3 - braced).if_positive(self.slender, 0.0), self.slender]);
        row.put([dx.min(4.0) - 1.0, dy.min(4.0) - 1.0, dz.min(4.0) - 1.0, (dx * dy).min(6.0) - 1.0]);
        row.put([(dz / dx.max(SLIVER)).min(9.0).sqrt() - 1.0, (dz / dy.max(SLIVER)).min(9.0).sqrt() - 1.0]);
        row.put(self.traits);
        row.put([self.contact * 3.0 - 2.5, self.strain.min(2.0)]);
        for (side, length) in [dy, dy, dx, dx].into_iter().enumerate() {
            row.put([self.overhang[side] / length.max(SLIVER) * 5.0]);
        }
        let (height, width) = (gaps(dz, |gap| view.mix.upward(gap)), gaps(dy, |gap| view.mix.across(gap)));
        row.put([height.snug.sqrt() * 2.0 - 0.8, width.snug.sqrt() * 2.0 - 0.8]);
    }

    #[inline(always)]
    fn write_position(&self, view: View<'_>, lowest: [f32; 2], row: &mut Row<'_>) {
        let (scene, Boxes { lo, hi }, column) = (view.scene, self.boxes, &self.column);
        let ([length, width, roof], [dx, dy, dz]) = (scene.size, self.extent);
        row.put([
            lo[Z] * (2.0 / roof) - 1.0,
            hi[Z] * (2.0 / roof) - 1.0,
            lo[Z].if_positive(0.0, 1.0),
            (lo[Z] - lowest[1]).min(4.0) / 2.0,
        ]);
        if view.board.free.by_door() {
            row.put([
                (lo[X] - scene.mean_depth).clamp(-4.0, 4.0),
                (hi[X] - scene.mean_depth).clamp(-4.0, 4.0),
                (lo[X] - lowest[0]).min(4.0) - 1.0,
            ]);
            row.put([
                (length - hi[X]).min(4.0) / 2.0 - 1.5,
                (hi[X] - self.front).clamp(-3.0, 3.0),
                (hi[X] - self.front).clamp(0.0, 0.3) * 3.0,
                (hi[X] - scene.front).clamp(-1.0, 2.0),
            ]);
        } else {
            row.put([
                (lo[Z] - scene.mean_height).clamp(-4.0, 4.0),
                (hi[Z] - scene.mean_height).clamp(-4.0, 4.0),
                lo[X].min(length - hi[X]).min(2.0) * 2.0,
            ]);
            row.put([lo[X].max(length - hi[X]).min(4.0) / 2.0 - 0.5, Lanes::ZERO, Lanes::ZERO, Lanes::ZERO]);
        }
        row.put([lo[Y].min(width - hi[Y]).min(2.0) - 0.5]);
        let shut_in = column.under + column.behind;
        row.put([
            column.under.min(4.0).sqrt() * 2.0,
            column.behind.min(4.0).sqrt() * 2.0,
            shut_in.min(2.0) * 2.0,
            (shut_in / (dx * dy * dz + SLIVER)).min(2.0),
        ]);
        row.put([
            column.open_behind.min(16.0).sqrt() / 1.5,
            column.out_of_reach[0].min(9.0).sqrt(),
            column.out_of_reach[1].min(9.0).sqrt(),
        ]);
        row.put([
            column.level.sqrt(),
            column.ledge.sqrt() / 1.5 - 0.7,
            column.hollow.sqrt() / 1.5 - 1.5,
            column.mound.sqrt() / 1.5 - 0.7,
            self.spoils.min(4.0).sqrt(),
        ]);
        let headroom = roof - hi[Z];
        let above = gaps(headroom, |gap| view.mix.upward(gap));
        row.put([
            headroom.min(3.0) - 1.3,
            above.waste * 4.0 - 0.5,
            above.least_waste * 4.0,
            above.fits - 0.5,
            above.snug.sqrt() * 2.0 - 0.3,
        ]);
        row.put([(above.waste * dx * dy).min(2.0) * 3.0]);
    }

    #[inline(always)]
    fn write_sides(&self, view: View<'_>, row: &mut Row<'_>) {
        let (Boxes { hi, .. }, [dx, dy, dz]) = (self.boxes, self.extent);
        for (index, side) in self.sides.iter().enumerate() {
            row.put([
                side.touch * 2.0 - 0.8,
                side.filled * 2.0 - 0.8,
                side.level * (2.5 / WIDE),
                side.near_level * (2.5 / WIDE),
            ]);
            row.put([side.rise * 2.5 - 0.5, side.ledge * (2.0 / WIDE) - 0.3, side.drop * 2.5 - 0.3]);
            let gap = gaps(side.gap, |gap| view.mix.across(gap));
            let face = if index < 2 { dx * dz } else { dy * dz };
            row.put([
                side.gap.min(4.0).sqrt() - 0.6,
                side.gap_above.min(4.0).sqrt() - 1.0,
                (gap.waste * face).min(1.0) * 5.0,
            ]);
            if index % 2 == 1 {
                row.put([gap.waste * 4.0 - 0.4, gap.least_waste * 4.0, gap.fits - 0.5]);
            }
            if index < 3 {
                let step = side.neighbour.if_positive(side.neighbour - hi[Z], 0.0);
                let levelled = gaps(step.abs(), |gap| view.mix.upward(gap));
                row.put([step.clamp(-1.5, 1.5), levelled.snug.sqrt() * 2.0]);
            }
            if index < 2 {
                row.put([side.depth.if_positive((side.depth - hi[X]).clamp(-1.0, 1.0) * 1.5, 0.0)]);
            }
        }
    }

    /// What the tops that it makes and leaves can carry.
    #[inline(always)]
    fn write_surfaces(&self, view: View<'_>, row: &mut Row<'_>) {
        let ([dx, dy, _], [near, far, back, front]) = (self.extent, &self.sides);
        let made = [dx + back.level + front.level, dy + near.level + far.level];
        let had = [dx + back.ledge + front.ledge, dy + near.ledge + far.ledge];
        for [along, across] in
            [made, had, [had[X], near.ledge.max(far.ledge)], [back.ledge.max(front.ledge), had[Y]]]
        {
            let carried = along.zip(across, |along, across| view.mix.carries(along, across));
            row.put([carried * 2.0 - 0.7]);
        }
        let over = gaps(dy + near.gap_above + far.gap_above, |gap| view.mix.across(gap));
        row.put([over.fits * 2.0 - 1.5]);
    }

    /// How near the box is to tipping when the truck pulls away at 0.2 g, turns at 0.3 g or brakes
    /// at 0.5 g.
    #[inline(always)]
    fn write_hazard(&self, view: View<'_>, row: &mut Row<'_>) {
        if !view.board.free.by_door() {
            return row.put([Lanes::ZERO; 3]);
        }
        let ([dx, dy, dz], Boxes { lo, hi }, scene) = (self.extent, self.boxes, view.scene);
        let alone = dz * 0.11 - dx / 2.0 + self.overhang[3];
        let with_stack = lo[X] + dx / 2.0 + dz * (TIPPING_SLOPE / 2.0) - self.tipping_line;
        let unheld = |side: &Side| (side.gap * 3.0).min(1.0).max(1.0 - side.filled * 2.0);
        // Later walls hold all but the last, which ends within about a box of the door.
        let last = ((view.mix.longest as f32 * scene.scale + 1.5) - (scene.size[X] - hi[X])).clamp(0.1, 1.0);
        let mut hazard = (alone.max(with_stack) * 7.0 + 0.3).clamp(0.0, 2.0) * unheld(&self.sides[3]) * last;
        for side in 0..2 {
            // In the last wall, the stack that stands open beneath it tips with it.
            let tips = dz * 0.16 + self.sides[side].drop * last * 0.25 - dy / 2.0 + self.overhang[side];
            hazard += (tips * 10.0 + 0.3).clamp(0.0, 1.0) * unheld(&self.sides[side]) * (last * 0.4 + 0.21);
        }
        let forwards = dz * 0.26 - dx / 2.0 + self.overhang[2];
        let back = &self.sides[2];
        hazard += (forwards * 6.0 + 0.3).clamp(0.0, 1.0)
            * (1.0 - back.filled * 1.6).max(0.0)
            * lo[Z].min(1.0)
            * 0.6;
        row.put([with_stack.clamp(-1.0, 1.0) * 2.0 + 0.5, last - 0.3, hazard]);
    }

    /// What it leaves for the large boxes.
    #[inline(always)]
    fn write_risk(&self, view: View<'_>, row: &mut Row<'_>) {
        let ([dx, dy, _], [near, far, back, front], scene) = (self.extent, &self.sides, view.scene);
        let top = [dx + back.level + front.level, dy + near.level + far.level];
        let room = [
            dx + back.gap_above + front.gap_above,
            dy + near.gap_above + far.gap_above,
            scene.size[Z] - self.boxes.hi[Z],
        ];
        let after = scene.risk.after(&view.mix.sentinels, &self.boxes, view.board.free.by_door(), top, room);
        let added = after.homeless - scene.risk.counts.if_positive(0.0, view.mix.sentinels.share).sum();
        row.put([
            after.homeless.sqrt() * 3.0,
            (added * 8.0).clamp(-2.0, 2.0),
            (added * 50.0).clamp(-1.0, 1.0),
        ]);
        row.put([
            (after.tightening * 25.0).clamp(-3.0, 3.0),
            after.worst * 2.0 - 0.5,
            after.relieved.sqrt() * 3.0,
        ]);
    }

    /// How well the other boxes of the hand would follow this one.
    #[inline(always)]
    fn write_hand(&self, view: View<'_>, row: &mut Row<'_>) {
        let ([dx, dy, dz], scene) = (self.extent, view.scene);
        let (gap, headroom) = (self.sides[1].gap + SLIVER, scene.size[Z] - self.boxes.hi[Z] + SLIVER);
        let [mut beside, mut above, mut level, mut stacks] = [Lanes::ZERO; 4];
        for (index, item) in view.hand.iter().enumerate().rev().take(MOST_KNOWN) {
            let other = (self.item - index as f32).abs();
            for pose in item.poses.iter().filter(|_| view.hand.len() > 1) {
                let [x, y, z] = pose.map(|side| side as f32 * scene.scale);
                let (spare, spare_above) = (gap - y, headroom - z);
                let cover = dx.min(x) * dy.min(y);
                let stands = other.min(spare_above).min(cover - 0.65 * x * y);
                beside = beside.max(other.min(spare).if_positive(1.0 - spare * 3.0, 0.0));
                above = above.max(stands.if_positive(1.0 - spare_above * 3.0, 0.0));
                level = level.max(
                    other.min(spare).min(scene.give - (dz - z).abs()).if_positive(dx.min(x) / dx.max(x), 0.0),
                );
                stacks = stacks.max(stands.if_positive(cover / (dx * dy + x * y - cover), 0.0));
            }
        }
        row.put([beside * 1.5, above * 1.5, level * 1.5, stacks * 1.5]);
    }
}
