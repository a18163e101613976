//! A picture, with the elements in it and the machine that it was made on.

use std::{collections::HashMap, path::Path};

use serde::{Deserialize, Serialize};
use xamine_base::{Error, Result, files};
use xamine_document::UnknownKeys;
use xamine_protocol::{DetailsCall, PropertyFact, Rect, ValueSource, tenths};
use xamine_session::preview::Choice;
use xamine_tree::arrangement::{self, PROPERTIES, Placed};

use super::manifest::{Entry, Manifest};
use crate::{
    Context,
    preview::studio::{Shown, Studio},
    visual::diff::PngFile,
};

/// A list of thousands of rows would make a file that no one can review.
const MOST_ELEMENTS: usize = 3000;

#[derive(Clone)]
pub struct Take {
    pub picture: PngFile,
    pub setting: Setting,
}

/// The file beside the picture.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Setting {
    pub version: u32,
    pub environment: Environment,
    pub elements: Vec<Placed>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Environment {
    pub system: String,
    pub framework: String,
    pub fonts: Vec<String>,
    pub culture: String,
    pub display_scaling: f64,
}

/// Renders entries in turn, and keeps a host for as long as they can share it.
pub struct Photographer<'p> {
    cx: &'p Context,
    manifest: &'p Manifest,
    studio: Option<Studio>,
    /// A project that does not build is not built again for each of its pictures.
    failed: Option<(xamine_session::preview::HostKey, Error)>,
}

impl Environment {
    fn facts(&self) -> [(&'static str, String); 5] {
        [
            ("system", self.system.clone()),
            ("framework", self.framework.clone()),
            ("fonts", self.fonts.join(", ")),
            ("culture", self.culture.clone()),
            ("display scaling", self.display_scaling.to_string()),
        ]
    }

    pub fn line(&self) -> String {
        self.facts().map(|(name, value)| format!("{name}: {value}")).join("; ")
    }

    pub fn differences_from(&self, was: &Self) -> Vec<String> {
        let differing = self.facts().into_iter().zip(was.facts()).filter(|(now, was)| now != was);
        differing
            .map(|((name, now), (_, was))| format!("the baseline's {name}: {was}; here: {now}"))
            .collect()
    }
}

impl Take {
    /// A picture with nothing beside it is still a baseline.
    pub fn read(picture: &Path) -> Result<Self> {
        let beside = picture.with_extension("tree.json");
        let setting: Setting = if beside.exists() {
            xamine_document::read(&beside, UnknownKeys::Ignored)?
        } else {
            Setting::default()
        };
        files::require_version(setting.version, &beside)?;
        Ok(Self { picture: PngFile::read(picture)?, setting })
    }

    pub fn save(&self, picture: &Path) -> Result<()> {
        let mut setting = self.setting.clone();
        // Only the name, so that the file is the same wherever the project is.
        setting.elements.iter_mut().flat_map(|element| &mut element.file).for_each(|file| {
            *file = file.rsplit(['/', '\\']).next().unwrap_or_default().to_owned()
        });
        files::save_json(&picture.with_extension("tree.json"), &setting)?;
        files::save(picture, &self.picture.bytes)
    }
}

impl<'p> Photographer<'p> {
    pub fn new(cx: &'p Context, manifest: &'p Manifest) -> Self {
        Self { cx, manifest, studio: None, failed: None }
    }

    pub fn take(&mut self, entry: &Entry) -> Result<Take> {
        let key = entry.preview.host_key()?;
        if let Some((_, error)) = self.failed.as_ref().filter(|(own, _)| *own == key) {
            return Err(error.clone());
        }
        self.studio.take_if(|studio| studio.key != key);
        let studio = match &mut self.studio {
            Some(studio) => studio,
            none => none.insert(
                Studio::open(self.cx, key.clone(), Choice::Shared, false)
                    .inspect_err(|error| self.failed = Some((key, error.clone())))?,
            ),
        };
        let mut shown = studio.show(&entry.preview)?;
        studio.require_faithful(&shown, &entry.preview)?;
        for preset in entry
            .mutation_preset_ids
            .iter()
            .filter_map(|id| self.manifest.mutation_presets.iter().find(|preset| preset.id == *id))
        {
            let apply = |words: Vec<String>| {
                crate::parse::words(studio.cx.registry, &words)?
                    .into_invocation()?
                    .run(&studio.cx)
                    .error
                    .map_or(Ok(()), Err)
            };
            preset.command_lines().try_for_each(apply).map_err(|error| Error {
                message: format!("the preset {}: {}", preset.id, error.message),
                ..error
            })?;
        }
        photograph(&mut shown, entry).map_err(|error| studio.explain_loss(error, &shown.view))
    }
}

fn photograph(shown: &mut Shown, entry: &Entry) -> Result<Take> {
    shown.app.set_deadline(shown.app.options.timeout);
    let picture =
        PngFile { name: entry.id.clone(), bytes: shown.picture(entry.preview.scale())?.to_png()? };
    let Shown { app, reply, .. } = shown;
    let (tree, looks) = app.tree_with_looks(Some(reply.window))?;
    let mut own = arrangement::own_elements(&tree);
    own.truncate(MOST_ELEMENTS);
    let call = DetailsCall {
        elements: own.iter().map(|(element, _)| element.id()).collect(),
        origin: true,
        properties: PROPERTIES.map(str::to_owned).into(),
        ..Default::default()
    };
    let mut details: HashMap<_, _> =
        app.call(call)?.elements.into_iter().map(|details| (details.id, details)).collect();
    let locations = app.locations();
    let elements = own.into_iter().map(|(element, mut placed)| {
        let details = details.remove(&element.id()).unwrap_or_default();
        let is_set = |fact: &PropertyFact| {
            !matches!(fact.source, ValueSource::Default | ValueSource::Inherited)
        };
        placed.properties.extend(
            details
                .properties
                .into_iter()
                .filter(is_set)
                .filter_map(|fact| Some((fact.name, fact.value?))),
        );
        let (source, Rect { x, y, width, height }) =
            (locations.of(details.source), looks[element.index()].bounds);
        let bounds =
            Rect { x: tenths(x), y: tenths(y), width: tenths(width), height: tenths(height) };
        Placed {
            bounds,
            line: source.as_ref().map_or(0, |source| source.line),
            file: source.map(|source| source.file),
            ..placed
        }
    });
    let mut fonts = reply.fonts.clone();
    fonts.sort();
    let framework = format!("{} {}", app.welcome().framework, app.welcome().framework_version);
    let environment = Environment {
        system: reply.system.clone(),
        framework,
        fonts,
        culture: reply.culture.clone(),
        display_scaling: reply.scaling,
    };
    Ok(Take { picture, setting: Setting { version: 1, environment, elements: elements.collect() } })
}
