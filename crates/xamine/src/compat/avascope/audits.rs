//! The two audits, each a choice of Xamine's rules.

use xamine_base::Result;
use xamine_session::CommandLine;

use super::{
    baselines::{Index, run_index},
    envelope::{AgentReview, Outcome},
    fields::Fields,
    requests::Request,
    scope::{TopLevel, node_id},
    trees::head,
};
use crate::compat::{native::Native, operation::OneOf, records::Summary};

const INVENTORY: [(&str, &str); 5] = [
    ("types", "control"),
    ("classes", "class"),
    ("roles", "component_pattern"),
    ("fontSizes", "font_size"),
    ("colors", "color"),
];
const UNCOUNTED: [&str; 4] = ["style", "resource", "template", "theme"];

#[derive(clap::Args)]
pub struct UiAudit {
    #[command(flatten)]
    window: TopLevel,
    /// Not needed: the rules judge what is drawn
    #[arg(long, one_of = &["visual", "logical"])]
    tree_kind: Option<String>,
    /// Levels to examine; all without it
    #[arg(long)]
    max_depth: Option<u32>,
    /// Most issues to list
    #[arg(long, default_value_t = 100)]
    max_issues: u32,
    /// Most entries of the inventory
    #[arg(long = "max-inventory", default_value_t = 100)]
    max_inventory_items: u32,
    #[command(flatten)]
    index: Index,
}

fn finding(own: Fields) -> Result<Fields> {
    let (element, code): (Summary, String) = (own.get("element")?, own.get("rule")?);
    Ok(own
        .without(&["element"])
        .renamed(&[("rule", "code"), ("ignored", "ignoredReason")])
        .with("category", code.rsplit('.').nth(1))
        .with("nodeId", node_id("visual", &element.id))
        .with("nodeType", element.type_name)
        .with("name", element.name))
}

fn review(findings: &[Fields], total: usize) -> AgentReview {
    let line = |own: &Fields| {
        ["code", "nodeId", "message"].map(|name| own.text(name).unwrap_or_default()).join(" ")
    };
    AgentReview {
        status: if total == 0 { "clean" } else { "issues_found" }.to_owned(),
        headline: xamine_base::text::count(total, "finding"),
        failures: findings.iter().map(line).collect(),
        ..Default::default()
    }
}

impl UiAudit {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        let line = CommandLine::of("audit")
            .with("rule", ["accessibility", "validation"])
            .with("level", ["info"])
            .with("depth", self.max_depth)
            .with("limit", [self.max_issues])
            .flag("inventory", true);
        let reply = self.window.enter(native)?.reply(self.index.add_to(line))?;
        let outcome = Outcome::of(reply, |own| {
            let (issues, total) = (own.translated("findings", finding)?, own.get("totalCount")?);
            let tallies: Fields = own.get("inventory")?;
            let item =
                |category, status| Fields::new().with("category", category).with("status", status);
            let mut inventory =
                Vec::from(UNCOUNTED.map(|category| item(category, "not_available")));
            for (list, category) in INVENTORY {
                inventory.extend(
                    tallies.translated(list, |tally| Ok(item(category, "available").and(tally)))?,
                );
            }
            inventory.rotate_left(UNCOUNTED.len());
            let summary = Fields::new()
                .with("totalNodes", own.get::<usize>("examined")?)
                .with("issueCount", total)
                .with("inventoryItemCount", inventory.len())
                .with(
                    "truncated",
                    total > issues.len() || inventory.len() > self.max_inventory_items as usize,
                );
            inventory.truncate(self.max_inventory_items as usize);
            Ok(head(&self.window, "visual")
                .with("summary", summary)
                .with("issues", &issues)
                .with("inventory", inventory)
                .with("runIndex", run_index(&own)?)
                .with("agentReview", review(&issues, total)))
        });
        self.window.answer(None, outcome)
    }
}

impl Request {
    pub fn design_audit(self, native: &Native) -> Result<Outcome> {
        let head = self.head()?;
        let line = self.given_to(CommandLine::of("audit"), "request").with("level", ["info"]);
        let line = line
            .with("rule", head.audit_kinds.is_empty().then_some("design"))
            .flag("ignored", true);
        let mut warnings = Vec::new();
        let outcome = Outcome::of(self.enter(native, &head)?.reply(line)?, |own| {
            warnings = Self::warnings(&own)?;
            let (findings, total) = (own.translated("findings", finding)?, own.get("totalCount")?);
            Ok(head
                .ids()
                .with("findings", &findings)
                .with("ignoredFindings", own.translated("ignoredFindings", finding)?)
                .with(
                    "scope",
                    Fields::of(&head.scope)?
                        .with("examinedNodeCount", own.get::<usize>("examined")?),
                )
                .with("agentReview", review(&findings, total)))
        });
        Ok(outcome?.warned(warnings))
    }
}
