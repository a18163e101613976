//! Has a host show views, and replaces the host when a view has broken it.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use xamine_base::{Error, ErrorCode, IoContext, Result, paths};
use xamine_document::UnknownKeys;
use xamine_driver::app::App;
use xamine_image::Image;
use xamine_protocol::{
    Access, DesignData, ShowCall, ShowFailure, ShowReply, ShowStage, SourcePosition, TypedPath,
};
use xamine_session::{
    Session,
    preview::{Choice, HAS_PRIVATE_DISPLAY, HostKey, HostSettings, PreviewHost, owner_of},
};

use super::{
    documents::{Document, Documents},
    settings::Settings,
};
use crate::{Context, Options};

const SHOW_WITHIN: Duration = Duration::from_secs(30);
const MAX_REPAIRS: usize = 20;

pub struct Studio {
    /// Its session is the host's.
    pub cx: Context,
    pub key: HostKey,
    pub session: Session,
    /// The first host was running already.
    pub was_warm: bool,
    pub documents: Documents,
    /// Absent after one has been discarded.
    host: Option<PreviewHost>,
    /// A build is made at most once for the sake of an edit.
    has_rebuilt: bool,
    last_view: PathBuf,
}

/// A view in the host's window.
pub struct Shown {
    pub app: App,
    pub view: PathBuf,
    pub reply: ShowReply,
}

impl Settings {
    pub fn existing_view(&self) -> Result<PathBuf> {
        let view = self.view.as_deref().ok_or_else(|| {
            Error::invalid_argument("no view is named").hint("name a .axaml or .xaml file")
        })?;
        dunce::canonicalize(view).cannot("read", view)
    }

    pub fn host_key(&self) -> Result<HostKey> {
        let view = self.existing_view()?;
        let assembly = self
            .assembly_path
            .as_deref()
            .map(|path| dunce::canonicalize(path).cannot("read", path))
            .transpose()?;
        Ok(HostKey {
            project: self.project.clone().or_else(|| owner_of(&view)),
            is_wpf: Document::read(&view)?.facts.is_wpf,
            configuration: self.configuration.clone().unwrap_or_else(|| "Debug".to_owned()),
            framework: self.framework.clone(),
            build_root: self.build_output_root.clone(),
            no_build: self.no_build,
            assembly,
        })
    }
}

fn host(cx: &Context, key: &HostKey, choice: Choice, rebuilds: bool) -> Result<PreviewHost> {
    let timeout = cx.timeout().max(Duration::from_secs(60));
    let settings =
        HostSettings { timeout, progress: &cx.host.progress, owner: cx.host.server, rebuilds };
    PreviewHost::open(&cx.store()?, key, choice, &settings)
}

impl Studio {
    pub fn open(cx: &Context, key: HostKey, choice: Choice, rebuilds: bool) -> Result<Self> {
        cx.host.permit(Access::Input)?;
        let host = host(cx, &key, choice, rebuilds)?;
        let options = Options {
            session: Some(host.session.name.clone()),
            timeout: Some(cx.timeout_or(SHOW_WITHIN).as_secs_f64()),
            ..Default::default()
        };
        Ok(Self {
            cx: Context { options, ..cx.clone() },
            key,
            session: host.session.clone(),
            was_warm: host.was_warm,
            documents: Documents::new(host.sources.clone(), host.edited()),
            host: Some(host),
            has_rebuilt: rebuilds,
            last_view: PathBuf::new(),
        })
    }

    /// `settings` are those of one picture.
    pub fn show(&mut self, settings: &Settings) -> Result<Shown> {
        let view = settings.existing_view()?;
        // What one view could not be loaded with may be fine in another.
        if std::mem::replace(&mut self.last_view, view.clone()) != view
            && !self.documents.repairs.is_empty()
        {
            self.read_anew()?;
        }
        let mut may_be_worn = self.host.as_ref().is_some_and(|host| host.was_warm);
        loop {
            let failure = match self.try_show(&view, settings) {
                Ok(shown) => match shown.reply.failure.clone() {
                    None => return Ok(shown),
                    Some(failure) => failure,
                },
                // What an earlier view left behind may have ended it.
                Err(error)
                    if error.code == ErrorCode::AppExited && std::mem::take(&mut may_be_worn) =>
                {
                    self.discard();
                    continue;
                }
                Err(error) => return Err(self.explain_loss(error, &view)),
            };
            if failure.stage == ShowStage::Run {
                self.discard();
            }
            if self.documents.repairs.len() < MAX_REPAIRS && self.documents.repair(&view, &failure)
            {
                continue;
            }
            // Generated code may not fit the edit, as when a named element gets another type.
            let (stage, error) = (failure.stage, self.explain(failure, &view));
            if !(stage == ShowStage::Load
                && error.details.reason == Some("exception")
                && self.catch_up()?)
            {
                return Err(error);
            }
        }
    }

    /// For an error of any call to the host.
    pub fn explain_loss(&mut self, error: Error, view: &Path) -> Error {
        let view = paths::shown(view);
        let (reason, message, hint) = match error.code {
            _ if error.is_busy() => {
                let seconds = self.cx.timeout().as_secs_f64();
                (
                    "hang",
                    format!(
                        "{view} kept the UI thread busy for {seconds} s, so its host was ended"
                    ),
                    "look for a loop or a wait in its code, or allow more with --timeout",
                )
            }
            ErrorCode::AppExited => {
                ("crash", format!("{view} ended the preview's host"), "xamine logs has more")
            }
            _ => return error,
        };
        self.discard();
        Error::new(ErrorCode::PreviewFailed, message)
            .reason(reason)
            .lines(error.details.lines)
            .hint(hint)
    }

    fn try_show(&mut self, view: &Path, settings: &Settings) -> Result<Shown> {
        let mut run = self.live_host()?.session.run();
        let (mut unit, mut edits) = self.documents.units(view, &run)?;
        let sent: Vec<_> = edits.iter().chain([&unit]).flat_map(|unit| &unit.documents).collect();
        if self.documents.need_build(&sent, &run) && self.catch_up()? {
            run = self.session.run();
            (unit, edits) = self.documents.units(view, &run)?;
        }
        let host = self.live_host()?;
        host.note_show()?;
        let compiler =
            host.compiler().map(|path| run.path_as_seen(path)).transpose()?.unwrap_or_default();
        let theme = settings.theme.first().cloned();
        let theme_address = theme
            .as_deref()
            .filter(|_| self.key.is_wpf)
            .and_then(|theme| self.documents.theme_address(theme));
        let Document { text, facts } = self.documents.get(view)?;
        // It is the user's data, of a shape that only the app knows.
        let json = settings
            .data
            .as_deref()
            .map(|path| xamine_document::read::<serde_json::Value>(path, UnknownKeys::Ignored))
            .transpose()?;
        let call = ShowCall {
            view: unit,
            edits,
            compiler,
            width: settings.width.or(facts.design_width),
            height: settings.height.or(facts.design_height),
            theme,
            theme_address,
            culture: settings.culture.first().cloned(),
            data: DesignData {
                type_name: settings.design_data_type.clone(),
                markup: facts.design_markup.clone(),
                declared_type: facts.data_type.clone(),
                state: settings.state_variant.first().cloned(),
                json: json.map(|json| json.to_string()),
            },
            time_ms: settings.time_ms(),
            resource_keys: xamine_xaml::foreign_keys(text),
            off_screen: !HAS_PRIVATE_DISPLAY,
            paths: facts
                .bindings
                .iter()
                .map(|binding| TypedPath {
                    type_name: binding.type_name.clone(),
                    path: binding.path.clone(),
                })
                .collect(),
        };
        xamine_image::check_size(call.width.unwrap_or(1.0), call.height.unwrap_or(1.0))?;
        let mut app = App::connect(&self.session, self.cx.connect_options())?;
        let reply = app.call(call)?;
        app.reset_deadline();
        Ok(Shown { app, view: view.to_owned(), reply })
    }

    fn live_host(&mut self) -> Result<&mut PreviewHost> {
        let host = self.host.take().map_or_else(
            || host(&self.cx, &self.key, Choice::This(Box::new(self.session.clone())), false),
            Ok,
        )?;
        self.session = host.session.clone();
        Ok(self.host.insert(host))
    }

    fn read_anew(&mut self) -> Result<()> {
        let host = self.live_host()?;
        self.documents = Documents::new(host.sources.clone(), host.edited());
        Ok(())
    }

    /// Builds, and returns whether it did.
    fn catch_up(&mut self) -> Result<bool> {
        if !self.live_host()?.can_catch_up() || std::mem::replace(&mut self.has_rebuilt, true) {
            return Ok(false);
        }
        // It holds the lock that the next one needs.
        (self.host, self.was_warm) = (None, false);
        self.host =
            Some(host(&self.cx, &self.key, Choice::This(Box::new(self.session.clone())), true)?);
        self.read_anew().map(|()| true)
    }

    fn discard(&mut self) {
        self.host.take().inspect(|host| host.discard());
    }

    fn explain(&self, failure: ShowFailure, view: &Path) -> Error {
        let ShowFailure { stage, message, source, .. } = failure;
        let is_in_code = source.as_ref().is_none_or(|source| {
            !source.file.is_empty() && !source.file.to_lowercase().ends_with("aml")
        });
        let source = source.map(|source| SourcePosition {
            file: Some(source.file)
                .filter(|file| !file.is_empty())
                .unwrap_or_else(|| view.display().to_string()),
            ..source
        });
        let location = xamine_driver::location::Locations::new(&self.session).of(source);
        let place = location.map_or_else(
            || paths::shown(view),
            |at| format!("{}:{}:{}", at.file, at.line, at.column),
        );
        let (reason, hint) = match stage {
            ShowStage::Settings => ("settings", "xamine help previews"),
            ShowStage::Load | ShowStage::Run if is_in_code => {
                ("exception", "mend it, or keep it from running in design mode")
            }
            _ => ("xaml", "correct the file"),
        };
        Error::new(ErrorCode::PreviewFailed, format!("{place}: {message}"))
            .reason(reason)
            .hint(hint)
    }
}

impl Shown {
    pub fn picture(&mut self, scale: f64) -> Result<Image> {
        Ok(self.app.picture(self.reply.window, self.reply.size, scale)?.0.image)
    }
}
