//! Mutations and their evidence.

use std::path::{Path, PathBuf};

use xamine_base::{Error, Result, paths};
use xamine_protocol::{ChangeStatus, Subject};
use xamine_report::file_address;
use xamine_session::CommandLine;

use super::{
    envelope::{AgentReview, Failure, Outcome},
    fields::Fields,
    scope::{Node, node_id},
    trees::summary,
};
use crate::compat::{
    native::{Native, value_of},
    operation::{OneOf, Switch},
    records::{Change, Inspection},
};

pub const OPERATIONS: &[&str] = &[
    "noop",
    "set_property",
    "add_class",
    "remove_class",
    "toggle_class",
    "set_resource",
    "remove_resource",
    "reset_mutation",
    "reset_all",
];

#[derive(clap::Args)]
pub struct Mutation {
    #[command(flatten)]
    node: Node,
    /// What to do
    #[arg(long, one_of = OPERATIONS)]
    operation: String,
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
pub struct Evidence {
    #[command(flatten)]
    mutation: Mutation,
    /// The folder for the files
    #[arg(long = "out-dir")]
    artifact_directory: PathBuf,
    /// Not needed: the trees are saved whole
    #[arg(long)]
    max_depth: Option<u32>,
    /// False to leave the difference out of the answer
    #[arg(long = "diff", switch = "true")]
    include_diff: Option<bool>,
    /// How far a colour channel may differ
    #[arg(long)]
    tolerance: Option<u32>,
}

fn needed<'v>(name: &str, value: &'v Option<String>) -> Result<&'v str> {
    value.as_deref().ok_or_else(|| {
        Error::invalid_argument(format!("this operation needs {name}")).hint(format!("give {name}"))
    })
}

pub fn address(path: &Path) -> Result<Fields> {
    let path = paths::absolute(path)?.display().to_string();
    Ok(Fields::new()
        .with("reviewUrl", file_address(path.as_ref()))
        .with("artifactPath", path)
        .with("format", "html"))
}

impl Mutation {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        self.node.answer(native, |native| Ok(self.apply(native, self.line()?)?.0))
    }

    fn line(&self) -> Result<CommandLine> {
        let set = |name: &str| self.node.line("set").with("property", [name]);
        let class = |value| {
            Ok(set(&format!(".{}", needed("className", &self.class_name)?)).with("value", [value]))
        };
        let resource = || {
            needed("resourceKey", &self.resource_key)
                .map(|key| set(key).flag("resource", true).flag("local", true))
        };
        match self.operation.as_str() {
            "set_property" => Ok(set(needed("propertyName", &self.property_name)?)
                .with("value", [needed("value", &self.value)?])),
            "add_class" => class("on"),
            "remove_class" => class("off"),
            "toggle_class" => class("toggle"),
            "set_resource" => Ok(resource()?.with("value", [needed("value", &self.value)?])),
            "remove_resource" => Ok(resource()?.flag("remove", true)),
            "reset_mutation" => {
                Ok(CommandLine::of("reset")
                    .with("change", [needed("mutationId", &self.mutation_id)?]))
            }
            "reset_all" => Ok(CommandLine::of("reset").flag("all", true)),
            _ => Ok(set("Opacity").with("value", ["1"]).flag("dry_run", true)),
        }
    }

    /// With our own result, which a refusal lacks.
    fn apply(&self, native: &Native, line: CommandLine) -> Result<(Outcome, Option<Fields>)> {
        let reply = native.reply(line)?;
        let own: Option<Fields> = value_of(&reply).ok();
        let change: Option<Change> =
            own.as_ref().map(|own| own.get("change")).transpose()?.flatten();
        let undone: Vec<Change> =
            own.as_ref().map(|own| own.list("changes")).transpose()?.unwrap_or_default();
        let failure = reply.error.map(Failure::from);
        let status = match &failure {
            Some(failure) if own.is_none() && failure.code.starts_with("unsupported") => {
                "unsupported"
            }
            Some(_) if own.is_none() => "rejected",
            _ if self.operation == "noop" => "no_op",
            _ => "applied",
        };
        let made = change.as_ref().filter(|change| change.id.is_some());
        let answer = Fields::new()
            .with("requestId", &self.request_id)
            .with("sessionId", &self.node.window.session.session_id)
            .with("topLevelId", &self.node.window.top_level_id)
            .with(
                "mutationId",
                made.and_then(|change| change.id.as_ref()).or(self.mutation_id.as_ref()),
            )
            .with("operation", &self.operation)
            .with("status", status)
            .with("applied", status == "applied")
            .with("target", change.as_ref().map(|change| self.node.target(&change.element)))
            .with("metadata", made.map(entry))
            .with("resetMutationIds", Vec::from_iter(undone.iter().map(|change| &change.id)))
            .with("diagnostics", Vec::from_iter(&failure));
        Ok((Outcome::from(answer).failed(failure), own))
    }
}

impl Evidence {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        let node = &self.mutation.node;
        node.answer(native, |native| {
            let folder = paths::absolute(&self.artifact_directory)?;
            let look = || {
                let own: Inspection = native.read(node.line("inspect"))?;
                summary(&node.window, &node.kind.tree_kind, &own.element, &own.details)
            };
            let before = look()?;
            let line = self
                .mutation
                .line()?
                .with("evidence", [folder.display()])
                .with("tolerance", self.tolerance);
            let (mut outcome, own) = self.mutation.apply(native, line)?;
            let mutation = outcome.value.take().unwrap_or_default();
            let status = mutation.text("status").unwrap_or_default();
            let answer =
                Fields::new().with("requestId", &self.mutation.request_id).with("status", &status);
            let answer = answer
                .with("mutation", mutation)
                .with("beforeTarget", before)
                .with("afterTarget", look().ok());
            let answer = answer.with("diagnostics", Vec::from_iter(&outcome.error));
            let evidence: Option<Fields> =
                own.map(|own| own.get("evidence")).transpose()?.flatten();
            outcome.value = Some(match evidence {
                Some(evidence) => answer.and(self.files(&folder, evidence, status)?),
                None => answer,
            });
            Ok(outcome)
        })
    }

    fn files(&self, folder: &Path, evidence: Fields, status: String) -> Result<Fields> {
        let page = address(&evidence.get::<PathBuf>("page")?)?;
        let line = format!("{} on {}", self.mutation.operation, self.mutation.node.node_id);
        let review = AgentReview {
            headline: format!("{line}: {status}"),
            status,
            mutations: vec![line],
            artifact_paths: evidence.list("files")?,
            preview_urls: Vec::from_iter(page.text("reviewUrl")),
            ..Default::default()
        };
        let diff = evidence.without(&["page", "files"]).with("diffPath", folder.join("diff.png"));
        Ok(Fields::new()
            .with("artifactDirectory", folder)
            .with("beforeScreenshotPath", folder.join("before.png"))
            .with("afterScreenshotPath", folder.join("after.png"))
            .with("beforeVisualTreePath", folder.join("before.json"))
            .with("afterVisualTreePath", folder.join("after.json"))
            .with("diff", (self.include_diff != Some(false)).then_some(diff))
            .with("reviewArtifact", page)
            .with("agentReview", review))
    }
}

pub fn entry(change: &Change) -> Fields {
    let member = match change.subject {
        Subject::Property => "propertyName",
        Subject::Class => "className",
        Subject::Resource => "resourceKey",
    };
    Fields::new()
        .with("mutationId", &change.id)
        .with("status", change.status)
        .with("active", change.status != ChangeStatus::Reset)
        .with("nodeId", node_id("visual", &change.element))
        .with("nodeType", &change.element_type)
        .with("name", &change.element_name)
        .with(member, change.name.trim_start_matches('.'))
        .with("originalValue", &change.before)
        .with("effectiveValue", &change.after)
}
