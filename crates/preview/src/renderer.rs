//! Renders views in the preview host, and restarts the host after a crash.

use std::mem;

use xamine_base::{prelude::*, text::prefixed};

use xamine_driver::{App, Locations};
use xamine_image::Image;
use xamine_protocol::{
    DesignData, ShowCall, ShowFailure, ShowReply, ShowStage, Substitute, TypedPath,
};
use xamine_session::{Session, is_frame, preview::HostKey};

use crate::{
    dialect::{self, Dialect, Units},
    documents::{Document, Documents},
    failure::FailureReason,
    host::{HAS_PRIVATE_DISPLAY, HostChoice, PreviewHost, RenderOptions},
    project::owner_of,
    repair::{Repair, repair},
    settings::Settings,
    skipped_code::SkippedCode,
    sources,
};

const MAX_REPAIRS: usize = 20;
/// Most animations have ended by this time.
const DEFAULT_TIME_MS: u32 = 10_000;

pub struct PreviewRenderer {
    pub key: HostKey,
    pub session: Session,
    /// The host was already running, and nothing has been built since.
    pub(crate) was_warm: bool,
    pub(crate) documents: Documents,
    pub(crate) repairs: Vec<Repair>,
    pub(crate) skipped: SkippedCode,
    /// Why the elements of the last view have no lines.
    pub(crate) source_note: Option<String>,
    dialect: &'static dyn Dialect,
    pub(crate) options: RenderOptions,
    /// This is `None` after the host was stopped, until one is needed again.
    host: Option<PreviewHost>,
    has_rebuilt: bool,
    last_view: PathBuf,
    /// The state, theme and culture of the last variant.
    last_conditions: [Option<String>; 3],
}

/// A view that is in the host's window.
pub struct ShownView {
    pub app: App,
    pub view: PathBuf,
    pub reply: ShowReply,
    /// The width and height that were given, or else those of the design.
    pub(crate) asked_size: [Option<f64>; 2],
}

pub fn host_key(settings: &Settings) -> Result<HostKey> {
    let view = settings.existing_view()?;
    let canonical = |path| paths::canonicalize(path).cannot("read", path);
    Ok(HostKey {
        assembly: settings.assembly_path.as_deref().map(canonical).transpose()?,
        project: settings.project.clone().or_else(|| owner_of(&view)),
        ui_framework: Document::read(&view)?.facts.framework,
        configuration: settings.configuration.clone().unwrap_or_else(|| "Debug".to_owned()),
        framework: settings.framework.clone(),
        build_root: settings.build_output_root.clone(),
        no_build: settings.no_build,
    })
}

impl PreviewRenderer {
    /// With `rebuild`, it builds and starts a new host, whatever has changed.
    pub fn open(
        options: RenderOptions,
        key: HostKey,
        choice: HostChoice,
        rebuild: bool,
    ) -> Result<Self> {
        let host = PreviewHost::open(&options, &key, choice, rebuild)?;
        Ok(Self {
            dialect: dialect::of(key.ui_framework),
            key,
            session: host.session.clone(),
            was_warm: host.was_warm,
            documents: host.documents(),
            repairs: Vec::new(),
            skipped: SkippedCode::default(),
            source_note: None,
            options,
            host: Some(host),
            has_rebuilt: rebuild,
            last_view: PathBuf::new(),
            last_conditions: Default::default(),
        })
    }

    /// Shows one variant. It repairs the view, restarts the host or builds, if that can help.
    pub fn show(&mut self, settings: &Settings) -> Result<ShownView> {
        let view = settings.existing_view()?;
        // A resource that one view lacked may exist in another, and code may throw only in one state.
        let conditions = [&settings.state_variant, &settings.theme, &settings.culture]
            .map(|list| list.first().cloned());
        let is_other_view = mem::replace(&mut self.last_view, view.clone()) != view;
        let is_other_variant =
            mem::replace(&mut self.last_conditions, conditions.clone()) != conditions;
        if (is_other_view && !self.repairs.is_empty())
            || ((is_other_view || is_other_variant) && !self.skipped.classes.is_empty())
        {
            self.reload_documents()?;
        }
        let mut is_reused_host = self.host.as_ref().is_some_and(|host| host.was_warm);
        loop {
            let shown = match self.try_show(&view, settings) {
                Ok(shown) => shown,
                // Something that an earlier view left running may have ended the host.
                Err(error) if error.code == ErrorCode::AppExited && is_reused_host => {
                    is_reused_host = false;
                    self.stop_host();
                    continue;
                }
                Err(error) => return Err(self.on_call_error(error, &view)),
            };
            let Some(failure) = shown.reply.failure.clone() else { return Ok(shown) };
            drop(shown);
            if failure.stage == ShowStage::Run {
                self.stop_host();
            }
            if self.repairs.len() < MAX_REPAIRS
                && let Some(repairs) = repair(&mut self.documents, &view, &failure)
            {
                self.repairs.extend(repairs);
                continue;
            }
            // Generated code may not fit an edit, such as a new type for a named element.
            let may_be_outdated = failure.stage == ShowStage::Load
                && is_in_code(&failure)
                && self.skipped.classes.is_empty();
            if may_be_outdated && self.try_rebuild()? {
                continue;
            }
            let needs_data = !settings.state_variant.is_empty() || settings.data.is_some();
            let Self { skipped, documents, .. } = self;
            let can_go_on = if is_in_code(&failure) {
                skipped.skip(documents, &view, &failure, needs_data)
            } else {
                skipped.remove_dependent(documents, &view, &failure)
            };
            if !can_go_on {
                return Err(self.describe_last(failure, &view));
            }
        }
    }

    /// Stops a host that has hung or crashed, and says so. Any other error is returned as it is.
    pub fn on_call_error(&mut self, error: Error, view: &Path) -> Error {
        let view = paths::shown(view);
        let failure = if error.is_busy() {
            let seconds = self.options.connect.timeout.as_secs_f64();
            FailureReason::Hang
                .error(format!(
                    "{view} kept the UI thread busy for {seconds} s, so its host was ended"
                ))
                .hint("look for a loop or a wait in its code, or allow more with --timeout")
        } else if error.code == ErrorCode::AppExited {
            let cause = prefixed(": ", self.session.run().ending().map(|ending| ending.cause()));
            FailureReason::Crash
                .error(format!("{view} ended the preview's host{cause}"))
                .hint("xamine logs has more")
        } else {
            return error;
        };
        self.stop_host();
        // The message has the lines before the first frame.
        failure.lines(error.details.lines.into_iter().skip_while(|line| !is_frame(line)))
    }

    fn try_show(&mut self, view: &Path, settings: &Settings) -> Result<ShownView> {
        self.running_host()?;
        let mut units = self.dialect.units(&mut self.documents, view)?;
        if self.dialect.needs_build(&mut self.documents, &units) && self.try_rebuild()? {
            units = self.dialect.units(&mut self.documents, view)?;
        }
        self.running_host()?.record_show()?;
        let call = self.show_call(view, units, settings)?;
        xamine_image::check_size(call.width.unwrap_or(1.0), call.height.unwrap_or(1.0))?;
        let mut app = App::connect(&self.session, self.options.connect.clone())?;
        self.source_note = app.source_note();
        let asked_size = [call.width, call.height];
        let reply = app.call(call)?;
        app.reset_deadline();
        Ok(ShownView { app, view: view.to_owned(), reply, asked_size })
    }

    fn show_call(
        &mut self,
        view: &Path,
        mut units: Units,
        settings: &Settings,
    ) -> Result<ShowCall> {
        let run = self.session.run();
        let mut substitutes = Vec::new();
        for (class, file) in self.documents.substituted.clone() {
            if file != view {
                let unit = self.dialect.units(&mut self.documents, &file)?.view;
                substitutes.push(Substitute { class, unit });
            }
        }
        let others = units.edits.iter_mut().chain(substitutes.iter_mut().map(|own| &mut own.unit));
        for document in others.chain([&mut units.view]).flat_map(|unit| &mut unit.documents) {
            document.file = run.path_as_seen(Path::new(&document.file))?;
        }
        let compiler =
            self.running_host()?.compiler().map(|path| run.path_as_seen(path)).transpose()?;
        let theme = settings.theme.first();
        let theme_address =
            theme.and_then(|theme| self.dialect.theme_address(&mut self.documents, theme));
        let Document { text, facts } = self.documents.get(view)?;
        let paths = facts.bindings.iter().map(|binding| TypedPath {
            type_name: binding.type_name.clone(),
            path: binding.path.clone(),
        });
        Ok(ShowCall {
            view: units.view,
            edits: units.edits,
            substitutes,
            compiler: compiler.unwrap_or_default(),
            width: settings.width.or(facts.design_width),
            height: settings.height.or(facts.design_height),
            theme: theme.cloned(),
            theme_address,
            culture: settings.culture.first().cloned(),
            data: DesignData {
                type_name: settings.design_data_type.clone(),
                markup: self.dialect.design_markup(text),
                declared_type: facts.data_type.clone(),
                state: settings.state_variant.first().cloned(),
                json: settings.data.as_deref().map(xamine_document::read_as_written).transpose()?,
            },
            time_ms: settings.time_offsets_ms.first().copied().unwrap_or(DEFAULT_TIME_MS),
            off_screen: !HAS_PRIVATE_DISPLAY,
            paths: paths.collect(),
            resource_keys: xamine_xaml::undefined_keys(text),
        })
    }

    /// Builds the edits into a new host, at most once. Returns whether it did.
    fn try_rebuild(&mut self) -> Result<bool> {
        if !self.running_host()?.has_edits_to_build() || self.has_rebuilt {
            return Ok(false);
        }
        self.has_rebuilt = true;
        self.was_warm = false;
        // The old host holds the lock that the new one needs.
        self.host = None;
        self.host = Some(self.reopen_host(true)?);
        self.reload_documents()?;
        Ok(true)
    }

    fn reload_documents(&mut self) -> Result<()> {
        self.documents = self.running_host()?.documents();
        self.repairs.clear();
        self.skipped = SkippedCode::default();
        Ok(())
    }

    fn running_host(&mut self) -> Result<&mut PreviewHost> {
        let host = match self.host.take() {
            Some(host) => host,
            None => self.reopen_host(false)?,
        };
        self.session = host.session.clone();
        Ok(self.host.insert(host))
    }

    fn reopen_host(&self, rebuild: bool) -> Result<PreviewHost> {
        let choice = HostChoice::Existing(Box::new(self.session.clone()));
        PreviewHost::open(&self.options, &self.key, choice, rebuild)
    }

    fn stop_host(&mut self) {
        if let Some(host) = self.host.take() {
            host.session.run().stop();
        }
    }

    /// What the app threw first is the cause, if skipping that code has only led to another failure.
    fn describe_last(&self, failure: ShowFailure, view: &Path) -> Error {
        let last = self.describe(failure, view);
        let Some(skipped) = self.skipped.classes.first() else { return last };
        let first = self.describe(skipped.failure.clone(), view);
        let sequel =
            (last.message != first.message).then(|| format!("without that code: {}", last.message));
        first.lines(sequel)
    }

    fn describe(&self, mut failure: ShowFailure, view: &Path) -> Error {
        let (reason, hint) = match failure.stage {
            ShowStage::Settings => (FailureReason::Settings, "xamine help previews"),
            stage
                if is_in_code(&failure)
                    && (stage != ShowStage::Compile || failure.source.is_some()) =>
            {
                (FailureReason::Exception, "fix it, or keep it from running in design mode")
            }
            _ => (FailureReason::Xaml, "correct the file"),
        };
        if let Some(source) = &mut failure.source
            && source.file.is_empty()
        {
            source.file = view.display().to_string();
        }
        let place = match Locations::new(&self.session).of(failure.source) {
            Some(at) => format!("{}:{}:{}", at.file, at.line, at.column),
            None => paths::shown(view),
        };
        reason.error(format!("{place}: {}", failure.message)).hint(hint)
    }
}

impl ShownView {
    pub fn picture(&mut self, scale: f64) -> Result<Image> {
        Ok(self.app.picture(self.reply.window, self.reply.size, scale)?.0.image)
    }
}

/// A position without a file is in the view's own markup.
fn is_in_code(failure: &ShowFailure) -> bool {
    let Some(source) = &failure.source else { return true };
    !source.file.is_empty() && !sources::is_xaml(Path::new(&source.file))
}
