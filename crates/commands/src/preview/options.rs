//! The groups of options that say what to preview. `baseline` takes some of them too.

use xamine_preview::{
    DPI_RANGE, DiagnosticFilter, Extent, ProfileChoice, SIDE_RANGE, Settings, TIME_RANGE,
};
use xamine_tree::audit::Severity;

use crate::{parameters::defaults, prelude::*};

#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
pub struct ViewOptions {
    /// The app whose styles it gets, if that is not found by itself
    #[arg(long, value_name = "PATH")]
    pub project: Option<PathBuf>,
    /// Such as 800x600; without it, the view's design size
    #[arg(long = "size", alias = "sizes", id = "size", value_name = "WxH", value_delimiter = ',')]
    pub sizes: Vec<Extent>,
    /// One side alone
    #[arg(long, between = SIDE_RANGE)]
    pub width: Option<f64>,
    /// One side alone
    #[arg(long, between = SIDE_RANGE)]
    pub height: Option<f64>,
    /// 96 gives a pixel for each unit
    #[arg(long, value_delimiter = ',', between = DPI_RANGE)]
    pub dpi: Vec<f64>,
    /// light, dark, or one of the app's own
    #[arg(long, value_delimiter = ',')]
    pub theme: Vec<String>,
    /// Such as de-DE
    #[arg(long, value_delimiter = ',')]
    pub culture: Vec<String>,
    /// Make the data context of this class
    #[arg(long = "data-type", id = "data_type", value_name = "TYPE")]
    pub design_data_type: Option<String>,
    /// A state that the design data offers, such as empty
    #[arg(long = "state", id = "state", value_delimiter = ',')]
    pub state_variant: Vec<String>,
    /// JSON or YAML to read into the view's data type
    #[arg(long, value_name = "FILE")]
    pub data: Option<PathBuf>,
    /// Animation frames, in milliseconds on a virtual clock
    #[arg(long = "at", id = "at", value_delimiter = ',', between = TIME_RANGE)]
    pub time_offsets_ms: Vec<u32>,
    /// The build configuration [default: Debug]
    #[arg(long, value_name = "NAME")]
    pub configuration: Option<String>,
    /// The target framework, if there are several
    #[arg(long, value_name = "TFM")]
    pub framework: Option<String>,
    /// Build into this folder, and not into Xamine's cache
    #[arg(long, value_name = "FOLDER")]
    pub build_output_root: Option<PathBuf>,
    /// Use this built app or library
    #[arg(long, value_name = "FILE")]
    pub assembly_path: Option<PathBuf>,
    /// Use what is in the project's bin folder
    #[arg(long)]
    pub no_build: bool,
}

#[derive(Debug, Clone, Default, clap::Args)]
pub struct ProfileOptions {
    /// Start from this profile of xamine.preview.json
    #[arg(long, value_name = "NAME")]
    pub profile: Option<String>,
    /// And from this variant of it
    #[arg(long, value_name = "NAME", requires = "profile")]
    pub variant: Option<String>,
    /// The file of profiles, if it is not beside the project
    #[arg(long, value_name = "FILE", requires = "profile")]
    pub profile_file: Option<PathBuf>,
}

#[derive(Debug, Clone, clap::Args)]
pub struct DiagnosticOptions {
    /// The mildest diagnostic to list
    #[arg(long, default_value = "warning", value_parser = choice::<Severity>())]
    pub level: Severity,
    /// Save every diagnostic in this JSON file
    #[arg(long, value_name = "FILE")]
    pub diagnostics: Option<PathBuf>,
    /// List only diagnostics that this saved file lacks
    #[arg(long, value_name = "FILE")]
    pub diagnostics_baseline: Option<PathBuf>,
    /// Fingerprints that count as in the baseline
    #[arg(long, value_name = "FINGERPRINT", value_delimiter = ',')]
    pub known: Vec<String>,
}

impl ViewOptions {
    pub(crate) fn to_settings(&self) -> Settings {
        let options = self.clone();
        Settings {
            project: options.project,
            sizes: options.sizes,
            width: options.width,
            height: options.height,
            dpi: options.dpi,
            theme: options.theme,
            culture: options.culture,
            design_data_type: options.design_data_type,
            state_variant: options.state_variant,
            data: options.data,
            time_offsets_ms: options.time_offsets_ms,
            configuration: options.configuration,
            framework: options.framework,
            build_output_root: options.build_output_root,
            assembly_path: options.assembly_path,
            no_build: options.no_build,
            ..Default::default()
        }
    }
}

impl ProfileOptions {
    pub(crate) fn choice(&self) -> ProfileChoice {
        let Self { profile, variant, profile_file } = self.clone();
        ProfileChoice { profile, variant, file: profile_file }
    }
}

impl DiagnosticOptions {
    pub(crate) fn filter(&self) -> DiagnosticFilter {
        let Self { level, diagnostics, diagnostics_baseline, known } = self.clone();
        DiagnosticFilter { level, out: diagnostics, baseline: diagnostics_baseline, known }
    }
}

impl Default for DiagnosticOptions {
    fn default() -> Self {
        defaults()
    }
}
