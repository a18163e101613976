//! A set of baselines: how each is rendered and compared, and where its picture is.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use xamine_base::{Error, ErrorCode, Result, files, paths, text::quote};
use xamine_document::UnknownKeys;
use xamine_driver::notation::MutationKind;
use xamine_protocol::Rect;

use crate::{preview::settings::Settings, visual::region::Assertion};

pub use xamine_driver::notation::RuntimeTarget;

/// In memory its paths are absolute, and in its file they are relative to that.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Manifest {
    pub version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mutation_presets: Vec<Preset>,
    pub entries: Vec<Entry>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Entry {
    pub id: String,
    pub image_path: PathBuf,
    pub preview: Settings,
    pub comparison_rules: Rules,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mutation_preset_ids: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Provenance>,
}

/// Where in a suite an entry came from.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Provenance {
    pub entry_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile_variant: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile_file_path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runtime_target: Option<RuntimeTarget>,
}

/// With none, no pixel may differ.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Rules {
    /// How far a colour channel may differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_changed_pixels: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_changed_percent: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignore_antialiasing: Option<bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignored_regions: Vec<Region>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required_regions: Vec<RequiredRegion>,
}

/// In the picture's pixels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Region {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RequiredRegion {
    pub region: Region,
    #[serde(default)]
    pub assertion: Assertion,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min_changed_pixels: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mostly_blank_max_non_blank_percent: Option<f64>,
}

/// Changes to make before the picture is taken.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Preset {
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// For each operation that has none. With none at all, an operation is only recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<String>,
    pub operations: Vec<Operation>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Operation {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<MutationKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub property_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource_key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value_type: Option<String>,
}

impl From<&Region> for Rect {
    fn from(&Region { x, y, width, height, .. }: &Region) -> Self {
        Self { x, y, width, height }
    }
}

impl Rules {
    /// A number of these overrides `base`'s, and regions add up.
    pub fn over(&self, base: &Self) -> Self {
        Self {
            tolerance: self.tolerance.or(base.tolerance),
            max_changed_pixels: self.max_changed_pixels.or(base.max_changed_pixels),
            max_changed_percent: self.max_changed_percent.or(base.max_changed_percent),
            ignore_antialiasing: self.ignore_antialiasing.or(base.ignore_antialiasing),
            ignored_regions: [&base.ignored_regions[..], &self.ignored_regions].concat(),
            required_regions: [&base.required_regions[..], &self.required_regions].concat(),
        }
    }
}

impl Preset {
    /// The words of a `set` command for each operation that names its target.
    pub fn command_lines(&self) -> impl Iterator<Item = Vec<String>> {
        self.operations.iter().filter_map(|operation| {
            let (kind, target) = (
                operation.kind.unwrap_or(MutationKind::SetProperty),
                operation.selector.clone().or(self.selector.clone())?,
            );
            let name = operation
                .class_name
                .as_ref()
                .map(|class| format!(".{class}"))
                .or(operation.resource_key.clone())
                .or(operation.property_name.clone());
            let (flags, value): (&[&str], _) = match kind {
                MutationKind::SetProperty => (&[], operation.value.as_deref()),
                MutationKind::SetResource => (&["--resource"], operation.value.as_deref()),
                MutationKind::RemoveResource => (&["--resource", "--remove"], None),
                MutationKind::AddClass => (&[], Some("on")),
                MutationKind::RemoveClass => (&[], Some("off")),
                MutationKind::ToggleClass => (&[], Some("toggle")),
            };
            let words =
                [&["set"], flags, &["--", &target, &name.unwrap_or_default()], value.as_slice()]
                    .concat()
                    .into_iter()
                    .map(str::to_owned)
                    .collect();
            Some(words)
        })
    }
}

impl Entry {
    /// One for each of the pictures that `settings` stand for. All else is `model`'s.
    pub fn each_of(id: Option<&str>, settings: &Settings, model: &Self) -> Result<Vec<Self>> {
        let stem = paths::stem(&settings.existing_view()?);
        let entry = |(label, own): (String, Settings)| Self {
            id: paths::file_word(format!("{} {label}", id.unwrap_or(&stem)).trim()),
            preview: Settings {
                out: None,
                contact_sheet: None,
                viewer_path: None,
                display_name: None,
                ..own
            },
            ..model.clone()
        };
        let distinct: indexmap::IndexMap<_, _> = settings.each()?.into_iter().collect();
        Ok(distinct.into_iter().map(entry).collect())
    }

    pub fn picture_in(&self, folder: &Path) -> PathBuf {
        folder.join(format!("{}.png", paths::file_word(&self.id)))
    }
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        files::require_version(
            xamine_document::read::<Header>(path, UnknownKeys::Ignored)?.version,
            path,
        )?;
        let hinted = |error: Error| {
            error.hint("a suite becomes a manifest by xamine baseline create MANIFEST --suite FILE")
        };
        let mut manifest: Self =
            xamine_document::read(path, UnknownKeys::Refused).map_err(hinted)?;
        let base = path.with_file_name("");
        for entry in &mut manifest.entries {
            entry.preview.paths().chain([&mut entry.image_path]).for_each(|path| {
                *path = xamine_base::paths::resolve(&base, &path.to_string_lossy())
            });
            entry.preview = entry.preview.each()?.swap_remove(0).1;
        }
        manifest.validate(path).map(|()| manifest)
    }

    pub fn validate(&self, path: &Path) -> Result<()> {
        let invalid = |message: String| {
            Err(Error::new(ErrorCode::InvalidFile, format!("{}: {message}", paths::shown(path)))
                .hint("correct the file"))
        };
        let mut seen = BTreeSet::new();
        // Two that differ only in case would share a file on Windows and macOS.
        if let Some(twice) = self
            .entries
            .iter()
            .find(|entry| !seen.insert(paths::file_word(&entry.id).to_lowercase()))
        {
            return invalid(format!("two pictures have the id {}", quote(&twice.id)));
        }
        let rules = self.entries.iter().map(|entry| &entry.comparison_rules);
        let mut regions = rules.flat_map(|rules| {
            rules
                .ignored_regions
                .iter()
                .chain(rules.required_regions.iter().map(|required| &required.region))
        });
        if regions.any(|region| Rect::from(region).is_empty()) {
            return invalid("a region's width and height must be above 0".to_owned());
        }
        let mut wanted = self.entries.iter().flat_map(|entry| &entry.mutation_preset_ids);
        match wanted.find(|id| !self.mutation_presets.iter().any(|preset| preset.id == **id)) {
            Some(unknown) => invalid(format!("there is no mutation preset {}", quote(unknown))),
            None if self.entries.is_empty() => invalid("it has no entries".to_owned()),
            None => Ok(()),
        }
    }

    pub fn place_pictures(&mut self, folder: &Path) {
        self.entries.iter_mut().for_each(|entry| entry.image_path = entry.picture_in(folder));
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut saved = Self { version: 1, ..self.clone() };
        for own in saved
            .entries
            .iter_mut()
            .flat_map(|entry| entry.preview.paths().chain([&mut entry.image_path]))
        {
            *own = paths::relative(&path.with_file_name(""), own).into();
        }
        files::save_json(path, &saved)
    }
}
