//! The volume that a board will still take, as a sum over its tiles.
//!
//! Each tile is described like a candidate that covers it. A placement changes few tiles, so the
//! difference between two boards is far less noisy than either value.

use super::candidates::Candidate;
use super::features::{View, describe};
use crate::cargo::{Cuboid, X, Y, Z};
use crate::load::Patch;
use crate::nn::{Batch, Mlp, Trace};

/// The share of a tile's headroom that an untrained critic expects to be filled.
const NEAR_FILL: f32 = 0.6;
/// How far past the mean depth of the load the network looks, in units. It always looks one unit
/// past the foremost box, or a box put out there would seem to spoil nothing.
const WINDOW: f32 = 3.0;
/// What one step of the network's outputs is worth.
const GAIN: f32 = 0.25;

/// The volume that each output of the network scales. The first tells what will be packed over the
/// tile itself, and the other two what the tile does to the rest of the load.
pub type Stakes = [f32; 3];

/// The room over one tile, in micrometres.
#[derive(Debug, Clone, Copy)]
pub struct Shaft {
    pub plan: Patch,
    pub headroom: f32,
    /// The height of it that boxes are expected to fill.
    pub filled: f32,
}

impl Shaft {
    /// The first output that would expect this height to be filled.
    pub fn output_for(&self, filled: f32) -> f32 {
        (filled / self.headroom - NEAR_FILL) / GAIN
    }
}

/// A board as the critic sees it. Volumes are in cubic units.
#[derive(Debug, Default)]
pub struct Appraisal {
    pub features: Batch,
    /// For each tile, the volume that each output scales.
    pub stakes: Vec<Stakes>,
    /// The value when the network says zero.
    pub base: f32,
    /// The room beyond the window. It is no part of the value: it fills as densely as the rest.
    pub far: f32,
    tiles: Vec<Candidate>,
    trace: Trace,
}

impl Appraisal {
    /// The cubic units that the board in `view` is expected still to take.
    pub fn value(&mut self, view: View<'_>, critic: &Mlp) -> f32 {
        let (free, scene) = (&view.board.free, view.scene);
        let (roof, scale) = (free.size()[Z], scene.scale);
        let end = if free.by_door() {
            ((scene.mean_depth + WINDOW).max(scene.front + 1.0) / scale) as i32
        } else {
            i32::MAX
        };
        self.tiles.clear();
        self.stakes.clear();
        (self.base, self.far) = (0.0, 0.0);
        for tile in free.tiles().iter().take_while(|tile| roof - tile.top >= view.mix.shortest) {
            let (width, headroom) = (tile.plan.side(Y) as f32 * scale, (roof - tile.top) as f32 * scale);
            let plan =
                Patch { hi: [end.clamp(tile.plan.lo[X], tile.plan.hi[X]), tile.plan.hi[Y]], ..tile.plan };
            let area = plan.side(X) as f32 * scale * width;
            self.base += headroom * NEAR_FILL * area;
            self.far += headroom * width * (tile.plan.hi[X] - plan.hi[X]) as f32 * scale;
            // Slivers are many and hold next to nothing.
            if area > 0.01 {
                let top = roof.min(tile.top + (view.mix.unit / 2.0) as i32);
                let at = Cuboid { lo: [plan.lo[X], plan.lo[Y], tile.top], hi: [plan.hi[X], plan.hi[Y], top] };
                let contact = if tile.solid { 1.0 } else { 0.4 };
                self.tiles.push(Candidate {
                    at,
                    item: usize::MAX,
                    contact,
                    footing: plan,
                    space: plan,
                    slender: false,
                    tipping_line: if tile.solid { tile.tipping_line.min(plan.hi[X]) } else { plan.hi[X] },
                });
            }
        }
        // Tiles that lie together are measured together, and then most others can be skipped.
        self.tiles.sort_unstable_by_key(|tile| tile.at.lo[Y] + tile.at.hi[Y]);
        self.stakes.extend(self.tiles.iter().map(|Candidate { at, .. }| {
            let area = at.side(X) as f32 * scale * at.side(Y) as f32 * scale;
            let room = area * (roof - at.lo[Z]) as f32 * scale;
            [GAIN * room, GAIN * area.sqrt(), GAIN * room]
        }));
        describe(view, &self.tiles, &mut self.features);
        self.base + worth(critic.forward(&self.features, &mut self.trace), 0, &self.stakes)
    }

    /// The tiles of the board last valued, under a roof at this height.
    pub fn shafts(&self, roof: i32) -> Vec<Shaft> {
        let outputs = self.trace.outputs();
        let shaft = |(row, tile): (usize, &Candidate)| {
            let headroom = (roof - tile.at.lo[Z]) as f32;
            Shaft {
                plan: tile.footing,
                headroom,
                filled: headroom * (NEAR_FILL + GAIN * outputs.get(row, 0)),
            }
        };
        self.tiles.iter().enumerate().map(shaft).collect()
    }
}

/// The network's part of a value, from the outputs that start at row `first`.
pub fn worth(outputs: &Batch, first: usize, stakes: &[Stakes]) -> f32 {
    let tile = |(row, stakes): (usize, &Stakes)| {
        outputs.row(first + row).zip(stakes).map(|(output, stake)| output * stake).sum::<f32>()
    };
    stakes.iter().enumerate().map(tile).sum()
}
