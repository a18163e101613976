//! The file that lists a set's baselines: how each is rendered and compared, and where its picture is.

use xamine_base::{prelude::*, text::quote};
use xamine_document::UnknownKeys;
use xamine_driver::notation::RuntimeTarget;
use xamine_preview::{Settings, Variant};

use super::{preset::Preset, rules::ComparisonRules};

/// Its paths are absolute in memory, and relative to the manifest in its file.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Manifest {
    pub version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mutation_presets: Vec<Preset>,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Entry {
    pub id: String,
    pub image_path: PathBuf,
    pub preview: Settings,
    pub comparison_rules: ComparisonRules,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mutation_preset_ids: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Provenance>,
}

/// Where in a suite an entry came from.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Provenance {
    pub entry_id: String,
    pub profile_name: Option<String>,
    pub profile_variant: Option<String>,
    pub profile_file_path: Option<String>,
    pub runtime_target: Option<RuntimeTarget>,
}

impl Entry {
    /// Returns a copy of this entry for each variant of the settings. Their ids start with `id`.
    pub fn for_each_variant(&self, id: &str, settings: &Settings) -> Result<Vec<Self>> {
        let entry = |Variant { label, settings }| Self {
            id: paths::file_word(format!("{id} {label}").trim()),
            preview: Settings {
                out: None,
                contact_sheet: None,
                viewer_path: None,
                display_name: None,
                ..settings
            },
            ..self.clone()
        };
        settings.existing_view()?;
        let variants = settings.expand()?.into_iter().unique_by(|variant| variant.label.clone());
        Ok(variants.map(entry).collect())
    }

    pub fn picture_in(&self, folder: &Path) -> PathBuf {
        folder.join(format!("{}.png", paths::file_word(&self.id)))
    }

    fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.preview.paths().chain([&mut self.image_path])
    }
}

impl Manifest {
    pub fn of_view(settings: &Settings) -> Result<Self> {
        let id = paths::stem(&settings.existing_view()?);
        let entries = Entry::default().for_each_variant(&id, settings)?;
        Ok(Self { entries, ..Default::default() })
    }

    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let header: Header = xamine_document::read(path, UnknownKeys::Ignored)?;
        files::require_version(header.version, path)?;
        let hint = "to make a manifest of a suite: xamine baseline create MANIFEST --suite FILE";
        let mut manifest: Self =
            xamine_document::read(path, UnknownKeys::Refused).map_err(|error| error.hint(hint))?;
        let folder = path.with_file_name("");
        for entry in &mut manifest.entries {
            for path in entry.paths() {
                *path = paths::resolve(&folder, &path.to_string_lossy());
            }
            entry.preview = entry.preview.expand()?.swap_remove(0).settings;
        }
        manifest.validate(path)?;
        Ok(manifest)
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let folder = path.with_file_name("");
        let mut saved = Self { version: 1, ..self.clone() };
        for path in saved.entries.iter_mut().flat_map(Entry::paths) {
            *path = paths::relative(&folder, path).into();
        }
        files::save_json(path, &saved)
    }

    /// `path` is the file that an error names.
    pub fn validate(&self, path: &Path) -> Result<()> {
        let Some(mistake) = self.first_mistake() else { return Ok(()) };
        Err(error!(InvalidFile, "{}: {mistake}", paths::shown(path)).hint("correct the file"))
    }

    pub(crate) fn preset(&self, id: &str) -> Option<&Preset> {
        self.mutation_presets.iter().find(|preset| preset.id == id)
    }

    fn first_mistake(&self) -> Option<String> {
        // Ids that differ only in case would share a file on Windows and macOS.
        let file_name = |entry: &&Entry| paths::file_word(&entry.id).to_lowercase();
        if let Some(entry) = self.entries.iter().duplicates_by(file_name).next() {
            return Some(format!("two pictures have the id {}", quote(&entry.id)));
        }
        if self.entries.iter().any(|entry| entry.comparison_rules.has_empty_region()) {
            return Some("a region's width and height must be above 0".to_owned());
        }
        let mut preset_ids = self.entries.iter().flat_map(|entry| &entry.mutation_preset_ids);
        if let Some(id) = preset_ids.find(|id| self.preset(id).is_none()) {
            return Some(format!("there is no mutation preset {}", quote(id)));
        }
        self.entries.is_empty().then(|| "it has no entries".to_owned())
    }
}
