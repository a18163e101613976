//! A command's result, in the forms that front ends pass on.

use std::any::Any;

use schemars::{Schema, SchemaGenerator};
use serde::{Serializer, ser::Error as _};
use serde_json::value::{RawValue, to_raw_value};
use xamine_base::text::one_line;
use xamine_image::Image;
use xamine_session::{Handover, Store};

use crate::prelude::*;

/// Room for the line that says what was left out.
pub const FOOTER_CHARS: usize = 250;

/// A command's result. Its fields are the JSON, and `lines` is the text.
pub trait Report: ToJson + Any {
    fn lines(&self) -> Vec<String>;

    /// Describes its JSON, if `Xamine.Testing` is to have a class for it.
    fn schema(_: &mut SchemaGenerator) -> Option<Schema>
    where
        Self: Sized,
    {
        None
    }

    fn images(&self) -> Vec<&Image> {
        Vec::new()
    }

    /// The exact bytes that a pipe gets in place of the text.
    fn bytes(&self) -> Option<&[u8]> {
        None
    }

    /// The command ran and has a result, but did not achieve what was asked.
    fn failure(&self) -> Option<Error> {
        None
    }
}

/// A result or an error, for a caller that does not know the command's type.
pub struct Reply {
    report: Option<Box<dyn Report>>,
    pub error: Option<Error>,
    /// The app has gone on in a new process, which no earlier reply has said.
    pub(crate) handover: Option<Handover>,
}

/// The part of `Serialize` that works on a report in a box.
pub trait ToJson {
    fn to_json(&self) -> serde_json::Result<Box<RawValue>>;
}

impl<T: Serialize> ToJson for T {
    fn to_json(&self) -> serde_json::Result<Box<RawValue>> {
        to_raw_value(self)
    }
}

impl Reply {
    pub fn new(report: impl Report) -> Self {
        Self { error: report.failure(), report: Some(Box::new(report)), handover: None }
    }

    pub fn failed(error: Error) -> Self {
        Self { report: None, error: Some(error), handover: None }
    }

    pub fn lines(&self) -> Vec<String> {
        let lines = self.report.as_deref().map(Report::lines).unwrap_or_default();
        self.handover.iter().map(Handover::to_string).chain(lines).collect()
    }

    /// Returns the result, if it is of this type.
    pub fn output<R: Report>(&self) -> Option<&R> {
        (self.report.as_deref()? as &dyn Any).downcast_ref()
    }

    pub fn value(&self) -> Option<Box<RawValue>> {
        self.report.as_ref()?.to_json().ok()
    }

    pub fn images(&self) -> Vec<&Image> {
        self.report.as_deref().map(Report::images).unwrap_or_default()
    }

    /// These bytes are for a pipe or a file, and are not safe for a terminal.
    pub fn bytes(&self) -> Option<&[u8]> {
        self.report.as_ref()?.bytes()
    }

    /// Returns text that is safe for a terminal. Past the budget, the whole text is saved to a file.
    pub fn text(&self, budget: usize) -> String {
        let whole: String = self.lines().iter().map(|line| one_line(line) + "\n").collect();
        let Some((kept, lines_left)) = cut(&whole, budget) else { return whole };
        let rest = match save(&whole) {
            Ok(path) => format!("the whole is in {}", one_line(&path)),
            Err(_) => "raise --budget".to_owned(),
        };
        format!("{kept}\n... {} past the budget; {rest}\n", count(lines_left, "more line"))
    }

    pub fn json(&self) -> String {
        serde_json::to_string(self)
            .unwrap_or_else(|fault| Self::failed(Error::internal(fault)).json())
    }

    /// Returns text that is safe for a terminal.
    pub fn error_text(&self) -> Option<String> {
        let mut error = self.error.clone()?;
        let safe = |text: &str| one_line(&text.chars().take(2000).collect::<String>());
        error.message = safe(&error.message);
        for line in error.details.lines.iter_mut().chain(&mut error.details.next_action) {
            *line = safe(line);
        }
        Some(error.to_string())
    }
}

fn save(text: &str) -> Result<String> {
    let path = Store::output_path(None, "txt")?;
    files::write_atomically(&path, text.as_bytes())?;
    Ok(path.display().to_string())
}

/// Returns the lines that fit and the number that do not, or `None` when all fit.
fn cut(text: &str, budget: usize) -> Option<(&str, usize)> {
    text.chars().nth(budget)?;
    let (limit, _) = text.char_indices().nth(budget.saturating_sub(FOOTER_CHARS))?;
    let end = text[..limit].rfind('\n').unwrap_or(limit);
    Some((&text[..end], text[end..].trim_start_matches('\n').lines().count()))
}

/// The request was understood and got an answer, though not the one wanted.
fn was_handled(code: ErrorCode) -> bool {
    use ErrorCode::*;
    !matches!(
        code,
        InternalError
            | InvalidArgument
            | InvalidSelector
            | InvalidFile
            | SessionNotFound
            | AmbiguousSession
            | AppExited
            | Unauthorized
            | ProtocolMismatch
            | IoError
            | Cancelled
    )
}

/// A reply is written as the JSON envelope.
impl Serialize for Reply {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Envelope<'a> {
            success: bool,
            transport_success: bool,
            value: Option<Box<RawValue>>,
            error: Option<&'a Error>,
            #[serde(skip_serializing_if = "Option::is_none")]
            handover: Option<&'a Handover>,
        }
        let value = self.report.as_deref().map(ToJson::to_json);
        let value = value.transpose().map_err(S::Error::custom)?;
        let error = self.error.as_ref();
        let transport_success =
            value.is_some() || error.is_some_and(|error| was_handled(error.code));
        let handover = self.handover.as_ref();
        Envelope { success: error.is_none(), transport_success, value, error, handover }
            .serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_cut_keeps_a_start_within_the_budget(text in "([aé😀]{1,300}\n){0,6}", budget in 500usize..900) {
            match cut(&text, budget) {
                None => prop_assert!(text.chars().count() <= budget),
                Some((kept, left)) => prop_assert!(text.starts_with(kept) && kept.chars().count() + FOOTER_CHARS <= budget && left > 0),
            }
        }
    }
}
