//! Reads the app each time that its probe reports a change: the pictures at once, and then the outline and problems.

use std::{
    sync::{
        Arc,
        mpsc::{self, Receiver, SyncSender},
    },
    thread,
};

use base64::{Engine, engine::general_purpose::STANDARD};
use xamine_base::{Progress, prelude::*};
use xamine_commands::{Context, look::problems::Problems};
use xamine_driver::{App, busy_note, problem::element_label};
use xamine_image::Image;
use xamine_protocol::{Access, WatchCall, WindowInfo};
use xamine_tree::{Outline, Ref};

use super::{
    View, locked,
    model::{ProblemRow, Window},
    pace::RateLimiter,
    rows::rows_of,
};

const LONGEST_WATCH: Duration = Duration::from_secs(86_400);
const RETRY_AFTER: Duration = Duration::from_millis(250);
/// A read of 100,000 elements takes seconds.
const READ_TIMEOUT_SECONDS: f64 = 30.0;
const PROBLEMS_SHOWN: u32 = 200;
/// A change that is no wider is a caret's blink, and is not worth a read of the tree.
const CARET_PIXELS: u32 = 3;

/// Dropping it ends its threads and their connections, and the probe then removes its hooks.
pub struct Feed(Progress);

struct PictureReader {
    view: Arc<View>,
    cx: Context,
    outline_wanted: SyncSender<()>,
    pace: RateLimiter,
    shown: Vec<(Window, Image)>,
}

impl Feed {
    pub fn start(view: &Arc<View>) -> Self {
        let progress = Progress::default();
        let cx = view.context(Access::Read, progress.clone());
        let (outline_wanted, wanted) = mpsc::sync_channel(1);
        let pace = RateLimiter::one_part_in(4, Instant::now());
        let pictures = PictureReader {
            view: view.clone(),
            cx: cx.clone(),
            outline_wanted,
            pace,
            shown: Vec::new(),
        };
        thread::spawn(move || pictures.run());
        let view = view.clone();
        thread::spawn(move || follow_outline(&view, cx, &wanted));
        Self(progress)
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl PictureReader {
    /// Connects again after any failure, since the app may be restarting or only busy.
    fn run(mut self) {
        while let Err(error) = self.follow()
            && self.cx.host.progress.check().is_ok()
        {
            let error = self.cx.with_stack(error);
            let trouble = [vec![error.message], error.details.lines].concat();
            self.view
                .model
                .send_if_modified(|model| model.change_status(|status| status.trouble = trouble));
            _ = self.cx.host.progress.sleep(RETRY_AFTER);
        }
    }

    fn follow(&mut self) -> Result<()> {
        let mut app = self.cx.app()?;
        let (mut events, mut changes) = (0, None);
        loop {
            app.set_deadline(LONGEST_WATCH);
            let mut watched = app.call(WatchCall { after: events })?;
            let delay = self.pace.delay(Instant::now());
            if !delay.is_zero() {
                app.progress().sleep(delay)?;
                watched = app.call(WatchCall { after: 0 })?;
            }
            events = watched.events;

            app.reset_deadline();
            let started = Instant::now();
            let (looks_different, trouble) = self.read_windows(&mut app)?;
            self.pace.record(started, started.elapsed());
            let windows = self.shown.iter().map(|(window, _)| window.clone()).collect();
            let welcome = app.welcome();
            self.view.model.send_if_modified(|model| {
                model.set_windows(windows)
                    | model.change_status(|status| {
                        status.session.clone_from(&self.view.session.name);
                        status.framework = welcome.framework_label();
                        (status.access, status.trouble) = (watched.access, trouble);
                    })
            });
            if changes.replace(watched.changes) != changes || looks_different {
                _ = self.outline_wanted.try_send(());
            }
        }
    }

    /// Returns whether more than a caret has changed, and what could not be drawn.
    fn read_windows(&mut self, app: &mut App) -> Result<(bool, Vec<String>)> {
        let list = app.call(xamine_protocol::WindowsCall {})?;
        let mut trouble = Vec::from_iter(busy_note(list.busy_threads));
        let (mut shown, mut looks_different) = (Vec::new(), false);
        for info in list.windows.into_iter().filter(|window| window.visible) {
            let scene = match app.picture_now(info.id) {
                Ok(scene) => scene,
                Err(error) if error.code == ErrorCode::StaleRef => continue,
                Err(error) if error.code == ErrorCode::ElementNotRenderable => {
                    trouble.push(format!("{}: {}", title_of(&info), error.message));
                    continue;
                }
                Err(error) => return Err(error),
            };
            let before = self.shown.iter().find(|(window, _)| window.id.0 == info.id);
            let width = before.map_or(u32::MAX, |(_, image)| image.changed_width(&scene.image));
            looks_different |= width > CARET_PIXELS;
            let picture = match before.filter(|_| width == 0) {
                Some((window, _)) => window.picture.clone(),
                None => Some(data_url(&scene.image)?.into()),
            };
            let window = Window {
                id: Ref(info.id),
                title: title_of(&info).to_owned(),
                is_blocked: info.blocked_by.is_some(),
                bounds: scene.bounds,
                picture,
            };
            shown.push((window, scene.image));
        }
        looks_different |= shown.len() != self.shown.len();
        self.shown = shown;
        Ok((looks_different, trouble))
    }
}

fn title_of(window: &WindowInfo) -> &str {
    if window.title.is_empty() { &window.type_name } else { &window.title }
}

fn data_url(image: &Image) -> Result<String> {
    Ok(format!("data:image/png;base64,{}", STANDARD.encode(image.to_png()?)))
}

fn follow_outline(view: &View, mut cx: Context, wanted: &Receiver<()>) {
    cx.options.timeout = Some(READ_TIMEOUT_SECONDS);
    cx.options.budget = Some(u32::MAX);
    let mut pace = RateLimiter::one_part_in(10, Instant::now());
    let mut has_failed = false;
    // After a failure it reads again, whether or not the app changes.
    while (has_failed || wanted.recv().is_ok())
        && cx
            .host
            .progress
            .sleep(if has_failed { RETRY_AFTER } else { pace.delay(Instant::now()) })
            .is_ok()
    {
        _ = wanted.try_recv();
        let started = Instant::now();
        let trouble = read_outline(view, &cx).err().map(|error| error.message);
        has_failed = trouble.is_some();
        if !has_failed {
            pace.record(started, started.elapsed());
        }
        if cx.host.progress.check().is_ok() {
            view.model.send_if_modified(|model| {
                model.change_status(|status| status.outline_trouble = trouble)
            });
        }
    }
}

fn read_outline(view: &View, cx: &Context) -> Result<()> {
    let tree = Arc::new(cx.app()?.screen()?);
    let rows = rows_of(&Outline::of(&tree));
    *locked(&view.tree) = Some(tree);
    view.model.send_if_modified(|model| model.set_rows(rows));

    let problems = cx.report(Problems { limit: PROBLEMS_SHOWN, ..Default::default() })?.page.items;
    let rows = problems.into_iter().map(|problem| ProblemRow {
        severity: problem.severity,
        rule: problem.rule,
        element: problem.element,
        label: element_label(
            problem.element_type.as_deref(),
            problem.element_name.as_deref(),
            None,
        ),
        message: problem.message,
        source: problem.source.map(|source| source.to_string()),
        count: problem.count,
    });
    view.model.send_if_modified(|model| model.set_problems(rows.collect()));
    Ok(())
}
