//! One render, several sizes, or several moments of a view.

use xamine_commands::{
    parameters::number,
    preview::{DiagnosticOptions, Preview, Previewed, ProfileOptions, ViewOptions},
};
use xamine_preview::{
    DPI_RANGE, Diagnostic, DiagnosticSummary, Extent, Gallery, Picture, SIDE_RANGE, TIME_RANGE,
};
use xamine_tree::audit::Severity;

use super::{
    envelope::{Failure, Subject, ToolResult},
    run_index::{self, IndexArgs},
    values::List,
};
use crate::prelude::*;

#[derive(Default, clap::Args)]
pub struct ViewArgs {
    /// The project file
    project_path: Option<PathBuf>,
    /// The XAML file, from the project's folder
    #[arg(long = "view")]
    view_path: Option<String>,
    /// Without it, the view's design size
    #[arg(long, within = SIDE_RANGE)]
    width: Option<f64>,
    /// Without it, the view's design size
    #[arg(long, within = SIDE_RANGE)]
    height: Option<f64>,
    /// 96 gives a pixel for each unit
    #[arg(long, within = DPI_RANGE)]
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
    build_output_root: Option<PathBuf>,
    /// Use this built assembly
    #[arg(long)]
    assembly_path: Option<PathBuf>,
    /// Use what is in the project's bin folder
    #[arg(long, switch())]
    no_build: Option<bool>,
    /// A profile of avascope.preview.json
    #[arg(long)]
    profile: Option<String>,
    /// One of that profile's variants
    #[arg(long, requires = "profile")]
    variant: Option<String>,
    /// Another file of profiles
    #[arg(long, requires = "profile")]
    profile_file: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct RenderArgs {
    #[command(flatten)]
    view: ViewArgs,
    /// The PNG file, unless a profile names it
    #[arg(long = "out")]
    output_path: Option<PathBuf>,
    /// List only errors
    #[arg(long, switch())]
    errors_only: Option<bool>,
    /// The mildest diagnostic to list
    #[arg(long, default_value = "all", ignore_case = true)]
    minimum_severity: MinimumSeverity,
    /// An earlier .diagnostics.json to compare with
    #[arg(long = "diagnostics-baseline")]
    diagnostics_baseline_path: Option<PathBuf>,
    /// Fingerprints to compare with
    #[arg(long = "diagnostics-fingerprints")]
    diagnostics_baseline_fingerprints: Vec<String>,
}

#[derive(Clone, clap::ValueEnum)]
enum MinimumSeverity {
    All,
    Info,
    Warning,
    Error,
}

#[derive(clap::Args)]
pub struct PreviewArgs {
    #[command(flatten)]
    render: RenderArgs,
    /// Such as 1440x900,1280x720
    #[arg(long, value_parser = size_list)]
    sizes: Option<List<Extent>>,
    /// One PNG of all the sizes
    #[arg(long = "contact-sheet")]
    contact_sheet_path: Option<PathBuf>,
    #[command(flatten)]
    index: IndexArgs,
}

#[derive(clap::Args)]
#[command(mut_arg("sizes", |sizes| sizes.required(true)))]
pub struct SizesArgs {
    #[command(flatten)]
    preview: PreviewArgs,
}

#[derive(clap::Args)]
pub struct AnimationArgs {
    #[command(flatten)]
    render: RenderArgs,
    /// Such as 0,150,900
    #[arg(long = "time-offsets", value_parser = time_list)]
    time_offsets_ms: Option<List<u32>>,
    /// One PNG of all the frames
    #[arg(long = "frame-strip")]
    frame_strip_path: Option<PathBuf>,
    /// An HTML page of them
    #[arg(long = "viewer")]
    viewer_path: Option<PathBuf>,
}

pub fn size_list(text: &str) -> Result<List<Extent>, &'static str> {
    text.split(',').map(str::parse).collect()
}

fn time_list(text: &str) -> Result<List<u32>, String> {
    text.split(',').map(|offset| number(offset, &TIME_RANGE)).collect()
}

fn split_at_commas<'t>(texts: impl IntoIterator<Item = &'t String>) -> Vec<String> {
    texts.into_iter().flat_map(|text| text.split(',')).map(str::to_owned).collect()
}

pub fn preview(args: PreviewArgs, cx: &Context) -> Result<ToolResult> {
    let mut preview = args.render.command()?;
    preview.settings.sizes = args.sizes.clone().unwrap_or_default();
    preview.sheet = args.contact_sheet_path;
    preview.index = args.index.options();
    args.render.run(cx, preview, |previewed, gallery| {
        let run_index = previewed.run_index.as_ref().map(run_index::entry);
        if let (None, [picture]) = (&args.sizes, gallery.pictures.as_slice()) {
            let answer = answer!(OneSize {
                #[serde(flatten)]
                render: picture.error.is_none().then(|| rendered(gallery, picture)),
                run_index,
            });
            return ToolResult::with_failure(answer, previewed.failure());
        }
        // Each size has a result of its own, so the whole fails only when all of them do.
        let has_a_picture = gallery.pictures.iter().any(|picture| picture.path.is_some());
        let answer = answer!(SeveralSizes {
            entries: each_render(gallery)?,
            contact_sheet_path: &gallery.sheet_path,
            run_index,
        });
        ToolResult::with_failure(answer, if has_a_picture { None } else { previewed.failure() })
    })
}

pub fn sizes(args: SizesArgs, cx: &Context) -> Result<ToolResult> {
    preview(args.preview, cx)
}

pub fn animation(args: AnimationArgs, cx: &Context) -> Result<ToolResult> {
    let mut preview = args.render.command()?;
    preview.settings.time_offsets_ms = args.time_offsets_ms.unwrap_or_default();
    preview.sheet = args.frame_strip_path;
    preview.viewer = args.viewer_path.clone();
    args.render.run(cx, preview, |previewed, gallery| {
        let changed_pixels: u64 = gallery.pictures.iter().filter_map(|it| it.changed_pixels).sum();
        let answer = answer!(Animation {
            frames: each_render(gallery)?,
            frame_strip_path: &gallery.sheet_path,
            motion: answer!(Motion {
                status: if changed_pixels > 0 { "changed" } else { "static" },
                changed_pixels,
                final_state_stable: gallery.is_final_frame_stable,
                moving_node_provenance: "not_available",
            }),
            viewer: previewed.viewer_url.as_ref().map(|preview_url| {
                answer!(Viewer { viewer_path: &args.viewer_path, preview_url })
            }),
        });
        ToolResult::with_failure(answer, previewed.failure())
    })
}

impl ViewArgs {
    /// A view's path starts at its project's folder.
    pub fn path(&self) -> Option<PathBuf> {
        let folder = self.project_path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        self.view_path.as_deref().map(|view| paths::resolve(folder, view))
    }

    pub fn options(&self) -> ViewOptions {
        ViewOptions {
            project: self.project_path.clone(),
            width: self.width,
            height: self.height,
            dpi: self.dpi.as_slice().to_vec(),
            theme: split_at_commas(&self.theme_variant),
            culture: split_at_commas(&self.culture),
            design_data_type: self.design_data_type.clone(),
            state_variant: split_at_commas(&self.state_variant),
            build_output_root: self.build_output_root.clone(),
            assembly_path: self.assembly_path.clone(),
            no_build: self.no_build == Some(true),
            ..Default::default()
        }
    }

    pub fn profile(&self) -> ProfileOptions {
        ProfileOptions {
            profile: self.profile.clone(),
            variant: self.variant.clone(),
            profile_file: self.profile_file.clone(),
        }
    }
}

impl RenderArgs {
    pub fn command(&self) -> Result<Preview> {
        if self.view.view_path.is_none() && self.view.profile.is_none() {
            return Err(
                Error::invalid_argument("no view is named").hint("give a view or a profile")
            );
        }
        let diagnostics_file = |out: &PathBuf| format!("{}.diagnostics.json", out.display()).into();
        let filter = DiagnosticOptions {
            level: match self.minimum_severity {
                _ if self.errors_only == Some(true) => Severity::Error,
                MinimumSeverity::All | MinimumSeverity::Info => Severity::Info,
                MinimumSeverity::Warning => Severity::Warning,
                MinimumSeverity::Error => Severity::Error,
            },
            diagnostics: self.output_path.as_ref().map(diagnostics_file),
            diagnostics_baseline: self.diagnostics_baseline_path.clone(),
            known: split_at_commas(&self.diagnostics_baseline_fingerprints),
        };
        Ok(Preview {
            view: self.view.path(),
            settings: self.view.options(),
            profile: self.view.profile(),
            out: self.output_path.clone(),
            filter,
            ..Preview::default()
        })
    }

    /// Renders, and answers. A failure says in which phase it came, and repeats the paths that were asked for.
    pub fn run(
        &self,
        cx: &Context,
        preview: Preview,
        answer: impl FnOnce(&Previewed, &Gallery) -> Result<ToolResult>,
    ) -> Result<ToolResult> {
        let result = cx.report(preview).and_then(|previewed| {
            let gallery = previewed.gallery.as_ref();
            answer(&previewed, gallery.ok_or_else(|| Error::internal("nothing was rendered"))?)
        });
        let result = result.unwrap_or_else(ToolResult::failed);
        let Some(failure) = &result.error else { return Ok(result) };
        let subject = Subject::Preview {
            phase: match failure.native_code {
                Some(ErrorCode::BuildFailed) => "build",
                Some(ErrorCode::PreviewFailed) => "render",
                _ => "readiness",
            },
            project_path: self.view.project_path.clone(),
            view_path: self.view.view_path.clone(),
            output_path: self.output_path.clone(),
            output_tail: failure.details.cause.lines.join("\n"),
            build_log_path: failure.details.cause.log_path.clone(),
        };
        Ok(result.about(subject))
    }
}

fn each_render(gallery: &Gallery) -> Result<Vec<impl Serialize>> {
    let entries = gallery.pictures.iter().map(|picture| {
        Ok(answer!(Entry {
            label: &picture.label,
            output_path: &picture.path,
            time_offset_ms: picture.time_offset_ms,
            render: render_result(gallery, picture)?,
        }))
    });
    entries.collect()
}

pub fn render_result(gallery: &Gallery, picture: &Picture) -> Result<ToolResult> {
    match &picture.error {
        Some(error) => Ok(ToolResult::failed(error.clone())),
        None => ToolResult::of(rendered(gallery, picture)),
    }
}

fn rendered(gallery: &Gallery, picture: &Picture) -> impl Serialize {
    answer!(PreviewResponse {
        file_path: &picture.path,
        pixel_width: picture.pixel_width,
        pixel_height: picture.pixel_height,
        dpi: picture.dpi,
        theme_variant: &picture.theme,
        culture: &picture.culture,
        design_data_type: &picture.data_type,
        state_variant: &picture.state_variant,
        animation_time_offset_ms: picture.time_offset_ms,
        #[omit(Empty)]
        changed_pixels: picture.changed_pixels,
        diagnostics: picture.diagnostics.iter().map(diagnostic).collect_vec(),
        view_path: &gallery.view,
        diagnostics_artifact_path: &gallery.diagnostic_summary.path,
        diagnostic_summary: diagnostic_summary(&gallery.diagnostic_summary),
    })
}

fn diagnostic(diagnostic: &Diagnostic) -> impl Serialize {
    let rule = &diagnostic.rule;
    let (category, name) = rule.split_once('.').unwrap_or_default();
    answer!(PreviewDiagnostic {
        code: if category == "preview" { name.to_owned() } else { rule.replace('.', "_") },
        category,
        severity: diagnostic.severity,
        rule,
        message: &diagnostic.message,
        fingerprint: &diagnostic.fingerprint,
        count: diagnostic.count,
        element: &diagnostic.element,
        r#ref: diagnostic.id,
        source: &diagnostic.source,
        #[omit(Empty)]
        is_new: diagnostic.is_new,
    })
}

fn diagnostic_summary(summary: &DiagnosticSummary) -> impl Serialize {
    let DiagnosticSummary { total_count, listed_count, .. } = summary;
    let error = summary.comparison_error.clone().map(Failure::from);
    let no_error = error.is_none().then_some(answer!(NoError { comparison_error: () }));
    answer!(Summary {
        total_count,
        listed_count,
        severity_counts: &summary.by_severity,
        category_counts: &summary.by_category,
        comparison_provenance: summary.comparison_provenance,
        baseline_count: summary.baseline_count,
        new_count: summary.new_count,
        existing_count: summary.existing_count,
        resolved_count: summary.resolved_count,
        #[omit(Empty)]
        comparison_error: error,
        path: &summary.path,
        #[serde(flatten)]
        no_error,
        summary: format!("{listed_count} of {total_count} diagnostics are listed"),
    })
}

#[test]
fn a_view_path_keeps_a_leading_parent_folder() {
    for (project, expected) in
        [("App.csproj", "../Shared/V.axaml"), ("App/App.csproj", "Shared/V.axaml")]
    {
        let view = ViewArgs {
            project_path: Some(project.into()),
            view_path: Some("../Shared/V.axaml".to_owned()),
            ..Default::default()
        };
        assert_eq!(view.path(), Some(expected.into()));
    }
}
