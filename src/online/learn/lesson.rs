//! One decision in training. A few choices are tried, and the critic's verdict on each corrects the
//! scorer's preferences, as in Gumbel planning (Danihelka et al., 2022). Comparing choices on one
//! board is far less noisy than comparing the outcomes of different boards.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::load::Item;
use crate::nn::Lanes;
use crate::online::board::Board;
use crate::online::candidates::Breadth;
use crate::online::ranker::{Choice, Outlook, Ranker};

/// The most choices that are tried.
const TRIES: usize = 4;
/// A choice whose drawn preference is this far behind the first is not tried.
const HOPELESS: f32 = 6.0;
/// The mean boxes of the critic's verdict that move a preference by 1.
const TEMPERATURE: f32 = 0.08;
/// The share of a preference that fades at each lesson, which keeps the choices open.
const FADE: f32 = 0.2;

/// A block of features, and what was learned of its candidates.
#[derive(Default)]
pub struct Lesson {
    pub features: Vec<Lanes>,
    /// 1 in the lanes that hold a candidate which was not found to break a rule.
    pub open: Lanes,
    /// The preferences that the scorer had.
    preference: Lanes,
    /// The mean box, in cubic units.
    mean_box: f32,

    /// 1 in the lanes that were tried.
    pub tried: Lanes,
    /// How much better than the board before each of those came out, in cubic units.
    pub promise: Lanes,
    /// 1 in the lane that was chosen, less each lane's chance of that.
    pub chosen: Lanes,
    /// How much better the choice turned out than the critic thought, in cubic units.
    pub surprise: f32,
}

pub struct Turn<'a> {
    pub outlook: Outlook<'a>,
    /// How densely the room beyond the critic's window will fill.
    pub density: f32,
    /// The whole value of the board, in cubic units.
    pub before: f32,
}

/// A choice that was tried, and where it led.
struct Tried {
    /// Its preference plus Gumbel noise. The highest of these are a sample by the odds.
    draw: f32,
    choice: Choice,
    gain: f32,
    board: Board,
    hand: Vec<Item>,
}

impl Turn<'_> {
    /// Places one box of `hand` on the surveyed board, and gives its gain in cubic units.
    pub fn take(
        &self,
        ranker: &mut Ranker,
        board: &mut Board,
        hand: &mut Vec<Item>,
        rng: &mut Xoshiro256PlusPlus,
    ) -> Option<(f32, Lesson)> {
        for breadth in [Breadth::Usual, Breadth::Wide] {
            ranker.scout(board, &self.outlook, hand, breadth);
            while ranker.shortlist(&self.outlook, hand.len()) {
                let (mut lesson, tried) = self.try_some(ranker, board, hand, rng);
                if let Some(best) = lesson.settle(tried) {
                    (*board, *hand) = (best.board, best.hand);
                    return Some((best.gain, lesson));
                }
            }
        }
        None
    }

    fn try_some(
        &self,
        ranker: &mut Ranker,
        board: &Board,
        hand: &[Item],
        rng: &mut Xoshiro256PlusPlus,
    ) -> (Lesson, Vec<Tried>) {
        let mut gumbel = || -(-rng.random::<f32>().max(1e-9).ln()).ln();
        let mut order: Vec<(f32, Choice)> =
            ranker.choices.iter().map(|&choice| (choice.preference + gumbel(), choice)).collect();
        order.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut lesson = Lesson {
            features: ranker.shortlist.lanes().to_vec(),
            mean_box: self.outlook.mix.mean_box(),
            ..Lesson::default()
        };
        let (outlook, mut tried) = (&self.outlook, Vec::<Tried>::new());
        for (draw, choice) in order {
            if tried.len() < TRIES && tried.first().is_none_or(|first| first.draw - draw < HOPELESS) {
                let (mut board, mut hand) = (board.clone(), hand.to_vec());
                let item = hand.remove(choice.candidate.item);
                if board.place(&item, choice.candidate.at, outlook.mix.longest).is_err() {
                    continue;
                }
                let gain = choice.gain(outlook.mix);
                lesson.promise.0[choice.row] =
                    gain + ranker.whole_value(&board, outlook, &hand, self.density) - self.before;
                lesson.tried.0[choice.row] = 1.0;
                tried.push(Tried { draw, choice, gain, board, hand });
            }
            (lesson.open.0[choice.row], lesson.preference.0[choice.row]) = (1.0, choice.preference);
        }
        (lesson, tried)
    }
}

impl Lesson {
    /// How the verdicts would correct these preferences.
    pub fn change(&self, preference: Lanes) -> Lanes {
        let top = self.tried.if_positive(preference, f32::MIN).greatest();
        let usual = (preference.softmax(self.tried) * self.promise).sum();
        self.tried.if_positive(
            (self.promise - usual) / (TEMPERATURE * self.mean_box) - (preference - top) * FADE,
            0.0,
        )
    }

    /// Corrects the preferences by the verdicts, and draws a choice by the corrected odds.
    fn settle(&mut self, tried: Vec<Tried>) -> Option<Tried> {
        let change = self.change(self.preference);
        let corrected = |tried: &Tried| tried.draw + change.0[tried.choice.row];
        let best = tried.into_iter().max_by(|a, b| corrected(a).total_cmp(&corrected(b)))?;
        self.chosen = 0.0 - (self.preference + change).softmax(self.tried);
        self.chosen.0[best.choice.row] += 1.0;
        Some(best)
    }
}
