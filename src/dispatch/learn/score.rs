//! Small statistics, and measures of error. Each measure takes pairs of a prediction and the truth.

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0_u32), |(sum, count), value| (sum + value, count + 1));
    sum / f64::from(count.max(1))
}

/// The chance that has these log odds.
pub fn logistic(odds: f64) -> f64 {
    1.0 / (1.0 + (-odds).exp())
}

/// Errors as shares of the truth.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Errors {
    /// The mean absolute percentage error, as a share.
    pub mean: f64,
    /// Nineteen in twenty are smaller than this.
    pub p95: f64,
    pub worst: f64,
}

pub fn errors(pairs: impl IntoIterator<Item = (f64, f64)>) -> Errors {
    let mut shares: Vec<f64> =
        pairs.into_iter().map(|(guess, truth)| (guess - truth).abs() / truth).collect();
    shares.sort_by(f64::total_cmp);
    let at = |place: usize| shares.get(place).copied().unwrap_or(0.0);
    Errors {
        mean: mean(shares.iter().copied()),
        p95: at(shares.len() * 19 / 20),
        worst: at(shares.len().wrapping_sub(1)),
    }
}

/// The multiple of the predictions that has the least mean percentage error: a weighted median.
pub fn best_factor(pairs: impl IntoIterator<Item = (f64, f64)>) -> f64 {
    let mut ratios: Vec<f64> = pairs.into_iter().map(|(guess, truth)| truth / guess).collect();
    ratios.sort_by(f64::total_cmp);
    let mut half = ratios.iter().map(|ratio| 0.5 / ratio).sum::<f64>();
    let passed = |ratio: &f64| {
        half -= 1.0 / ratio;
        half <= 0.0
    };
    ratios.into_iter().find(passed).unwrap_or(1.0)
}

/// The chance that a random yes is ranked above a random no, ties counting half.
pub fn auc(pairs: &[(f64, bool)]) -> f64 {
    let mut sorted = pairs.to_vec();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut noes, mut yeses, mut wins) = (0.0, 0.0, 0.0);
    for tied in sorted.chunk_by(|a, b| a.0 == b.0) {
        let yes = tied.iter().filter(|pair| pair.1).count() as f64;
        let no = tied.len() as f64 - yes;
        wins += yes * (noes + no / 2.0);
        (noes, yeses) = (noes + no, yeses + yes);
    }
    if noes * yeses > 0.0 { wins / (noes * yeses) } else { 0.5 }
}

/// The mean gap between the predicted and the real share, over ten groups of equal size.
pub fn calibration_error(pairs: &[(f64, bool)]) -> f64 {
    let mut sorted = pairs.to_vec();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let gap = |group: &[(f64, bool)]| {
        group.iter().map(|&(chance, truth)| chance - f64::from(truth)).sum::<f64>().abs()
    };
    sorted.chunks(pairs.len().div_ceil(10).max(1)).map(gap).sum::<f64>() / pairs.len().max(1) as f64
}

/// The mean squared error of the chances.
pub fn brier(pairs: &[(f64, bool)]) -> f64 {
    mean(pairs.iter().map(|&(chance, truth)| (chance - f64::from(truth)).powi(2)))
}
