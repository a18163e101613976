//! What to preview and how: from the command line, a profile, a baseline or the last preview.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use xamine_base::{Error, ErrorCode, Result};
use xamine_session::project_at;

use crate::parameters::{Between, pair};

const MAX_VARIANTS: usize = 256;
const LONGEST_SIDE: f64 = 16_000.0;
/// An animation that has not ended by then is pictured as it is then.
const AT_REST_MS: u32 = 10_000;

/// Where there is a list, each value is rendered with each of the others'.
#[derive(Debug, Clone, Default, PartialEq, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Settings {
    /// The XAML file; in a profile, relative to the project
    #[arg(skip)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<PathBuf>,
    /// The app whose styles it gets, if that is not found by itself
    #[arg(long, value_name = "PATH")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<PathBuf>,
    /// Such as 800x600; without it, the view's design size
    #[arg(long = "size", alias = "sizes", id = "size", value_name = "WxH", value_delimiter = ',')]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sizes: Vec<Extent>,
    /// One side alone
    #[arg(long, between = 1.0..=LONGEST_SIDE)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<f64>,
    /// One side alone
    #[arg(long, between = 1.0..=LONGEST_SIDE)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<f64>,
    /// 96 gives a pixel for each unit
    #[arg(long, value_delimiter = ',', between = 24.0..=960.0)]
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "lone")]
    pub dpi: Vec<f64>,
    /// light, dark, or one of the app's own
    #[arg(long, value_delimiter = ',')]
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "lone")]
    pub theme: Vec<String>,
    /// Such as de-DE
    #[arg(long, value_delimiter = ',')]
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "lone")]
    pub culture: Vec<String>,
    /// Make the data context of this class
    #[arg(long = "data-type", id = "data_type", value_name = "TYPE")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub design_data_type: Option<String>,
    /// A state that the design data offers, such as empty
    #[arg(long = "state", id = "state", value_delimiter = ',')]
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "lone")]
    pub state_variant: Vec<String>,
    /// JSON or YAML to read into the view's data type
    #[arg(long, value_name = "FILE")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<PathBuf>,
    /// Animation frames, in milliseconds on a virtual clock
    #[arg(long = "at", id = "at", value_delimiter = ',', between = 0u32..=3_600_000)]
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "lone", alias = "timeOffsets")]
    pub time_offsets_ms: Vec<u32>,
    /// The build configuration [default: Debug]
    #[arg(long, value_name = "NAME")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub configuration: Option<String>,
    /// The target framework, if there are several
    #[arg(long, value_name = "TFM")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub framework: Option<String>,
    /// Build into this folder, and not into Xamine's cache
    #[arg(long, value_name = "FOLDER")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build_output_root: Option<PathBuf>,
    /// Use this built app or library
    #[arg(long, value_name = "FILE")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assembly_path: Option<PathBuf>,
    /// Use what is in the project's bin folder
    #[arg(long)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub no_build: bool,
    /// The PNG file
    #[arg(skip)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub out: Option<PathBuf>,
    /// The PNG file for all the pictures together
    #[arg(skip)]
    #[serde(skip_serializing_if = "Option::is_none", alias = "frameStripPath")]
    pub contact_sheet: Option<PathBuf>,
    /// The HTML file
    #[arg(skip)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub viewer_path: Option<PathBuf>,
    /// Shown in lists and in the viewer
    #[arg(skip)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub display_name: Option<String>,
    /// Each overrides the profile
    #[arg(skip)]
    #[serde(skip_serializing)]
    pub variants: BTreeMap<String, Settings>,
}

/// `800x600`, or its width and height.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenExtent")]
pub struct Extent {
    pub width: f64,
    pub height: f64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a size, such as \"800x600\"")]
enum WrittenExtent {
    Text(String),
    Sides {
        #[serde(alias = "Width")]
        width: Side,
        #[serde(alias = "Height")]
        height: Side,
    },
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Side {
    Number(f64),
    Text(String),
}

impl Side {
    fn number(self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number),
            Self::Text(text) => text.trim().parse().ok(),
        }
    }
}

impl TryFrom<WrittenExtent> for Extent {
    type Error = &'static str;

    fn try_from(written: WrittenExtent) -> Result<Self, Self::Error> {
        let sides = match written {
            WrittenExtent::Text(text) => pair(&text, &['x', 'X']),
            WrittenExtent::Sides { width, height } => width.number().zip(height.number()),
        };
        let sides = sides.filter(|sides| {
            [sides.0, sides.1].iter().all(|side| (1.0..=LONGEST_SIDE).contains(side))
        });
        sides
            .map(|(width, height)| Self { width, height })
            .ok_or("expected WIDTHxHEIGHT, each from 1 to 16000")
    }
}

impl std::str::FromStr for Extent {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        WrittenExtent::Text(text.to_owned()).try_into()
    }
}

/// The reader takes a lone value for a list of one.
fn lone<T: Serialize, S: Serializer>(values: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    match values {
        [only] => only.serialize(serializer),
        _ => values.serialize(serializer),
    }
}

fn or<T>(own: Vec<T>, other: Vec<T>) -> Vec<T> {
    if own.is_empty() { other } else { own }
}

impl Settings {
    /// What these leave open is `base`'s.
    pub fn over(self, base: Self) -> Self {
        let has_size = !self.sizes.is_empty();
        Self {
            view: self.view.or(base.view),
            project: self.project.or(base.project),
            sizes: if self.width.is_some() && self.height.is_some() {
                self.sizes
            } else {
                or(self.sizes, base.sizes)
            },
            width: self.width.or(base.width.filter(|_| !has_size)),
            height: self.height.or(base.height.filter(|_| !has_size)),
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

    /// With absolute paths. A view that is not in `base` is looked for in the project.
    pub fn within(mut self, base: &Path) -> Result<Self> {
        let written = self.view.take();
        let resolve =
            |base: &Path, path: &Path| xamine_base::paths::resolve(base, &path.to_string_lossy());
        self.paths().for_each(|path| *path = resolve(base, path));
        self.project = self
            .project
            .map(|path| {
                project_at(&path).and_then(|project| project.ok_or_else(|| no_project(&path)))
            })
            .transpose()?;
        self.view = written.map(|view| {
            let in_project =
                self.project.as_ref().map(|project| resolve(&project.with_file_name(""), &view));
            in_project.filter(|path| path.exists()).unwrap_or_else(|| resolve(base, &view))
        });
        Ok(self)
    }

    /// One for each picture, with what tells it from the others.
    pub fn each(&self) -> Result<Vec<(String, Self)>> {
        fn spread<T: Clone>(
            all: Vec<(Vec<String>, Settings)>,
            field: fn(&mut Settings) -> &mut Vec<T>,
            word: fn(&T) -> String,
        ) -> Vec<(Vec<String>, Settings)> {
            let one = |(words, mut settings): (Vec<String>, Settings)| match std::mem::take(field(
                &mut settings,
            )) {
                values if values.len() > 1 => Vec::from_iter(values.into_iter().map(|value| {
                    let (words, mut own) =
                        ([words.clone(), vec![word(&value)]].concat(), settings.clone());
                    field(&mut own).push(value);
                    (words, own)
                })),
                values => {
                    *field(&mut settings) = values;
                    vec![(words, settings)]
                }
            };
            all.into_iter().flat_map(one).collect()
        }
        let counts = [
            self.sizes.len(),
            self.dpi.len(),
            self.theme.len(),
            self.culture.len(),
            self.state_variant.len(),
            self.time_offsets_ms.len(),
        ];
        if counts.into_iter().fold(1, |all: usize, count| all.saturating_mul(count.max(1)))
            > MAX_VARIANTS
        {
            return Err(Error::new(
                ErrorCode::LimitExceeded,
                format!("that would be over {MAX_VARIANTS} pictures"),
            )
            .hint("give fewer sizes, themes, cultures, states or times"));
        }
        if self.dpi.iter().any(|dpi| !(24.0..=960.0).contains(dpi))
            || self
                .width
                .iter()
                .chain(&self.height)
                .any(|side| !(1.0..=LONGEST_SIDE).contains(side))
        {
            return Err(Error::invalid_argument(
                "dpi must be from 24 to 960, and a side from 1 to 16000",
            )
            .hint("correct the profile or suite"));
        }
        let all =
            spread(vec![(Vec::new(), self.clone())], |own| &mut own.state_variant, String::clone);
        let all =
            spread(all, |own| &mut own.sizes, |size| format!("{}x{}", size.width, size.height));
        let all = spread(all, |own| &mut own.dpi, |dpi| format!("{dpi}dpi"));
        let all = spread(
            spread(all, |own| &mut own.theme, String::clone),
            |own| &mut own.culture,
            String::clone,
        );
        let all = spread(all, |own| &mut own.time_offsets_ms, |ms| format!("{ms}ms"));
        let with_sides = |(words, mut own): (Vec<String>, Self)| {
            let size = own.sizes.pop();
            (
                words.join(" "),
                Self {
                    width: own.width.or(size.map(|size| size.width)),
                    height: own.height.or(size.map(|size| size.height)),
                    ..own
                },
            )
        };
        Ok(all.into_iter().map(with_sides).collect())
    }

    pub fn scale(&self) -> f64 {
        self.dpi.first().map_or(1.0, |dpi| dpi / 96.0)
    }

    pub fn time_ms(&self) -> u32 {
        self.time_offsets_ms.first().copied().unwrap_or(AT_REST_MS)
    }
}

fn no_project(path: &Path) -> Error {
    Error::invalid_argument(format!("{} is no project", path.display()))
        .hint("name a built app with --assembly-path")
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn each_combination_is_rendered_once_and_reads_back(themes in proptest::collection::btree_set("[a-c]{1,2}", 0..4), times in proptest::collection::btree_set(0u32..99, 0..4), height in proptest::option::of(1u8..9)) {
        let sizes = vec!["30x20".parse().unwrap(), "50x40".parse().unwrap()];
        let all = Settings { sizes, theme: Vec::from_iter(themes.clone()), time_offsets_ms: Vec::from_iter(times.clone()), ..Default::default() };
        let each = Settings { height: height.map(f64::from), ..Default::default() }.over(all).each().unwrap();
        let labels: std::collections::BTreeSet<_> = each.iter().map(|(label, _)| label).collect();
        proptest::prop_assert_eq!(labels.len(), 2 * themes.len().max(1) * times.len().max(1));
        proptest::prop_assert_eq!(each[0].1.height, Some(height.map_or(20.0, f64::from)));
        for (_, one) in &each {
            let read: Settings = xamine_document::parse(&serde_json::to_vec(one).unwrap(), Path::new("a.json"), xamine_document::UnknownKeys::Refused).unwrap();
            proptest::prop_assert_eq!(read.each().unwrap(), [(String::new(), one.clone())]);
        }
    }
}
