use indexmap::IndexMap;
use xamine_driver::{
    animation::{Assertion, Verdict},
    film::{self, MOST_FRAMES, film},
};
use xamine_image::Image;
use xamine_protocol::Rect;
use xamine_session::Store;

use crate::{Invocation, Reply, prelude::*};

/// Run an action, take frames while its animation plays, and check how elements move.
///
/// The times are real ones, from the moment of the input, and each frame says when it was really taken.
/// An assertion is `SELECTOR METRIC MODE`. The metrics are x, y, width, height, left, top, right, bottom,
/// center_x and center_y. The modes are `stable`, `final_stable` (the last two frames agree), `equals N`,
/// `within_range MIN..MAX`, and `not_clipped`, which takes no metric. It exits 1 when one does not hold.
#[derive(Debug, Clone, clap::Args)]
pub struct Frames {
    /// The action, such as "click #expand"
    pub line: String,
    /// The line's command, from a caller that has parsed it already.
    #[arg(skip)]
    pub action: Option<Invocation>,
    /// Milliseconds after the input
    #[arg(long, value_delimiter = ',', default_value = "0,100,250,500", between = 0u32..=10_000)]
    pub at: Vec<u32>,
    /// Report this element's bounds in each frame
    #[arg(long, value_name = "TARGET")]
    pub track: Vec<Selector>,
    /// Such as "#panel width stable" or "#panel x equals 16"
    #[arg(long, value_name = "ASSERTION")]
    pub assert: Vec<Assertion>,
    /// By how much a metric may differ
    #[arg(long, default_value_t = 1.0, between = 0.0..=1000.0)]
    pub tolerance: f64,
    /// The PNG file for the strip
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Save each frame in this folder too
    #[arg(long, value_name = "FOLDER")]
    pub each: Option<PathBuf>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FramesResult {
    pub action: Reply,
    pub frames: Vec<Still>,
    pub assertions: Vec<Verdict>,
    pub strip_path: Option<PathBuf>,
    #[serde(skip)]
    pub strip: Option<Image>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Still {
    pub offset_ms: u32,
    pub actual_ms: u32,
    /// The bounds for each selector, or null while its element does not show.
    pub bounds: IndexMap<String, Option<Rect>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<PathBuf>,
}

impl Command for Frames {
    const NAME: &str = "frames";
    const GROUP: Group = Group::Experiment;
    const ACCESS: Access = Access::Input;
    type Output = FramesResult;

    fn run(mut self, cx: &Context) -> Result<FramesResult> {
        paths::require_extension(self.out.as_deref(), &["png"])?;
        let invocation = match self.action {
            Some(action) => action,
            None => crate::parse::line(cx.registry, &self.line)?.into_invocation()?,
        };
        if !matches!(invocation.definition.group, Group::Act | Group::Experiment)
            || invocation.definition.name == Self::NAME
        {
            return Err(error!(InvalidArgument, "{} is not an action", invocation.definition.name)
                .hint("give a line such as \"click #expand\""));
        }
        self.at.sort_unstable();
        self.at.dedup();
        if self.at.len() > MOST_FRAMES {
            return Err(error!(LimitExceeded, "at most {MOST_FRAMES} frames can be taken")
                .hint("give --at fewer times"));
        }
        let mut tracked = Vec::new();
        for selector in chain(&self.track, self.assert.iter().map(|assertion| &assertion.target)) {
            if !tracked.contains(selector) {
                tracked.push(selector.clone());
            }
        }
        let (action, frames) = film(cx.app()?, &self.at, &tracked, |rules| {
            invocation.run(&Context { rules, ..cx.clone() })
        })?;
        let mut filmed = FramesResult {
            action,
            frames: Vec::new(),
            assertions: Vec::new(),
            strip_path: None,
            strip: None,
        };
        if filmed.action.error.is_some() {
            return Ok(filmed);
        }
        let frames = frames.map_err(|error| error.dispatched(Dispatched::Yes))?;
        for frame in &frames {
            let name = format!("{:05}ms.png", frame.offset_ms);
            let path = self.each.as_ref().map(|folder| folder.join(name));
            if let Some(path) = &path {
                files::save(path, frame.scene.image.to_png()?)?;
            }
            let bounds = tracked.iter().zip(&frame.geometries).map(|(selector, geometry)| {
                (selector.to_string(), geometry.as_ref().map(|geometry| geometry.bounds))
            });
            filmed.frames.push(Still {
                offset_ms: frame.offset_ms,
                actual_ms: frame.actual_ms,
                bounds: bounds.collect(),
                path,
            });
        }
        filmed.assertions.extend(self.assert.into_iter().map(|assertion| {
            let index = tracked
                .iter()
                .position(|selector| *selector == assertion.target)
                .unwrap_or_default();
            Assertion { tolerance: self.tolerance, ..assertion }
                .judge(frames.iter().map(|frame| frame.sample("", index)).collect())
        }));
        let path = Store::output_path(self.out, "png")?;
        let unnamed = frames.iter().map(|frame| ("", frame)).collect_vec();
        let strip = film::strip(&unnamed, &tracked, &cx.rules.privacy.texts)?;
        files::save(&path, strip.to_png()?)?;
        Ok(FramesResult { strip_path: Some(path), strip: Some(strip), ..filmed })
    }

    fn paths(&mut self) -> Vec<PathArgument<'_>> {
        vec![
            PathRole::Picture.of("out", &mut self.out),
            PathRole::PictureFolder.of("each", &mut self.each),
        ]
    }

    /// Its line is checked for the access that it needs.
    fn access(&self) -> Access {
        Access::Read
    }

    fn arguments(&self) -> Arguments {
        Arguments::default().subject("at", Some(self.at.iter().join(" ")))
    }
}

impl Report for FramesResult {
    fn lines(&self) -> Vec<String> {
        let mut lines = self.action.lines();
        for still in self.frames.iter().filter(|still| !still.bounds.is_empty()) {
            let mut line = format!("+{} ms (at {})", still.offset_ms, still.actual_ms);
            for (selector, bounds) in &still.bounds {
                line += &match bounds {
                    Some(bounds) => format!("  {selector} {bounds}"),
                    None => format!("  {selector} absent"),
                };
            }
            lines.push(line);
        }
        lines.extend(self.assertions.iter().map(Verdict::to_string));
        lines.extend(self.strip_path.iter().map(|path| {
            format!("saved {} ({})", path.display(), count(self.frames.len(), "frame"))
        }));
        lines
    }

    fn images(&self) -> Vec<&Image> {
        self.strip.iter().collect()
    }

    fn failure(&self) -> Option<Error> {
        let failed = self.assertions.iter().filter(|verdict| !verdict.passed).count();
        self.action.error.clone().or((failed > 0).then(|| {
            error!(CheckFailed, "{} did not hold", count(failed, "assertion"))
                .hint("the strip shows the frames")
        }))
    }
}
