//! Keeps a spot in reserve for each awkward box, as a load closes.
//!
//! The networks judge this from outlines (see `risk`), which know nothing of bracing, balance or
//! crushing. Here the rules themselves are asked, for the few choices that are left.

use std::cell::LazyCell;

use super::awkward::{Awkward, ascending};
use super::board::Board;
use super::candidates::{Breadth, Candidates, Shelves};
use super::ranker::{Choice, Outlook};
use super::scene::Scene;
use crate::cargo::{BRACE_GAP, Cuboid, X, Y, Z};
use crate::load::{Item, Space, lane};

/// The preference given up to save one box, on average, from being left behind by the next arrival.
const BOX_WORTH: f32 = 50.0;
/// With more boxes to come than this, a lost spot is soon made again.
const MOST_AT_STAKE: f32 = 150.0;

/// Charges each of `choices` for the awkward boxes that it leaves with no spot, and sorts them again.
pub fn weigh(scene: &Scene, outlook: &Outlook<'_>, board: &mut Board, hand: &[Item], choices: &mut [Choice]) {
    if !scene.closing || outlook.quick || choices.len() < 2 || !pays(board, outlook) {
        return;
    }
    let stake = BOX_WORTH * scene.boxes_left(outlook.mix).min(MOST_AT_STAKE);
    let mut reserve = Reserve::survey(board, &outlook.mix.awkward);
    let before = reserve.stranded(board, |_| true).iter().map(|kind| kind.share).sum::<f32>();
    for choice in choices.iter_mut() {
        let after =
            reserve.risk_after(board, &hand[choice.candidate.item], choice.candidate.at, outlook.mix.longest);
        choice.preference -= stake * (after - before);
    }
    choices.sort_by(|a, b| b.preference.total_cmp(&a.preference));
}

/// The search meets common boxes in its own futures, and judges them better. Outlines are good enough
/// under rules without balance, and for ordinary cartons between walls. A floor spot is a better reserve.
fn pays(board: &Board, &Outlook { mix, aside, .. }: &Outlook<'_>) -> bool {
    let has_rare = mix.novelty > 0.0 || mix.sameness < 0.1;
    let unwieldy = mix.of_parcels || mix.longest as f32 > 3.0 * mix.unit;
    aside == 0 && board.load.setup().rules.balance && has_rare && (unwieldy || !board.free.by_door())
}

/// The spots of the awkward boxes on one board.
struct Reserve<'a> {
    claims: Vec<Claim<'a>>,
    /// No awkward box fits a space whose sides, in ascending order, fall short of these.
    least: [i32; 3],
    shelves: Shelves,
    candidates: Candidates,
}

/// The rules are slow to ask, so a spot is tried only when those found so far will not do.
struct Claim<'a> {
    kind: &'a Awkward,
    allowed: Vec<Cuboid>,
    untried: Vec<Cuboid>,
}

impl<'a> Reserve<'a> {
    fn survey(board: &Board, awkward: &'a [Awkward]) -> Self {
        let sides = awkward.iter().map(|kind| ascending(kind.item.poses[0]));
        let least = sides.fold([i32::MAX; 3], |a, b| [0, 1, 2].map(|n| a[n].min(b[n])));
        let (mut shelves, mut candidates) = (Shelves::default(), Candidates::default());
        shelves.find_where(board, |space| is_roomy(board, space, least));
        let claim = |kind: &'a Awkward| {
            candidates.find(board, &shelves, &[kind.item], Breadth::Usual);
            Claim { kind, allowed: Vec::new(), untried: candidates.all.iter().map(|spot| spot.at).collect() }
        };
        Self { claims: awkward.iter().map(claim).collect(), least, shelves, candidates }
    }

    /// The boxes with no allowed spot that `suits`.
    fn stranded(&mut self, board: &mut Board, suits: impl Fn(&Cuboid) -> bool) -> Vec<&'a Awkward> {
        let without = |claim: &mut Claim<'a>| {
            if claim.allowed.iter().any(&suits) {
                return None;
            }
            let found = claim
                .untried
                .extract_if(.., |at| suits(at))
                .find(|&at| board.load.check(&claim.kind.item, at).is_ok());
            claim.allowed.extend(found);
            found.is_none().then_some(claim.kind)
        };
        self.claims.iter_mut().filter_map(without).collect()
    }

    /// The share of arrivals that would have no spot once `item` is `at`. The board is left as it was.
    fn risk_after(&mut self, board: &mut Board, item: &Item, at: Cuboid, longest: i32) -> f32 {
        let (setup, by_door) = (board.load.setup(), board.free.by_door());
        let (gap, reach, width) =
            (setup.container.clearance.0, setup.rules.reach, setup.container.size.width().0);
        let stranded = self.stranded(board, |spot| {
            let along = at.hi[X] + gap > spot.lo[X] && (by_door || spot.hi[X] + gap > at.lo[X]);
            let shaded = along && at.shared(spot, Y) > -gap && at.hi[Z] > spot.lo[Z];
            let [left, right] = lane(spot, width);
            let in_lane = at.lo[Y] < right && left < at.hi[Y];
            !(shaded || (in_lane && reach.is_some_and(|reach| at.hi[X] - spot.hi[X] > reach.0)))
        });
        if stranded.is_empty() {
            return 0.0;
        }
        // Only on the new box, or against it, can there be a spot that was not there before.
        let near = BRACE_GAP.0 + gap;
        let beside = |lo: &[i32], hi: &[i32]| {
            [X, Y].iter().all(|&axis| lo[axis] <= at.hi[axis] + near && at.lo[axis] <= hi[axis] + near)
        };
        let free = board.free.clone();
        board.carve(item, at, longest);
        self.shelves.find_where(board, |space| {
            space.floor <= at.hi[Z] + near
                && beside(&space.plan.lo, &space.plan.hi)
                && is_roomy(board, space, self.least)
        });
        // A copy of the load is dear, and most choices make no spot to try on one.
        let mut load = LazyCell::new(|| {
            let mut load = board.load.clone();
            load.place(item, at).ok().map(|()| load)
        });
        let still = stranded.into_iter().filter(|kind| {
            self.candidates.find(board, &self.shelves, &[kind.item], Breadth::Wide);
            let mut spots =
                self.candidates.all.iter().map(|spot| spot.at).filter(|spot| beside(&spot.lo, &spot.hi));
            !spots.any(|spot| load.as_mut().is_some_and(|load| load.check(&kind.item, spot).is_ok()))
        });
        let risk = still.map(|kind| kind.share).sum();
        board.free = free;
        risk
    }
}

fn is_roomy(board: &Board, space: &Space, least: [i32; 3]) -> bool {
    let room = ascending([space.plan.side(X), space.plan.side(Y), board.free.size()[Z] - space.floor]);
    room.iter().zip(least).all(|(&room, least)| room >= least)
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;
    use crate::online::Policy;
    use crate::online::choices::{Judge, allowed};
    use crate::online::mix::Mix;
    use crate::online::ranker::Ranker;
    use crate::online::streams::{Freight, Source};

    /// The short cuts can miss a spot, or trust one whose stack the new box has unbalanced.
    #[test]
    fn the_risk_nearly_always_matches_a_search_of_the_whole_board() {
        let (mut rng, mut ranker) = (Xoshiro256PlusPlus::seed_from_u64(2), Ranker::default());
        let (mut tried, mut risky, mut wrong) = (0, 0, 0);
        for freight in [Freight::Pallet, Freight::Pallet, Freight::Cartons].repeat(6) {
            let stream = freight.stream(&mut rng);
            let mix = Mix::learn(&stream.setup, &[], stream.boxes.iter(), stream.boxes.len()).unwrap();
            let model = Policy::default().model(&stream).unwrap();
            let judge =
                Judge::Networks(Outlook { model: &model, mix: &mix, aside: 0, quick: false, haste: 0.0 });
            let mut board = Board::new(&stream.setup);
            for carton in &stream.boxes {
                let item = board.load.item(carton);
                let Some(choice) = allowed(&mut ranker, judge, &mut board, &[item], 1).pop() else { break };
                let at = choice.candidate.at;
                let risk =
                    Reserve::survey(&board, &mix.awkward).risk_after(&mut board, &item, at, mix.longest);
                board.place(&item, at, mix.longest).unwrap();
                ranker.scene.survey(&board, &mix, &[], 0);
                let stranded = mix.awkward.iter().filter(|kind| !ranker.has_spot(&mut board, &kind.item));
                let plain: f32 = stranded.map(|kind| kind.share).sum();
                tried += 1;
                risky += usize::from(plain > 0.0);
                wrong += usize::from((risk - plain).abs() > 1e-6);
            }
        }
        assert!(risky > 40 && wrong * 30 < tried, "{wrong} wrong and {risky} risky of {tried}");
    }
}
