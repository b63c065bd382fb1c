//! Lengths in whole micrometres and weights in whole micrograms.
//!
//! Both are read from decimal text without passing through a float, so 0.1 + 0.2 fits in 0.3.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Why a number or a unit could not be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says it")]
pub enum UnitError {
    #[error("{0:?} is not a number")]
    NotANumber(String),
    #[error("{0} is below zero")]
    Negative(String),
    #[error("{0} is over the limit of {1}")]
    TooLarge(String, &'static str),
    #[error("{0:?} is not a unit; use {1}")]
    Unknown(String, &'static str),
}

/// A length in micrometres.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Length(pub i32);

impl Length {
    /// The longest side of anything. Sums of twenty such lengths still fit in 32 bits.
    pub const MAX: Self = Self::cm(10_000);

    /// Whole millimetres.
    pub const fn mm(millimetres: i32) -> Self {
        Self(millimetres * 1_000)
    }

    /// Whole centimetres.
    pub const fn cm(centimetres: i32) -> Self {
        Self(centimetres * 10_000)
    }

    /// Reads a plain decimal such as `60.5` or `6.05e1`, rounding to the nearest micrometre.
    pub fn parse(number: &str, unit: LengthUnit) -> Result<Self, UnitError> {
        i32::try_from(scale(number, unit.micrometres())?)
            .ok()
            .map(Self)
            .filter(|&length| length <= Self::MAX)
            .ok_or_else(|| UnitError::TooLarge(format!("{number} {}", unit.symbol()), "100 m"))
    }

    /// The value in `unit`. It prints as the shortest decimal that reads back to the same length.
    pub fn to(self, unit: LengthUnit) -> f64 {
        f64::from(self.0) / unit.micrometres() as f64
    }
}

/// A weight in micrograms.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Weight(pub u64);

impl Weight {
    /// The most that [`Self::parse`] accepts.
    pub const MAX: Self = Self::kg(1_000_000);

    /// Whole kilograms.
    pub const fn kg(kilograms: u64) -> Self {
        Self(kilograms * 1_000_000_000)
    }

    /// Reads a plain decimal, rounding to the nearest microgram.
    pub fn parse(number: &str, unit: WeightUnit) -> Result<Self, UnitError> {
        u64::try_from(scale(number, unit.micrograms())?)
            .ok()
            .map(Self)
            .filter(|&weight| weight <= Self::MAX)
            .ok_or_else(|| UnitError::TooLarge(format!("{number} {}", unit.symbol()), "1000 t"))
    }

    /// The value in `unit`.
    pub fn to(self, unit: WeightUnit) -> f64 {
        self.0 as f64 / unit.micrograms() as f64
    }
}

impl std::ops::Add for Weight {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl std::iter::Sum for Weight {
    fn sum<I: Iterator<Item = Self>>(weights: I) -> Self {
        weights.fold(Self(0), std::ops::Add::add)
    }
}

/// `number` times `factor`, rounded half up, saturating far above every limit.
fn scale(number: &str, factor: u64) -> Result<u128, UnitError> {
    let bad = || UnitError::NotANumber(number.to_owned());
    let unsigned = number.strip_prefix(['+', '-']).unwrap_or(number);
    let (digits, exponent) = match unsigned.split_once(['e', 'E']) {
        Some((digits, exponent)) => (digits, exponent.parse::<i16>().map_err(|_| bad())?),
        None => (unsigned, 0),
    };
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let all = || whole.bytes().chain(fraction.bytes());
    if all().next().is_none() || !all().all(|byte| byte.is_ascii_digit()) {
        return Err(bad());
    }
    let (mut value, mut power) = (0u128, i64::from(exponent) - fraction.len() as i64);
    for digit in all() {
        // Digits past the twentieth are far below the smallest step.
        if value < 10u128.pow(20) {
            value = value * 10 + u128::from(digit - b'0');
        } else {
            power += 1;
        }
    }
    if number.starts_with('-') && value > 0 {
        return Err(UnitError::Negative(number.to_owned()));
    }
    let (value, ten) = (value * u128::from(factor), 10u128.pow(power.unsigned_abs().min(38) as u32));
    Ok(if power >= 0 { value.saturating_mul(ten) } else { (value + ten / 2) / ten })
}

/// A unit of length.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "each is named by its symbol")]
pub enum LengthUnit {
    Mm,
    #[default]
    Cm,
    M,
    In,
    Ft,
    Yd,
}

impl LengthUnit {
    /// How many micrometres make one.
    pub const fn micrometres(self) -> u64 {
        match self {
            Self::Mm => 1_000,
            Self::Cm => 10_000,
            Self::M => 1_000_000,
            Self::In => 25_400,
            Self::Ft => 304_800,
            Self::Yd => 914_400,
        }
    }

    /// As it is written after a number.
    pub const fn symbol(self) -> &'static str {
        match self {
            Self::Mm => "mm",
            Self::Cm => "cm",
            Self::M => "m",
            Self::In => "in",
            Self::Ft => "ft",
            Self::Yd => "yd",
        }
    }
}

impl FromStr for LengthUnit {
    type Err = UnitError;

    fn from_str(text: &str) -> Result<Self, UnitError> {
        Ok(match text.to_lowercase().replace("meter", "metre").trim_end_matches('s') {
            "mm" | "millimetre" | "毫米" => Self::Mm,
            "cm" | "centimetre" | "厘米" | "公分" => Self::Cm,
            "m" | "metre" | "米" => Self::M,
            "in" | "inch" | "inche" | "\"" | "英寸" => Self::In,
            "ft" | "foot" | "feet" | "'" => Self::Ft,
            "yd" | "yard" => Self::Yd,
            _ => return Err(UnitError::Unknown(text.to_owned(), "mm, cm, m, in, ft or yd")),
        })
    }
}

/// A unit of weight.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "each is named by its symbol")]
pub enum WeightUnit {
    G,
    #[default]
    Kg,
    T,
    Oz,
    Lb,
}

impl WeightUnit {
    /// How many micrograms make one.
    pub const fn micrograms(self) -> u64 {
        match self {
            Self::G => 1_000_000,
            Self::Kg => 1_000_000_000,
            Self::T => 1_000_000_000_000,
            Self::Oz => 28_349_523,
            Self::Lb => 453_592_370,
        }
    }

    /// As it is written after a number.
    pub const fn symbol(self) -> &'static str {
        match self {
            Self::G => "g",
            Self::Kg => "kg",
            Self::T => "t",
            Self::Oz => "oz",
            Self::Lb => "lb",
        }
    }
}

impl FromStr for WeightUnit {
    type Err = UnitError;

    fn from_str(text: &str) -> Result<Self, UnitError> {
        Ok(match text.to_lowercase().trim_end_matches('s') {
            "g" | "gram" | "克" => Self::G,
            "kg" | "kilo" | "kilogram" | "千克" | "公斤" => Self::Kg,
            "t" | "tonne" | "吨" => Self::T,
            "oz" | "ounce" => Self::Oz,
            "lb" | "pound" | "磅" => Self::Lb,
            _ => return Err(UnitError::Unknown(text.to_owned(), "g, kg, t, oz or lb")),
        })
    }
}

/// The units of bare numbers, read and shown.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Units {
    /// Centimetres by default.
    pub length: LengthUnit,
    /// Kilograms by default.
    pub weight: WeightUnit,
}

impl FromStr for Units {
    type Err = UnitError;

    /// Reads `mm`, `in` or `cm,lb`. Alone, a metric length goes with kg and any other with lb.
    fn from_str(text: &str) -> Result<Self, UnitError> {
        let mut parts = text.splitn(2, [',', '/', '-']).map(str::trim);
        let length = parts.next().unwrap_or_default().parse()?;
        let weight = match (parts.next(), length) {
            (Some(weight), _) => weight.parse()?,
            (None, LengthUnit::Mm | LengthUnit::Cm | LengthUnit::M) => WeightUnit::Kg,
            (None, _) => WeightUnit::Lb,
        };
        Ok(Self { length, weight })
    }
}

/// Three sides, each above zero and at most [`Length::MAX`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "[i32; 3]", into = "[i32; 3]")]
pub struct Size([i32; 3]);

impl Size {
    /// `None` unless every side is above zero and within the limit.
    pub fn new(length: Length, width: Length, height: Length) -> Option<Self> {
        Self::try_from([length.0, width.0, height.0]).ok()
    }

    /// Whole millimetres. Panics on a side out of range, so it suits constants.
    pub const fn mm(length: i32, width: i32, height: i32) -> Self {
        let most = Length::MAX.0 / 1_000;
        assert!(length > 0 && width > 0 && height > 0);
        assert!(length <= most && width <= most && height <= most);
        Self([length * 1_000, width * 1_000, height * 1_000])
    }

    /// Whole centimetres. Panics on a side out of range, so it suits constants.
    pub const fn cm(length: i32, width: i32, height: i32) -> Self {
        Self::mm(length * 10, width * 10, height * 10)
    }

    /// The first side, which for a container runs from the nose to the door.
    pub const fn length(self) -> Length {
        Length(self.0[0])
    }

    /// The second side.
    pub const fn width(self) -> Length {
        Length(self.0[1])
    }

    /// The side that is vertical as measured.
    pub const fn height(self) -> Length {
        Length(self.0[2])
    }

    /// Length, width and height in micrometres.
    pub const fn sides(self) -> [i32; 3] {
        self.0
    }

    /// Cubic micrometres; a truck overflows 64 bits.
    pub fn volume(self) -> u128 {
        self.0.iter().map(|&side| side as u128).product()
    }

    /// The volume in litres.
    pub fn litres(self) -> f64 {
        self.0.iter().map(|&side| f64::from(side) / 100_000.0).product()
    }
}

impl TryFrom<[i32; 3]> for Size {
    type Error = &'static str;

    fn try_from(sides: [i32; 3]) -> Result<Self, Self::Error> {
        let sound = sides.iter().all(|side| (1..=Length::MAX.0).contains(side));
        sound.then_some(Self(sides)).ok_or("every side must be above 0 and at most 100 m")
    }
}

impl From<Size> for [i32; 3] {
    fn from(size: Size) -> Self {
        size.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cm(text: &str) -> Result<i32, UnitError> {
        Length::parse(text, LengthUnit::Cm).map(|length| length.0)
    }

    #[test]
    fn decimals_are_exact() {
        assert_eq!(cm("0.1").unwrap() + cm("0.2").unwrap(), cm("0.3").unwrap());
        assert_eq!(cm("6.05e1"), Ok(605_000));
        assert_eq!(cm(".5"), Ok(5_000));
        assert_eq!(cm("0.30000000000000004440892098500626"), Ok(3_000));
        assert_eq!(Length::parse("24.01", LengthUnit::In), Ok(Length(609_854)));
        assert_eq!(Weight::parse("1", WeightUnit::Lb), Ok(Weight(453_592_370)));
    }

    #[test]
    fn bad_numbers_name_their_cause() {
        for text in ["", ".", "1.2.3", "NaN", "inf", "1e", "1 2"] {
            assert!(matches!(cm(text), Err(UnitError::NotANumber(_))), "{text}");
        }
        assert!(matches!(cm("-3"), Err(UnitError::Negative(_))));
        for text in ["10000.01", "1e300", &"9".repeat(500)] {
            assert!(matches!(cm(text), Err(UnitError::TooLarge(..))), "{text}");
        }
    }

    #[test]
    fn inches_bring_pounds() {
        assert_eq!("Inches".parse::<Units>().unwrap().weight, WeightUnit::Lb);
        assert_eq!("in,kg".parse::<Units>().unwrap().weight, WeightUnit::Kg);
    }
}
