//! What can be seen of an app whose UI threads take no work.

use xamine_base::prelude::*;
use xamine_image::Scene;
use xamine_protocol::{Freeze, FreezeCall, Layer, MethodName, Rect};
use xamine_session::{Desktop, ScreenArea};

use crate::app::App;

/// No text can be read in a picture that is this much smaller.
const SHRINK_TO_HIDE_TEXT: u32 = 12;

impl App {
    /// An older probe cannot tell, and its app counts as responsive.
    pub fn freeze(&mut self) -> Result<Freeze> {
        if self.can(MethodName::Freeze) { self.call(FreezeCall {}) } else { Ok(Freeze::default()) }
    }

    /// What the real screen shows of the app's front window, in the screen's pixels. Only a UI thread could say
    /// where the secrets are, so with `hides_text` the whole picture is too coarse to read.
    pub fn frozen_picture(&mut self, hides_text: bool) -> Result<Scene> {
        let desktop = Desktop::of(&self.session().run())?;
        let shot = desktop.capture(desktop.front_window()?)?;
        let in_picture = |area: ScreenArea| Rect {
            x: (area.corner.0 - shot.area.corner.0).into(),
            y: (area.corner.1 - shot.area.corner.1).into(),
            width: area.width.into(),
            height: area.height.into(),
        };
        let layer = Layer {
            bounds: in_picture(shot.area),
            pixel_width: shot.area.width,
            pixel_height: shot.area.height,
            bgra: true,
            ..Default::default()
        };
        let mut scene = Scene::compose(&[layer], shot.pixels, 1.0, &[])?;
        shot.covered.iter().for_each(|area| scene.cover(in_picture(*area)));
        if hides_text {
            let longest = scene.image.width().max(scene.image.height());
            scene.image = scene.image.fitted(longest.div_ceil(SHRINK_TO_HIDE_TEXT))?;
            scene.scale /= f64::from(SHRINK_TO_HIDE_TEXT);
        }
        Ok(scene)
    }
}
