//! The arguments that say where to work: folder, session, window and node. `visual:14` is the ref `e14`.

use clap::builder::TypedValueParser;
use xamine_commands::{Options, parameters::one_of};
use xamine_driver::notation::without_kind;
use xamine_protocol::{ElementId, TreeKind};
use xamine_session::Store;
use xamine_tree::{Ref, Selector, Summary};

use super::envelope::{Subject, ToolResult};
use crate::prelude::*;

#[derive(clap::Args)]
pub struct FolderArgs {
    /// The folder of the sessions, if it is not the usual one
    #[arg(long = "manifest-dir")]
    pub manifest_directory: Option<String>,
}

#[derive(clap::Args)]
pub struct SessionArgs {
    /// As attach or launch gave it
    #[arg(long = "session")]
    pub session_id: String,
    #[command(flatten)]
    folder: FolderArgs,
}

#[derive(clap::Args)]
pub struct WindowArgs {
    #[command(flatten)]
    session: SessionArgs,
    /// A window, such as topLevel:1
    #[arg(long = "top-level")]
    pub top_level_id: String,
}

#[derive(clap::Args)]
pub struct NodeArgs {
    #[command(flatten)]
    pub window: WindowArgs,
    /// Such as visual:14
    #[arg(long = "node")]
    pub node_id: String,
    /// The tree that node ids are of
    #[arg(long, default_value = "visual", ignore_case = true, value_parser = tree_kinds())]
    pub tree_kind: TreeKind,
}

pub fn tree_kinds() -> impl TypedValueParser<Value = TreeKind> {
    one_of(&[TreeKind::Visual, TreeKind::Logical])
}

pub fn top_level_id(Ref(ElementId(number)): Ref) -> String {
    format!("topLevel:{number}")
}

pub fn node_id(kind: TreeKind, Ref(ElementId(number)): Ref) -> String {
    format!("{kind}:{number}")
}

pub fn brief(element: &Summary) -> impl Serialize {
    answer!(BriefNode {
        node_id: node_id(TreeKind::Visual, element.id),
        node_type: &element.type_name,
        name: &element.name,
    })
}

/// Makes a context that uses the sessions in a folder, if one is given.
pub fn in_folder(cx: &Context, sessions: Option<&Path>) -> Result<Context> {
    let Some(folder) = sessions else { return Ok(cx.clone()) };
    Ok(cx.clone().in_store(Store::at(folder)?))
}

pub fn in_session(cx: &Context, session: &str) -> Context {
    cx.clone().with_options(Options { session: Some(session.to_owned()), ..Default::default() })
}

impl FolderArgs {
    pub fn path(&self) -> Option<&Path> {
        self.manifest_directory.as_deref().map(Path::new)
    }

    pub fn enter(&self, cx: &Context) -> Result<Context> {
        in_folder(cx, self.path())
    }
}

impl SessionArgs {
    pub fn enter(&self, cx: &Context) -> Result<Context> {
        Ok(in_session(&self.folder.enter(cx)?, &self.session_id))
    }
}

impl WindowArgs {
    /// Does some work in this window. A failure repeats the ids that were asked for.
    pub fn run(
        &self,
        cx: &Context,
        node_id: Option<&str>,
        work: impl FnOnce(&Context) -> Result<ToolResult>,
    ) -> Result<ToolResult> {
        let mut cx = self.session.enter(cx)?;
        cx.options.window = Some(without_kind(&self.top_level_id));
        Ok(work(&cx).unwrap_or_else(ToolResult::failed).about(Subject::Window {
            session_id: self.session.session_id.clone(),
            top_level_id: self.top_level_id.clone(),
            node_id: node_id.map(str::to_owned),
        }))
    }

    pub fn ids(&self) -> impl Serialize {
        answer!(WindowIds {
            session_id: &self.session.session_id,
            top_level_id: &self.top_level_id
        })
    }

    /// Describes the window, or a node in it. Refs are never reused, so each is its own generation.
    pub fn target(&self, tree_kind: TreeKind, node: Option<Ref>) -> impl Serialize {
        answer!(Target {
            #[serde(flatten)]
            ids: self.ids(),
            target_kind: if node.is_some() { "node" } else { "top_level" },
            captured_at: jiff::Timestamp::now(),
            top_level_generation: without_kind(&self.top_level_id),
            #[serde(flatten)]
            node: node.map(|node| {
                answer!(Node {
                    tree_kind,
                    node_id: node_id(tree_kind, node),
                    node_generation: node
                })
            }),
        })
    }

    /// Gives the fields that every answer about a tree starts with.
    pub fn head(&self, tree_kind: TreeKind, node: Option<Ref>) -> impl Serialize {
        answer!(Head {
            #[serde(flatten)]
            ids: self.ids(),
            tree_kind,
            target: self.target(tree_kind, node),
        })
    }
}

impl NodeArgs {
    pub fn run(
        &self,
        cx: &Context,
        work: impl FnOnce(&Context) -> Result<ToolResult>,
    ) -> Result<ToolResult> {
        self.window.run(cx, Some(&self.node_id), work)
    }

    pub fn selector(&self) -> Result<Selector> {
        without_kind(&self.node_id).parse()
    }

    pub fn target(&self, element: Ref) -> impl Serialize {
        self.window.target(self.tree_kind, Some(element))
    }
}
