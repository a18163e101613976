//! A file that lists views and their variants, from which a set of baselines is made.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use xamine_base::{Result, files, paths};
use xamine_document::UnknownKeys;

use super::manifest::{Entry, Manifest, Preset, Provenance, Rules, RuntimeTarget};
use crate::preview::{
    profile::ProfileChoice,
    settings::{Extent, Settings},
};

/// Views, and the variants of each that are kept as baselines.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Suite {
    /// The version of this format, which is 1.
    version: Option<u32>,
    name: Option<String>,
    defaults: Level,
    mutation_presets: Vec<Preset>,
    entries: Vec<Level>,
}

/// The defaults, an entry, or one of an entry's variants. Each overrides the one before it.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
struct Level {
    id: Option<String>,
    project_path: Option<PathBuf>,
    /// Relative to the project, or else to this file.
    view_path: Option<PathBuf>,
    /// What the suite leaves open is taken from it, if the project has a file of profiles.
    profile_name: Option<String>,
    profile_variant: Option<String>,
    profile_file_path: Option<String>,
    runtime_target: Option<RuntimeTarget>,
    #[serde(alias = "size")]
    sizes: Vec<Extent>,
    width: Option<f64>,
    height: Option<f64>,
    #[serde(alias = "dpi")]
    dpis: Vec<f64>,
    #[serde(alias = "theme", alias = "themeVariant")]
    themes: Vec<String>,
    #[serde(alias = "culture")]
    cultures: Vec<String>,
    #[serde(alias = "stateVariant")]
    state_variants: Vec<String>,
    #[serde(alias = "animationTimeOffsetMs")]
    animation_frames_ms: Vec<u32>,
    design_data_type: Option<String>,
    /// JSON or YAML to read into the view's data type.
    data: Option<PathBuf>,
    mutation_preset_ids: Option<Vec<String>>,
    comparison_rules: Rules,
    variants: Vec<Level>,
}

impl Level {
    fn settings(&self) -> Settings {
        let own = self.clone();
        Settings {
            view: own.view_path,
            project: own.project_path,
            sizes: own.sizes,
            width: own.width,
            height: own.height,
            dpi: own.dpis,
            theme: own.themes,
            culture: own.cultures,
            state_variant: own.state_variants,
            time_offsets_ms: own.animation_frames_ms,
            design_data_type: own.design_data_type,
            data: own.data,
            ..Default::default()
        }
    }
}

/// `given` overrides all that the file says.
pub fn expand(path: &Path, given: &Settings) -> Result<Manifest> {
    let Suite { version, name, defaults, mutation_presets, entries } =
        xamine_document::read(path, UnknownKeys::Refused)?;
    files::require_version(version.unwrap_or(1), path)?;
    let (base, plain) = (path.with_file_name(""), [Level::default()]);
    let mut manifest = Manifest { name, mutation_presets, ..Default::default() };
    for entry in &entries {
        for (number, variant) in
            (1..).zip(if entry.variants.is_empty() { &plain[..] } else { &entry.variants })
        {
            let levels = [variant, entry, &defaults];
            let first = |field: fn(&Level) -> &Option<String>| {
                levels.iter().find_map(|level| field(level).clone())
            };
            let written =
                levels.iter().fold(Settings::default(), |over, level| over.over(level.settings()));
            let own = given.clone().over(written.within(&base)?);
            let (profile_name, profile_variant, profile_file_path) = (
                first(|level| &level.profile_name),
                first(|level| &level.profile_variant),
                first(|level| &level.profile_file_path),
            );
            let profile_file =
                profile_file_path.as_ref().map(|file| xamine_base::paths::resolve(&base, file));
            let choice = ProfileChoice {
                profile: profile_name.clone(),
                variant: profile_variant.clone(),
                profile_file,
            };
            let own = if choice.file_for(&own)?.is_some() { choice.under(own)? } else { own };
            let entry_id = match &entry.id {
                Some(id) => id.clone(),
                None => paths::stem(&own.existing_view()?),
            };
            let id = [
                Some(entry_id.clone()),
                variant.id.clone().or((!entry.variants.is_empty()).then(|| format!("{number}"))),
            ];
            let model = Entry {
                comparison_rules: levels
                    .iter()
                    .fold(Rules::default(), |over, level| over.over(&level.comparison_rules)),
                mutation_preset_ids: levels
                    .iter()
                    .find_map(|level| level.mutation_preset_ids.clone())
                    .unwrap_or_default(),
                provenance: Some(Provenance {
                    entry_id,
                    profile_name,
                    profile_variant,
                    profile_file_path,
                    runtime_target: levels.iter().find_map(|level| level.runtime_target.clone()),
                }),
                ..Default::default()
            };
            manifest.entries.extend(Entry::each_of(
                Some(&id.into_iter().flatten().collect::<Vec<_>>().join(" ")),
                &own,
                &model,
            )?);
        }
    }
    manifest.validate(path).map(|()| manifest)
}
