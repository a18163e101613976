use xamine_session::{AttachTarget, Grants, Session};

use super::opening::Opening;
use crate::prelude::*;

/// Join a running app, and show its outline.
///
/// The session may only read, unless more is asked for. Attaching again to the same app gives the same
/// session, and can raise its access. Without a target, the only running app is meant.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Attach {
    /// A pid, process name, session or session.json
    pub target: Option<String>,
    /// The app that started last, of all or of those with that name
    #[arg(long)]
    pub latest: bool,
    /// Allow clicks and keys
    #[arg(long)]
    pub allow_input: bool,
    /// Allow input and changing properties
    #[arg(long)]
    pub enable_mutation: bool,
    /// Do not redact the property or element of this name
    #[arg(long, value_name = "NAME")]
    pub reveal: Vec<String>,
    /// Show no outline
    #[arg(long)]
    pub brief: bool,
}

impl Command for Attach {
    const NAME: &str = "attach";
    const GROUP: Group = Group::Sessions;
    const EFFECT: Effect = Effect::Starts;
    const NEEDS_SESSION: bool = false;
    const LISTED_ARGUMENTS: Option<&[&str]> = Some(&["target", "allow_input", "enable_mutation"]);
    type Output = Opening;

    fn run(self, cx: &Context) -> Result<Opening> {
        let open = if self.brief { Opening::brief } else { Opening::of };
        open(&self.session(cx)?, cx)
    }

    fn access(&self) -> Access {
        match (self.enable_mutation, self.allow_input) {
            (true, _) => Access::Mutate,
            (_, true) => Access::Input,
            _ => Access::Read,
        }
    }
}

impl Attach {
    /// Attaches, and does not read the app.
    pub fn session(self, cx: &Context) -> Result<Session> {
        let access = self.access();
        cx.host.permit(access)?;
        cx.host.permit_revealing(&self.reveal)?;
        let named =
            if self.latest { self.target } else { self.target.or_else(|| cx.session_name()) };
        let target = match &named {
            Some(name) if self.latest => AttachTarget::LatestNamed(name),
            None if self.latest => AttachTarget::Latest,
            Some(name) => AttachTarget::Named(name),
            None => AttachTarget::Only,
        };
        let grants = Grants { access, reveal: self.reveal };
        let timeout = cx.timeout_or(Duration::from_secs(15)).max(Duration::from_secs(1));
        xamine_session::attach(&cx.store()?, &target, &grants, timeout, &cx.host.progress)
    }
}
