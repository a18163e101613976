use std::{fmt, str::FromStr};

use xamine_driver::capture::visible_part;
use xamine_image::{Difference, Image, Tile, contact_sheet};
use xamine_protocol::{ControlState, ForceCall, ReleaseCall, State};
use xamine_session::Store;
use xamine_tree::{Element, ShownState, Summary};

use crate::prelude::*;

pub const MOST_STATES: usize = 32;

/// Room for a focus ring or a shadow.
const MARGIN: f64 = 6.0;

/// Picture one control in each of its states, on one labelled sheet.
///
/// Under each picture is its difference from the normal state. The control only looks the part: none
/// of the app's handlers runs, and all is undone at the end. It needs --enable-mutation.
#[derive(Debug, Clone, clap::Args)]
pub struct States {
    /// A ref or selector
    pub target: Selector,
    /// normal, hover, pressed, focused, disabled, selected, checked, or several joined by +; by default all that it has
    #[arg(value_name = "STATE", num_args = 0..=MOST_STATES)]
    pub states: Vec<Combination>,
    /// The PNG file to write
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Save each state's picture and difference in this folder too
    #[arg(long, value_name = "FOLDER")]
    pub each: Option<PathBuf>,
    /// Pixels per unit
    #[arg(long, default_value_t = 2.0, between = 0.1..=8.0)]
    pub scale: f64,
    /// How far a colour channel may differ
    #[arg(long, default_value_t = 0, between = 0u32..=255)]
    pub tolerance: u32,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Combination(pub Vec<ControlState>);

impl FromStr for Combination {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut states = Vec::new();
        for word in text.to_lowercase().split('+').map(|word| word.trim().trim_start_matches(':')) {
            let state = match word {
                "normal" => continue,
                "hover" | "pointerover" => ControlState::Hover,
                "pressed" => ControlState::Pressed,
                "focused" | "focus" => ControlState::Focused,
                "disabled" => ControlState::Disabled,
                "selected" => ControlState::Selected,
                "checked" => ControlState::Checked,
                _ => return Err("expected normal, hover, pressed, focused, disabled, selected or checked, or several joined by +".to_owned()),
            };
            if !states.contains(&state) {
                states.push(state);
            }
        }
        Ok(Self(states))
    }
}

impl fmt::Display for Combination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            f.write_str("normal")
        } else {
            f.write_str(&self.0.iter().join("+"))
        }
    }
}

impl Combination {
    fn usual() -> [Self; 9] {
        use ControlState::*;
        [
            vec![],
            vec![Hover],
            vec![Pressed],
            vec![Focused],
            vec![Disabled],
            vec![Selected],
            vec![Selected, Hover],
            vec![Checked],
            vec![Checked, Hover],
        ]
        .map(Self)
    }

    /// Why the element cannot be in these states.
    fn obstacle(&self, element: Element<'_>) -> Option<&'static str> {
        self.0.iter().find_map(|state| match state {
            ControlState::Selected if !element.is(State::Selectable) => {
                Some("it cannot be selected")
            }
            ControlState::Checked if !element.is(State::Checkable) => Some("it cannot be checked"),
            ControlState::Focused if !element.subtree().any(|part| part.is(State::Focusable)) => {
                Some("it cannot take the focus")
            }
            _ => None,
        })
    }
}

#[derive(Clone, Serialize)]
pub struct Matrix {
    pub target: Summary,
    pub states: Vec<Entry>,
    pub path: PathBuf,
    #[serde(skip)]
    pub sheet: Image,
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub state: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unsupported: Option<&'static str>,
    /// How many pixels differ from the normal state.
    pub changed_pixels: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<PathBuf>,
    /// The state's picture, and its difference from the normal state.
    #[serde(skip)]
    pub images: Vec<Image>,
}

impl Command for States {
    const NAME: &str = "states";
    const GROUP: Group = Group::Experiment;
    const EFFECT: Effect = Effect::Starts;
    type Output = Matrix;

    fn run(self, cx: &Context) -> Result<Matrix> {
        paths::require_extension(self.out.as_deref(), &["png"])?;
        let mut app = cx.app()?;
        let found = app.resolve(&self.target)?;
        super::lock_if_mutable(&mut app)?;
        let taken = self.take_all(&mut app, found.element());
        let released = app.call(ReleaseCall {}).and_then(|_| app.settle_after_change());
        let mut states = taken.and_then(|states| released.map(|()| states))?;

        if let Some(folder) = &self.each {
            for entry in &mut states {
                for (ending, image) in ["png", "diff.png"].iter().zip(&entry.images) {
                    let path = folder.join(format!("{}.{ending}", entry.state));
                    files::save(&path, image.to_png()?)?;
                    entry.files.push(path);
                }
            }
        }
        let tiles: Vec<_> = states
            .iter()
            .map(|entry| Tile {
                caption: vec![entry.state.clone(), entry.outcome()],
                images: entry.images.iter().collect(),
            })
            .collect();
        let sheet = contact_sheet(&tiles)?;
        let path = Store::output_path(self.out, "png")?;
        files::save(&path, sheet.to_png()?)?;
        Ok(Matrix { target: found.element().summary(), states, path, sheet })
    }

    fn arguments(&self) -> Arguments {
        Arguments::of_target(&self.target)
    }

    fn paths(&mut self) -> Vec<PathArgument<'_>> {
        vec![
            PathRole::Picture.of("out", &mut self.out),
            PathRole::PictureFolder.of("each", &mut self.each),
        ]
    }
}

impl States {
    pub fn new(target: Selector) -> Self {
        Self { target, states: Vec::new(), out: None, each: None, scale: 2.0, tolerance: 0 }
    }

    fn take_all(&self, app: &mut App, element: Element<'_>) -> Result<Vec<Entry>> {
        let mut wanted = self.states.clone();
        if wanted.is_empty() {
            wanted.extend(Combination::usual());
            wanted.retain(|states| states.obstacle(element).is_none());
        }
        let area = visible_part(app, element)?;
        let mut take = |states: &Combination| {
            app.call(ForceCall { element: element.id(), states: states.0.clone() })?;
            app.settle_after_change()?;
            app.picture_around(element, self.scale)?
                .cropped(area.inflated(MARGIN))
                .map(|own| own.image)
        };
        let normal = take(&Combination::default())?;
        let entry = |states: &Combination| {
            let mut entry = Entry {
                state: states.to_string(),
                unsupported: states.obstacle(element),
                ..Default::default()
            };
            if states.0.is_empty() {
                entry.images.push(normal.clone());
            } else if entry.unsupported.is_none() {
                let image = take(states)?;
                let difference = Difference::of_images(&normal, &image, self.tolerance as u8)?;
                entry.changed_pixels = Some(difference.changed_pixels);
                entry.images = vec![image, difference.image()?];
            }
            Ok(entry)
        };
        wanted.iter().map(entry).collect()
    }
}

impl Entry {
    fn outcome(&self) -> String {
        match (self.unsupported, self.changed_pixels) {
            (Some(reason), _) => reason.to_owned(),
            (_, Some(0)) => "as normal".to_owned(),
            (_, pixels) => pixels.map(|pixels| count(pixels as usize, "pixel")).unwrap_or_default(),
        }
    }
}

impl Report for Matrix {
    fn lines(&self) -> Vec<String> {
        let (path, width, height) = (self.path.display(), self.sheet.width(), self.sheet.height());
        let mut lines = vec![format!("saved {path} ({width}x{height}) of {}", self.target.brief())];
        let others = self.states.iter().filter(|entry| !entry.outcome().is_empty());
        lines.extend(others.map(|entry| format!("  {}: {}", entry.state, entry.outcome())));
        if self.target.has(ShownState::Disabled) {
            lines.push("it is disabled now, so every picture may show it so".to_owned());
        }
        lines
    }

    fn images(&self) -> Vec<&Image> {
        vec![&self.sheet]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_combination_reads_back(text in "(:?(Normal|hover|pointerover|pressed|focus|checked|x)\\+?){1,4}") {
            if let Ok(states) = text.parse::<Combination>() {
                prop_assert_eq!(states.to_string().parse(), Ok(states));
            }
        }
    }
}
