use xamine_base::text::quote;
use xamine_driver::Location;
use xamine_image::Image;
use xamine_protocol::Rect;
use xamine_session::{
    Session,
    view::{Note, NotedElement, ViewFolder},
};
use xamine_tree::Ref;

use crate::prelude::*;

const DEFAULT_WAIT: Duration = Duration::from_secs(300);
/// More crops than this are only named, since each costs as much as a page of text.
const CROPS_ATTACHED: usize = 4;

/// Get the notes that a person has left in `view`, each with its ref, selector, file:line and a crop.
///
/// Each note is returned once. --wait waits for 300 s, or for --timeout.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Picked {
    /// Wait until there is a new note
    #[arg(long)]
    pub wait: bool,
    /// The notes that were already returned too
    #[arg(long)]
    pub all: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PickedNotes {
    pub notes: Vec<PickedNote>,
    pub is_view_running: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PickedNote {
    pub number: u32,
    pub text: String,
    pub elements: Vec<PickedElement>,
    /// The area that was dragged, in its window's coordinates.
    pub region: Option<Rect>,
    pub crop: Option<PathBuf>,
    /// The app has restarted since, so only the selectors still hold.
    pub refs_are_stale: bool,
    #[serde(skip)]
    image: Option<Image>,
}

#[derive(Serialize)]
pub struct PickedElement {
    #[serde(rename = "ref")]
    pub id: Ref,
    pub element: String,
    pub selector: Option<String>,
    pub source: Option<Location>,
}

impl Command for Picked {
    const NAME: &str = "picked";
    const GROUP: Group = Group::Sessions;
    type Output = PickedNotes;

    fn run(self, cx: &Context) -> Result<PickedNotes> {
        let session = cx.store()?.choose_or_last(cx.session_name().as_deref())?;
        let folder = ViewFolder::of(&session);
        let unread = if self.wait { wait(cx, &folder)? } else { folder.take_unread_notes()? };
        let notes = if self.all { folder.notes()? } else { unread };
        Ok(PickedNotes {
            notes: notes.into_iter().map(|note| PickedNote::new(note, &folder, &session)).collect(),
            is_view_running: folder.server().is_some(),
        })
    }
}

fn wait(cx: &Context, folder: &ViewFolder) -> Result<Vec<Note>> {
    let limit = cx.timeout_or(DEFAULT_WAIT);
    let notes = cx.host.progress.wait_for(limit, || {
        let notes = folder.take_unread_notes()?;
        if notes.is_empty() && folder.server().is_none() {
            return Err(error!(OutcomeNotReached, "no view is running, so no note can come")
                .hint("xamine view"));
        }
        Ok(Some(notes).filter(|notes| !notes.is_empty()))
    })?;
    notes.ok_or_else(|| {
        error!(WaitTimedOut, "no note came in {} s", limit.as_secs_f64())
            .hint("wait again, or with a longer --timeout")
    })
}

fn read_crop(path: &Path) -> Result<Image> {
    let raster = xamine_visual::PngFile::read(path)?.raster()?;
    raster.cropped(raster.bounds())
}

impl PickedNote {
    fn new(note: Note, folder: &ViewFolder, session: &Session) -> Self {
        let crop = Some(folder.crop_path(note.number)).filter(|path| path.exists());
        Self {
            number: note.number,
            text: note.text,
            elements: note.elements.into_iter().map(PickedElement::from).collect(),
            region: note.region,
            image: crop.as_deref().and_then(|path| read_crop(path).ok()),
            crop,
            refs_are_stale: note.app != session.run().process(),
        }
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!("note {}: {}", self.number, quote(&self.text))];
        lines.extend(self.region.map(|region| format!("  region {region}")));
        for PickedElement { element, selector, source, .. } in &self.elements {
            let selector = prefixed("  selector: ", selector.as_ref());
            lines.push(format!("  {element}{}{selector}", prefixed("  ", source.as_ref())));
        }
        if self.refs_are_stale {
            lines.push("  the app has restarted since, so use the selectors".to_owned());
        }
        lines.push(match &self.crop {
            Some(path) => format!("  crop: {}", path.display()),
            None => "  no crop: none of it was in view".to_owned(),
        });
        lines
    }
}

impl From<NotedElement> for PickedElement {
    fn from(noted: NotedElement) -> Self {
        let source = noted.source.map(|source| Location {
            file: paths::shown(&source.file),
            line: source.line,
            column: source.column,
            inherited: source.inherited,
            stale: false,
        });
        Self { id: Ref(noted.id), element: noted.brief, selector: noted.selector, source }
    }
}

impl Report for PickedNotes {
    fn lines(&self) -> Vec<String> {
        match (self.notes.is_empty(), self.is_view_running) {
            (true, true) => vec!["no new notes; --wait waits for one".to_owned()],
            (true, false) => vec!["no new notes, and no view is running: xamine view".to_owned()],
            (false, _) => self.notes.iter().flat_map(PickedNote::lines).collect(),
        }
    }

    fn images(&self) -> Vec<&Image> {
        self.notes.iter().filter_map(|note| note.image.as_ref()).take(CROPS_ATTACHED).collect()
    }
}
