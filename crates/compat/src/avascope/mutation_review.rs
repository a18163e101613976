//! The mutations so far, and the edits that would keep them.

use xamine_commands::experiment::{change::Change, changes::Changes};
use xamine_protocol::ChangeStatus;

use super::{
    envelope::{AgentReview, ToolResult},
    mutations::{ReviewArtifact, entry},
    scope::SessionArgs,
};
use crate::prelude::*;

#[derive(clap::Args)]
pub struct ReviewArgs {
    #[command(flatten)]
    session: SessionArgs,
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

pub fn review(args: ReviewArgs, cx: &Context) -> Result<ToolResult> {
    let changes = Changes { all: true, diff: false, out: args.artifact_path.clone() };
    let review = args.session.enter(cx)?.call(changes)?;
    let all = &review.changes;
    let active = all.iter().filter(|change| change.status != ChangeStatus::Reset).collect_vec();
    let active_ids = active.iter().filter_map(|change| change.id.clone()).collect_vec();
    let listed = args.max_results as usize;
    let sources = [&args.source_project, &args.source_view, &args.source_app, &args.source_profile];
    let page = args.artifact_path.as_deref().map(ReviewArtifact::at).transpose()?;
    ToolResult::of(answer!(MutationReview {
        session_id: &args.session.session_id,
        history_count: all.len(),
        active_mutation_count: active.len(),
        history: all.iter().tail(listed).map(entry).collect_vec(),
        active_mutations: active.iter().copied().tail(listed).map(entry).collect_vec(),
        reset_handoff: answer!(ResetHandoff {
            reset_mutation_operation: "reset_mutation",
            reset_all_operation: "reset_all",
            active_mutation_ids: &active_ids,
        }),
        source_context: sources.iter().any(|path| path.is_some()).then_some(answer!(
            SourceContext {
                project_path: &args.source_project,
                view_path: &args.source_view,
                app_xaml_path: &args.source_app,
                profile_file_path: &args.source_profile,
            }
        )),
        source_suggestions: active
            .iter()
            .map(|change| suggestion(change, &review.patch.left_out, args.source_view.as_ref()))
            .collect_vec(),
        source_diff: &review.patch.diff,
        review_artifact: &page,
        agent_review: answer!(Review {
            #[serde(flatten)]
            review: AgentReview {
                status: if active.is_empty() { "clean" } else { "active_mutations" }.to_owned(),
                headline: format!("{} of {} mutations are active", active.len(), all.len()),
                mutations: active_ids.clone(),
                preview_urls: page.iter().map(|page| page.review_url.clone()).collect(),
                ..Default::default()
            },
            source_suggestion_count: active.len(),
        }),
    }))
}

fn suggestion(change: &Change, left_out: &[String], view: Option<&String>) -> impl Serialize {
    let is_in_diff = change.id.as_ref().is_some_and(|id| !left_out.contains(id));
    let file = change.source.as_ref().map(|source| &source.file).or(view).cloned();
    let exists = file.as_ref().is_some_and(|file| Path::new(file).is_file());
    let value = change.after.as_deref().unwrap_or("nothing");
    answer!(SourceSuggestion {
        #[serde(flatten)]
        mutation: entry(change),
        source_target_kind: change.subject,
        suggested_file_path: file,
        line: change.source.as_ref().map(|source| source.line),
        source_file_status: if exists { "available" } else { "not_available" },
        confidence: if is_in_diff { "high" } else { "low" },
        suggested_member: &change.name,
        limitations: &change.notes,
        suggested_action: format!("set {} to {value} in the XAML", change.name),
    })
}
