use xamine_protocol::MethodName;
use xamine_session::view::ViewFolder;

use crate::{parameters::one_of, prelude::*};

/// Give a person a link to a live page of the app, to watch it, point at things and use it.
///
/// The page shows the app's picture and outline, each element's properties and source, problems, and the
/// commands that run. `xamine picked` returns the notes that are left there. The server listens on 127.0.0.1,
/// and ends with the session. A link lets one browser in, once; run this again for another.
#[derive(Debug, Clone, clap::Args)]
pub struct View {
    /// Open the link in this machine's browser, and do not print it
    #[arg(long)]
    pub open: bool,
    /// The port, for forwarding it under the same number; the system chooses without it
    #[arg(long, between = 1u32..=65535)]
    pub port: Option<u32>,
    /// The most that this link allows, if the session does
    #[arg(long, default_value = "mutate", value_parser = one_of(&[Access::Read, Access::Input, Access::Mutate]))]
    pub max_access: Access,
    /// End the server
    #[arg(long, conflicts_with_all = ["open", "port", "max_access"])]
    pub stop: bool,
}

#[derive(Serialize)]
#[serde(tag = "state", rename_all = "camelCase")]
pub enum ViewState {
    Serving {
        session: String,
        port: u16,
        /// It is absent when a browser was opened with it.
        url: Option<String>,
        access: Access,
    },
    Stopped,
    NotRunning,
}

impl Command for View {
    const NAME: &str = "view";
    const GROUP: Group = Group::Sessions;
    const EFFECT: Effect = Effect::Starts;
    // Its reply has a link.
    const IS_SHOWN_IN_VIEW: bool = false;
    type Output = ViewState;

    fn run(self, cx: &Context) -> Result<ViewState> {
        let session = cx.session()?;
        let folder = ViewFolder::of(&session);
        if self.stop {
            return Ok(if folder.stop() { ViewState::Stopped } else { ViewState::NotRunning });
        }
        let app = cx.app()?;
        app.require(MethodName::Watch, "be watched")?;
        let wanted_port = self.port.map(|port| port as u16);
        let port = folder.start(wanted_port.unwrap_or(0), &cx.host.progress)?.port;
        if wanted_port.is_some_and(|wanted| wanted != port) {
            return Err(error!(InvalidArgument, "the view is already served at port {port}")
                .hint("leave --port out, or xamine view --stop first"));
        }
        let ceiling = self.max_access.min(cx.host.ceiling);
        // A browser sends the part after # to no server.
        let url = format!("http://127.0.0.1:{port}/#{}", folder.invite(ceiling)?);
        if self.open {
            open::that_detached(&url).map_err(|_| {
                error!(IoError, "no browser could be started").hint("xamine view prints a link")
            })?;
        }
        Ok(ViewState::Serving {
            session: session.name,
            port,
            url: (!self.open).then_some(url),
            access: ceiling.min(app.welcome().access),
        })
    }
}

impl Report for ViewState {
    fn lines(&self) -> Vec<String> {
        match self {
            Self::Serving { session, port, url, access } => vec![
                url.clone().unwrap_or_else(|| format!("asked a browser to open port {port}")),
                format!(
                    "the link opens {session} once, with {access} access; xamine picked --wait gets the notes"
                ),
            ],
            Self::Stopped => vec!["stopped the view".to_owned()],
            Self::NotRunning => vec!["no view was running".to_owned()],
        }
    }
}
