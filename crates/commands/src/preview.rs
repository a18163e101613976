mod options;

use xamine_base::clock;
use xamine_driver::ConnectOptions;
use xamine_image::Image;
use xamine_preview::{
    Event, Gallery, HostChoice, PreviewRenderer, ProfileFile, Record, RenderOptions, Settings,
    Watcher,
};
use xamine_session::Session;
use xamine_visual::{IndexFiles, RunFacts};

use crate::{parameters::defaults, prelude::*, schemas::Schema, visual::runs::IndexOptions};

pub use options::{DiagnosticOptions, ProfileOptions, ViewOptions};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_EVENTS_SHOWN: usize = 10;

/// Render a view to a PNG without running the app; after a XAML edit, with no build.
///
/// The view gets its app's styles, resources and fonts, and its design data. The preview is a session, so
/// `snapshot`, `why` and `click` work on it. Sizes, themes, cultures, states and times take lists, which give a
/// contact sheet. With no VIEW, the last preview is rendered again. `help previews` has more.
#[derive(Debug, Clone, clap::Args)]
pub struct Preview {
    /// The .axaml or .xaml file; with --profile, the project
    pub view: Option<PathBuf>,
    /// The PNG file
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub settings: ViewOptions,
    #[command(flatten)]
    pub profile: ProfileOptions,
    /// The PNG file for the contact sheet or the strip of frames
    #[arg(long, value_name = "FILE")]
    pub sheet: Option<PathBuf>,
    /// Write an HTML page with the pictures and diagnostics
    #[arg(long, value_name = "FILE")]
    pub viewer: Option<PathBuf>,
    /// Build and start a new host, whatever has changed
    #[arg(long)]
    pub rebuild: bool,
    /// Make a session of its own, which later previews leave alone
    #[arg(long)]
    pub new: bool,
    /// The preview's title in lists and in the viewer
    #[arg(long)]
    pub title: Option<String>,
    /// Render nothing: give the last result and the events
    #[arg(long, conflicts_with_all = ["view", "profile", "new", "watch"])]
    pub last: bool,
    /// For this many seconds, render again whenever its files change
    #[arg(long, between = 0.0..=86_400.0)]
    pub watch: Option<f64>,
    /// Watch this file too
    #[arg(long, value_name = "FILE", requires = "watch")]
    pub watch_file: Vec<PathBuf>,
    /// Stop watching after this many renders
    #[arg(long, requires = "watch", between = 1u32..=100_000)]
    pub max_reloads: Option<u32>,
    /// Milliseconds that the files must stay as they are before a render
    #[arg(long, default_value_t = 100, between = 0u32..=60_000)]
    pub settle: u32,
    #[command(flatten)]
    pub filter: DiagnosticOptions,
    #[command(flatten)]
    pub index: IndexOptions,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Previewed {
    #[serde(flatten)]
    pub gallery: Option<Gallery>,
    #[serde(flatten)]
    pub stored: Option<StoredPreview>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub viewer_url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run_index: Option<IndexFiles>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
    #[serde(skip)]
    pub failure: Option<Error>,
}

/// What `--last` returns.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredPreview {
    pub session: String,
    pub request: Settings,
    pub is_running: bool,
    pub result: Option<Gallery>,
    #[serde(skip)]
    pub lines: Vec<String>,
}

impl Default for Preview {
    fn default() -> Self {
        defaults()
    }
}

impl Command for Preview {
    const NAME: &str = "preview";
    const GROUP: Group = Group::Preview;
    const EFFECT: Effect = Effect::Starts;
    const LISTED_ARGUMENTS: Option<&[&str]> =
        Some(&["view", "out", "size", "theme", "culture", "data_type", "state", "data", "at"]);
    const SCHEMAS: &[Schema] = &[Schema::of::<ProfileFile>("preview-profiles.schema.json")];
    type Output = Previewed;

    fn access(&self) -> Access {
        if self.last { Access::Read } else { Access::Input }
    }

    fn run(self, cx: &Context) -> Result<Previewed> {
        let started_millis = clock::now_millis();
        let (settings, mut session) = self.request(cx)?;
        if self.last
            && let Some(session) = &session
        {
            return self.last_result(session, &settings);
        }
        let mut rendered = self.render(cx, &settings, &mut session, self.rebuild);
        let mut events = Vec::new();
        if let (Some(seconds), Some(session)) = (self.watch, session.clone()) {
            let files =
                chain!(&settings.view, &settings.data, &self.watch_file).cloned().collect_vec();
            let watcher = Watcher::new(session.clone(), &files, started_millis)?;
            events =
                self.render_on_change(cx, &settings, session, watcher, seconds, &mut rendered)?;
        }
        let run_index = self.index.save(|| self.run_facts(&settings, &rendered))?;
        let mut previewed = Previewed { events, run_index, ..Default::default() };
        match rendered {
            Err(error) if previewed.events.is_empty() => return Err(error),
            Err(error) => previewed.failure = Some(error),
            Ok(gallery) => {
                if let (Some(path), Some(session)) = (&settings.viewer_path, &session) {
                    previewed.viewer_url = Some(Record::of(session)?.save_viewer(path)?);
                }
                previewed.failure = gallery.failure();
                previewed.gallery = Some(gallery);
            }
        }
        Ok(previewed)
    }
}

impl Preview {
    /// Returns the complete settings, and the existing session to use.
    fn request(&self, cx: &Context) -> Result<(Settings, Option<Session>)> {
        let mut settings = self.profile.choice().apply(self.given_settings()?)?;
        let store = cx.store()?;
        let mut session =
            cx.options.session.as_deref().map(|name| store.choose(Some(name))).transpose()?;
        if let Some(session) = &session
            && session.preview_key().is_none()
        {
            return Err(error!(InvalidArgument, "session {} is not a preview", session.name)
                .hint("leave --session out"));
        }
        if self.view.is_none() && self.profile.profile.is_none() {
            let repeated = session.map_or_else(|| xamine_preview::latest_session(&store), Ok)?;
            settings = settings.over(Record::of(&repeated)?.request);
            session = Some(repeated);
        }
        paths::require_extension(settings.out.as_deref(), &["png"])?;
        paths::require_extension(settings.contact_sheet.as_deref(), &["png"])?;
        paths::require_extension(settings.viewer_path.as_deref(), &["html"])?;
        paths::require_extension(self.filter.diagnostics.as_deref(), &["json"])?;
        settings.validate()?;
        Ok((settings, if self.new { None } else { session }))
    }

    fn given_settings(&self) -> Result<Settings> {
        let mut settings = Settings {
            out: self.out.clone(),
            contact_sheet: self.sheet.clone(),
            viewer_path: self.viewer.clone(),
            display_name: self.title.clone(),
            ..self.settings.to_settings()
        };
        match self.view.clone() {
            Some(path) if xamine_session::names_projects(&path) => settings.project = Some(path),
            view => settings.view = view,
        }
        settings.resolved(&paths::absolute(Path::new("."))?)
    }

    /// Renders, and records the result in the session. `session` is set once a host has started.
    fn render(
        &self,
        cx: &Context,
        settings: &Settings,
        session: &mut Option<Session>,
        rebuild: bool,
    ) -> Result<Gallery> {
        let started = Instant::now();
        let choice = match session.clone() {
            Some(session) => HostChoice::Existing(Box::new(session)),
            None if self.new => HostChoice::New,
            None => HostChoice::Shared,
        };
        let options = render_options(cx)?;
        // The renderer holds the host's lock until the record is saved.
        let mut renderer = xamine_preview::host_key(settings)
            .and_then(|key| PreviewRenderer::open(options, key, choice, rebuild));
        let rendered = match &mut renderer {
            Ok(renderer) => {
                *session = Some(renderer.session.clone());
                Gallery::render(renderer, settings, &self.filter.filter(), started)
            }
            Err(error) => Err(error.clone()),
        };
        if let Some(session) = session {
            Record::save_render(session, settings, &rendered)?;
        }
        rendered
    }

    /// Renders again after each change, and returns the events. `rendered` gets the last result.
    fn render_on_change(
        &self,
        cx: &Context,
        settings: &Settings,
        session: Session,
        mut watcher: Watcher,
        seconds: f64,
        rendered: &mut Result<Gallery>,
    ) -> Result<Vec<Event>> {
        let progress = &cx.host.progress;
        let deadline = Instant::now() + Duration::from_secs_f64(seconds);
        let settle = Duration::from_millis(self.settle.into());
        let mut events = Vec::new();
        let mut reloads = 0;
        progress.report("watching for changes");
        while self.max_reloads.is_none_or(|max| reloads < max)
            && let Some(changed) = watcher.wait(deadline, settle, progress)?
        {
            let mut event = Event::of_save(&changed);
            Record::of(&session)?.save_with(&session, event.clone())?;
            if !changed.is_empty() {
                events.push(event);
                *rendered = self.render(cx, settings, &mut Some(session.clone()), false);
                reloads += 1;
                event = Event::of_render(rendered);
            }
            progress.report(&event.to_string());
            events.push(event);
        }
        Ok(events)
    }

    fn last_result(&self, session: &Session, settings: &Settings) -> Result<Previewed> {
        let record = Record::of(session)?;
        // The viewer of an earlier request is not written again.
        let viewer_path = self.viewer.as_ref().and(settings.viewer_path.as_deref());
        let viewer_url = viewer_path.map(|path| record.save_viewer(path)).transpose()?;
        let stored = StoredPreview {
            session: session.name.clone(),
            is_running: session.run().is_serving(),
            result: record.gallery(),
            lines: record.lines(),
            request: record.request,
        };
        Ok(Previewed {
            stored: Some(stored),
            events: record.events,
            viewer_url,
            ..Default::default()
        })
    }

    fn run_facts(&self, settings: &Settings, rendered: &Result<Gallery>) -> RunFacts {
        let view = settings.view.as_deref();
        let project = settings.project.clone().or_else(|| xamine_preview::owner_of(view?));
        let task_words = [
            project.as_deref().map(paths::stem),
            view.map(paths::stem),
            self.profile.profile.clone(),
            self.profile.variant.clone(),
            settings.state_variant.first().cloned(),
        ];
        let task = task_words.iter().flatten().join(" ");
        let mut facts = RunFacts { command: Self::NAME, task, ..Default::default() };
        match rendered {
            Ok(gallery) => {
                facts.failure = gallery.failure();
                facts.pictures = gallery.exhibits();
                facts.reports.push(gallery.diagnostic_summary.path.clone());
                facts.reports.extend(chain(&gallery.sheet_path, &settings.viewer_path).cloned());
                facts.diagnostics = gallery.diagnostic_lines();
            }
            Err(error) => facts.failure = Some(error.clone()),
        }
        facts
    }
}

pub(crate) fn render_options(cx: &Context) -> Result<RenderOptions> {
    let connect = ConnectOptions {
        timeout: cx.timeout_or(DEFAULT_TIMEOUT),
        window: None,
        ..cx.connect_options()
    };
    Ok(RenderOptions { store: cx.store()?, connect })
}

impl Report for Previewed {
    fn lines(&self) -> Vec<String> {
        let mut lines =
            self.events.iter().tail(MAX_EVENTS_SHOWN).map(Event::to_string).collect_vec();
        lines.extend(self.gallery.iter().flat_map(Gallery::lines));
        lines.extend(self.stored.iter().flat_map(|stored| stored.lines.clone()));
        lines.extend(self.viewer_url.iter().map(|address| format!("viewer: {address}")));
        lines.extend(self.run_index.iter().map(IndexFiles::line));
        lines
    }

    fn images(&self) -> Vec<&Image> {
        self.gallery.iter().flat_map(|gallery| &gallery.image).collect()
    }

    fn failure(&self) -> Option<Error> {
        self.failure.clone()
    }
}
