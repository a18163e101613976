//! A file that lists views and their variants, from which a set of baselines is made.

use schemars::JsonSchema;
use xamine_base::prelude::*;
use xamine_document::UnknownKeys;
use xamine_driver::notation::RuntimeTarget;
use xamine_preview::{Extent, ProfileChoice, Settings, lists};

use super::{
    manifest::{Entry, Manifest, Provenance},
    preset::Preset,
    rules::ComparisonRules,
};

/// Views, and the variants of each that are kept as baselines.
#[derive(Default, Deserialize, JsonSchema)]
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
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
struct Level {
    id: Option<String>,
    project_path: Option<PathBuf>,
    /// The path is relative to the project, or else to this file.
    view_path: Option<PathBuf>,
    /// This profile supplies what the suite does not set, if the project has a file of profiles.
    profile_name: Option<String>,
    profile_variant: Option<String>,
    profile_file_path: Option<String>,
    runtime_target: Option<RuntimeTarget>,
    #[serde(alias = "size", deserialize_with = "lists::sizes")]
    #[schemars(transform = lists::or_one)]
    sizes: Vec<Extent>,
    width: Option<f64>,
    height: Option<f64>,
    #[serde(alias = "dpi", deserialize_with = "lists::dpis")]
    #[schemars(transform = lists::or_one)]
    dpis: Vec<f64>,
    #[serde(alias = "theme", alias = "themeVariant", deserialize_with = "lists::texts")]
    #[schemars(transform = lists::or_one)]
    themes: Vec<String>,
    #[serde(alias = "culture", deserialize_with = "lists::texts")]
    #[schemars(transform = lists::or_one)]
    cultures: Vec<String>,
    #[serde(alias = "stateVariant", deserialize_with = "lists::texts")]
    #[schemars(transform = lists::or_one)]
    state_variants: Vec<String>,
    #[serde(alias = "animationTimeOffsetMs", deserialize_with = "lists::times")]
    #[schemars(transform = lists::or_one)]
    animation_frames_ms: Vec<u32>,
    design_data_type: Option<String>,
    /// JSON or YAML to read into the view's data type.
    data: Option<PathBuf>,
    mutation_preset_ids: Option<Vec<String>>,
    comparison_rules: ComparisonRules,
    variants: Vec<Level>,
}

impl Suite {
    /// Reads a suite, and returns its set. The `given` settings override the file's.
    pub fn expand(path: &Path, given: &Settings) -> Result<Manifest> {
        let Self { version, name, defaults, mutation_presets, entries } =
            xamine_document::read(path, UnknownKeys::Refused)?;
        files::require_version(version.unwrap_or(1), path)?;
        let folder = path.with_file_name("");
        let mut manifest = Manifest { name, mutation_presets, ..Default::default() };
        for entry in &entries {
            let mut add = |levels: &[&Level], id_suffix: &str| {
                entries_of(levels, entry, id_suffix, &folder, given)
                    .map(|new| manifest.entries.extend(new))
            };
            if entry.variants.is_empty() {
                add(&[entry, &defaults], "")?;
            }
            for (number, variant) in (1..).zip(&entry.variants) {
                let id = variant.id.clone().unwrap_or_else(|| format!("{number}"));
                add(&[variant, entry, &defaults], &format!(" {id}"))?;
            }
        }
        manifest.validate(path)?;
        Ok(manifest)
    }
}

/// Each of the `levels` overrides those after it. `id_suffix` names the variant.
fn entries_of(
    levels: &[&Level],
    entry: &Level,
    id_suffix: &str,
    folder: &Path,
    given: &Settings,
) -> Result<Vec<Entry>> {
    let written =
        levels.iter().map(|level| level.settings()).fold(Settings::default(), Settings::over);
    let mut settings = given.clone().over(written.resolved(folder)?);

    let profile_file_path = levels.iter().find_map(|level| level.profile_file_path.clone());
    let choice = ProfileChoice {
        profile: levels.iter().find_map(|level| level.profile_name.clone()),
        variant: levels.iter().find_map(|level| level.profile_variant.clone()),
        file: profile_file_path.as_ref().map(|file| paths::resolve(folder, file)),
    };
    if choice.file_for(&settings)?.is_some() {
        settings = choice.apply(settings)?;
    }

    let entry_id = match &entry.id {
        Some(id) => id.clone(),
        None => paths::stem(&settings.existing_view()?),
    };
    let id = format!("{entry_id}{id_suffix}");
    let rules = levels.iter().map(|level| &level.comparison_rules);
    let preset_ids = levels.iter().find_map(|level| level.mutation_preset_ids.clone());
    let template = Entry {
        comparison_rules: rules.fold(ComparisonRules::default(), ComparisonRules::over),
        mutation_preset_ids: preset_ids.unwrap_or_default(),
        provenance: Some(Provenance {
            entry_id,
            profile_name: choice.profile,
            profile_variant: choice.variant,
            profile_file_path,
            runtime_target: levels.iter().find_map(|level| level.runtime_target.clone()),
        }),
        ..Default::default()
    };
    template.for_each_variant(&id, &settings)
}

impl Level {
    fn settings(&self) -> Settings {
        let level = self.clone();
        Settings {
            view: level.view_path,
            project: level.project_path,
            sizes: level.sizes,
            width: level.width,
            height: level.height,
            dpi: level.dpis,
            theme: level.themes,
            culture: level.cultures,
            state_variant: level.state_variants,
            time_offsets_ms: level.animation_frames_ms,
            design_data_type: level.design_data_type,
            data: level.data,
            ..Default::default()
        }
    }
}
