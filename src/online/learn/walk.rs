//! Takes one stream from decision to decision, for whatever is learning from it.

use rand::rngs::Xoshiro256PlusPlus;

use super::peril::Peril;
use crate::load::Item;
use crate::online::board::Board;
use crate::online::mix::Mix;
use crate::online::model::Model;
use crate::online::ranker::{Outlook, Ranker};
use crate::online::streams::Stream;

/// A walk is cut short here, which bounds the memory when boxes are tiny.
const MOST_BOXES: usize = 5_000;
/// It goes on past refusals until a real load would get so far this seldom.
const LEAST_SURVIVAL: f32 = 0.08;

/// One decision, on a board that the ranker has surveyed.
pub struct Moment<'a> {
    pub outlook: Outlook<'a>,
    pub ranker: &'a mut Ranker,
    pub board: &'a mut Board,
    pub hand: &'a mut Vec<Item>,
    pub rng: &'a mut Xoshiro256PlusPlus,
    /// The chance that the load would have ended here.
    pub peril: f32,
    /// The chance that it gets past this decision.
    pub survival: f32,
}

pub struct Ending {
    pub board: Board,
    /// Otherwise the walk was cut short.
    pub over: bool,
    /// The fill at the first refusal.
    pub fill: f64,
    pub of_parcels: bool,
}

/// `decide` places one box of the hand, and tells whether it could.
pub fn walk(
    model: &Model,
    stream: &Stream,
    ranker: &mut Ranker,
    rng: &mut Xoshiro256PlusPlus,
    mut decide: impl FnMut(Moment<'_>) -> bool,
) -> Ending {
    let (mut board, mut hand, mut mix) = (Board::new(&stream.setup), Vec::new(), None::<Mix>);
    // The pieces of a cut bin are no draws from a mix.
    let arrivals = (!stream.is_finite).then(|| Peril::new(stream));
    let (mut over, mut survival, mut first_refusal) = (stream.is_finite, 1.0, None);
    for (index, carton) in stream.boxes.iter().enumerate().take(MOST_BOXES) {
        let item = board.load.item(carton);
        if item.unfit.is_some() {
            continue;
        }
        hand.push(item);
        if mix.as_ref().is_none_or(|mix| mix.is_stale(index + 1)) {
            mix = Mix::learn(&stream.setup, &stream.expected, stream.boxes[..=index].iter().rev(), index + 1);
        }
        let Some(mix) = mix.as_ref().filter(|_| hand.len() > stream.aside) else { continue };
        let outlook = Outlook { model, mix, aside: stream.aside, quick: false, haste: 0.0 };
        ranker.survey(&board, &outlook, &hand);
        let mut peril = 0.0;
        if let Some(arrivals) = &arrivals
            && !hand[..hand.len() - 1].iter().any(|waiting| ranker.has_spot(&mut board, waiting))
        {
            peril = arrivals.chance(ranker, &mut board, rng);
            if peril < 1.0 - LEAST_SURVIVAL && !ranker.has_spot(&mut board, &item) {
                first_refusal.get_or_insert(board.load.fill());
                hand.pop();
                continue;
            }
        }
        survival *= 1.0 - peril;
        let placed =
            decide(Moment { outlook, ranker, board: &mut board, hand: &mut hand, rng, peril, survival });
        over |= !placed;
        if !placed || (survival < LEAST_SURVIVAL && first_refusal.is_some()) {
            break;
        }
    }
    let of_parcels = mix.is_some_and(|mix| mix.of_parcels);
    Ending { over, fill: first_refusal.unwrap_or(board.load.fill()), of_parcels, board }
}
