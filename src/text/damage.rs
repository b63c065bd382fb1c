//! Seeded damage to sound input, for the tests of every parser.
//!
//! `STOWLINE_FUZZ=N` makes each such test run N times as many rounds. The first rounds stay the
//! same, so a longer run repeats what a shorter one found.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// Bytes that mean something to one parser or another.
const SIGNS: &[u8] = b"0019xX*.,;:=/|#S \t\r\n\"'()[]{}<>+-eE\x02\x03\x1d\x1b\0\xff\xe9";
const WORDS: [&str; 12] = ["箱", "é", "×", "，", "６", "\u{feff}", "\u{a0}", "İ", "null", "true", "[]", "{}"];
/// Numbers at the edges of the types that hold them.
#[rustfmt::skip]
const NUMBERS: [&str; 20] = [
    "0", "1", "2", "3", "-1", "0.5", "255", "4999", "32767", "65535", "100000000", "2147483647", "-2147483648",
    "4294967295", "9223372036854775807", "18446744073709551615", "1e-300", "1e38", "1e308", "99999999999999999999999",
];

/// Hands `check` each of `rounds` damaged copies of the samples, and shows the one that fails it.
#[track_caller]
pub fn each(samples: &[impl AsRef<[u8]>], rounds: usize, mut check: impl FnMut(&[u8])) {
    let times = std::env::var("STOWLINE_FUZZ").map_or(1, |times| times.parse().expect("a whole number"));
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for round in 0..rounds * times {
        let sample = samples[round % samples.len()].as_ref();
        let mut bytes = sample.to_vec();
        for _ in 0..[1, 1, 2, 4][random.random_range(0..4)] {
            let donor = samples[random.random_range(0..samples.len())].as_ref();
            harm(&mut bytes, donor, &mut random);
        }
        if catch_unwind(AssertUnwindSafe(|| check(&bytes))).is_err() {
            let same = sample.iter().zip(&bytes).take_while(|(sound, damaged)| sound == damaged).count();
            let from = same.saturating_sub(100);
            panic!("round {round} failed. From byte {from}: {}", bytes[from..].escape_ascii());
        }
    }
}

fn harm(bytes: &mut Vec<u8>, donor: &[u8], random: &mut Xoshiro256PlusPlus) {
    let (at, from) = (random.random_range(0..=bytes.len()), random.random_range(0..=donor.len()));
    let near = at..(at + random.random_range(0..3)).min(bytes.len());
    let (range, new): (_, &[u8]) = match random.random_range(0..10) {
        0..3 => (near, &SIGNS[random.random_range(0..SIGNS.len())..][..1]),
        3 => (near, WORDS.choose(random).map_or(&[], |word| word.as_bytes())),
        4 => (near, &[]),
        5 => (near, &donor[from..(from + random.random_range(1..20)).min(donor.len())]),
        6 => (line(bytes, at), &[]),
        7 => (line(bytes, at).start..line(bytes, at).start, &donor[line(donor, from)]),
        _ => {
            let start = at + bytes[at..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
            let start = start - bytes[..start].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
            let digits = bytes[start..].iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count();
            (start..start + digits, NUMBERS.choose(random).map_or(&[], |number| number.as_bytes()))
        }
    };
    bytes.splice(range, new.iter().copied());
}

/// The line around a byte, with its ending.
fn line(bytes: &[u8], at: usize) -> std::ops::Range<usize> {
    let start = bytes[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    start..bytes[at..].iter().position(|&byte| byte == b'\n').map_or(bytes.len(), |end| at + end + 1)
}
