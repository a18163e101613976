//! What the visible UI is made of.

use itertools::Itertools;
use serde::Serialize;
use xamine_base::text;
use xamine_protocol::{Role, tenths};

use super::Scene;
use crate::Element;

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Inventory {
    pub types: Vec<Tally>,
    pub classes: Vec<Tally>,
    pub roles: Vec<Tally>,
    pub font_sizes: Vec<Tally>,
    /// The colours of text and of surfaces.
    pub colors: Vec<Tally>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Tally {
    pub name: String,
    pub count: usize,
}

impl Inventory {
    /// Counts all but template parts. Each list has the commonest first.
    pub fn of(scene: &Scene<'_>, is_in_scope: impl Fn(Element<'_>) -> bool) -> Self {
        let elements: Vec<_> = scene
            .tree
            .elements()
            .filter(|element| scene.is_judged(*element) && is_in_scope(*element))
            .collect();
        let looks = || elements.iter().map(|element| scene.look(*element));
        let roles = elements.iter().map(|element| element.role());
        let texts = looks().filter(|look| look.text_bounds.is_some());
        let colors = looks().flat_map(|look| [look.fill, look.foreground]);
        Self {
            types: tally(elements.iter().map(|element| element.type_name())),
            classes: tally(elements.iter().flat_map(|element| &element.extras().classes)),
            roles: tally(roles.filter(|role| *role != Role::None)),
            font_sizes: tally(texts.map(|look| tenths(look.font_size))),
            colors: tally(colors.filter(|argb| argb >> 24 != 0).map(|argb| format!("#{argb:08X}"))),
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let lists = [
            ("types", &self.types),
            ("classes", &self.classes),
            ("roles", &self.roles),
            ("font sizes", &self.font_sizes),
            ("colours", &self.colors),
        ];
        let line = |(title, list): (&str, &Vec<Tally>)| {
            let shown = list
                .iter()
                .take(40)
                .map(|tally| format!("{} x{}", text::one_line(&tally.name), tally.count));
            let more = (list.len() > 40).then(|| format!("{} more with --json", list.len() - 40));
            format!("{title}: {}", shown.chain(more).join(", "))
        };
        lists.into_iter().filter(|(_, list)| !list.is_empty()).map(line).collect()
    }
}

fn tally(names: impl Iterator<Item: ToString>) -> Vec<Tally> {
    let counts = names.counts_by(|name| name.to_string());
    let mut list: Vec<_> = counts.into_iter().map(|(name, count)| Tally { name, count }).collect();
    list.sort_by(|one, other| other.count.cmp(&one.count).then_with(|| one.name.cmp(&other.name)));
    list
}
