//! What to preview and how. It comes from the command line, a profile, a baseline or the last preview.

use std::{collections::BTreeMap, ops::RangeInclusive};

use schemars::JsonSchema;
use serde::Serializer;
use xamine_base::prelude::*;
use xamine_session::project_at;

use crate::{
    extent::{Extent, SIDE_RANGE},
    lists,
};

pub const DPI_RANGE: RangeInclusive<f64> = 24.0..=960.0;
pub const TIME_RANGE: RangeInclusive<u32> = 0..=3_600_000;
const MAX_VARIANTS: usize = 256;

/// What to preview and how. Every combination of the values in its lists is rendered.
#[serde_with::apply(
    Option => #[serde(skip_serializing_if = "Option::is_none")],
    Vec => #[serde(skip_serializing_if = "Vec::is_empty")],
)]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Settings {
    /// The XAML file; in a profile, relative to the project
    pub view: Option<PathBuf>,
    /// The app whose styles it gets, if that is not found by itself
    pub project: Option<PathBuf>,
    /// Such as 800x600; without it, the view's design size
    #[serde(deserialize_with = "lists::sizes")]
    #[schemars(transform = lists::or_one)]
    pub sizes: Vec<Extent>,
    /// The width alone
    pub width: Option<f64>,
    /// The height alone
    pub height: Option<f64>,
    /// 96 gives a pixel for each unit
    #[serde(serialize_with = "one_or_list", deserialize_with = "lists::dpis")]
    #[schemars(transform = lists::or_one)]
    pub dpi: Vec<f64>,
    /// light, dark, or one of the app's own
    #[serde(serialize_with = "one_or_list", deserialize_with = "lists::texts")]
    #[schemars(transform = lists::or_one)]
    pub theme: Vec<String>,
    /// Such as de-DE
    #[serde(serialize_with = "one_or_list", deserialize_with = "lists::texts")]
    #[schemars(transform = lists::or_one)]
    pub culture: Vec<String>,
    /// Make the data context of this class
    pub design_data_type: Option<String>,
    /// A state that the design data offers, such as empty
    #[serde(serialize_with = "one_or_list", deserialize_with = "lists::texts")]
    #[schemars(transform = lists::or_one)]
    pub state_variant: Vec<String>,
    /// JSON or YAML to read into the view's data type
    pub data: Option<PathBuf>,
    /// Animation frames, in milliseconds on a virtual clock
    #[serde(
        serialize_with = "one_or_list",
        alias = "timeOffsets",
        deserialize_with = "lists::times"
    )]
    #[schemars(transform = lists::or_one)]
    pub time_offsets_ms: Vec<u32>,
    /// The build configuration [default: Debug]
    pub configuration: Option<String>,
    /// The target framework, if there are several
    pub framework: Option<String>,
    /// Build into this folder, and not into Xamine's cache
    pub build_output_root: Option<PathBuf>,
    /// Use this built app or library
    pub assembly_path: Option<PathBuf>,
    /// Use what is in the project's bin folder
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub no_build: bool,
    /// The PNG file
    pub out: Option<PathBuf>,
    /// The PNG file for all the pictures together
    #[serde(alias = "frameStripPath")]
    pub contact_sheet: Option<PathBuf>,
    /// The HTML file
    pub viewer_path: Option<PathBuf>,
    /// Shown in lists and in the viewer
    pub display_name: Option<String>,
    /// Named settings that override the profile's
    #[serde(skip_serializing)]
    pub variants: BTreeMap<String, Settings>,
}

/// The settings of one picture. None of its lists has more than one value.
#[derive(Debug, Clone, PartialEq)]
pub struct Variant {
    /// The values that distinguish this picture from the others, such as `800x600 dark`.
    pub label: String,
    pub settings: Settings,
}

impl Settings {
    /// Takes what is not set from `base`.
    pub fn over(self, mut base: Self) -> Self {
        // A size can be given in two ways, and either one overrides the other.
        if !self.sizes.is_empty() {
            (base.width, base.height) = (None, None);
        }
        if self.width.is_some() && self.height.is_some() {
            base.sizes.clear();
        }
        Self {
            view: self.view.or(base.view),
            project: self.project.or(base.project),
            sizes: or(self.sizes, base.sizes),
            width: self.width.or(base.width),
            height: self.height.or(base.height),
            dpi: or(self.dpi, base.dpi),
            theme: or(self.theme, base.theme),
            culture: or(self.culture, base.culture),
            design_data_type: self.design_data_type.or(base.design_data_type),
            state_variant: or(self.state_variant, base.state_variant),
            data: self.data.or(base.data),
            time_offsets_ms: or(self.time_offsets_ms, base.time_offsets_ms),
            configuration: self.configuration.or(base.configuration),
            framework: self.framework.or(base.framework),
            build_output_root: self.build_output_root.or(base.build_output_root),
            assembly_path: self.assembly_path.or(base.assembly_path),
            no_build: self.no_build || base.no_build,
            out: self.out.or(base.out),
            contact_sheet: self.contact_sheet.or(base.contact_sheet),
            viewer_path: self.viewer_path.or(base.viewer_path),
            display_name: self.display_name.or(base.display_name),
            variants: BTreeMap::new(),
        }
    }

    pub fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        [
            &mut self.view,
            &mut self.project,
            &mut self.data,
            &mut self.build_output_root,
            &mut self.assembly_path,
            &mut self.out,
            &mut self.contact_sheet,
            &mut self.viewer_path,
        ]
        .into_iter()
        .flatten()
    }

    /// Resolves the paths against `base`. The view is looked for in the project's folder first.
    pub fn resolved(mut self, base: &Path) -> Result<Self> {
        let resolve = |base: &Path, path: &Path| paths::resolve(base, &path.to_string_lossy());
        let view = self.view.take();
        for path in self.paths() {
            *path = resolve(base, path);
        }
        self.project = self.project.as_deref().map(require_project).transpose()?;
        self.view = view.map(|view| {
            let in_project =
                self.project.as_ref().map(|project| resolve(&project.with_file_name(""), &view));
            in_project.filter(|path| path.exists()).unwrap_or(resolve(base, &view))
        });
        Ok(self)
    }

    /// Returns the view's canonical path.
    pub fn existing_view(&self) -> Result<PathBuf> {
        let view = self.view.as_deref().ok_or_else(|| {
            Error::invalid_argument("no view is named").hint("name a .axaml or .xaml file")
        })?;
        paths::canonicalize(view).cannot("read", view)
    }

    /// Returns one variant for each combination. The frames of an animation are next to each other.
    pub fn expand(&self) -> Result<Vec<Variant>> {
        self.validate()?;
        let mut all = vec![Variant { label: String::new(), settings: self.clone() }];
        all = split(all, |settings| &mut settings.state_variant, "");
        all = split(all, |settings| &mut settings.sizes, "");
        all = split(all, |settings| &mut settings.dpi, "dpi");
        all = split(all, |settings| &mut settings.theme, "");
        all = split(all, |settings| &mut settings.culture, "");
        all = split(all, |settings| &mut settings.time_offsets_ms, "ms");
        for Variant { settings, .. } in &mut all {
            if let Some(size) = settings.sizes.pop() {
                settings.width.get_or_insert(size.width);
                settings.height.get_or_insert(size.height);
            }
        }
        Ok(all)
    }

    pub fn validate(&self) -> Result<()> {
        let lengths = [
            self.sizes.len(),
            self.dpi.len(),
            self.theme.len(),
            self.culture.len(),
            self.state_variant.len(),
            self.time_offsets_ms.len(),
        ];
        let pictures =
            lengths.into_iter().map(|length| length.max(1)).fold(1, usize::saturating_mul);
        if pictures > MAX_VARIANTS {
            return Err(error!(LimitExceeded, "that would be over {MAX_VARIANTS} pictures")
                .hint("give fewer sizes, themes, cultures, states or times"));
        }
        let mut sides = self.width.iter().chain(&self.height);
        if !self.dpi.iter().all(|dpi| DPI_RANGE.contains(dpi))
            || !sides.all(|side| SIDE_RANGE.contains(side))
        {
            let message = "dpi must be from 24 to 960, and a side from 1 to 16000";
            return Err(Error::invalid_argument(message).hint("correct the profile or suite"));
        }
        Ok(())
    }

    pub fn scale(&self) -> f64 {
        self.dpi.first().map_or(1.0, |dpi| dpi / 96.0)
    }
}

/// Replaces each variant that has several values in a list with one variant for each value.
fn split<T: Clone + std::fmt::Display>(
    variants: Vec<Variant>,
    list: fn(&mut Settings) -> &mut Vec<T>,
    unit: &str,
) -> Vec<Variant> {
    let mut result = Vec::new();
    for mut variant in variants {
        let values = list(&mut variant.settings).clone();
        if values.len() <= 1 {
            result.push(variant);
            continue;
        }
        let gap = if variant.label.is_empty() { "" } else { " " };
        for value in values {
            let label = format!("{}{gap}{value}{unit}", variant.label);
            *list(&mut variant.settings) = vec![value];
            result.push(Variant { label, settings: variant.settings.clone() });
        }
    }
    result
}

fn or<T>(list: Vec<T>, fallback: Vec<T>) -> Vec<T> {
    if list.is_empty() { fallback } else { list }
}

fn require_project(path: &Path) -> Result<PathBuf> {
    project_at(path)?.ok_or_else(|| {
        error!(InvalidArgument, "{} is not a project", path.display())
            .hint("name a built app with --assembly-path")
    })
}

/// Writes a list of one as its value, which the reader accepts too.
fn one_or_list<T: Serialize, S: Serializer>(
    values: &[T],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match values {
        [only] => only.serialize(serializer),
        _ => values.serialize(serializer),
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::{collection::btree_set, option, prelude::*};
    use xamine_document::UnknownKeys;

    use super::*;

    proptest! {
        #[test]
        fn each_combination_is_rendered_once_and_reads_back(
            themes in btree_set("[a-c]{1,2}", 0..4),
            times in btree_set(0u32..99, 0..4),
            height in option::of(1u8..9),
        ) {
            let count = 2 * themes.len().max(1) * times.len().max(1);
            let lists = Settings {
                sizes: vec!["30x20".parse().unwrap(), "50x40".parse().unwrap()],
                theme: themes.into_iter().collect(),
                time_offsets_ms: times.into_iter().collect(),
                ..Default::default()
            };
            let given = Settings { height: height.map(f64::from), ..Default::default() };
            let variants = given.over(lists).expand().unwrap();
            prop_assert_eq!(variants.iter().map(|variant| &variant.label).unique().count(), count);
            prop_assert_eq!(variants[0].settings.height, Some(height.map_or(20.0, f64::from)));
            for Variant { settings, .. } in variants {
                let json = serde_json::to_vec(&settings).unwrap();
                let read: Settings =
                    xamine_document::parse(&json, Path::new("a.json"), UnknownKeys::Refused).unwrap();
                prop_assert_eq!(read.expand().unwrap(), [Variant { label: String::new(), settings }]);
            }
        }
    }
}
