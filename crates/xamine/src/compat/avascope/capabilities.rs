//! AvaScope's ids for what Xamine's own list of capabilities has.

use serde::Serialize;
use xamine_base::Result;
use xamine_protocol::Access;
use xamine_session::CommandLine;

use super::{
    OPERATIONS,
    envelope::{Failure, Outcome},
    fields::Fields,
    input, mutations,
    scope::Session,
    service::VERSION,
};
use crate::compat::{native::Native, records::Catalog};

/// Each of their ids, and the command of ours that it stands on.
const IDS: &[(&str, &str)] = &[
    ("protocol.capability_discovery", "capabilities"),
    ("runtime.attach", "attach"),
    ("runtime.launch", "launch"),
    ("runtime.trees", "tree"),
    ("runtime.find", "find"),
    ("runtime.inspect", "inspect"),
    ("runtime.layout_explanation", "why"),
    ("runtime.screenshot", "screenshot"),
    ("runtime.ui_audit", "audit"),
    ("runtime.design_quality_audit", "audit"),
    ("runtime.input", "click"),
    ("runtime.gestures", "drag"),
    ("runtime.custom_actions", "action"),
    ("runtime.native_picker", "picker"),
    ("runtime.pointer_diagnostics", "pointer"),
    ("runtime.semantic_workflow", "run"),
    ("runtime.scenario", "run"),
    ("runtime.pseudo_state_matrix", "states"),
    ("runtime.interaction_animation", "frames"),
    ("runtime.mutation", "set"),
    ("runtime.mutation_evidence", "set"),
    ("runtime.mutation_review", "changes"),
    ("preview.axaml", "preview"),
    ("preview.multi_size", "preview"),
    ("preview.animation", "preview"),
    ("preview.sessions", "preview"),
    ("diagnostics.summary", "doctor"),
    ("baseline.suite", "baseline"),
    ("reports.evidence_pack", "baseline"),
    ("artifacts.screenshot_diff", "diff"),
    ("artifacts.region_assertion", "region"),
    ("artifacts.run_index", "runs"),
];

const PATTERNS: [&str; 5] = ["Invoke", "SelectionItem", "Toggle", "ExpandCollapse", "RangeValue"];

#[derive(clap::Args)]
pub struct Capabilities {
    /// Ids that must be there, with commas between them
    #[arg(long = "require")]
    required_capabilities: Option<String>,
}

#[derive(Serialize)]
struct Capability<'c> {
    id: &'c str,
    description: &'c str,
    status: &'static str,
    metadata: Fields,
}

fn offered(catalog: &Catalog) -> Vec<Capability<'_>> {
    let of_id = |(id, command): &(&'static str, &str)| {
        let own = catalog.commands.iter().find(|own| own.id == *command)?;
        let metadata = Fields::new().with("command", command);
        let metadata = match *id {
            "protocol.capability_discovery" => metadata.with("productVersion", VERSION),
            "runtime.input" => metadata.with("actions", input::reference()),
            _ => metadata,
        };
        Some(Capability { id, description: &own.description, status: "available", metadata })
    };
    IDS.iter().filter_map(of_id).collect()
}

impl Capabilities {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        let catalog: Catalog = native.read(CommandLine::of("capabilities"))?;
        let offered = offered(&catalog);
        let required =
            self.required_capabilities.iter().flat_map(|ids| ids.split(',')).map(str::trim);
        let lacking: Vec<_> = required
            .filter(|id| !id.is_empty() && offered.iter().all(|own| own.id != *id))
            .collect();
        if !lacking.is_empty() {
            let message = format!("not available: {}", lacking.join(", "));
            let failure = Failure::new(
                "capability_not_supported",
                message,
                "call capabilities with no ids, for the list",
            );
            let failure = failure.detail("unsupportedCapabilities", lacking.join(","));
            return Ok(Outcome::default().failed(Some(failure)));
        }
        let names = OPERATIONS.iter().flat_map(|own| [("mcp", own.tool), ("cli", own.command)]);
        let tools = names.filter(|(_, name)| !name.is_empty());
        let tools =
            tools.map(|(adapter, name)| Fields::new().with("adapter", adapter).with("name", name));
        let mutations = mutations::OPERATIONS.iter().filter(|_| native.ceiling() == Access::Mutate);
        let mutations =
            mutations.map(|name| Fields::new().with("name", name).with("available", true));
        let policy = Fields::new()
            .with("unknownFields", "ignore those that you do not know")
            .with("featureDetection", "gate on capabilities[].id, and never on a version");
        Ok(Fields::new()
            .with("productVersion", VERSION)
            .with("protocolVersion", catalog.protocol_version)
            .with("capabilities", offered)
            .with("tools", Vec::from_iter(tools))
            .with("runtimeMutationCapabilities", Vec::from_iter(mutations))
            .with("compatibilityPolicy", policy)
            .into())
    }
}

impl Session {
    pub fn capabilities(self, native: &Native) -> Result<Outcome> {
        effective(&self.enter(native)?).map(Outcome::from)
    }
}

pub fn effective(native: &Native) -> Result<Fields> {
    let catalog: Catalog = native.read(CommandLine::of("capabilities").flag("of_session", true))?;
    let session = catalog.session.as_ref();
    let with = |access, words: &'static [&'static str]| {
        if session.is_some_and(|own| own.access >= access) { words } else { &[] }
    };
    let picker = with(Access::Input, &["predefined_and_native"]).first().unwrap_or(&"unavailable");
    Ok(Fields::new()
        .with("sessionId", session.map(|own| &own.name))
        .with("productVersion", VERSION)
        .with("bridgeVersion", VERSION)
        .with("protocolVersion", catalog.protocol_version)
        .with(
            "framework",
            session.map(|own| format!("{} {}", own.framework, own.framework_version)),
        )
        .with("supportedMethods", session.map(|own| &own.methods))
        .with("inputActions", with(Access::Input, input::ACTIONS))
        .with("automationPatterns", with(Access::Input, &PATTERNS))
        .with("mutationOperations", with(Access::Mutate, mutations::OPERATIONS))
        .with("mutationProperties", with(Access::Mutate, &["*"]))
        .with("nativePickerMode", picker)
        .with("revision", &catalog.revision))
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_id_stands_on_a_command() {
        assert!(
            super::IDS.iter().all(|(_, command)| xamine_workflow::REGISTRY.get(command).is_some())
        );
    }
}
