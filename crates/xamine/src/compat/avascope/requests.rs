//! Request objects. `xamine run` reads each kind as it is, and only the answers differ.

use serde::{Deserialize, Serialize};
use xamine_base::Result;
use xamine_session::CommandLine;

use super::{
    budget::Items,
    envelope::{AgentReview, Failure, Outcome},
    fields::Fields,
    given::object_or_file,
    scope::{Folder, node_id, top_level_id},
};
use crate::compat::{
    native::{Native, value_of},
    records::{Ref, Summary},
};

#[derive(clap::Args)]
pub struct Request {
    /// As `xamine help workflows` describes it; on the command line, a file
    #[arg(long, value_name = "JSON")]
    request: String,
    #[command(flatten)]
    folder: Folder,
}

/// The keys of a request that its answer repeats, or that say where its sessions are.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Head {
    request_id: Option<String>,
    session_id: Option<String>,
    top_level_id: Option<String>,
    launch: Launch,
    pub audit_kinds: Vec<String>,
    #[serde(skip)]
    pub scope: Scope,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Launch {
    manifest_directory: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Scope {
    scope_node_id: Option<String>,
    scope_name: Option<String>,
    scope_automation_id: Option<String>,
    scope_source_path: Option<String>,
    scope_region: Option<xamine_protocol::Rect>,
    only_changed_nodes: Option<bool>,
}

#[derive(Deserialize)]
struct Mistake {
    place: String,
    message: String,
    hint: Option<String>,
}

/// One run, and what all its answers share.
struct Run {
    own: Fields,
    steps: Vec<Fields>,
    diagnostics: Vec<Failure>,
    head: Head,
}

impl Head {
    pub fn ids(&self) -> Fields {
        let ids = Fields::new().with("requestId", &self.request_id);
        ids.with("sessionId", &self.session_id).with("topLevelId", &self.top_level_id)
    }
}

impl Mistake {
    fn text(&self) -> String {
        format!("{}: {}", self.place, self.message)
    }
}

impl Request {
    /// What is wrong with a request is for the command that runs it to say.
    pub fn head(&self) -> Result<Head> {
        let (object, path) = object_or_file(&self.request);
        let bytes = xamine_document::given_or_read(object, path)?;
        let (head, scope) = (
            xamine_document::parse_with_recovery::<Head>(
                &bytes,
                path,
                xamine_document::Strictness::Strict,
            )
            .value,
            xamine_document::parse_with_recovery(&bytes, path, xamine_document::Strictness::Strict)
                .value,
        );
        Ok(Head { scope: scope.unwrap_or_default(), ..head.unwrap_or_default() })
    }

    pub fn enter(&self, native: &Native, head: &Head) -> Result<Native> {
        self.folder.enter(&native.in_folder(head.launch.manifest_directory.as_deref())?)
    }

    pub fn given_to(&self, line: CommandLine, file_argument: &str) -> CommandLine {
        let argument =
            if object_or_file(&self.request).0.is_some() { "inline" } else { file_argument };
        line.with(argument, [&self.request]).flag("lenient", true)
    }

    pub fn warnings(own: &Fields) -> Result<Vec<String>> {
        Ok(own.list("warnings")?.iter().map(Mistake::text).collect())
    }

    /// `answer` is given the steps that are to be inline.
    fn run(
        &self,
        native: &Native,
        answer: impl Fn(&Run, &[Fields]) -> Result<Fields>,
    ) -> Result<Outcome> {
        let head = self.head()?;
        let line = self.given_to(CommandLine::of("run"), "files").with("base", ["."]);
        let reply = self.enter(native, &head)?.reply(line)?;
        let own: Fields = value_of::<Fields>(&reply)?.list("runs")?.pop().unwrap_or_default();
        let invalid = own.list("mistakes")?.into_iter().map(|mistake: Mistake| {
            let hint = mistake.hint.as_deref().unwrap_or("correct the request");
            Failure::new("semantic_workflow_validation_failed", mistake.text(), hint)
        });
        let mut diagnostics: Vec<_> = invalid.collect();
        let steps = own.translated("steps", step)?;
        let failed = own
            .list::<Fields>("steps")?
            .into_iter()
            .filter(|step| step.text("status").is_some_and(|status| status == "failed"));
        let errors = failed.chain([own.clone()]).map(|own| own.get::<Option<Failure>>("error"));
        let first = errors.collect::<Result<Vec<_>>>()?.into_iter().flatten().next();
        diagnostics.extend(
            first.filter(|_| diagnostics.is_empty()).into_iter().chain(own.list("diagnostics")?),
        );
        let failure =
            reply.error.map(|error| diagnostics.first().cloned().unwrap_or_else(|| error.into()));
        let (folder, warnings) =
            (own.get::<Option<std::path::PathBuf>>("outputDirectory")?, Self::warnings(&own)?);
        let run = Run { own, steps, diagnostics, head };
        let items = Items {
            folder: folder.as_deref().filter(|folder| folder.is_dir()),
            ..Items::flat(run.steps.len())
        };
        let value = items.fit(|kept| answer(&run, &run.steps[..kept]))?;
        Ok(Outcome::from(value).failed(failure).warned(warnings))
    }

    pub fn workflow(self, native: &Native) -> Result<Outcome> {
        self.run(native, Run::workflow)
    }

    pub fn scenario(self, native: &Native) -> Result<Outcome> {
        self.run(native, |run, steps| {
            let top_levels = run.own.translated("topLevels", |own| {
                let id = top_level_id(&own.get("id")?);
                Ok(own.with("id", id))
            })?;
            let has_begun = run
                .own
                .text("failureStage")
                .is_none_or(|stage| ["workflow", "cleanup"].contains(&stage.as_str()));
            let is_attached = run.own.get::<Option<Fields>>("launch")?.is_none() && has_begun;
            let session = Fields::new().with("sessionId", run.own.text("sessionId"));
            let isolated = if run.own.get("isolated")? { "applied" } else { "not_applied" };
            Ok(run
                .shared()?
                .without(&["steps", "plan", "isolated"])
                .with("attach", is_attached.then_some(session))
                .with("topLevels", top_levels)
                .with("workflow", has_begun.then(|| run.workflow(steps)).transpose()?)
                .with(
                    "cleanup",
                    run.own.text("cleanup").map(|outcome| Fields::new().with("outcome", outcome)),
                )
                .with("isolatedStateStatus", isolated))
        })
    }

    pub fn pointer(self, native: &Native) -> Result<Outcome> {
        self.run(native, |run, steps| {
            run.workflow(&steps.iter().cloned().map(with_pointer).collect::<Result<Vec<_>>>()?)
        })
    }

    pub fn states(self, native: &Native) -> Result<Outcome> {
        self.run(native, |run, steps| {
            let result =
                steps.last().map(|step| step.get::<Option<Fields>>("result")).transpose()?;
            let matrix = result.flatten().unwrap_or_default();
            let entries = matrix.translated("states", |state| {
                let (files, why): (Vec<String>, _) =
                    (state.list("files")?, state.text("unsupported"));
                let diagnostic = why.as_ref().map(|why| {
                    Failure::new("pseudo_state_unsupported", why.clone(), "leave the state out")
                });
                let diff = state.get::<Option<u64>>("changedPixels")?.map(|changed| {
                    Fields::new().with("changedPixels", changed).with("diffPath", files.get(1))
                });
                Ok(Fields::new()
                    .with("state", state.text("state"))
                    .with("status", if why.is_some() { "unsupported" } else { "passed" })
                    .with("screenshotPath", files.first())
                    .with("diff", diff)
                    .with("diagnostics", Vec::from_iter(diagnostic)))
            })?;
            let target = matrix.get::<Option<Summary>>("target")?.as_ref().map(brief);
            Ok(run
                .workflow(&[])?
                .without(&["steps"])
                .with("target", target)
                .with("entries", entries)
                .with("contactSheetPath", matrix.text("path")))
        })
    }
}

impl Run {
    fn shared(&self) -> Result<Fields> {
        let status = self.own.text("status").unwrap_or_default();
        let pack: Fields = self.own.get::<Option<_>>("reportPack")?.unwrap_or_default();
        let review = AgentReview {
            headline: format!(
                "{status}, after {}",
                xamine_base::text::count(self.steps.len(), "step")
            ),
            status,
            failures: self.diagnostics.iter().map(|failure| failure.message.clone()).collect(),
            artifact_paths: ["timelinePath", "tracePath", "frameStripPath"]
                .iter()
                .filter_map(|name| self.own.text(name))
                .collect(),
            report_paths: ["json", "markdown", "junit"]
                .iter()
                .filter_map(|name| pack.text(name))
                .collect(),
            ..Default::default()
        };
        let own = self.own.clone().without(&["version", "name", "error", "mistakes", "warnings"]);
        Ok(self
            .head
            .ids()
            .and(own)
            .with("diagnostics", &self.diagnostics)
            .with("agentReview", review))
    }

    fn workflow(&self, steps: &[Fields]) -> Result<Fields> {
        let of_scenarios =
            ["build", "launch", "readiness", "isolated", "topLevels", "cleanup", "failureStage"];
        Ok(self.shared()?.without(&of_scenarios).with("steps", steps))
    }
}

fn step(own: Fields) -> Result<Fields> {
    let (error, window): (Option<Failure>, Option<Ref>) =
        (own.get("error")?, own.get("resolvedTopLevelId")?);
    let screenshot = own.list::<String>("screenshots")?.into_iter().next();
    let is_replay = own.get::<Option<bool>>("idempotencyReplay")?;
    Ok(own
        .without(&["error"])
        .with("resolvedTopLevelId", window.as_ref().map(top_level_id))
        .with("screenshotPath", screenshot)
        .with("idempotencyReplay", is_replay.unwrap_or_default())
        .with("diagnostics", Vec::from_iter(error)))
}

fn brief(element: &Summary) -> Fields {
    let id = Fields::new().with("nodeId", node_id("visual", &element.id));
    id.with("nodeType", &element.type_name).with("name", &element.name)
}

fn with_pointer(step: Fields) -> Result<Fields> {
    let result: Fields = step.get::<Option<_>>("result")?.unwrap_or_default();
    let overlay = step.list::<String>("screenshots")?.into_iter().nth(1);
    let step = step.with("pointerOverlayPath", overlay);
    let Some(facts) = result.get::<Option<Fields>>("pointer")? else { return Ok(step) };
    let nodes =
        |list| Ok::<_, xamine_base::Error>(Vec::from_iter(facts.list(list)?.iter().map(brief)));
    let (path, missed) = (nodes("hitPath")?, facts.get::<Option<Summary>>("missed")?);
    let transition = Fields::new()
        .with("provenance", "framework_hover_state")
        .with("entered", nodes("entered")?)
        .with("exited", nodes("left")?);
    Ok(step
        .without(&["result"])
        .with("pointer", facts.get::<xamine_protocol::Point>("point")?)
        .with("layerKind", facts.text("layerKind"))
        .with("nearestNode", path.first())
        .with("hitPath", path)
        .with("targetMismatch", missed.as_ref().map(brief))
        .with("transition", transition)
        .with("parentHover", facts.get::<Option<Fields>>("hoverParent")?))
}
