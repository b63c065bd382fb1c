//! What a shift's journal holds. Every decision is recorded, so replay needs no packer.
//!
//! These types are a stored format: add fields with defaults, and never rename or remove one.

use std::fmt;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::cargo::{Carton, Cuboid, Length, Refusal, Setup, Stowage, Units};

/// A box's number in its shift, from 1 in order of arrival.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BoxNo(pub u32);

impl BoxNo {
    /// The id of a box that came with none.
    pub fn id(self) -> String {
        format!("#{self}")
    }
}

impl fmt::Display for BoxNo {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// How a writer runs the shift.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Terms {
    /// The writer's login name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub who: String,
    /// The dock door's name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub door: String,
    pub units: Units,
    /// The floor spots that the packer may use.
    pub aside: usize,
    /// The queued boxes that the packer may see.
    pub ahead: usize,
    /// The file of the plan that is being followed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<String>,
}

/// How far a file of scans has been read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bookmark {
    pub lines: usize,
    /// Of those lines, so that another file under the same name is read from its start.
    pub digest: u32,
}

impl Bookmark {
    /// The digest is stored, so it is spelled out here: FNV-1a's step, which no release can change.
    pub fn after(self, line: &str) -> Self {
        let step = |digest: u32, byte: u8| (digest ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        Self { lines: self.lines + 1, digest: line.bytes().chain([b'\n']).fold(self.digest, step) }
    }
}

/// What the loader is told to do with the box in hand.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Advice {
    /// Safe spots, best first; never empty.
    Put(Vec<Cuboid>),
    /// Set it on a floor spot.
    Wait,
    Refuse(Refusal),
}

/// One thing that happened.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// A writer starts or resumes the shift.
    Join {
        terms: Terms,
        /// Another writer was still at work.
        #[serde(default, skip_serializing_if = "Not::not")]
        takeover: bool,
    },
    /// The writer stops in good order.
    Leave,
    /// More rows of the manifest: an id and how many boxes bear it.
    Manifest {
        rows: Vec<(String, u32)>,
    },
    /// An empty container is at the door. The last load's leftovers go to the head of the queue.
    Open {
        setup: Box<Setup>,
    },
    /// A box joins the queue, and takes the next number.
    Arrive {
        #[serde(rename = "box")]
        no: BoxNo,
        carton: Carton,
        /// Its id names this one physical box, as an SSCC does.
        #[serde(default, skip_serializing_if = "Not::not")]
        serial: bool,
        /// The upstream feed that sent it. Undo leaves such a box in the queue.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        feed: Option<String>,
        /// The loader holds it, so it goes before the rest of the queue.
        #[serde(default, skip_serializing_if = "Not::not")]
        first: bool,
    },
    /// A file of scans has been read this far.
    Fed {
        feed: String,
        read: Bookmark,
    },
    /// A barcode was scanned whose sizes nobody knows yet.
    Unknown {
        scan: String,
    },
    /// That barcode has its sizes now, or was dropped.
    Known {
        scan: String,
    },
    /// The packer's answer. The box is now in hand.
    Direct {
        #[serde(rename = "box")]
        no: BoxNo,
        advice: Advice,
        /// The arriving box, which takes a floor spot while a waiting one has its turn.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        swap: Option<BoxNo>,
    },
    /// The loader wants another of the advised spots.
    Choose {
        spot: usize,
    },
    /// The loader picks up a queued, waiting or refused box. It needs new advice.
    Take {
        #[serde(rename = "box")]
        no: BoxNo,
    },
    /// The box is in the container.
    Place {
        #[serde(rename = "box")]
        no: BoxNo,
        at: Cuboid,
        /// The rule that the loader overrode, in words.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        breach: Option<String>,
        /// It blocks a box for an earlier stop, or is blocked by one for a later stop.
        #[serde(default, skip_serializing_if = "Not::not")]
        conflict: bool,
    },
    /// The box is on the lowest free floor spot.
    Aside {
        #[serde(rename = "box")]
        no: BoxNo,
        /// The loader chose this, so the packer does not call it back.
        #[serde(default, skip_serializing_if = "Not::not")]
        held: bool,
    },
    /// The box stays out of this load.
    Refuse {
        #[serde(rename = "box")]
        no: BoxNo,
        reason: Refusal,
    },
    /// The box leaves the shift: it was never there, or belongs to another door.
    Remove {
        #[serde(rename = "box")]
        no: BoxNo,
    },
    /// A box's figures are corrected.
    Edit {
        #[serde(rename = "box")]
        no: BoxNo,
        carton: Carton,
        /// The space that it takes, if it is in the open load.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at: Option<Cuboid>,
        /// The placed boxes that now break a rule.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        unsound: Vec<BoxNo>,
    },
    /// The space nearer the nose than this is closed.
    Wall {
        depth: Length,
    },
    /// Takes back the loader's last action that still stands, and the advice given since.
    Undo,
    Close,
}

/// A plan as a journal's events. The leftovers are refused by the last load.
pub fn plan_events(loads: &[Stowage], leftovers: &[(Carton, Refusal)], units: Units) -> Vec<Event> {
    let mut events = vec![Event::Join { terms: Terms { units, ..Terms::default() }, takeover: false }];
    let mut count = 0;
    let mut arrive = |events: &mut Vec<Event>, carton: &Carton| {
        count += 1;
        let no = BoxNo(count);
        events.push(Event::Arrive { no, carton: carton.clone(), serial: false, feed: None, first: false });
        no
    };
    for (index, load) in loads.iter().enumerate() {
        if index > 0 {
            events.push(Event::Close);
        }
        events.push(Event::Open { setup: load.setup.clone().into() });
        for stowed in &load.stowed {
            let no = arrive(&mut events, &stowed.carton);
            let breach = stowed.overridden.then(|| "it was placed against the rules".to_owned());
            events.push(Event::Place { no, at: stowed.at, breach, conflict: false });
        }
    }
    for (carton, reason) in leftovers {
        let no = arrive(&mut events, carton);
        events.push(Event::Refuse { no, reason: *reason });
    }
    events.extend(loads.last().map(|_| Event::Close));
    events.push(Event::Leave);
    events
}
