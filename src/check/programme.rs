//! Balance and top loads as a linear programme over part of a stack.
//!
//! The unknowns of a box are its total load, and for each prop under it the force beyond that
//! prop's even share of the margin. Its equations are the sum of forces and the two moments.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use microlp::{ComparisonOp, OptimizationDirection, Problem, Variable};

use super::stack::Stack;

/// A programme that takes longer is given up, and the load is not passed.
const PATIENCE: Duration = Duration::from_secs(10);
/// Lets a load that is exactly at a limit through the solver's rounding.
const LEEWAY: f64 = 1.0 + 1e-8;
/// A bare solution lies at the very edge of what is allowed, and the next box would upset it. So
/// the solver is asked, where it can, to leave this share of each limit and of each footing spare.
const SPARE: f64 = 0.2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Question {
    /// The forces between the part and the rest stay as they are. If the part stands, the stack does.
    Stands,
    /// Those forces may be anything that pushes. If the part falls even so, the stack does.
    CouldStand,
    /// The same with no top-load limits, which tells tipping from crushing.
    CouldStandUncrushable,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unsolved {
    Infeasible,
    /// The solver lost its way, which shows nothing.
    Failed,
    TooSlow,
}

/// Unknowns and their factors.
type Sum = Vec<(Variable, f64)>;

struct Programme<'a> {
    stack: &'a Stack,
    part: &'a BTreeSet<usize>,
    question: Question,
    /// The whole stack's weight, which no force can pass. With an unbounded unknown the solver may
    /// fail to prove that there is no solution.
    kg: f64,
    problem: Problem,
    /// The props whose forces are unknown.
    forces: BTreeMap<usize, Sum>,
}

/// About how many bodies could be swept while the programmes for a part of this size are solved.
pub fn work(bodies: usize) -> usize {
    10 * bodies * bodies
}

/// New forces for props, under which every body of `part` holds.
pub fn solve(
    stack: &Stack,
    part: &BTreeSet<usize>,
    question: Question,
) -> Result<Vec<(usize, f64)>, Unsolved> {
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    problem.set_time_limit(PATIENCE);
    let kg = LEEWAY * stack.bodies.iter().map(|body| body.kg).sum::<f64>();
    let mut programme = Programme { stack, part, question, kg, problem, forces: BTreeMap::new() };
    // From the top down, so that the props on a body have their unknowns before its equations.
    part.iter().rev().for_each(|&body| programme.add(body));
    let solution = match programme.problem.solve() {
        Ok(outcome) => outcome.into_solution().map_err(|_| Unsolved::TooSlow)?,
        Err(microlp::Error::Infeasible) => return Err(Unsolved::Infeasible),
        Err(_) => return Err(Unsolved::Failed),
    };
    let value =
        |sum: Sum| sum.into_iter().map(|(unknown, factor)| factor * solution.var_value(unknown)).sum();
    Ok(programme.forces.into_iter().map(|(prop, sum)| (prop, value(sum))).collect())
}

impl Programme<'_> {
    fn add(&mut self, index: usize) {
        let (stack, body) = (self.stack, &self.stack.bodies[index]);
        // The solver's tolerance is absolute, so each box is measured in about its own load.
        let unit = Some(stack.gross(body)).filter(|&kg| kg > 0.0).unwrap_or(1.0);
        let limit = if self.question == Question::CouldStandUncrushable {
            f64::INFINITY
        } else {
            body.kg + body.bears
        };
        if body.under.is_empty() && limit.is_infinite() {
            return;
        }
        let pinned = self.question == Question::Stands;
        let inside =
            |prop: &usize| !pinned || stack.props[*prop].lower.is_none_or(|lower| self.part.contains(&lower));
        let (free, kept): (Vec<usize>, Vec<usize>) = body.under.clone().partition(inside);
        let each = stack.margin() / body.under.len().max(1) as f64;
        let most = kept
            .iter()
            .filter(|_| stack.tips)
            .map(|&prop| stack.props[prop].force / each)
            .fold(limit, f64::min);
        let (most, any) = (most.clamp(0.0, self.kg) * LEEWAY / unit, (0.0, self.kg / unit));
        let total = self.problem.add_var(0.0, (0.0, most));
        if pinned && limit.is_finite() {
            let excess = self.problem.add_var(1.0, any);
            self.problem.add_constraint(
                [(total, 1.0), (excess, -1.0)],
                ComparisonOp::Le,
                (1.0 - SPARE) * limit / unit,
            );
        }
        let room =
            (pinned && stack.tips && !free.is_empty()).then(|| self.problem.add_var(-0.2, (0.0, SPARE)));
        for prop in free {
            let mut sum = vec![(self.problem.add_var(0.0, any), unit), (total, unit * each)];
            sum.extend(room.map(|room| (room, unit / body.under.len() as f64)));
            self.forces.insert(prop, sum);
        }
        for &prop in body.on_top.iter().filter(|_| !pinned) {
            self.forces.entry(prop).or_insert_with(|| vec![(self.problem.add_var(0.0, any), unit)]);
        }

        let down = || body.on_top.iter().map(|&prop| (prop, -1.0));
        let up = || body.under.clone().map(|prop| (prop, 1.0));
        self.equate(index, 0, vec![(total, unit)], down(), body.kg, unit);
        if !body.under.is_empty() {
            self.equate(index, 0, vec![(total, -unit)], up(), 0.0, unit);
            (1..stack.equations())
                .for_each(|k| self.equate(index, k, Vec::new(), up().chain(down()), 0.0, unit));
        }
    }

    /// `start`, plus effect `k` on the body of the signed props, equals `known`.
    fn equate(
        &mut self,
        body: usize,
        k: usize,
        start: Sum,
        props: impl Iterator<Item = (usize, f64)>,
        mut known: f64,
        unit: f64,
    ) {
        let mut row = BTreeMap::from_iter(start);
        for (prop, sign) in props {
            let effect = sign * self.stack.bodies[body].effect(self.stack.props[prop].point)[k];
            match self.forces.get(&prop) {
                Some(sum) => sum
                    .iter()
                    .for_each(|&(unknown, factor)| *row.entry(unknown).or_default() += effect * factor),
                None => known -= effect * self.stack.props[prop].force,
            }
        }
        // Terms that cancel leave rounding behind, which would only trouble the solver.
        let row = row
            .into_iter()
            .map(|(unknown, factor)| (unknown, factor / unit))
            .filter(|term| term.1.abs() > 1e-12);
        self.problem.add_constraint(row, ComparisonOp::Eq, known / unit);
    }
}
