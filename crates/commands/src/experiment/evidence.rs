//! The window before and after a change, saved for a person to review.

use std::fs;

use serde::Serializer;
use xamine_driver::Location;
use xamine_image::{Difference, Scene};
use xamine_protocol::{BindingFact, Rect, Role};
use xamine_report::{EvidencePage, Page, Picture, Spot};
use xamine_tree::{Element, Summary};

use super::change::Change;
use crate::{
    look::{details::read_facts, screenshot::percent_of},
    prelude::*,
};

/// A window's picture and tree at one time.
pub struct WindowCapture {
    scene: Scene,
    tree: SavedTree,
}

#[derive(Serialize)]
pub struct SavedTree {
    pub version: u32,
    /// Each parent before its children.
    pub elements: Vec<SavedElement>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedElement {
    #[serde(flatten)]
    pub element: Summary,
    pub depth: u32,
    pub is_template_part: bool,
    pub bounds: Rect,
    pub visible_bounds: Rect,
    pub source: Option<Location>,
    pub data_context_type: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bindings: Vec<BindingFact>,
    /// The element draws nothing itself, so a click passes through it.
    #[serde(skip)]
    pub is_clear: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Evidence {
    pub page: PathBuf,
    pub files: EvidenceFiles,
    pub changed_pixels: u64,
    pub changed_percent: f64,
    pub changed_area: Option<Rect>,
}

/// The JSON has these as a list.
#[derive(Debug, Clone)]
pub struct EvidenceFiles {
    pub picture_before: PathBuf,
    pub picture_after: PathBuf,
    pub difference: PathBuf,
    pub tree_before: PathBuf,
    pub tree_after: PathBuf,
}

impl EvidenceFiles {
    pub fn all(&self) -> [PathBuf; 5] {
        let Self { picture_before, picture_after, difference, tree_before, tree_after } =
            self.clone();
        [picture_before, picture_after, difference, tree_before, tree_after]
    }
}

impl Serialize for EvidenceFiles {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.all().serialize(serializer)
    }
}

/// Makes the folder before the change, so that a failure leaves the app as it was.
pub fn prepare(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).cannot("create", folder)
}

impl WindowCapture {
    pub fn of(app: &mut App, target: Element<'_>) -> Result<Self> {
        let scene = app.picture_around(target, 1.0)?;
        let (tree, looks) = app.tree_with_looks(Some(target.window().id()))?;
        let mut details = read_facts(app, tree.elements().map(Element::id).collect())?;
        let locations = app.locations();
        let elements = tree.elements().zip(&looks).map(|(element, look)| {
            let details = details.remove(&element.id()).unwrap_or_default();
            let geometry = details.geometry.unwrap_or_default();
            let is_leaf = element.children().next().is_none();
            SavedElement {
                element: element.summary(),
                depth: element.node().depth,
                is_template_part: element.template_owner().is_some(),
                bounds: geometry.bounds,
                visible_bounds: geometry.visible_bounds,
                source: locations.of(details.source),
                data_context_type: details.data_context_type,
                bindings: details.bindings,
                is_clear: !element.is_visible()
                    || (element.role() == Role::None && look.fill >> 24 == 0 && !is_leaf),
            }
        });
        let elements = elements.collect();
        app.reset_deadline();
        Ok(Self { scene, tree: SavedTree { version: 1, elements } })
    }

    fn picture(&self, caption: &'static str, png: Vec<u8>) -> Picture {
        // Text that a control makes of its content has no line of its own.
        let is_generated = |each: &SavedElement| {
            each.is_template_part
                || (each.element.role == Role::Text
                    && each.source.as_ref().is_some_and(|source| source.inherited))
        };
        let mut spots = Vec::new();
        for each in &self.tree.elements {
            if is_generated(each) || each.is_clear || each.visible_bounds.is_empty() {
                continue;
            }
            let mut lines = vec![each.element.to_string()];
            lines.extend(each.source.iter().map(|source| format!("source: {source}")));
            lines.push(format!("bounds: {}", each.bounds));
            lines.extend(each.data_context_type.iter().map(|name| format!("DataContext: {name}")));
            lines.extend(
                each.bindings.iter().map(|binding| format!("{}: {binding}", binding.property)),
            );
            spots.push(Spot { bounds: each.visible_bounds, lines });
        }
        Picture { caption, png, bounds: self.scene.bounds, spots }
    }
}

impl Evidence {
    pub fn save(
        folder: &Path,
        change: Option<&Change>,
        [before, after]: [&WindowCapture; 2],
        tolerance: u8,
    ) -> Result<Self> {
        let difference = Difference::of_images(&before.scene.image, &after.scene.image, tolerance)?;
        let evidence = Self {
            page: folder.join("index.html"),
            files: EvidenceFiles {
                picture_before: folder.join("before.png"),
                picture_after: folder.join("after.png"),
                difference: folder.join("diff.png"),
                tree_before: folder.join("before.json"),
                tree_after: folder.join("after.json"),
            },
            changed_pixels: difference.changed_pixels,
            changed_percent: percent_of(&after.scene.image, difference.changed_pixels),
            changed_area: difference.area,
        };
        let mut pictures = Vec::new();
        for (caption, path, capture, image) in [
            ("Before", &evidence.files.picture_before, before, &before.scene.image),
            ("After", &evidence.files.picture_after, after, &after.scene.image),
            ("Difference", &evidence.files.difference, after, &difference.image()?),
        ] {
            let png = image.to_png()?;
            files::save(path, &png)?;
            pictures.push(capture.picture(caption, png));
        }
        files::save_json(&evidence.files.tree_before, &before.tree)?;
        files::save_json(&evidence.files.tree_after, &after.tree)?;

        let title = change.map_or("Changes undone".to_owned(), |change| {
            let [old, new] = change.values();
            format!("{} {}: {old} → {new}", change.element(), change.what())
        });
        let facts = change.into_iter().flat_map(|change| {
            change.source.iter().map(Location::to_string).chain(change.notes.iter().cloned())
        });
        let page =
            EvidencePage { title, facts: facts.chain([evidence.measure()]).collect(), pictures };
        files::save(&evidence.page, page.html()?)?;
        Ok(evidence)
    }

    fn measure(&self) -> String {
        let area = prefixed(", within ", self.changed_area);
        format!("{} changed{area}", count(self.changed_pixels as usize, "pixel"))
    }

    pub fn lines(&self) -> [String; 2] {
        let page = self.page.display();
        [self.measure(), format!("saved {page}, with before.png, after.png and diff.png beside it")]
    }
}
