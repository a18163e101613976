//! A picture, with the elements in it and the machine that it was made on.

use xamine_base::prelude::*;
use xamine_document::UnknownKeys;
use xamine_preview::ShownView;
use xamine_protocol::{DetailsCall, Rect, ValueSource, tenths};
use xamine_tree::arrangement::{self, PROPERTIES, Placed};

use crate::compare::PngFile;

/// A list of thousands of rows would make a file that no one can review.
const MAX_ELEMENTS: usize = 3000;
const TREE_EXTENSION: &str = "tree.json";

#[derive(Clone)]
pub struct Snapshot {
    pub picture: PngFile,
    pub(crate) tree: TreeFile,
}

/// The file beside the picture.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct TreeFile {
    version: u32,
    pub environment: Environment,
    pub elements: Vec<Placed>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Environment {
    pub system: String,
    pub framework: String,
    pub fonts: Vec<String>,
    pub culture: String,
    pub display_scaling: f64,
}

impl Snapshot {
    /// `name` is what errors call the picture.
    pub(crate) fn capture(shown: &mut ShownView, name: &str, scale: f64) -> Result<Self> {
        shown.app.reset_deadline();
        let picture = PngFile { name: name.to_owned(), bytes: shown.picture(scale)?.to_png()? };
        let elements = elements_of(shown)?;
        let tree = TreeFile { version: 1, environment: Environment::of(shown), elements };
        Ok(Self { picture, tree })
    }

    /// A picture without a tree file is still a baseline.
    pub fn read(picture: &Path) -> Result<Self> {
        let tree_path = picture.with_extension(TREE_EXTENSION);
        let mut tree = TreeFile::default();
        if tree_path.exists() {
            tree = xamine_document::read(&tree_path, UnknownKeys::Ignored)?;
            files::require_version(tree.version, &tree_path)?;
        }
        Ok(Self { picture: PngFile::read(picture)?, tree })
    }

    pub fn save(&self, picture: &Path) -> Result<()> {
        // Folders are left out, so that the file is the same wherever the project is.
        let mut tree = self.tree.clone();
        for file in tree.elements.iter_mut().flat_map(|element| &mut element.file) {
            *file = file.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        }
        files::save_json(&picture.with_extension(TREE_EXTENSION), &tree)?;
        files::save(picture, &self.picture.bytes)
    }
}

fn elements_of(ShownView { app, reply, .. }: &mut ShownView) -> Result<Vec<Placed>> {
    let (tree, looks) = app.tree_with_looks(Some(reply.window))?;
    let mut elements = arrangement::own_elements(&tree);
    elements.truncate(MAX_ELEMENTS);
    let call = DetailsCall {
        elements: elements.iter().map(|(element, _)| element.id()).collect(),
        origin: true,
        properties: PROPERTIES.map(str::to_owned).into(),
        ..Default::default()
    };
    let mut details = app.details_by_id(call)?;
    let locations = app.locations();
    for (element, placed) in &mut elements {
        let Rect { x, y, width, height } = looks[element.index()].bounds;
        placed.bounds =
            Rect { x: tenths(x), y: tenths(y), width: tenths(width), height: tenths(height) };
        let Some(details) = details.remove(&element.id()) else { continue };
        let set_properties = details
            .properties
            .into_iter()
            .filter(|fact| !matches!(fact.source, ValueSource::Default | ValueSource::Inherited))
            .filter_map(|fact| Some((fact.name, fact.value?)));
        placed.properties.extend(set_properties);
        if let Some(source) = locations.of(details.source) {
            placed.file = Some(source.file);
            placed.line = source.line;
        }
    }
    Ok(elements.into_iter().map(|(_, placed)| placed).collect())
}

impl Environment {
    fn of(ShownView { app, reply, .. }: &ShownView) -> Self {
        Self {
            system: reply.system.clone(),
            framework: app.welcome().framework_label(),
            fonts: reply.fonts.iter().cloned().sorted().collect(),
            culture: reply.culture.clone(),
            display_scaling: reply.scaling,
        }
    }

    fn facts(&self) -> [(&'static str, String); 5] {
        [
            ("system", self.system.clone()),
            ("framework", self.framework.clone()),
            ("fonts", self.fonts.join(", ")),
            ("culture", self.culture.clone()),
            ("display scaling", self.display_scaling.to_string()),
        ]
    }

    pub(crate) fn line(&self) -> String {
        self.facts().map(|(name, value)| format!("{name}: {value}")).join("; ")
    }

    pub(crate) fn differences_from(&self, was: &Self) -> Vec<String> {
        let differing = self.facts().into_iter().zip(was.facts()).filter(|(now, was)| now != was);
        differing
            .map(|((name, now), (_, was))| format!("the baseline's {name}: {was}; here: {now}"))
            .collect()
    }
}
