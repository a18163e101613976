//! The help text, and the reference page that is generated from the same definitions.

use std::fmt::Write;

use xamine_base::{ErrorCode, Result};
use xamine_tree::audit::RULES;

use crate::{
    Options, Registry,
    parameters::{Kind, Parameter, Place},
};

pub const SELECTORS: &str = include_str!("selectors.md");

const STRATEGIES: &str = include_str!("strategies.md");

pub fn overview(registry: Registry) -> String {
    let mut text = "Xamine: see, drive and test an unmodified XAML desktop app\n\nUsage: xamine COMMAND [ARGUMENTS]\n".to_owned();
    for group in registry.all().chunk_by(|a, b| a.group == b.group) {
        _ = writeln!(text, "\n{}:", group[0].group.title());
        for definition in group {
            _ = writeln!(text, "  {:<13}{}", definition.name, about(&definition.own_syntax()));
        }
    }
    text + "  mcp          Serve these commands to an agent, over stdio or HTTP\n  install      Install or upgrade this copy for the current user\n  uninstall    Take back what install did\n  snoop        The commands of snoop-cli\n  avascope     The commands of AvaScope\n\nMore: xamine help COMMAND, or selectors, strategies, rules, reloading, previews, workflows, workflow.schema.json\n"
}

pub fn on(registry: Registry, topic: Option<&str>) -> Result<String> {
    Ok(match topic {
        None => overview(registry),
        Some("selectors") => SELECTORS.to_owned(),
        Some("strategies") => STRATEGIES.to_owned(),
        Some("reloading") => include_str!("../../../docs/reloading.md").to_owned(),
        Some("previews") => include_str!("../../../docs/previews.md").to_owned(),
        Some("workflows") => include_str!("../../../docs/workflows.md").to_owned(),

        Some("rules") => RULES
            .iter()
            .map(|rule| format!("{} ({}): {}\n", rule.id, rule.severity, rule.summary))
            .collect(),
        Some(name) => match registry.schemas().find(|schema| schema.file_name == name) {
            Some(schema) => (schema.text)(),
            None => registry.find(name)?.syntax().render_long_help().to_string(),
        },
    })
}

pub fn about(syntax: &clap::Command) -> String {
    syntax.get_about().map(ToString::to_string).unwrap_or_default()
}

/// `front_end` holds the commands that only the binary has.
pub fn reference(registry: Registry, front_end: Vec<clap::Command>) -> String {
    let mut page = "# Command reference\n\nGenerated from the commands' own definitions by `cargo xtask codegen`.\n\n## Options of every command\n\n".to_owned();
    page += &argument_table(&Options::syntax());
    _ = write!(page, "\n## Selectors\n\n{SELECTORS}\n## Input strategies\n\n{STRATEGIES}");
    for group in registry.all().chunk_by(|a, b| a.group == b.group) {
        _ = writeln!(page, "\n## {}", group[0].group.title());
        page.extend(group.iter().map(|definition| section(definition.own_syntax())));
    }
    page.extend(front_end.into_iter().map(section));
    page += "\n## Audit rules\n\n| Rule | Level | It fires when |\n| --- | --- | --- |\n";
    for rule in RULES {
        _ = writeln!(page, "| `{}` | {} | {} |", rule.id, rule.severity, rule.summary);
    }
    page += "\n## Error codes\n\n| Code | Meaning |\n| --- | --- |\n";
    for (code, meaning) in ErrorCode::meanings() {
        _ = writeln!(page, "| `{code}` | {meaning} |");
    }
    page
}

fn section(syntax: clap::Command) -> String {
    let usage = syntax.clone().render_usage().to_string().replace("Usage: ", "");
    let description =
        syntax.get_long_about().map_or_else(|| about(&syntax) + ".", ToString::to_string);
    let mut table = argument_table(&syntax);
    if syntax.has_subcommands() {
        table += "\n| Command | Job |\n| --- | --- |\n";
        for own in syntax.get_subcommands() {
            _ = writeln!(table, "| `{}` | {} |", own.get_name(), about(own));
        }
        table = table.trim_start().into();
    }
    format!(
        "\n### {}\n\n`{usage}`\n\n{description}\n{}{table}",
        syntax.get_name(),
        if table.is_empty() { "" } else { "\n" }
    )
}

fn argument_table(syntax: &clap::Command) -> String {
    let row = |parameter: &Parameter| {
        let value = match &parameter.kind {
            Kind::Flag => String::new(),
            Kind::Choice(choices) => choices.join("\\|"),
            _ => parameter.value_name.clone(),
        };
        let name = match &parameter.place {
            Place::Option(long) => format!("--{long} {value}"),
            Place::Trailing => format!("-- {value}"),
            Place::Positional => value,
        };
        let default = parameter.default.as_ref().map(|value| format!(" [default: {value}]"));
        format!(
            "| `{}{}` | {}{} |\n",
            name.trim_end(),
            if parameter.is_repeated { "..." } else { "" },
            parameter.help.replace('|', "\\|"),
            default.unwrap_or_default()
        )
    };
    let rows: String = Parameter::all_of(syntax).iter().map(row).collect();
    if rows.is_empty() { rows } else { format!("| Argument | Meaning |\n| --- | --- |\n{rows}") }
}
