use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use serde::Serialize;
use serde_json::value::RawValue;
use xamine_base::{Error, ErrorCode, Result, clock, paths};
use xamine_image::Image;
use xamine_session::{Session, Store, preview::Choice};

use super::{
    filter::Filter,
    gallery::Gallery,
    profile::ProfileChoice,
    record::{Event, Outcome, Record},
    settings::Settings,
    studio::Studio,
    watch::Watcher,
};
use crate::{
    Command, Context, Effect, Group, Report,
    parameters::Between,
    schemas::Schema,
    visual::runs::{IndexFiles, IndexOptions, RunFacts},
};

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
    pub settings: Settings,
    #[command(flatten)]
    pub profile: ProfileChoice,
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
    pub filter: Filter,
    #[command(flatten)]
    pub index: IndexOptions,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Previewed {
    #[serde(flatten)]
    pub gallery: Option<Gallery>,
    #[serde(flatten)]
    pub stored: Option<Stored>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub viewer_url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run_index: Option<IndexFiles>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
    #[serde(skip)]
    pub failure: Option<Error>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stored {
    pub session: String,
    pub request: Settings,
    pub is_running: bool,
    pub result: Option<Box<RawValue>>,
    #[serde(skip)]
    pub lines: Vec<String>,
}

impl Command for Preview {
    const NAME: &'static str = "preview";
    const GROUP: Group = Group::Preview;
    const EFFECT: Effect = Effect::Starts;
    const LISTED_ARGUMENTS: Option<&'static [&'static str]> =
        Some(&["view", "out", "size", "theme", "culture", "data_type", "state", "data", "at"]);
    const SCHEMAS: &'static [Schema] =
        &[Schema::of::<super::profile::ProfileFile>("preview-profiles.schema.json")];
    type Output = Previewed;

    fn run(self, cx: &Context) -> Result<Previewed> {
        let started = Instant::now();
        let (settings, mut session) = self.request(cx)?;
        if let Some(session) = session.as_ref().filter(|_| self.last) {
            return last(
                session,
                settings.viewer_path.as_deref().filter(|_| self.viewer.is_some()),
            );
        }
        let mut rendered = self.render(cx, &settings, &mut session, started, self.rebuild);
        let mut events = Vec::new();
        if let Some((seconds, own)) = self.watch.zip(session.clone()) {
            let others = [settings.view.clone(), settings.data.clone()]
                .into_iter()
                .flatten()
                .chain(self.watch_file.clone());
            let (mut watcher, deadline) = (
                Watcher::new(
                    own.clone(),
                    others.collect(),
                    clock::now_millis() - started.elapsed().as_millis() as u64,
                ),
                Instant::now() + Duration::from_secs_f64(seconds),
            );
            let mut reloads = 0;
            cx.host.progress.report("watching for changes");
            while self.max_reloads.is_none_or(|most| reloads < most)
                && let Some(change) = watcher.next(
                    deadline,
                    Duration::from_millis(self.settle.into()),
                    &cx.host.progress,
                )?
            {
                let files: Vec<_> =
                    change.files.iter().take(5).map(|file| paths::shown(file)).collect();
                events.push(if files.is_empty() {
                    Event::now("skipped", "what was saved is as it was".to_owned())
                } else {
                    Event::now("changed", files.join(", "))
                });
                Record::of(&own)?.save(&own, events[events.len() - 1].clone())?;
                if !files.is_empty() {
                    rendered = self.render(cx, &settings, &mut session, Instant::now(), false);
                    events.push(event_of(&rendered));
                    reloads += 1;
                }
                cx.host.progress.report(&events[events.len() - 1].line());
            }
        }
        let run_index = self.index.save(|| self.facts(&settings, &rendered))?;
        match rendered {
            Err(error) if events.is_empty() => Err(error),
            Err(error) => {
                Ok(Previewed { failure: Some(error), events, run_index, ..Default::default() })
            }
            Ok(gallery) => {
                let viewer_url = settings
                    .viewer_path
                    .zip(session)
                    .map(|(path, session)| Record::of(&session)?.write_viewer(&path))
                    .transpose()?;
                Ok(Previewed {
                    failure: gallery.failure(),
                    gallery: Some(gallery),
                    viewer_url,
                    run_index,
                    events,
                    stored: None,
                })
            }
        }
    }
}

impl Preview {
    /// The whole request, and the session that it is meant for.
    fn request(&self, cx: &Context) -> Result<(Settings, Option<Session>)> {
        let is_project = |path: &&PathBuf| xamine_session::names_projects(path);
        let own = Settings {
            view: self.view.clone().filter(|path| !is_project(&path)),
            project: self
                .view
                .as_ref()
                .filter(is_project)
                .or(self.settings.project.as_ref())
                .cloned(),
            out: self.out.clone(),
            contact_sheet: self.sheet.clone(),
            viewer_path: self.viewer.clone(),
            display_name: self.title.clone(),
            ..self.settings.clone()
        };
        let mut settings = self.profile.under(own.within(&paths::absolute(Path::new("."))?)?)?;
        let store = cx.store()?;
        let named =
            cx.options.session.as_deref().map(|name| store.choose(Some(name))).transpose()?;
        if let Some(other) = named.as_ref().filter(|session| session.preview_key().is_none()) {
            return Err(Error::invalid_argument(format!("session {} is no preview", other.name))
                .hint("leave --session out"));
        }
        let is_again = self.view.is_none() && self.profile.profile.is_none();
        let session =
            if is_again { Some(named.map_or_else(|| latest(&store), Ok)?) } else { named };
        if let Some(session) = session.as_ref().filter(|_| is_again) {
            settings = settings.over(Record::of(session)?.request);
        }
        for (path, extension) in [
            (&settings.out, "png"),
            (&settings.contact_sheet, "png"),
            (&settings.viewer_path, "html"),
            (&self.filter.diagnostics, "json"),
        ] {
            paths::require_extension(path.as_deref(), &[extension])?;
        }
        settings.each().map(|_| (settings, session.filter(|_| !self.new)))
    }

    fn render(
        &self,
        cx: &Context,
        settings: &Settings,
        session: &mut Option<Session>,
        started: Instant,
        rebuilds: bool,
    ) -> Result<Gallery> {
        let choice = session
            .clone()
            .map_or(if self.new { Choice::New } else { Choice::Shared }, |session| {
                Choice::This(Box::new(session))
            });
        let mut studio =
            settings.host_key().and_then(|key| Studio::open(cx, key, choice, rebuilds));
        let rendered = studio.as_mut().map_err(|error| error.clone()).and_then(|studio| {
            *session = Some(studio.session.clone());
            Gallery::make(studio, settings, &self.filter, started)
        });
        if let Some(session) = session {
            let earlier = Record::of(session).unwrap_or_default();
            let outcome = |gallery: &Gallery| Outcome {
                lines: gallery.lines(),
                exhibits: gallery.exhibits(),
                json: serde_json::to_string_pretty(gallery).unwrap_or_default(),
            };
            let result = rendered.as_ref().ok().map(outcome).or(earlier.result.clone());
            Record { request: settings.clone(), result, ..earlier }
                .save(session, event_of(&rendered))?;
        }
        rendered
    }

    fn facts(&self, settings: &Settings, rendered: &Result<Gallery>) -> RunFacts {
        let project = settings
            .project
            .clone()
            .or_else(|| xamine_session::preview::owner_of(settings.view.as_deref()?));
        let words = [
            project.as_deref().map(paths::stem),
            settings.view.as_deref().map(paths::stem),
            self.profile.profile.clone(),
            self.profile.variant.clone(),
            settings.state_variant.first().cloned(),
        ];
        let gallery = rendered.as_ref().ok();
        RunFacts {
            command: Self::NAME,
            usual_task: words.into_iter().flatten().collect::<Vec<_>>().join(" "),
            failure: rendered.as_ref().map_or_else(|error| Some(error.clone()), Gallery::failure),
            pictures: gallery.map(Gallery::exhibits).unwrap_or_default(),
            reports: gallery
                .iter()
                .flat_map(|gallery| {
                    [
                        Some(gallery.diagnostic_summary.path.clone()),
                        gallery.sheet_path.clone(),
                        settings.viewer_path.clone(),
                    ]
                })
                .flatten()
                .collect(),
            diagnostics: gallery.map(Gallery::diagnostic_lines).unwrap_or_default(),
        }
    }
}

/// The title of a preview's session.
pub fn title_of(session: &Session) -> Option<String> {
    session.preview_key().map(|_| Record::of(session).unwrap_or_default().title())
}

fn event_of(rendered: &Result<Gallery>) -> Event {
    match rendered {
        Ok(gallery) => Event::now("rendered", gallery.lines().swap_remove(0)),
        Err(error) => Event::now("failed", error.message.clone()),
    }
}

fn latest(store: &Store) -> Result<Session> {
    let previews = store.unclosed().into_iter().filter(|session| session.preview_key().is_some());
    previews
        .max_by_key(|session| {
            Record::of(session).ok().and_then(|record| Some(record.events.last()?.unix_millis))
        })
        .ok_or_else(|| {
            Error::new(ErrorCode::SessionNotFound, "there is no preview to repeat")
                .hint("xamine preview VIEW")
        })
}

fn last(session: &Session, viewer: Option<&Path>) -> Result<Previewed> {
    let record = Record::of(session)?;
    let viewer_url = viewer.map(|path| record.write_viewer(path)).transpose()?;
    let (result, lines) = record
        .result
        .map(|result| (RawValue::from_string(result.json.replace('\n', "")).ok(), result.lines))
        .unwrap_or_default();
    let stored = Stored {
        session: session.name.clone(),
        request: record.request,
        is_running: session.run().is_serving(),
        result,
        lines,
    };
    Ok(Previewed { stored: Some(stored), events: record.events, viewer_url, ..Default::default() })
}

impl Report for Previewed {
    fn lines(&self) -> Vec<String> {
        let events = self.events.iter().rev().take(10).rev().map(Event::line);
        let result = self
            .gallery
            .iter()
            .flat_map(Gallery::lines)
            .chain(self.stored.iter().flat_map(|stored| stored.lines.clone()));
        let files = self
            .viewer_url
            .iter()
            .map(|address| format!("viewer: {address}"))
            .chain(self.run_index.iter().map(IndexFiles::line));
        events.chain(result).chain(files).collect()
    }

    fn images(&self) -> Vec<&Image> {
        self.gallery.iter().flat_map(|gallery| &gallery.image).collect()
    }

    fn failure(&self) -> Option<Error> {
        self.failure.clone()
    }
}
