//! The packer as its callers see it. It keeps the mix and the board in step with their questions.

use super::choices::Judge;
use super::desk::Desk;
use super::mirror::Mirror;
use super::mix::Mix;
use super::policy::Method;
use super::ranker::{Outlook, Ranker};
use super::situation::{Decision, Options, Situation};
use crate::cargo::Setup;
use crate::effort::{Effort, Portion};
use crate::load::Item;

/// The preference for a box that has not had to wait, at a handling of 1.
const HASTE: f32 = 12.0;
/// Idle time is spent on at most this many kinds of box.
const MOST_PONDERED: usize = 12;

/// Answers situations. It keeps only caches, so any situation may follow any other.
#[derive(Debug)]
pub struct Packer {
    options: Options,
    mirror: Option<Mirror>,
    mix: Option<(Setup, Mix)>,
    ranker: Ranker,
    expects_one_size: bool,
}

impl Packer {
    /// A packer for one shift, which may have many loads.
    pub fn new(options: Options) -> Self {
        let expects_one_size = options.expected.windows(2).all(|pair| pair[0].0.size == pair[1].0.size);
        Self { options, mirror: None, mix: None, ranker: Ranker::default(), expects_one_size }
    }

    /// Searches on the current rayon pool until `effort` is spent, or the choice is clear.
    pub fn decide(&mut self, situation: &Situation<'_>, effort: &dyn Effort) -> Decision {
        let hand = situation.items(situation.waiting.iter().chain(situation.arriving));
        let may_wait = hand.len() <= situation.aside && !situation.ending;
        if hand.is_empty() || (may_wait && situation.arriving.is_none() && hand.len() == situation.aside) {
            return Decision::Wait;
        }
        let longest = hand.iter().flat_map(|item| item.poses[0]).max().unwrap_or(0);
        let load = &self.follow(situation, longest).board.load;
        if let Some((index, reason)) =
            hand.iter().enumerate().rev().find_map(|(index, item)| Some((index, load.admits(item).err()?)))
        {
            return Decision::Refuse { index, reason };
        }
        let mut decision = self.desk(situation).map(|mut desk| desk.decide(&hand, may_wait, effort));
        if matches!(decision, Some(Decision::Refuse { .. }))
            && self.mirror.take_if(|mirror| mirror.serves < longest).is_some()
        {
            self.follow(situation, longest);
            decision = self.desk(situation).map(|mut desk| desk.decide(&hand, may_wait, effort));
        }
        decision.expect("a box that the load admits makes a mix")
    }

    /// Uses idle time, such as while the loader carries a box, to prepare for the boxes likeliest
    /// to arrive in `situation`. A later [`Self::decide`] on the same load starts from this work.
    pub fn ponder(&mut self, situation: &Situation<'_>, effort: &dyn Effort) {
        self.follow(situation, 0);
        let waiting = situation.items(situation.waiting);
        let Some(mut desk) = self.desk(situation).filter(|_| waiting.len() >= situation.aside) else {
            return;
        };
        let Judge::Networks(outlook) = desk.judge else { return };
        let likeliest = outlook.mix.likeliest(MOST_PONDERED);
        for (index, item) in likeliest.iter().enumerate().take_while(|_| !effort.is_spent()) {
            let hand = [&waiting[..], &[*item]].concat();
            let choices = desk.choices(&hand);
            if !choices.is_empty() {
                let race = desk.race(
                    outlook,
                    &hand,
                    &choices,
                    &Portion::of(effort, 1.0 / (likeliest.len() - index) as f64),
                );
                desk.mirror.pondered.push((hand, race));
            }
        }
    }

    /// Brings the mix and the mirror up to date.
    fn follow(&mut self, situation: &Situation<'_>, longest: i32) -> &Mirror {
        let (stowage, setup) = (situation.stowage, &situation.stowage.setup);
        let known = || {
            let stowed = stowage.stowed.iter().map(|stowed| &stowed.carton);
            situation
                .history
                .iter()
                .chain(stowed)
                .chain(situation.waiting)
                .chain(situation.coming)
                .chain(situation.arriving)
        };
        let seen = known().size_hint().0;
        if self.mix.as_ref().is_none_or(|(learned_for, mix)| learned_for != setup || mix.is_stale(seen)) {
            // Boxes that fit no load must not push the others out of the mix's memory.
            let recent = known().rev().filter(|carton| Item::new(carton, setup).unfit.is_none());
            self.mix =
                Mix::learn(setup, &self.options.expected, recent, seen).map(|mix| (setup.clone(), mix));
        }
        let longest = self.mix.as_ref().map_or(longest, |(_, mix)| mix.longest.max(longest));
        let mirror = self.mirror.get_or_insert_with(|| Mirror::empty(stowage));
        mirror.follow(stowage, situation.wall, longest);
        mirror
    }

    fn desk<'a>(&'a mut self, situation: &'a Situation<'a>) -> Option<Desk<'a>> {
        let ((setup, mix), options) = (self.mix.as_ref()?, &self.options);
        let handling =
            if situation.arriving.is_some() && situation.aside > 0 { options.handling } else { 0.0 };
        let judge = match options.policy.method(&setup.rules, mix.of_parcels) {
            Method::Networks { model, quick } => Judge::Networks(Outlook {
                model,
                mix,
                aside: situation.aside,
                quick,
                haste: HASTE * handling,
            }),
            Method::Plain(ordering) => Judge::Plain(ordering),
        };
        Some(Desk {
            situation,
            judge,
            handling,
            seed: options.seed,
            mirror: self.mirror.as_mut()?,
            ranker: &mut self.ranker,
            expects_one_size: self.expects_one_size,
        })
    }
}
