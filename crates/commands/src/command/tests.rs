//! Checks that what each command states of itself agrees with its command line.

use std::collections::HashSet;

use xamine_base::Progress;
use xamine_driver::Host;
use xamine_session::NamedCommand;
use xamine_tree::Selector;

use super::*;
use crate::{
    COMMANDS, Invocation, Registry, act::*, experiment::*, look::*, parameters::Parameter, parse,
    preview::Preview, sessions::launch::Launch,
};

const REGISTRY: Registry = Registry(&[COMMANDS]);

/// Together these lines use every argument of every action.
const ACTIONS: &[&str] = &[
    "click #a --at 1.25,2 --button right --count 2 --modifiers Ctrl+Shift --force --wait-for #b --strategy native",
    "fill #a --force -- --text",
    "type #a 'two words'",
    "press 'Ctrl+S Shift:down' --target #a --count 3",
    "select #a -- -1",
    "select #a --index 2",
    "select #a --where Id=a=b",
    "toggle #a --to checked",
    "expand #a",
    "collapse #a",
    "invoke #a",
    "focus #a",
    "hover #a --at 1,2",
    "pointer down #a --at -1,2 --button middle --modifiers Alt",
    "scroll #a --by -0.5,2",
    "scroll #a --to bottom",
    "scroll #a --to 0.25,3",
    "scroll #a --row 3",
    "scroll #a --wheel 0,-1",
    "drag #a --to #b --button right --modifiers Meta --duration 60 --motion ease-in",
    "drag #a --by -1,2",
    "drag #a --direction start --percent 12.5",
    "drag #a --value -3",
    "swipe #a --to #b --button right --modifiers Meta --duration 60 --motion ease-in",
    "swipe #a --by -1,2",
    "swipe #a --direction up --percent 50",
    "swipe #a --value 3",
    "hold #a --at 1,2 --duration 60 --button right",
    "resize 800.5x600",
    "window close",
    "window move -5,20",
    "clipboard -- --text",
    "scroll #a --wheel 0,1 --at 3,4",
    "drag #a --at 1,2 --via #c --to #b --to-at 3,4.5",
    "swipe #a --at 1,2 --via #c --to #b --to-at 3,4.5",
    "action #a save x=1 y= --allow-destructive",
    "picker prepare /a --outcome deleted_path --ttl 200 --id x --show-path",
    "wait #a --until checked --text -x",
    "wait #a --count 2",
];

fn parsed(line: &str) -> Invocation {
    parse::line(REGISTRY, line).unwrap().into_invocation().unwrap()
}

fn described(invocation: &Invocation) -> String {
    format!("{:?}", invocation.command)
}

#[test]
fn an_action_is_replayed_from_the_arguments_that_it_states() {
    for line in ACTIONS {
        let action = parsed(line);
        let stated = without_defaults(action.definition, action.command.arguments()).0;
        let stored = NamedCommand {
            command: action.definition.name.to_owned(),
            arguments: stated
                .iter()
                .map(|each| (each.name.to_owned(), each.value.texts()))
                .collect(),
        };
        assert_eq!(described(&parse::named(REGISTRY, &stored).unwrap()), described(&action));
    }
}

#[test]
fn every_argument_of_an_action_is_stated() {
    let mut stated = HashSet::from([("act", "lines"), ("pointer", "hover_parent")]);
    for action in ACTIONS.iter().map(|line| parsed(line)) {
        let arguments = action.command.arguments().0;
        stated.extend(arguments.iter().map(|each| (action.definition.name, each.name)));
    }
    for definition in COMMANDS.iter().filter(|definition| definition.group == Group::Act) {
        for Parameter { name, .. } in Parameter::all_of(&definition.own_syntax()) {
            let is_shared = ["force", "wait_for", "strategy"].contains(&name.as_str());
            assert!(
                is_shared || stated.contains(&(definition.name, &name)),
                "{} {name}",
                definition.name
            );
        }
    }
}

#[test]
fn every_path_of_a_possible_step_is_stated() {
    let lines = [
        "screenshot",
        "audit",
        "changes",
        "frames x",
        "states #a",
        "set #a A 1",
        "reset c1",
        "picker find",
        "profile",
    ];
    let mut stated = HashSet::from([("audit", "request")]);
    for mut step in lines.map(parsed) {
        stated.extend(step.command.paths().iter().map(|path| (step.definition.name, path.name)));
    }
    let groups = [Group::Look, Group::Act, Group::Experiment];
    for definition in COMMANDS.iter().filter(|definition| groups.contains(&definition.group)) {
        for argument in definition.own_syntax().get_arguments() {
            let is_path =
                argument.get_value_parser().type_id() == std::any::TypeId::of::<PathBuf>();
            let key = (definition.name, argument.get_id().as_str());
            assert!(!is_path || stated.contains(&key), "{key:?}");
        }
    }
}

#[test]
fn a_typed_caller_gets_the_defaults_of_the_command_line() {
    let a = || "#a".parse::<Selector>().unwrap();
    let way = || drag::Way { value: Some(1.0), ..drag::Way::new(a()) };
    for (line, typed) in [
        ("click #a", Invocation::of(click::Click::new(a()))),
        ("drag #a --value 1", Invocation::of(drag::Drag::new(way(), None, None))),
        ("swipe #a --value 1", Invocation::of(drag::Swipe::new(way(), None, None))),
        ("hold #a", Invocation::of(hold::Hold::new(a()))),
        ("picker find", Invocation::of(picker::Picker::new(picker::Operation::Find))),
        ("press A", Invocation::of(press::Press::new("A".parse().unwrap()))),
        ("find #a", Invocation::of(find::Find::new(a()))),
        ("inspect #a", Invocation::of(inspect::Inspect::new(a()))),
        ("problems", Invocation::of(problems::Problems::default())),
        ("screenshot", Invocation::of(screenshot::Screenshot::default())),
        ("tree", Invocation::of(tree::Tree::default())),
        ("audit", Invocation::of(audit::Audit::default())),
        ("preview", Invocation::of(Preview::default())),
        ("launch x", Invocation::of(Launch { path: Some("x".into()), ..Default::default() })),
        ("states #a", Invocation::of(states::States::new(a()))),
    ] {
        assert_eq!(described(&typed), described(&parsed(line)));
    }
}

#[test]
fn a_call_above_the_ceiling_is_refused_before_it_runs() {
    let host = Host { progress: Progress::new(|_| {}), ceiling: Access::Read, server: None };
    let cx = Context::new(host, REGISTRY);
    let above = [
        "launch x",
        "attach --allow-input",
        "reload",
        "restart",
        "set #a A 1",
        "reset --all",
        "states #a",
        "act 'click #a'",
    ];
    for line in ACTIONS.iter().filter(|line| !line.starts_with("wait")).chain(&above) {
        let message = parsed(line).run(&cx).error.unwrap().message;
        assert_eq!(message, "this server allows at most read access", "{line}");
    }
}
