use sha2::{Digest, Sha256};
use xamine_base::text::{did_you_mean, nearest};
use xamine_protocol::{MethodName, PROTOCOL_VERSION};

use crate::{
    Definition, help,
    parameters::{Parameter, Place},
    prelude::*,
};

/// List what this Xamine can do, or with --session what one session can.
///
/// An id is a command, such as `click`, or one of its options, such as `preview.watch`. A script can
/// require ids, and need not compare versions. It exits 1 when one is lacking.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Capabilities {
    /// The ids that must be there
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub require: Vec<String>,
    /// Of the only session, which then needs no name
    #[arg(long)]
    pub of_session: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Catalog {
    pub version: &'static str,
    pub protocol_version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<OfSession>,
    pub commands: Vec<Capability>,
    /// The revision changes when any field above does, except for the session's name and process.
    pub revision: String,
    pub unsupported: Vec<String>,
    #[serde(skip)]
    required: Vec<String>,
    /// The commands that need more access.
    #[serde(skip)]
    withheld: Vec<&'static Definition>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OfSession {
    pub name: String,
    pub pid: u32,
    pub process_name: String,
    pub framework: String,
    pub framework_version: String,
    pub runtime: String,
    pub access: Access,
    /// The requests that its probe answers.
    pub methods: Vec<MethodName>,
}

#[derive(Serialize)]
pub struct Capability {
    pub id: &'static str,
    pub group: &'static str,
    pub description: String,
    /// The least access that the command needs.
    pub access: Access,
    pub options: Vec<String>,
}

impl Command for Capabilities {
    const NAME: &str = "capabilities";
    const GROUP: Group = Group::SetUp;
    type Output = Catalog;

    fn run(self, cx: &Context) -> Result<Catalog> {
        let is_of_session = self.of_session || cx.options.session.is_some();
        let session = is_of_session.then(|| OfSession::read(cx)).transpose()?;
        let access = session.as_ref().map_or(cx.host.ceiling, |session| session.access);
        let is_limited = |definition: &Definition| session.is_none() || definition.needs_session;
        let definitions = cx.registry.all().into_iter();
        let (allowed, withheld): (Vec<_>, _) = definitions
            .partition(|definition| definition.access <= access || !is_limited(definition));
        let commands: Vec<_> = allowed.into_iter().map(Capability::of).collect();
        let app =
            session.as_ref().map(|own| (&own.framework, &own.framework_version, &own.methods));
        let version = env!("CARGO_PKG_VERSION");
        let facts = serde_json::to_vec(&(version, PROTOCOL_VERSION, app, &commands));
        let mut catalog = Catalog {
            version,
            protocol_version: PROTOCOL_VERSION,
            revision: hex::encode(Sha256::digest(facts.map_err(Error::internal)?)),
            session,
            commands,
            withheld,
            unsupported: Vec::new(),
            required: self.require.iter().map(|id| id.trim().to_owned()).collect(),
        };
        let ids = catalog.ids();
        catalog.unsupported =
            catalog.required.iter().filter(|id| !ids.contains(id)).cloned().collect();
        Ok(catalog)
    }
}

impl OfSession {
    fn read(cx: &Context) -> Result<Self> {
        let app = cx.app()?;
        let (session, welcome) = (app.session(), app.welcome().clone());
        Ok(Self {
            name: session.name.clone(),
            pid: session.run().process().map_or(welcome.pid, |process| process.pid),
            process_name: session.run().process_name().unwrap_or_default(),
            methods: welcome.common_methods(),
            framework: welcome.framework,
            framework_version: welcome.framework_version,
            runtime: welcome.runtime,
            access: welcome.access.min(cx.host.ceiling),
        })
    }
}

impl Capability {
    fn of(definition: &Definition) -> Self {
        let syntax = definition.own_syntax();
        let options = Parameter::all_of(&syntax).into_iter().filter_map(|own| match own.place {
            Place::Option(long) => Some(long),
            _ => None,
        });
        Self {
            id: definition.name,
            group: definition.group.title(),
            description: help::about(&syntax),
            access: definition.access,
            options: options.collect(),
        }
    }
}

impl Catalog {
    fn ids(&self) -> Vec<String> {
        let mut ids = Vec::new();
        for Capability { id, options, .. } in &self.commands {
            ids.extend(options.iter().map(|option| format!("{id}.{option}")));
            ids.push(id.to_string());
        }
        ids
    }
}

impl Report for Catalog {
    fn lines(&self) -> Vec<String> {
        let mut lines =
            vec![format!("xamine {}  protocol {}", self.version, self.protocol_version)];
        lines.extend(self.session.iter().map(|OfSession { name, framework, access, .. }| {
            format!("session {name}  {framework}  access: {access}")
        }));
        let has = self.required.iter().filter(|id| !self.unsupported.contains(id));
        lines.extend(has.map(|id| format!("has {id}")));
        if self.required.is_empty() {
            for group in self.commands.chunk_by(|one, other| one.group == other.group) {
                let ids = group.iter().map(|command| command.id).join(" ");
                lines.push(format!("{}: {ids}", group[0].group));
            }
        }
        lines
    }

    fn failure(&self) -> Option<Error> {
        let first = self.unsupported.first()?;
        let (command, ids) = (first.split('.').next().unwrap_or_default(), self.ids());
        let withheld = self.withheld.iter().find(|definition| definition.name == command);
        let hint = match withheld {
            Some(definition) => format!("{command} needs {} access", definition.access),
            None => did_you_mean(nearest(first, ids.iter().map(String::as_str)), "update Xamine"),
        };
        Some(error!(CheckFailed, "not available: {}", self.unsupported.join(", ")).hint(hint))
    }
}
