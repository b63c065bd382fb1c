//! The file in which every trained network is kept.
//!
//! One line of JSON names the format, its version, the kind of model, its settings and the shape of
//! each tensor. The tensors follow in name order, as little-endian 32-bit floats.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

const FORMAT: &str = "stowline-weights";
/// Version 2 changed only the packer's models: `online::model` reads both.
const VERSION: u32 = 2;

/// Why bytes are not the model that was asked for.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says it")]
pub enum WeightsError {
    #[error("it is not a model that stowline trained")]
    Foreign,
    #[error("it has format version {0}, from a newer stowline; this one reads up to version {VERSION}")]
    Newer(u32),
    #[error("it holds a {found:?} model, not a {wanted:?} model")]
    Kind { found: String, wanted: String },
    #[error("it is cut short or damaged")]
    Damaged,
    #[error("its network {0:?} is missing or has the wrong shape")]
    Shape(String),
}

/// Values in row-major order.
#[derive(Debug, Clone, PartialEq)]
pub struct Tensor {
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
}

/// A trained model.
#[derive(Debug, Clone, PartialEq)]
pub struct Weights {
    /// What reads it, such as `packer`.
    pub kind: String,
    /// Whatever else that reader needs.
    pub settings: serde_json::Value,
    pub tensors: BTreeMap<String, Tensor>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
    #[serde(default)]
    kind: String,
    #[serde(default)]
    settings: serde_json::Value,
    #[serde(default)]
    tensors: BTreeMap<String, Vec<usize>>,
}

impl Header {
    /// The header and the bytes after it.
    fn split(bytes: &[u8]) -> Result<(Self, &[u8]), WeightsError> {
        let end = bytes.iter().position(|&byte| byte == b'\n').ok_or(WeightsError::Foreign)?;
        match serde_json::from_slice::<Self>(&bytes[..end]) {
            Ok(header) if header.format == FORMAT && header.version > VERSION => {
                Err(WeightsError::Newer(header.version))
            }
            Ok(header) if header.format == FORMAT => Ok((header, &bytes[end + 1..])),
            _ => Err(WeightsError::Foreign),
        }
    }
}

impl Weights {
    /// The largest file that a caller should read into memory.
    pub const MAX_BYTES: u64 = 256 << 20;

    pub fn new(kind: &str) -> Self {
        Self { kind: kind.to_owned(), settings: serde_json::Value::Null, tensors: BTreeMap::new() }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let header = Header {
            format: FORMAT.to_owned(),
            version: VERSION,
            kind: self.kind.clone(),
            settings: self.settings.clone(),
            tensors: self.tensors.iter().map(|(name, tensor)| (name.clone(), tensor.shape.clone())).collect(),
        };
        let mut bytes = serde_json::to_vec(&header).expect("a header has only string keys");
        bytes.push(b'\n');
        bytes.extend(
            self.tensors.values().flat_map(|tensor| &tensor.values).flat_map(|value| value.to_le_bytes()),
        );
        bytes
    }

    /// Reads a model of the given kind. Every value is finite.
    pub fn from_bytes(bytes: &[u8], kind: &str) -> Result<Self, WeightsError> {
        let (header, data) = Header::split(bytes)?;
        if header.kind != kind {
            return Err(WeightsError::Kind { found: header.kind, wanted: kind.to_owned() });
        }
        let (mut words, spare) = data.as_chunks::<4>();
        let mut tensors = BTreeMap::new();
        for (name, shape) in header.tensors {
            let count = shape.iter().try_fold(1usize, |count, &side| count.checked_mul(side));
            let own = count.and_then(|count| words.split_off(..count)).ok_or(WeightsError::Damaged)?;
            tensors.insert(
                name,
                Tensor { shape, values: own.iter().copied().map(f32::from_le_bytes).collect() },
            );
        }
        let weights = Self { kind: header.kind, settings: header.settings, tensors };
        if words.is_empty() && spare.is_empty() && weights.is_finite() {
            Ok(weights)
        } else {
            Err(WeightsError::Damaged)
        }
    }

    pub fn is_finite(&self) -> bool {
        self.tensors.values().flat_map(|tensor| &tensor.values).all(|value| value.is_finite())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_is_named() {
        let mut weights = Weights::new("a");
        weights.tensors.insert("t".into(), Tensor { shape: vec![2], values: vec![1.0, 2.0] });
        let bytes = weights.to_bytes();
        assert_eq!(Weights::from_bytes(&bytes, "a"), Ok(weights));
        assert!(matches!(Weights::from_bytes(&bytes, "b"), Err(WeightsError::Kind { .. })));
        assert!((0..bytes.len()).all(|end| Weights::from_bytes(&bytes[..end], "a").is_err()));
        let newer = b"{\"format\":\"stowline-weights\",\"version\":3}\n";
        assert_eq!(Weights::from_bytes(newer, "a"), Err(WeightsError::Newer(3)));
        let huge = br#"{"format":"stowline-weights","version":1,"kind":"a","tensors":{"t":[99999999999,99999999999]}}"#;
        assert_eq!(Weights::from_bytes(&[huge, &b"\n"[..]].concat(), "a"), Err(WeightsError::Damaged));
    }
}
