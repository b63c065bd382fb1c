//! What a journal holds, as another program would learn it: from `report` and from its lines.

use serde::de::DeserializeOwned;
use serde_json::Value;
use stowline::cargo::{Cuboid, Setup};

use crate::support::Site;

pub struct Saved {
    pub report: Value,
    lines: Vec<Value>,
}

impl Saved {
    pub fn read(site: &Site, name: &str) -> Self {
        let report =
            serde_json::from_str(&site.ok(&["report", name, "--format", "json", "--units", "cm"])).unwrap();
        // The last line may be torn.
        Self {
            report,
            lines: site.read(name).lines().filter_map(|line| serde_json::from_str(line).ok()).collect(),
        }
    }

    /// One field of every event of a kind.
    pub fn events<T: DeserializeOwned>(&self, kind: &str, pointer: &str) -> Vec<T> {
        let field = |line: &Value| line.pointer(pointer).cloned().unwrap_or_default();
        let lines = self.lines.iter().filter(|line| line["event"] == kind);
        lines.map(|line| serde_json::from_value(field(line)).unwrap()).collect()
    }

    /// The id of every box that has arrived.
    pub fn arrived(&self) -> Vec<String> {
        self.events("arrive", "/carton/id")
    }

    pub fn setup(&self) -> Setup {
        self.events("open", "/setup").remove(0)
    }

    /// The spot that was last shown.
    pub fn spot(&self) -> Cuboid {
        let direct = self.lines.iter().rposition(|line| line["event"] == "direct").unwrap();
        let chosen = self.lines[direct..].iter().rfind(|line| line["event"] == "choose");
        let choice = chosen.map_or(0, |line| line["spot"].as_u64().unwrap() as usize);
        serde_json::from_value(self.lines[direct]["advice"]["put"][choice].clone()).unwrap()
    }

    fn placed<T>(&self, of: impl Fn(&Value) -> T) -> Vec<Vec<T>> {
        let loads = self.report["loads"].as_array().unwrap();
        loads.iter().map(|load| load["place"].as_array().unwrap().iter().map(&of).collect()).collect()
    }

    /// The ids of each load.
    pub fn ids(&self) -> Vec<Vec<String>> {
        self.placed(|place| place["id"].as_str().unwrap().to_owned())
    }

    /// The places of each load.
    pub fn places(&self) -> Vec<Vec<Cuboid>> {
        self.placed(place)
    }
}

/// The place in a report or a reply that is in centimetres.
pub fn place(told: &Value) -> Cuboid {
    let lengths =
        ["x", "y", "z", "dx", "dy", "dz"].map(|name| (told[name].as_f64().unwrap() * 1e4).round() as i32);
    lengths.try_into().unwrap()
}
