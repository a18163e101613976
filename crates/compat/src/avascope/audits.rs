//! The two audits, each a choice of Xamine's rules.

use xamine_base::text::count;
use xamine_commands::look::audit::{Audit, Finding, Findings};
use xamine_protocol::TreeKind;
use xamine_tree::audit::{Inventory, Severity};

use super::{
    envelope::{AgentReview, ToolResult},
    request::{AuditScope, Head, RequestArgs, mistake_text},
    run_index::{self, IndexArgs},
    scope::{WindowArgs, brief, node_id, tree_kinds},
};
use crate::prelude::*;

#[derive(clap::Args)]
pub struct UiAuditArgs {
    #[command(flatten)]
    window: WindowArgs,
    /// Not needed: the rules judge what is drawn
    #[arg(long, ignore_case = true, value_parser = tree_kinds())]
    tree_kind: Option<TreeKind>,
    /// Levels to examine; all without it
    #[arg(long, within = 0u32..=2000)]
    max_depth: Option<u32>,
    /// Most issues to list
    #[arg(long, default_value_t = 100, within = 1u32..=10_000)]
    max_issues: u32,
    /// Most entries of the inventory
    #[arg(long = "max-inventory", default_value_t = 100)]
    max_inventory_items: u32,
    #[command(flatten)]
    index: IndexArgs,
}

pub fn ui(args: UiAuditArgs, cx: &Context) -> Result<ToolResult> {
    args.window.run(cx, None, |cx| {
        let audit = cx.call(Audit {
            rule: vec!["accessibility".to_owned(), "validation".to_owned()],
            level: Severity::Info,
            depth: args.max_depth,
            limit: Some(args.max_issues),
            inventory: true,
            index: args.index.options(),
            ..Audit::default()
        })?;
        let inventory = audit.inventory.iter().flat_map(inventory_items).collect_vec();
        let listed = inventory.len().min(args.max_inventory_items as usize);
        ToolResult::of(answer!(UiAudit {
            #[serde(flatten)]
            head: args.window.head(TreeKind::Visual, None),
            summary: answer!(Summary {
                total_nodes: audit.examined,
                issue_count: audit.page.total,
                inventory_item_count: inventory.len(),
                truncated: audit.page.has_more() || listed < inventory.len(),
            }),
            issues: audit.page.items.iter().map(finding).collect_vec(),
            inventory: &inventory[..listed],
            run_index: audit.run_index.as_ref().map(run_index::entry),
            agent_review: review(&audit),
        }))
    })
}

pub fn design(args: RequestArgs, cx: &Context) -> Result<ToolResult> {
    let (head, scope): (Head, AuditScope) = (args.read()?, args.read()?);
    let (inline, request) = args.inline_or_file();
    let audit = args.enter(cx, &head)?.call(Audit {
        inline,
        request,
        lenient: true,
        level: Severity::Info,
        rule: if head.audit_kinds.is_empty() { vec!["design".to_owned()] } else { Vec::new() },
        ignored: true,
        ..Audit::default()
    })?;
    let result = ToolResult::of(answer!(DesignAudit {
        #[serde(flatten)]
        head,
        findings: audit.page.items.iter().map(finding).collect_vec(),
        ignored_findings: audit.ignored_findings.iter().map(finding).collect_vec(),
        scope: answer!(Scope {
            #[serde(flatten)]
            scope,
            examined_node_count: audit.examined,
        }),
        agent_review: review(&audit),
    }))?;
    Ok(result.with_warnings(audit.warnings.iter().map(mistake_text)))
}

fn finding(finding: &Finding) -> impl Serialize {
    answer!(Issue {
        code: finding.rule,
        severity: finding.severity,
        message: &finding.message,
        fingerprint: &finding.fingerprint,
        count: finding.count,
        bounds: finding.bounds,
        source: &finding.source,
        #[omit(Empty)]
        ignored_reason: &finding.ignored,
        category: finding.rule.rsplit('.').nth(1),
        #[serde(flatten)]
        node: brief(&finding.element),
    })
}

fn inventory_items(inventory: &Inventory) -> Vec<impl Serialize> {
    let item = |category, name, count: Option<usize>| {
        answer!(InventoryItem {
            category,
            status: if count.is_some() { "available" } else { "not_available" },
            #[omit(Empty)]
            name,
            #[omit(Empty)]
            count,
        })
    };
    let mut items = Vec::new();
    for (category, tallies) in [
        ("control", &inventory.types),
        ("class", &inventory.classes),
        ("component_pattern", &inventory.roles),
        ("font_size", &inventory.font_sizes),
        ("color", &inventory.colors),
    ] {
        items.extend(tallies.iter().map(|it| item(category, Some(&it.name), Some(it.count))));
    }
    items.extend(["style", "resource", "template", "theme"].map(|it| item(it, None, None)));
    items
}

fn review(audit: &Findings) -> AgentReview {
    let line = |finding: &Finding| {
        let node = node_id(TreeKind::Visual, finding.element.id);
        format!("{} {node} {}", finding.rule, finding.message)
    };
    AgentReview {
        status: if audit.page.total == 0 { "clean" } else { "issues_found" }.to_owned(),
        headline: count(audit.page.total, "finding"),
        failures: audit.page.items.iter().map(line).collect(),
        ..Default::default()
    }
}
