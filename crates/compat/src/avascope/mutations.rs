//! Mutations and their evidence.

use xamine_commands::{
    experiment::{
        change::Change,
        evidence::Evidence,
        reset::{self, Reset},
        set::Set,
    },
    look::inspect::Inspect,
};
use xamine_protocol::{ChangeStatus, Subject, TreeKind};

use super::{
    envelope::{AgentReview, Failure, ToolResult},
    node::summary_of,
    scope::{NodeArgs, node_id},
};
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Serialize, strum::VariantArray)]
#[value(rename_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum MutationOperation {
    Noop,
    SetProperty,
    AddClass,
    RemoveClass,
    ToggleClass,
    SetResource,
    RemoveResource,
    ResetMutation,
    ResetAll,
}
xamine_base::display_as_json!(MutationOperation);

#[derive(clap::Args)]
pub struct MutationArgs {
    #[command(flatten)]
    node: NodeArgs,
    /// What to do
    #[arg(long, ignore_case = true)]
    operation: MutationOperation,
    /// For set_property
    #[arg(long = "property")]
    property_name: Option<String>,
    /// As in XAML
    #[arg(long, allow_hyphen_values = true)]
    value: Option<String>,
    /// Not needed: the value is read as the type of what it is for
    #[arg(long)]
    value_type: Option<String>,
    /// For the operations on classes
    #[arg(long = "class", alias = "class-name")]
    class_name: Option<String>,
    /// For the operations on resources
    #[arg(long)]
    resource_key: Option<String>,
    /// For reset_mutation
    #[arg(long)]
    mutation_id: Option<String>,
    /// Repeated in the answer
    #[arg(long)]
    request_id: Option<String>,
}

#[derive(clap::Args)]
pub struct EvidenceArgs {
    #[command(flatten)]
    mutation: MutationArgs,
    /// The folder for the files
    #[arg(long = "out-dir")]
    artifact_directory: PathBuf,
    /// Not needed: the trees are saved whole
    #[arg(long)]
    max_depth: Option<u32>,
    /// False to leave the difference out of the answer
    #[arg(long = "diff", switch())]
    include_diff: Option<bool>,
    /// How far a colour channel may differ
    #[arg(long, within = 0u32..=255)]
    tolerance: Option<u32>,
}

/// What came of a mutation, whether it was applied or refused.
#[derive(Default)]
struct Mutated {
    status: &'static str,
    change: Option<Change>,
    undone: Vec<Change>,
    evidence: Option<Evidence>,
    failure: Option<Failure>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReviewArtifact {
    pub review_url: String,
    artifact_path: PathBuf,
    format: &'static str,
}

pub fn mutate(args: MutationArgs, cx: &Context) -> Result<ToolResult> {
    args.node.run(cx, |cx| {
        let mutated = args.apply(cx, None, 0)?;
        ToolResult::with_failure(args.answer(&mutated), mutated.failure.clone())
    })
}

pub fn mutate_with_evidence(args: EvidenceArgs, cx: &Context) -> Result<ToolResult> {
    let (mutation, node) = (&args.mutation, &args.mutation.node);
    node.run(cx, |cx| {
        let folder = paths::absolute(&args.artifact_directory)?;
        let summarize = || -> Result<_> {
            let found = cx.call(Inspect::new(node.selector()?))?;
            Ok(answer!(Summary {
                #[serde(flatten)]
                summary: summary_of(node.tree_kind, &found),
                target: node.target(found.element.id),
            }))
        };
        let before_target = summarize()?;
        let mutated = mutation.apply(cx, Some(folder.clone()), args.tolerance.unwrap_or(0))?;
        let files = mutated.evidence.as_ref().map(|it| args.files(&folder, it, mutated.status));
        let answer = answer!(MutationEvidence {
            request_id: &mutation.request_id,
            status: mutated.status,
            mutation: mutation.answer(&mutated),
            before_target,
            after_target: summarize().ok(),
            diagnostics: mutated.failure.as_slice(),
            #[serde(flatten)]
            files: files.transpose()?,
        });
        ToolResult::with_failure(answer, mutated.failure.clone())
    })
}

impl MutationArgs {
    /// Fails only for wrong arguments. A refusal by the app is part of the result.
    fn apply(&self, cx: &Context, evidence: Option<PathBuf>, tolerance: u32) -> Result<Mutated> {
        use MutationOperation::*;
        let status = if self.operation == Noop { "no_op" } else { "applied" };
        let applied = Mutated { status, ..Default::default() };
        let result = if matches!(self.operation, ResetMutation | ResetAll) {
            let undone = cx.call(Reset { evidence, tolerance, ..self.reset()? });
            undone.map(|it| Mutated { undone: it.changes, evidence: it.evidence, ..applied })
        } else {
            cx.report(Set { evidence, tolerance, ..self.set()? }).map(|tried| Mutated {
                change: Some(tried.change),
                evidence: tried.evidence,
                failure: tried.failure.map(Failure::from),
                ..applied
            })
        };
        Ok(result.unwrap_or_else(|error| {
            let status = match error.code {
                ErrorCode::UnsupportedAction | ErrorCode::UnsupportedPropertyType => "unsupported",
                _ => "rejected",
            };
            Mutated { status, failure: Some(error.into()), ..Default::default() }
        }))
    }

    fn reset(&self) -> Result<Reset> {
        if self.operation == MutationOperation::ResetAll {
            return Ok(Reset { all: true, ..Reset::default() });
        }
        let id = required("mutationId", &self.mutation_id)?;
        let change = reset::number(id).map_err(|expected| {
            error!(InvalidArgument, "invalid value '{id}' for mutationId").hint(expected)
        })?;
        Ok(Reset { change: Some(change), ..Reset::default() })
    }

    fn set(&self) -> Result<Set> {
        use MutationOperation::*;
        let class = || required("className", &self.class_name).map(|name| format!(".{name}"));
        let key = || required("resourceKey", &self.resource_key).map(str::to_owned);
        let value = || required("value", &self.value);
        let (property, value) = match self.operation {
            SetProperty => {
                (required("propertyName", &self.property_name)?.to_owned(), Some(value()?))
            }
            AddClass => (class()?, Some("on")),
            RemoveClass => (class()?, Some("off")),
            ToggleClass => (class()?, Some("toggle")),
            SetResource => (key()?, Some(value()?)),
            RemoveResource => (key()?, None),
            // Every element has this property, so the dry run checks only the node and the access.
            _ => ("Opacity".to_owned(), Some("1")),
        };
        let resource = matches!(self.operation, SetResource | RemoveResource);
        Ok(Set {
            value: value.map(str::to_owned),
            resource,
            local: resource,
            remove: self.operation == RemoveResource,
            dry_run: self.operation == Noop,
            ..Set::new(self.node.selector()?, property)
        })
    }

    fn answer(&self, mutated: &Mutated) -> impl Serialize {
        let made = mutated.change.as_ref().filter(|change| change.id.is_some());
        answer!(MutationResult {
            request_id: &self.request_id,
            #[serde(flatten)]
            ids: self.node.window.ids(),
            mutation_id: made.map_or(&self.mutation_id, |change| &change.id).clone(),
            operation: self.operation,
            status: mutated.status,
            applied: mutated.status == "applied",
            target: mutated.change.as_ref().map(|change| self.node.target(change.element)),
            metadata: made.map(entry),
            reset_mutation_ids: mutated.undone.iter().map(|change| &change.id).collect_vec(),
            diagnostics: mutated.failure.as_slice(),
        })
    }
}

impl EvidenceArgs {
    fn files(&self, folder: &Path, evidence: &Evidence, status: &str) -> Result<impl Serialize> {
        let page = ReviewArtifact::at(&evidence.page)?;
        let mutation = format!("{} on {}", self.mutation.operation, self.mutation.node.node_id);
        let agent_review = AgentReview {
            status: status.to_owned(),
            headline: format!("{mutation}: {status}"),
            mutations: vec![mutation],
            artifact_paths: evidence.files.all().into(),
            preview_urls: vec![page.review_url.clone()],
            ..Default::default()
        };
        Ok(answer!(Files {
            artifact_directory: folder,
            before_screenshot_path: &evidence.files.picture_before,
            after_screenshot_path: &evidence.files.picture_after,
            before_visual_tree_path: &evidence.files.tree_before,
            after_visual_tree_path: &evidence.files.tree_after,
            diff: (self.include_diff != Some(false)).then_some(answer!(Diff {
                changed_pixels: evidence.changed_pixels,
                changed_percent: evidence.changed_percent,
                changed_area: evidence.changed_area,
                diff_path: &evidence.files.difference,
            })),
            review_artifact: page,
            agent_review,
        }))
    }
}

impl ReviewArtifact {
    pub fn at(page: &Path) -> Result<Self> {
        let artifact_path = paths::absolute(page)?;
        let review_url = xamine_report::file_address(&artifact_path);
        Ok(Self { review_url, artifact_path, format: "html" })
    }
}

fn required<'v>(name: &str, value: &'v Option<String>) -> Result<&'v str> {
    value.as_deref().ok_or_else(|| {
        error!(InvalidArgument, "this operation needs {name}").hint(format!("give {name}"))
    })
}

pub fn entry(change: &Change) -> impl Serialize {
    let name_if =
        |subject| (change.subject == subject).then(|| change.name.trim_start_matches('.'));
    answer!(Mutation {
        mutation_id: &change.id,
        status: change.status,
        active: change.status != ChangeStatus::Reset,
        node_id: node_id(TreeKind::Visual, change.element),
        node_type: &change.element_type,
        name: &change.element_name,
        #[omit(Empty)]
        property_name: name_if(Subject::Property),
        #[omit(Empty)]
        class_name: name_if(Subject::Class),
        #[omit(Empty)]
        resource_key: name_if(Subject::Resource),
        original_value: &change.before,
        effective_value: &change.after,
    })
}
