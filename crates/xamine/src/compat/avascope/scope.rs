//! The arguments that say where: folder, session, window and node. `visual:14` is the ref `e14`.

use serde::Serialize;
use xamine_base::Result;
use xamine_driver::notation::without_kind;
use xamine_session::CommandLine;

use super::envelope::Outcome;
use crate::compat::{native::Native, operation::OneOf, records::Ref};

#[derive(clap::Args)]
pub struct Nothing {}

#[derive(Clone, clap::Args)]
pub struct Folder {
    /// The folder of the sessions, if it is not the usual one
    #[arg(long = "manifest-dir")]
    pub manifest_directory: Option<String>,
}

#[derive(Clone, clap::Args)]
pub struct Session {
    /// As attach or launch gave it
    #[arg(long = "session")]
    pub session_id: String,
    #[command(flatten)]
    pub folder: Folder,
}

#[derive(Clone, clap::Args)]
pub struct TopLevel {
    #[command(flatten)]
    pub session: Session,
    /// A window, such as topLevel:1
    #[arg(long = "top-level")]
    pub top_level_id: String,
}

#[derive(Clone, clap::Args)]
pub struct Kind {
    /// The tree that node ids are of
    #[arg(long, default_value = "visual", one_of = &["visual", "logical"])]
    pub tree_kind: String,
}

#[derive(Clone, clap::Args)]
pub struct Node {
    #[command(flatten)]
    pub window: TopLevel,
    /// Such as visual:14
    #[arg(long = "node")]
    pub node_id: String,
    #[command(flatten)]
    pub kind: Kind,
}

/// Refs are never reused, so each is its own generation.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Target {
    session_id: String,
    top_level_id: String,
    target_kind: &'static str,
    captured_at: jiff::Timestamp,
    top_level_generation: String,
    #[serde(flatten)]
    node: Option<NodeTarget>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct NodeTarget {
    tree_kind: String,
    node_id: String,
    node_generation: String,
}

pub fn top_level_id(window: &Ref) -> String {
    format!("topLevel:{}", window.number())
}

pub fn node_id(kind: &str, element: &Ref) -> String {
    format!("{kind}:{}", element.number())
}

impl Folder {
    pub fn enter(&self, native: &Native) -> Result<Native> {
        native.in_folder(self.manifest_directory.as_deref())
    }
}

impl Session {
    pub fn enter(&self, native: &Native) -> Result<Native> {
        Ok(self.folder.enter(native)?.on(Some(&self.session_id), None))
    }
}

impl TopLevel {
    pub fn enter(&self, native: &Native) -> Result<Native> {
        Ok(self.session.enter(native)?.on(None, Some(&without_kind(&self.top_level_id))))
    }

    pub fn target(&self, node: Option<(&str, &Ref)>) -> Target {
        Target {
            session_id: self.session.session_id.clone(),
            top_level_id: self.top_level_id.clone(),
            target_kind: if node.is_some() { "node" } else { "top_level" },
            captured_at: jiff::Timestamp::now(),
            top_level_generation: without_kind(&self.top_level_id),
            node: node.map(|(kind, element)| NodeTarget {
                tree_kind: kind.to_owned(),
                node_id: node_id(kind, element),
                node_generation: element.to_string(),
            }),
        }
    }

    /// A failure repeats what was asked for.
    pub fn answer(&self, node: Option<&str>, outcome: Result<Outcome>) -> Result<Outcome> {
        Ok(outcome
            .unwrap_or_else(Outcome::from)
            .detail("sessionId", &self.session.session_id)
            .detail("topLevelId", &self.top_level_id)
            .detail("nodeId", node))
    }
}

impl Node {
    pub fn line(&self, command: &str) -> CommandLine {
        CommandLine::of(command).with("target", [without_kind(&self.node_id)])
    }

    pub fn target(&self, element: &Ref) -> Target {
        self.window.target(Some((&self.kind.tree_kind, element)))
    }

    pub fn answer(
        &self,
        native: &Native,
        work: impl FnOnce(&Native) -> Result<Outcome>,
    ) -> Result<Outcome> {
        self.window.answer(Some(&self.node_id), work(&self.window.enter(native)?))
    }
}
