use xamine_protocol::ResetCall;

use super::{
    change::Change,
    evidence::{self, Evidence, WindowCapture},
};
use crate::prelude::*;

/// Undo one change of `set`, or all, in any order.
///
/// What gave the value before gives it again: a binding follows its source, and a style its theme.
/// `close` undoes all changes too.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Reset {
    /// Such as c1
    #[arg(required_unless_present = "all", value_parser = number)]
    pub change: Option<ChangeNumber>,
    /// Every change
    #[arg(long, conflicts_with = "change")]
    pub all: bool,
    /// Save pictures, trees and a page of before and after in this folder
    #[arg(long, value_name = "FOLDER")]
    pub evidence: Option<PathBuf>,
    /// How far a colour channel may differ in the evidence's diff
    #[arg(long, default_value_t = 0, between = 0u32..=255)]
    pub tolerance: u32,
}

#[derive(Debug, Clone, Copy)]
pub struct ChangeNumber(pub u32);

pub fn number(text: &str) -> Result<ChangeNumber, &'static str> {
    text.strip_prefix('c')
        .and_then(|digits| digits.parse().ok())
        .map(ChangeNumber)
        .ok_or("expected a change such as c1")
}

#[derive(Serialize)]
pub struct ResetResult {
    pub changes: Vec<Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
}

impl Command for Reset {
    const NAME: &str = "reset";
    const GROUP: Group = Group::Experiment;
    type Output = ResetResult;

    fn run(self, cx: &Context) -> Result<ResetResult> {
        let mut app = cx.app()?;
        super::lock_if_mutable(&mut app)?;
        self.evidence.as_deref().map(evidence::prepare).transpose()?;
        let capture = |app: &mut App| {
            let window = app.front_window().and_then(|window| app.element(window.id))?;
            WindowCapture::of(app, window.element())
        };
        let before = self.evidence.as_ref().map(|_| capture(&mut app)).transpose()?;
        let call = ResetCall { change: self.change.map(|number| number.0) };
        let undone = app.call(call).map_err(|error| match error.code {
            ErrorCode::InvalidArgument => error.hint("xamine changes"),
            _ => error,
        })?;
        app.settle_after_change()?;
        let evidence = self.evidence.zip(before).map(|(folder, before)| {
            Evidence::save(&folder, None, [&before, &capture(&mut app)?], self.tolerance as u8)
        });
        let evidence = evidence.transpose()?;
        let locations = app.locations();
        Ok(ResetResult {
            evidence,
            changes: undone.changes.iter().map(|fact| Change::new(fact, &locations)).collect(),
        })
    }

    fn paths(&mut self) -> Vec<PathArgument<'_>> {
        vec![PathRole::UnredactedOutput.of("evidence", &mut self.evidence)]
    }
}

impl Report for ResetResult {
    fn lines(&self) -> Vec<String> {
        let line = |change: &Change| {
            let id = change.id.as_deref().unwrap_or_default();
            format!("reset {id} {} {}", change.element(), change.what())
        };
        let mut lines: Vec<_> = self.changes.iter().map(line).collect();
        if lines.is_empty() {
            lines.push("nothing to reset".to_owned());
        }
        lines.extend(self.evidence.iter().flat_map(Evidence::lines));
        lines
    }
}
