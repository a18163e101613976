//! Named previews, in a file beside the project.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use xamine_base::{
    prelude::*,
    text::{did_you_mean, nearest, quote},
};

use crate::{project::owner_of, settings::Settings};

const PROFILE_FILES: [&str; 2] = ["xamine.preview.json", "avascope.preview.json"];

/// Named previews of a project. The file is beside the project file.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ProfileFile {
    /// The version of this format, which is 1.
    version: Option<u32>,
    profiles: BTreeMap<String, Settings>,
}

#[derive(Default)]
pub struct ProfileChoice {
    pub profile: Option<String>,
    pub variant: Option<String>,
    pub file: Option<PathBuf>,
}

impl ProfileChoice {
    /// Returns the file of profiles that was named, or else the one beside the project.
    pub fn file_for(&self, given: &Settings) -> Result<Option<PathBuf>> {
        if let Some(file) = &self.file {
            return paths::absolute(file).map(Some);
        }
        let folder = match given.project.clone().or_else(|| owner_of(given.view.as_deref()?)) {
            Some(project) => project.with_file_name(""),
            None => paths::absolute(Path::new("."))?,
        };
        Ok(PROFILE_FILES.iter().map(|name| folder.join(name)).find(|file| file.exists()))
    }

    /// Fills in what is not given from the variant, and then from the profile.
    pub fn apply(&self, given: Settings) -> Result<Settings> {
        let Some(name) = &self.profile else { return Ok(given) };
        let path = self.file_for(&given)?.ok_or_else(|| {
            error!(InvalidArgument, "there is no {} beside the project", PROFILE_FILES[0])
                .hint("name the project, or give --profile-file")
        })?;
        let chosen = [("profiles", Some(name.as_str())), ("variants", self.variant.as_deref())];
        let mut file: ProfileFile = xamine_document::read_chosen(&path, &chosen)?;
        files::require_version(file.version.unwrap_or(1), &path)?;
        let mut profile = take(&mut file.profiles, name, "profile", &path)?;
        if let Some(name) = &self.variant {
            profile = take(&mut profile.variants, name, "variant", &path)?.over(profile);
        }

        // The project beside the file helps to find the view, but the view may belong to another.
        let named_project = given.project.clone().or(profile.project);
        profile.project = named_project.clone().or_else(|| owner_of(&path));
        profile = profile.resolved(&path.with_file_name(""))?;
        if named_project.is_none() {
            profile.project = None;
        }
        Ok(given.over(profile))
    }
}

fn take(
    all: &mut BTreeMap<String, Settings>,
    name: &str,
    kind: &str,
    path: &Path,
) -> Result<Settings> {
    all.remove(name).ok_or_else(|| {
        let near = nearest(name, all.keys().map(String::as_str));
        let hint = did_you_mean(near, &format!("add the {kind}"));
        error!(InvalidArgument, "{} has no {kind} {}", path.display(), quote(name))
            .lines(all.keys().take(20).cloned())
            .hint(hint)
    })
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};
    use xamine_document::UnknownKeys;

    use super::*;

    fn read(profiles: &str, profile: &str, variant: Option<&str>) -> Result<Settings> {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join(PROFILE_FILES[1]);
        std::fs::write(&file, format!("{{\"Profiles\": {{\n{profiles}}}}}")).unwrap();
        let (profile, variant) = (Some(profile.to_owned()), variant.map(str::to_owned));
        ProfileChoice { profile, variant, file: Some(file) }.apply(Settings::default())
    }

    #[test]
    fn each_list_may_be_written_as_its_flag_takes_it() {
        let as_flags = r#""a": {"timeOffsetsMs": "0,250, 900,900", "sizes": "1440x900,1280x720", "dpi": "96,144.5",
            "theme": "light, dark", "culture": "de-DE,ja-JP", "stateVariant": ["empty,1", "true"]}"#;
        let as_lists = r#""a": {"timeOffsetsMs": [0, 250.0, "900", 900], "dpi": [96, 144.5],
            "sizes": ["1440x900", {"width": 1280, "height": 720}],
            "theme": ["light", "dark"], "culture": ["de-DE", "ja-JP"], "stateVariant": ["empty", 1, true]}"#;
        let settings = read(as_flags, "a", None).unwrap();
        assert_eq!(settings.time_offsets_ms, [0, 250, 900, 900]);
        assert_eq!(settings.state_variant, ["empty", "1", "true"]);
        assert_eq!(settings, read(as_lists, "a", None).unwrap());
    }

    #[test]
    fn a_wrong_item_is_named_with_its_position() {
        for (key, value, wanted) in [
            ("timeOffsetsMs", "0,soon", "found \"soon\""),
            ("timeOffsetsMs", "0,3600001", "from 0 to 3600000"),
            ("dpi", "1,5", "from 24 to 960"),
            ("sizes", "800x600,wide", "WIDTHxHEIGHT"),
        ] {
            let error =
                read(&format!("\"a\": {{\n\"{key}\": \"{value}\"}}"), "a", None).unwrap_err();
            assert!(
                error.message.contains(".json:3:") && error.message.contains(wanted),
                "{error}"
            );
        }
    }

    #[test]
    fn a_mistake_blocks_only_its_own_profile_or_variant() {
        let profiles = r#""bad": {"colour": 1}, "worse": 7,
            "good": {"width": 10, "variants": {"dark": {"theme": "dark"}, "odd": {"height": "tall"}}}"#;
        assert_eq!(read(profiles, "good", None).unwrap().width, Some(10.0));
        assert_eq!(read(profiles, "good", Some("dark")).unwrap().theme, ["dark"]);
        assert!(read(profiles, "good", Some("odd")).unwrap_err().message.contains("tall"));
        assert!(read(profiles, "bad", None).unwrap_err().message.contains("colour"));
        assert_eq!(
            read(profiles, "none", None).unwrap_err().details.lines,
            ["bad", "good", "worse"]
        );
    }

    proptest! {
        #[test]
        fn times_between_commas_are_read_in_order(times in vec(0u32..=3_600_000, 0..6), comma in " ?, ?") {
            let json = format!(r#"{{"timeOffsetsMs": "{}"}}"#, times.iter().join(&comma));
            let settings: Settings =
                xamine_document::parse(json.as_bytes(), Path::new("a.json"), UnknownKeys::Refused).unwrap();
            prop_assert_eq!(settings.time_offsets_ms, times);
        }
    }
}
