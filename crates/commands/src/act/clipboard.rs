use schemars::JsonSchema;
use xamine_base::text::quote_short;
use xamine_driver::action::{ActionReport, ActionResult, Driver, Needs, Stop};
use xamine_protocol::{ClipboardCall, ClipboardReply, MethodName, REDACTED};
use xamine_tree::Action;

use super::{ActionOptions, drive, wait_until_ready};
use crate::prelude::*;

const CHARS_SHOWN: usize = 2000;

/// Read the app's clipboard, or put a text on it.
///
/// On your own desktop this is your clipboard, so even reading needs input access. A secret of the app is not
/// shown. A text that is pasted into a password box becomes a secret in the journal too.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Clipboard {
    /// An empty text clears it
    pub text: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum ClipboardResult {
    Set(Box<ActionReport>),
    Read(Contents),
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "ClipboardContents")]
pub struct Contents {
    pub text: Option<String>,
    pub redacted: bool,
    /// The text is only the first million characters.
    pub cut: bool,
    pub formats: Vec<String>,
}

impl Command for Clipboard {
    const NAME: &str = "clipboard";
    const GROUP: Group = Group::Act;
    type Output = ClipboardResult;

    fn run(self, cx: &Context) -> Result<ClipboardResult> {
        let Some(text) = &self.text else { return read(&mut cx.app()?).map(ClipboardResult::Read) };
        let verb =
            if text.is_empty() { "cleared the clipboard of" } else { "set the clipboard of" };
        let report = drive(cx, &self, &ActionOptions::default(), verb, |driver| set(driver, text))?;
        let action =
            if report.target.is_some() { report.action } else { format!("{verb} the app") };
        Ok(ClipboardResult::Set(Box::new(ActionReport { action, beyond_outline: None, ..report })))
    }

    fn changes_app(&self) -> bool {
        self.text.is_some()
    }

    fn arguments(&self) -> Arguments {
        self.text.iter().fold(Arguments::default(), |arguments, text| arguments.input("text", text))
    }
}

fn read(app: &mut App) -> Result<Contents> {
    app.require(MethodName::Clipboard, "do this")?;
    let ClipboardReply { text, is_cut, is_secret, formats, .. } =
        app.call(ClipboardCall::default())?;
    let text = if is_secret { Some(REDACTED.to_owned()) } else { text };
    Ok(Contents { text, redacted: is_secret, cut: is_cut, formats })
}

fn set(driver: &mut Driver, text: &str) -> ActionResult {
    driver.app.require(MethodName::Clipboard, "do this")?;
    // The report needs a window to start from, and an app that has only a tray icon gets none.
    let window = match driver.target_or_window(None) {
        Ok(window) => {
            let needs = Needs { enabled: false, ..Needs::to(Action::Hover).anywhere() };
            Some(wait_until_ready(driver, &window, needs)?.found)
        }
        Err(error) if error.code == ErrorCode::NodeNotFound => None,
        Err(error) => return Err(error.into()),
    };
    if driver.app.options.rules.is_dry_run {
        return Err(Stop::BeforeInput);
    }
    let reply = driver.app.call(ClipboardCall { text: Some(text.to_owned()) })?;
    driver.report.dispatched = Dispatched::Yes;
    if !reply.is_entered {
        return Err(error!(OutcomeNotReached, "the clipboard did not keep the text")
            .hint("another program may have replaced it; on a bare X server, Avalonia 11 has no clipboard")
            .into());
    }
    if !driver.app.session().run().has_private_display() {
        let note = "this is the desktop's clipboard, and what it held is gone";
        driver.report.notes.push(note.to_owned());
    }
    Ok(window.map_or(Ok(()), |window| driver.settle(&window))?)
}

impl Report for ClipboardResult {
    fn schema(generator: &mut schemars::SchemaGenerator) -> Option<schemars::Schema> {
        Some(generator.subschema_for::<Contents>())
    }

    fn lines(&self) -> Vec<String> {
        let Contents { text, redacted, formats, .. } = match self {
            Self::Set(report) => return report.lines(),
            Self::Read(contents) => contents,
        };
        match text.as_deref().filter(|text| !text.is_empty()) {
            Some(text) if *redacted => vec![format!("{text}: the clipboard holds a secret")],
            Some(text) => {
                let length = text.chars().count();
                let more = (length > CHARS_SHOWN)
                    .then(|| format!("... --json has {}", count(length, "character")));
                chain([quote_short(text, CHARS_SHOWN)], more).collect()
            }
            None if text.is_some() || formats.is_empty() => {
                vec!["the clipboard is empty".to_owned()]
            }
            None => {
                let names = formats.iter().map(|name| quote_short(name, 60)).join(", ");
                vec![format!("the clipboard has no text; it holds {names}")]
            }
        }
    }

    fn failure(&self) -> Option<Error> {
        match self {
            Self::Set(report) => report.failure.clone(),
            Self::Read(_) => None,
        }
    }
}
