//! One render, several sizes, or several moments of a view.

use std::path::Path;

use xamine_base::{Error, Result, paths::resolve};
use xamine_commands::Reply;
use xamine_session::CommandLine;

use super::{
    baselines::{Index, run_index},
    envelope::{Failure, Outcome},
    fields::Fields,
};
use crate::compat::{
    native::Native,
    operation::{OneOf, Switch},
};

#[derive(clap::Args)]
pub struct View {
    /// The project file
    project_path: Option<String>,
    /// The XAML file, from the project's folder
    #[arg(long = "view")]
    view_path: Option<String>,
    /// Without it, the view's design size
    #[arg(long)]
    width: Option<f64>,
    /// Without it, the view's design size
    #[arg(long)]
    height: Option<f64>,
    /// 96 gives a pixel for each unit
    #[arg(long)]
    dpi: Option<f64>,
    /// light or dark
    #[arg(long = "theme")]
    theme_variant: Option<String>,
    /// Such as ja-JP
    #[arg(long)]
    culture: Option<String>,
    /// Make the data context of this class
    #[arg(long)]
    design_data_type: Option<String>,
    /// A state that the design data offers
    #[arg(long)]
    state_variant: Option<String>,
    /// Build into this folder
    #[arg(long)]
    build_output_root: Option<String>,
    /// Use this built assembly
    #[arg(long)]
    assembly_path: Option<String>,
    /// Use what is in the project's bin folder
    #[arg(long, switch = "true")]
    no_build: Option<bool>,
    /// A profile of avascope.preview.json
    #[arg(long)]
    profile: Option<String>,
    /// One of that profile's variants
    #[arg(long)]
    variant: Option<String>,
    /// Another file of profiles
    #[arg(long)]
    profile_file: Option<String>,
}

#[derive(clap::Args)]
pub struct Render {
    #[command(flatten)]
    view: View,
    /// The PNG file, unless a profile names it
    #[arg(long = "out")]
    output_path: Option<String>,
    /// List only errors
    #[arg(long, switch = "true")]
    errors_only: Option<bool>,
    /// The mildest diagnostic to list
    #[arg(long, default_value = "all", one_of = &["all", "info", "warning", "error"])]
    minimum_severity: String,
    /// An earlier .diagnostics.json to compare with
    #[arg(long = "diagnostics-baseline")]
    diagnostics_baseline_path: Option<String>,
    /// Fingerprints to compare with
    #[arg(long = "diagnostics-fingerprints")]
    diagnostics_baseline_fingerprints: Vec<String>,
}

#[derive(clap::Args)]
pub struct Preview {
    #[command(flatten)]
    render: Render,
    /// Such as 1440x900,1280x720
    #[arg(long)]
    sizes: Option<String>,
    /// One PNG of all the sizes
    #[arg(long = "contact-sheet")]
    contact_sheet_path: Option<String>,
    #[command(flatten)]
    index: Index,
}

#[derive(clap::Args)]
#[command(mut_arg("sizes", |sizes| sizes.required(true)))]
pub struct Sizes {
    #[command(flatten)]
    preview: Preview,
}

#[derive(clap::Args)]
pub struct Animation {
    #[command(flatten)]
    render: Render,
    /// Such as 0,150,900
    #[arg(long = "time-offsets")]
    time_offsets_ms: Option<String>,
    /// One PNG of all the frames
    #[arg(long = "frame-strip")]
    frame_strip_path: Option<String>,
    /// An HTML page of them
    #[arg(long = "viewer")]
    viewer_path: Option<String>,
}

impl View {
    pub fn add_to(&self, line: CommandLine) -> CommandLine {
        let folder = self.project_path.as_deref().map(Path::new).and_then(Path::parent);
        let view =
            self.view_path.as_deref().map(|view| resolve(folder.unwrap_or(Path::new("")), view));
        line.with("view", view.as_ref().map(|view| view.display()))
            .with("project", &self.project_path)
            .with("width", self.width)
            .with("height", self.height)
            .with("dpi", self.dpi)
            .with("theme", &self.theme_variant)
            .with("culture", &self.culture)
            .with("data_type", &self.design_data_type)
            .with("state", &self.state_variant)
            .with("build_output_root", &self.build_output_root)
            .with("assembly_path", &self.assembly_path)
            .flag("no_build", self.no_build == Some(true))
            .with("profile", &self.profile)
            .with("variant", &self.variant)
            .with("profile_file", &self.profile_file)
    }
}

impl Render {
    pub fn line(&self) -> Result<CommandLine> {
        if self.view.view_path.is_none() && self.view.profile.is_none() {
            return Err(
                Error::invalid_argument("no view is named").hint("give a view or a profile")
            );
        }
        let level = match self.minimum_severity.as_str() {
            _ if self.errors_only == Some(true) => "error",
            "all" => "info",
            level => level,
        };
        let diagnostics = self.output_path.as_ref().map(|out| format!("{out}.diagnostics.json"));
        Ok(self
            .view
            .add_to(CommandLine::of("preview"))
            .with("out", &self.output_path)
            .with("level", [level])
            .with("diagnostics", diagnostics)
            .with("diagnostics_baseline", &self.diagnostics_baseline_path)
            .with("known", &self.diagnostics_baseline_fingerprints))
    }

    pub fn answer(
        &self,
        reply: Result<Reply>,
        translate: impl FnOnce(Fields) -> Result<Fields>,
    ) -> Result<Outcome> {
        let outcome =
            reply.and_then(|reply| Outcome::of(reply, translate)).unwrap_or_else(Outcome::from);
        let Some(failure) = &outcome.error else { return Ok(outcome) };
        let log = failure.details().text("logPath");
        let (tail, phase) = (
            failure.details().list::<String>("lines")?.join("\n"),
            match failure.code.as_str() {
                "build_failed" => "build",
                "preview_failed" => "render",
                _ => "readiness",
            },
        );
        Ok(outcome
            .detail("phase", phase)
            .detail("projectPath", &self.view.project_path)
            .detail("viewPath", &self.view.view_path)
            .detail("outputPath", &self.output_path)
            .detail("outputTail", tail)
            .detail("buildLogPath", log))
    }
}

fn diagnostic(own: Fields) -> Result<Fields> {
    let rule: String = own.get("rule")?;
    let (category, code) = rule.split_once('.').unwrap_or_default();
    let code = if category == "preview" { code.to_owned() } else { rule.replace('.', "_") };
    Ok(Fields::new().with("code", code).with("category", category).and(own))
}

/// `PreviewResponse`, as the `ToolResult` of one picture.
fn rendered(gallery: &Fields, picture: Fields) -> Result<Outcome> {
    let (failure, summary): (Option<Failure>, Fields) =
        (picture.get("error")?, gallery.get("diagnosticSummary")?);
    let comparison_error: Option<Failure> = summary.get("comparisonError")?;
    let (total, listed): (usize, usize) = (summary.get("totalCount")?, summary.get("listedCount")?);
    let diagnostics = picture.translated("diagnostics", diagnostic)?;
    let names = [
        ("path", "filePath"),
        ("theme", "themeVariant"),
        ("dataType", "designDataType"),
        ("timeOffsetMs", "animationTimeOffsetMs"),
    ];
    let response = picture
        .renamed(&names)
        .without(&["label", "error"])
        .with("viewPath", gallery.text("view"))
        .with("diagnostics", diagnostics)
        .with("diagnosticsArtifactPath", summary.text("path"))
        .with(
            "diagnosticSummary",
            summary
                .renamed(&[("bySeverity", "severityCounts"), ("byCategory", "categoryCounts")])
                .with("comparisonError", comparison_error)
                .with("summary", format!("{listed} of {total} diagnostics are listed")),
        );
    Ok(failure.map_or(response.into(), |failure| Outcome::default().failed(Some(failure))))
}

pub fn first_render(gallery: &Fields) -> Result<Outcome> {
    rendered(gallery, gallery.list("pictures")?.into_iter().next().unwrap_or_default())
}

/// Each picture, with its path and its own result.
fn each_render(gallery: &Fields) -> Result<Vec<Fields>> {
    gallery.translated("pictures", |picture| {
        let entry = Fields::new()
            .with("label", picture.text("label"))
            .with("outputPath", picture.text("path"));
        let entry = entry.with("timeOffsetMs", picture.get::<Option<u32>>("timeOffsetMs")?);
        Ok(entry.with("render", rendered(gallery, picture)?.fields()))
    })
}

impl Preview {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        let line =
            self.render.line()?.with("size", &self.sizes).with("sheet", &self.contact_sheet_path);
        let mut has_a_picture = false;
        let outcome = self.render.answer(native.reply(self.index.add_to(line)), |gallery| {
            let pictures: Vec<Fields> = gallery.list("pictures")?;
            let answer = if self.sizes.is_none() && pictures.len() == 1 {
                first_render(&gallery)?.value.unwrap_or_default()
            } else {
                has_a_picture = pictures.iter().any(|picture| picture.text("path").is_some());
                Fields::new()
                    .with("entries", each_render(&gallery)?)
                    .with("contactSheetPath", gallery.text("sheetPath"))
            };
            Ok(answer.with("runIndex", run_index(&gallery)?))
        })?;
        Ok(if has_a_picture { outcome.failed(None) } else { outcome })
    }
}

impl Sizes {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        self.preview.run(native)
    }
}

impl Animation {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        let line = self.render.line()?.with("at", &self.time_offsets_ms);
        let line = line.with("sheet", &self.frame_strip_path).with("viewer", &self.viewer_path);
        self.render.answer(native.reply(line), |gallery| {
            let deltas = gallery
                .translated("pictures", |frame| frame.get::<Option<u64>>("changedPixels"))?;
            let changed: u64 = deltas.iter().flatten().sum();
            let motion = Fields::new()
                .with("status", if changed > 0 { "changed" } else { "static" })
                .with("changedPixels", changed)
                .with("finalStateStable", gallery.get::<Option<bool>>("isFinalFrameStable")?)
                .with("movingNodeProvenance", "not_available");
            let viewer = gallery.text("viewerUrl").map(|url| {
                Fields::new().with("viewerPath", &self.viewer_path).with("previewUrl", url)
            });
            Ok(Fields::new()
                .with("frames", each_render(&gallery)?)
                .with("frameStripPath", gallery.text("sheetPath"))
                .with("motion", motion)
                .with("viewer", viewer))
        })
    }
}
