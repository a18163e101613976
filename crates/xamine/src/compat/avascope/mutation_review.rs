//! The mutations so far, and the edits that would keep them.

use std::path::{Path, PathBuf};

use xamine_base::Result;
use xamine_protocol::ChangeStatus;
use xamine_session::CommandLine;

use super::{
    envelope::{AgentReview, Outcome},
    fields::Fields,
    mutations::{address, entry},
    scope::Session,
};
use crate::compat::{native::Native, records::Change};

#[derive(clap::Args)]
pub struct Review {
    #[command(flatten)]
    session: Session,
    /// Most mutations to list, the latest
    #[arg(long, default_value_t = 50)]
    max_results: u32,
    /// Write an HTML page
    #[arg(long = "out")]
    artifact_path: Option<PathBuf>,
    /// Repeated in sourceContext
    #[arg(long)]
    source_project: Option<String>,
    /// Named for a mutation whose own source is unknown
    #[arg(long)]
    source_view: Option<String>,
    /// Repeated in sourceContext
    #[arg(long)]
    source_app: Option<String>,
    /// Repeated in sourceContext
    #[arg(long)]
    source_profile: Option<String>,
}

impl Review {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        let line = CommandLine::of("changes").flag("all", true);
        let line = line.with("out", self.artifact_path.as_ref().map(|path| path.display()));
        Outcome::of(self.session.enter(native)?.reply(line)?, |own| {
            let (all, left_out): (Vec<Change>, Vec<String>) =
                (own.list("changes")?, own.list("leftOut")?);
            let latest = |changes: &[&Change]| {
                let older = changes.len().saturating_sub(self.max_results as usize);
                Vec::from_iter(changes[older..].iter().copied().map(entry))
            };
            let active: Vec<_> =
                all.iter().filter(|change| change.status != ChangeStatus::Reset).collect();
            let ids: Vec<_> = active.iter().filter_map(|change| change.id.clone()).collect();
            let handoff = Fields::new()
                .with("resetMutationOperation", "reset_mutation")
                .with("resetAllOperation", "reset_all");
            let given = [
                ("projectPath", &self.source_project),
                ("viewPath", &self.source_view),
                ("appXamlPath", &self.source_app),
                ("profileFilePath", &self.source_profile),
            ];
            let context = given.iter().any(|(_, path)| path.is_some()).then(|| {
                given.iter().fold(Fields::new(), |all, (name, path)| all.with(name, path))
            });
            let suggestions: Vec<_> =
                active.iter().map(|change| self.suggestion(change, &left_out)).collect();
            let page = self.artifact_path.as_deref().map(address).transpose()?;
            let review = AgentReview {
                status: if active.is_empty() { "clean" } else { "active_mutations" }.to_owned(),
                headline: format!("{} of {} mutations are active", active.len(), all.len()),
                mutations: ids.clone(),
                preview_urls: page.iter().filter_map(|page| page.text("reviewUrl")).collect(),
                ..Default::default()
            };
            Ok(Fields::new()
                .with("sessionId", &self.session.session_id)
                .with("historyCount", all.len())
                .with("activeMutationCount", active.len())
                .with("history", latest(&Vec::from_iter(&all)))
                .with("activeMutations", latest(&active))
                .with("resetHandoff", handoff.with("activeMutationIds", ids))
                .with("sourceContext", context)
                .with("sourceSuggestions", &suggestions)
                .with("sourceDiff", own.text("diff"))
                .with("reviewArtifact", page)
                .with(
                    "agentReview",
                    Fields::of(&review)?.with("sourceSuggestionCount", suggestions.len()),
                ))
        })
    }

    fn suggestion(&self, change: &Change, left_out: &[String]) -> Fields {
        let is_in_diff = change.id.as_ref().is_some_and(|id| !left_out.contains(id));
        let file = change.source.as_ref().map(|source| &source.file).or(self.source_view.as_ref());
        let exists = file.is_some_and(|file| Path::new(file).is_file());
        let action = format!(
            "set {} to {} in the XAML",
            change.name,
            change.after.as_deref().unwrap_or("nothing")
        );
        entry(change)
            .with("sourceTargetKind", change.subject)
            .with("suggestedFilePath", file)
            .with("line", change.source.as_ref().map(|source| source.line))
            .with("sourceFileStatus", if exists { "available" } else { "not_available" })
            .with("confidence", if is_in_diff { "high" } else { "low" })
            .with("suggestedMember", &change.name)
            .with("limitations", &change.notes)
            .with("suggestedAction", action)
    }
}
