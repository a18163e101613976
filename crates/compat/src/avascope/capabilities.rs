//! AvaScope's capability ids, and what one session can do.

use strum::VariantArray;
use xamine_commands::{
    Command, act,
    capabilities::{Capabilities, Catalog},
    doctor::Doctor,
    experiment, look,
    preview::Preview,
    sessions, visual,
};
use xamine_protocol::Access;

use super::{
    OPERATIONS, VERSION,
    envelope::{Failure, Subject, ToolResult},
    input,
    mutations::MutationOperation,
    scope::SessionArgs,
};
use crate::prelude::*;

const DISCOVERY: &str = "protocol.capability_discovery";
const INPUT: &str = "runtime.input";

/// AvaScope's ids, each with the command that provides it.
const IDS: &[(&str, &str)] = &[
    (DISCOVERY, Capabilities::NAME),
    ("runtime.attach", sessions::attach::Attach::NAME),
    ("runtime.launch", sessions::launch::Launch::NAME),
    ("runtime.trees", look::tree::Tree::NAME),
    ("runtime.find", look::find::Find::NAME),
    ("runtime.inspect", look::inspect::Inspect::NAME),
    ("runtime.layout_explanation", look::why::Why::NAME),
    ("runtime.screenshot", look::screenshot::Screenshot::NAME),
    ("runtime.ui_audit", look::audit::Audit::NAME),
    ("runtime.design_quality_audit", look::audit::Audit::NAME),
    (INPUT, act::click::Click::NAME),
    ("runtime.gestures", act::drag::Drag::NAME),
    ("runtime.custom_actions", act::custom::Action::NAME),
    ("runtime.native_picker", act::picker::Picker::NAME),
    ("runtime.pointer_diagnostics", act::pointer::Pointer::NAME),
    ("runtime.semantic_workflow", xamine_workflow::Run::NAME),
    ("runtime.scenario", xamine_workflow::Run::NAME),
    ("runtime.pseudo_state_matrix", experiment::states::States::NAME),
    ("runtime.interaction_animation", experiment::frames::Frames::NAME),
    ("runtime.mutation", experiment::set::Set::NAME),
    ("runtime.mutation_evidence", experiment::set::Set::NAME),
    ("runtime.mutation_review", experiment::changes::Changes::NAME),
    ("preview.axaml", Preview::NAME),
    ("preview.multi_size", Preview::NAME),
    ("preview.animation", Preview::NAME),
    ("preview.sessions", Preview::NAME),
    ("diagnostics.summary", Doctor::NAME),
    ("baseline.suite", visual::baseline::Baseline::NAME),
    ("reports.evidence_pack", visual::baseline::Baseline::NAME),
    ("artifacts.screenshot_diff", visual::diff::Diff::NAME),
    ("artifacts.region_assertion", visual::region::Region::NAME),
    ("artifacts.run_index", visual::runs::Runs::NAME),
];

const PATTERNS: &[&str] = &["Invoke", "SelectionItem", "Toggle", "ExpandCollapse", "RangeValue"];

#[derive(clap::Args)]
pub struct CapabilitiesArgs {
    /// Ids that must be there, with commas between them
    #[arg(long = "require")]
    required_capabilities: Option<String>,
}

pub fn list(args: CapabilitiesArgs, cx: &Context) -> Result<ToolResult> {
    let catalog = cx.call(Capabilities::default())?;
    let capabilities = IDS.iter().filter_map(|&(id, command)| {
        Some(answer!(Capability {
            id,
            description: &catalog.commands.iter().find(|it| it.id == command)?.description,
            status: "available",
            metadata: answer!(Metadata {
                command,
                #[omit(Empty)]
                product_version: (id == DISCOVERY).then_some(VERSION),
                #[omit(Empty)]
                actions: (id == INPUT).then(input::reference),
            }),
        }))
    });
    let capabilities = capabilities.collect_vec();
    let required = args.required_capabilities.iter().flat_map(|ids| ids.split(',')).map(str::trim);
    let missing =
        required.filter(|id| !id.is_empty() && capabilities.iter().all(|it| it.id != *id));
    let missing = missing.collect_vec();
    if !missing.is_empty() {
        let message = format!("not available: {}", missing.join(", "));
        let hint = "call capabilities with no ids, for the list";
        return Ok(ToolResult::failed(Failure::new("capability_not_supported", message, hint))
            .about(Subject::Capabilities { unsupported_capabilities: missing.join(",") }));
    }
    let names = OPERATIONS.iter().flat_map(|it| [("mcp", it.tool), ("cli", it.command)]);
    let names = names.filter(|(_, name)| !name.is_empty());

    let mutations = if_allowed(cx.host.ceiling, Access::Mutate, MutationOperation::VARIANTS);
    let mutations = mutations.iter().map(|name| answer!(Mutation { name, available: true }));
    ToolResult::of(answer!(CapabilityList {
        product_version: VERSION,
        protocol_version: catalog.protocol_version,
        capabilities,
        tools: names.map(|(adapter, name)| answer!(Tool { adapter, name })).collect_vec(),
        runtime_mutation_capabilities: mutations.collect_vec(),
        compatibility_policy: answer!(Policy {
            unknown_fields: "ignore those that you do not know",
            feature_detection: "gate on capabilities[].id, and never on a version",
        }),
    }))
}

pub fn of_session(args: SessionArgs, cx: &Context) -> Result<ToolResult> {
    ToolResult::of(effective(&args.enter(cx)?)?)
}

pub fn effective(cx: &Context) -> Result<impl Serialize + use<>> {
    let Catalog { session, protocol_version, revision, .. } =
        cx.call(Capabilities { of_session: true, require: Vec::new() })?;
    let session = session.ok_or_else(|| Error::internal("the catalog names no session"))?;
    let access = session.access;
    Ok(answer!(SessionCapabilities {
        session_id: session.name,
        product_version: VERSION,
        bridge_version: VERSION,
        protocol_version,
        framework: format!("{} {}", session.framework, session.framework_version),
        supported_methods: session.methods,
        input_actions: if_allowed(access, Access::Input, input::ACTIONS),
        automation_patterns: if_allowed(access, Access::Input, PATTERNS),
        mutation_operations: if_allowed(access, Access::Mutate, MutationOperation::VARIANTS),
        mutation_properties: if_allowed(access, Access::Mutate, &["*"]),
        native_picker_mode: if access >= Access::Input {
            "predefined_and_native"
        } else {
            "unavailable"
        },
        revision,
    }))
}

fn if_allowed<T>(granted: Access, needed: Access, items: &[T]) -> &[T] {
    if granted >= needed { items } else { &[] }
}
