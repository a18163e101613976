//! Writes a recording as a C# test that uses `Xamine.Testing`.

use std::collections::BTreeMap;

use xamine_base::prelude::*;
use xamine_commands::parameters::Parameter;

use super::steps::RecordedAction;
use crate::{
    compile::{Piece, pieces},
    condition::ConditionKind,
    csharp::{ArgumentType, Role, assertion_name, method_name, pascal, string_literal},
    request::{Request, Verify},
};

#[derive(Debug, Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum TestFramework {
    #[default]
    Xunit,
    Nunit,
    Mstest,
}

/// The project that a test file is in.
#[derive(Default)]
pub struct TestProject {
    pub path: Option<PathBuf>,
    pub framework: TestFramework,
    pub has_package: bool,
}

impl TestProject {
    pub fn around(folder: &Path) -> Self {
        let in_folder = |folder: &Path| {
            files::entries(folder).into_iter().find(|path| paths::has_extension(path, &["csproj"]))
        };
        let Some(path) = folder.ancestors().find_map(in_folder) else { return Self::default() };
        let text = xamine_document::read_as_written(&path).unwrap_or_default().to_lowercase();
        let named = [("\"nunit", TestFramework::Nunit), ("\"mstest", TestFramework::Mstest)];
        let framework = named.into_iter().find(|(name, _)| text.replace('\'', "\"").contains(name));
        Self {
            path: Some(path),
            framework: framework.map(|(_, framework)| framework).unwrap_or_default(),
            has_package: text.contains("xamine.testing"),
        }
    }
}

pub fn text(
    file: &Path,
    project: &TestProject,
    request: &Request,
    actions: &[RecordedAction],
) -> Result<String> {
    let (namespace, class_attribute, attribute) = match project.framework {
        TestFramework::Xunit => ("Xunit", "", "Fact"),
        TestFramework::Nunit => ("NUnit.Framework", "", "Test"),
        TestFramework::Mstest => {
            ("Microsoft.VisualStudio.TestTools.UnitTesting", "[TestClass]\n", "TestMethod")
        }
    };
    let usings = [namespace, "Xamine.Testing"]
        .into_iter()
        .sorted()
        .map(|name| format!("using {name};\n"))
        .join("");
    let own_namespace = project.path.as_deref().map_or("Tests".to_owned(), paths::stem);
    let own_namespace = own_namespace.split('.').map(identifier).join(".");
    let class = identifier(&paths::stem(file));
    let paragraphs = [launch(request)?].into_iter().chain(actions.iter().map(statements));
    let indented =
        |paragraph: String| paragraph.lines().map(|line| format!("        {line}\n")).join("");
    let body = paragraphs.map(indented).join("\n");
    Ok(format!(
        "{usings}using static Xamine.Testing.Assertions;\n\nnamespace {own_namespace};\n\n{class_attribute}public class {class}\n{{\n    \
         [{attribute}]\n    public async Task RecordedStepsGiveTheSameResults()\n    {{\n{body}    }}\n}}\n"
    ))
}

fn identifier(name: &str) -> String {
    let name = pascal(name);
    if name.starts_with(char::is_alphabetic) { name } else { format!("Test{name}") }
}

fn launch(request: &Request) -> Result<String> {
    let launch = request.launch.clone().unwrap_or_default();
    let project = launch.project_path.ok_or_else(|| {
        Error::invalid_argument("a C# test launches a project or a program, and not a command")
            .hint("add --app PATH, or record to a .yaml file")
    })?;
    let list = |items: Vec<String>| (!items.is_empty()).then(|| format!("[{}]", items.join(", ")));
    let pairs = |pairs: &BTreeMap<String, String>| {
        let mut entries = pairs
            .iter()
            .map(|(name, value)| format!("[{}] = {}", string_literal(name), expression(value)));
        (!pairs.is_empty()).then(|| format!("{{ {} }}", entries.join(", ")))
    };
    let known = request
        .known_problems
        .iter()
        .map(|problem| format!("        {},\n", string_literal(problem.as_str())))
        .join("");
    let options = [
        ("Arguments", list(launch.argument_list.iter().map(|text| expression(text)).collect())),
        ("Configuration", launch.configuration.as_deref().map(string_literal)),
        ("Framework", launch.framework.as_deref().map(string_literal)),
        ("Properties", pairs(&launch.properties)),
        ("LaunchProfile", launch.launch_profile.as_deref().map(expression)),
        ("WorkingDirectory", launch.working_directory.as_deref().map(expression)),
        ("Environment", pairs(&launch.environment)),
        ("Scaling", launch.scaling.map(|scaling| scaling.to_string())),
        ("KnownProblems", (!known.is_empty()).then(|| format!("\n    [\n{known}    ]"))),
    ];
    let line = |(name, value): (&str, Option<String>)| {
        Some(format!("    {name} = {},\n", value?).replace("= \n", "=\n"))
    };
    let options = options.into_iter().filter_map(line).join("");
    let options = if options.is_empty() { options } else { format!(", new()\n{{\n{options}}}") };
    Ok(format!(
        "await using var app = await XamineApp.LaunchAsync({}{options});",
        expression(&project)
    ))
}

fn statements(action: &RecordedAction) -> String {
    let lines = [call(action)].into_iter().chain(action.checks.iter().map(assertion));
    if !action.has_failed {
        return lines.collect_vec().join("\n");
    }
    let inside = lines.map(|line| format!("    {line}\n")).join("");
    format!(
        "try\n{{\n{inside}}}\ncatch (XamineException)\n{{\n    // It failed when it was recorded too, after its input was sent.\n}}"
    )
}

fn call(action: &RecordedAction) -> String {
    let first = |name: &str| action.values.get(name).and_then(|values| values.first());
    let mut receiver = scope(first("window"));
    let (mut arguments, mut options, mut has_gap) = (Vec::new(), Vec::new(), false);
    for parameter in action.parameters.iter().filter(|own| own.name != "window") {
        let values = action.values.get(&parameter.name);
        let values =
            values.filter(|values| values.is_empty() || **values != parameter.default.as_slice());
        match (Role::of(parameter), values.map(|values| value(action.command, parameter, values))) {
            (Role::Receiver, Some(selector)) => receiver += &format!(".Locator({selector})"),
            (Role::Positional, Some(value)) => arguments.push(value),
            (Role::Positional, None) => has_gap = true,
            (Role::Option, Some(value)) if parameter.name == "timeout" => {
                options.push(format!("Timeout = TimeSpan.FromSeconds({value})"))
            }
            (Role::Option, Some(value)) => {
                options.push(format!("{} = {value}", pascal(&parameter.name)))
            }
            (_, None) => {}
        }
    }
    if !options.is_empty() {
        let name = if has_gap { "options: " } else { "" };
        arguments.push(format!("{name}new() {{ {} }}", options.join(", ")));
    }
    format!("await {receiver}.{}({});", method_name(action.command), arguments.join(", "))
}

fn value(command: &str, parameter: &Parameter, values: &[String]) -> String {
    let kind = ArgumentType::of(command, parameter);
    let single = |text: &String| match &kind {
        ArgumentType::Text => expression(text),
        ArgumentType::Point => format!("({})", text.replace(',', ", ")),
        ArgumentType::Enum(name) => format!("{name}.{}", pascal(text)),
        _ => text.clone(),
    };
    match values {
        [] => "true".to_owned(),
        [only] if !parameter.is_repeated => single(only),
        _ => format!("[{}]", values.iter().map(single).join(", ")),
    }
}

fn assertion(check: &Verify) -> String {
    let condition = check.condition.clone().unwrap_or_default();
    let mut subject = scope(condition.top_level_title.as_ref().or(check.top_level_id.as_ref()));
    if let Some(selector) = check.selector.as_ref().and_then(|target| target.query.as_ref()) {
        subject += &format!(".Locator({})", expression(selector));
    }
    let expected = match (condition.kind, condition.expected) {
        (ConditionKind::ItemCount, Some(count)) => count,
        (_, expected) => expected.as_deref().map(expression).unwrap_or_default(),
    };
    format!(
        "await Expect({subject}).{}({expected});",
        assertion_name(condition.kind).unwrap_or_default()
    )
}

fn scope(window: Option<&String>) -> String {
    window.map_or("app".to_owned(), |window| format!("app.InWindow({})", expression(window)))
}

/// Turns a workflow's text, which may name secrets, into an expression.
fn expression(text: &str) -> String {
    let parts = pieces(text).into_iter().map(|piece| match piece {
        Piece::Text(text) => string_literal(&text),
        Piece::Variable(name) => format!("XamineApp.Secret({})", string_literal(name)),
    });
    Some(parts.collect_vec().join(" + "))
        .filter(|all| !all.is_empty())
        .unwrap_or(string_literal(""))
}
