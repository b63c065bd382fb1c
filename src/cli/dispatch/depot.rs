//! What every command starts from: the settings, the map and the learned models.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::files::Map;
use crate::cli::options::Misuse;
use crate::cli::training;
use crate::dispatch::learn::{Chance, EXPERIENCE, Models, OFFER, Stored};
use crate::dispatch::settings::{Settings, SettingsError};
use crate::dispatch::{Host, World};
use crate::input::table::{decode, read_file};
use crate::nn::Weights;

#[derive(Debug, clap::Args)]
pub struct ConfigArgs {
    /// Dispatch settings; `stowline dispatch config` prints them all
    #[arg(long, value_name = "FILE.toml", env = "STOWLINE_DISPATCH")]
    config: Option<PathBuf>,
    /// Change one setting, such as matching.patience=900; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
}

/// Lays `top` over `base`, table by table.
fn overlay(base: &mut toml::Table, top: toml::Table) {
    for (key, value) in top {
        match (base.get_mut(&key), value) {
            (Some(toml::Value::Table(base)), toml::Value::Table(top)) => overlay(base, top),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

impl ConfigArgs {
    /// The file and the flags, laid over `base`.
    pub fn over(&self, base: &Settings) -> Result<Settings> {
        let mut table = toml::Table::try_from(base)?;
        let mut lay = |top: toml::Table| -> Result<Settings> {
            // A newer file has names that this release lacks, so its version is the thing to say.
            if let Some(version) = top
                .get("version")
                .and_then(toml::Value::as_integer)
                .filter(|&version| version > Settings::VERSION.into())
            {
                bail!(SettingsError::Newer(u32::try_from(version).unwrap_or(u32::MAX)));
            }
            overlay(&mut table, top);
            let settings: Settings = table.clone().try_into().map_err(|error: toml::de::Error| {
                anyhow::anyhow!(error.to_string().trim().replace('\n', " "))
            })?;
            settings.check()?;
            Ok(settings)
        };
        let mut settings = base.clone();
        if let Some(path) = &self.config {
            let (name, bytes) = read_file(path)?;
            settings = decode(&bytes).parse().map_err(Into::into).and_then(&mut lay).context(name)?;
        }
        for change in &self.set {
            let (name, value) = change
                .split_once('=')
                .with_context(|| Misuse(format!("--set {change}: write NAME=VALUE")))?;
            let top = change.parse().or_else(|_| format!("{name}={:?}", value.trim()).parse());
            settings = top
                .map_err(Into::into)
                .and_then(&mut lay)
                .with_context(|| Misuse(format!("--set {change}")))?;
        }
        Ok(settings.with_keywords())
    }

    pub fn print(&self) -> Result<()> {
        Ok(std::io::stdout().write_all(toml::to_string(&self.over(&Settings::default())?)?.as_bytes())?)
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Map, settings and models")]
pub struct DepotArgs {
    /// A folder with nodes and edges tables, or with sites and routes tables; or an OpenStreetMap
    /// extract (.osm or .osm.pbf) [default: straight lines]
    #[arg(long, value_name = "FOLDER|FILE")]
    pub roads: Option<PathBuf>,
    /// Named sites: site, lon, lat and docks [default: the sites table in the roads folder]
    #[arg(long, value_name = "FILE")]
    pub sites: Option<PathBuf>,
    /// The folder in which `learn` keeps its models
    #[arg(long, value_name = "FOLDER")]
    pub models: Option<PathBuf>,
    #[command(flatten)]
    pub config: ConfigArgs,
}

pub struct Depot {
    pub settings: Settings,
    pub map: Map,
    pub models: Models,
}

impl DepotArgs {
    pub fn open(&self) -> Result<Depot> {
        self.open_over(&Settings::default())
    }

    pub fn open_over(&self, base: &Settings) -> Result<Depot> {
        let models = self.models.as_deref().map(read_models).transpose()?.unwrap_or_default();
        Ok(Depot { models, ..self.open_without_models(base)? })
    }

    /// A damaged model must not stand in the way of learning it again.
    pub fn open_without_models(&self, base: &Settings) -> Result<Depot> {
        let settings = self.config.over(base)?;
        let map = Map::open(self.roads.as_deref(), self.sites.as_deref(), &settings.map)?;
        Ok(Depot { settings, map, models: Models::default() })
    }
}

impl Depot {
    pub fn world<'a>(&'a self, host: &'a dyn Host) -> World<'a> {
        World { roads: &self.map.roads, settings: &self.settings, models: &self.models, host }
    }
}

pub fn model_path(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.model"))
}

pub fn read_model<M: Stored>(path: &Path) -> Result<M> {
    let weights = Weights::from_bytes(&training::read(path)?, M::KIND);
    weights.and_then(|weights| M::restore(&weights)).with_context(|| path.display().to_string())
}

pub fn model_in<M: Stored>(folder: &Path, name: &str) -> Result<Option<M>> {
    let path = model_path(folder, name);
    path.exists().then(|| read_model(&path)).transpose()
}

fn read_models(folder: &Path) -> Result<Models> {
    ensure!(
        folder.is_dir(),
        "{} is not a folder of models; `stowline dispatch learn` makes one",
        folder.display()
    );
    let chance = |name: &str, width: usize| {
        let model = model_in::<Chance>(folder, name)?;
        ensure!(
            model.as_ref().is_none_or(|model| model.width() == width),
            "{} is not a model of {name}",
            model_path(folder, name).display()
        );
        Ok(model)
    };
    Ok(Models {
        eta: model_in(folder, "eta")?,
        price: model_in(folder, "price")?,
        demand: model_in(folder, "demand")?,
        destinations: model_in(folder, "destinations")?,
        acceptance: chance("acceptance", OFFER.len())?,
        experience: chance("experience", EXPERIENCE.len())?,
        values: model_in(folder, "values")?,
        dqn: model_in(folder, "dqn")?,
    })
}
