//! The chance of a yes or a no: whether a driver accepts, and whether a customer is let down.

use linfa::traits::Fit;
use linfa_logistic::LogisticRegression;
use ndarray::{Array1, Array2};
use serde::{Deserialize, Serialize};

use super::score::{logistic, mean};
use super::trees::{Growth, Trees};
use super::{FitError, enough, stored_plainly};

/// What is known of an offer: the pair, the order, the driver and the moment.
pub const OFFER: [&str; 18] = [
    "pickup_km",
    "drivers_offered",
    "same_heading",
    "trip_km",
    "trip_minutes",
    "trip_kmh",
    "price",
    "quality",
    "destination_share",
    "destination_docks",
    "past_acceptance",
    "recent_acceptance",
    "km_from_usual_area",
    "usual_pickup_km",
    "weekday",
    "hour",
    "nearby_trucks",
    "nearby_orders",
];

/// What is known of a booking.
pub const EXPERIENCE: [&str; 3] = ["wait_minutes", "detour_minutes", "rating"];

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Odds {
    Logistic { intercept: f64, slopes: Vec<f64> },
    Trees(Trees),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Chance {
    width: usize,
    odds: Odds,
}

stored_plainly!(Chance, "dispatch-chance");

fn check(rows: &[Vec<f64>], outcomes: &[bool]) -> Result<(), FitError> {
    enough(rows.len(), 20)?;
    if outcomes.contains(&true) && outcomes.contains(&false) { Ok(()) } else { Err(FitError::OneOutcome) }
}

impl Chance {
    pub fn logistic(rows: &[Vec<f64>], outcomes: &[bool]) -> Result<Self, FitError> {
        check(rows, outcomes)?;
        let width = rows[0].len();
        let scale = |column: usize| {
            let middle = mean(rows.iter().map(|row| row[column]));
            (middle, mean(rows.iter().map(|row| (row[column] - middle).powi(2))).sqrt().max(1e-6))
        };
        let scales: Vec<(f64, f64)> = (0..width).map(scale).collect();
        let records = Array2::from_shape_fn((rows.len(), width), |(row, column)| {
            (rows[row][column] - scales[column].0) / scales[column].1
        });
        let data = linfa::Dataset::new(records, Array1::from(outcomes.to_vec()));
        let fitted =
            LogisticRegression::default().fit(&data).map_err(|error| FitError::Failed(error.to_string()))?;
        // The library takes the commoner outcome as the positive one.
        let sign = if fitted.labels().pos.class { 1.0 } else { -1.0 };
        let slopes: Vec<f64> =
            fitted.params().iter().zip(&scales).map(|(slope, scale)| sign * slope / scale.1).collect();
        let intercept = sign * fitted.intercept()
            - slopes.iter().zip(&scales).map(|(slope, scale)| slope * scale.0).sum::<f64>();
        Ok(Self { width, odds: Odds::Logistic { intercept, slopes } })
    }

    pub fn trees(rows: &[Vec<f64>], outcomes: &[bool]) -> Result<Self, FitError> {
        check(rows, outcomes)?;
        let targets: Vec<f64> = outcomes.iter().map(|&outcome| f64::from(outcome)).collect();
        let trees = Trees::fit(
            rows,
            &targets,
            &vec![1.0; rows.len()],
            &Growth { trees: 150, depth: 4, leaf: 5.0, odds: true },
        )?;
        Ok(Self { width: rows[0].len(), odds: Odds::Trees(trees) })
    }

    /// How many features it takes.
    pub fn width(&self) -> usize {
        self.width
    }

    pub fn chance(&self, features: &[f64]) -> f64 {
        logistic(match &self.odds {
            Odds::Logistic { intercept, slopes } => {
                intercept + slopes.iter().zip(features).map(|(slope, x)| slope * x).sum::<f64>()
            }
            Odds::Trees(trees) => trees.predict(features),
        })
    }

    fn is_sound(&self) -> bool {
        match &self.odds {
            Odds::Logistic { slopes, .. } => slopes.len() == self.width,
            Odds::Trees(trees) => trees.is_sound(self.width),
        }
    }
}
