mod interpreter;

use itertools::Itertools;
use proptest::prelude::*;
use xamine_protocol::{
    Framework, MemberKind, ObjectKind, PatchStep, XamlFacts, XamlMemberFact, XamlTypeFact,
};

use super::*;
use interpreter::Objects;

const NAMESPACES: &str = "xmlns='http://ui' xmlns:x='http://schemas.microsoft.com/winfx/2006/xaml'";

fn view(content: &str) -> String {
    format!("<Panel {NAMESPACES}>\n{content}</Panel>")
}

fn schema(texts: &[&str]) -> Schema {
    let questions = Schema::questions("App", texts);
    let types = questions.types.iter().map(|own| {
        let (kind, content, content_kind) = match own.name.as_str() {
            "Panel" | "Stack" => (ObjectKind::Element, "Children", MemberKind::List),
            "Border" | "Button" => (ObjectKind::Element, "Content", MemberKind::Managed),
            "Fluent" => (ObjectKind::List, "", MemberKind::Plain),
            "ResourceDictionary" => (ObjectKind::Dictionary, "", MemberKind::Plain),
            _ => (ObjectKind::Value, "", MemberKind::Plain),
        };
        XamlTypeFact {
            kind,
            full_name: Some(own.name.clone()),
            content: Some(content.into()),
            content_kind,
        }
    });
    let members = questions.members.iter().map(|own| {
        let kind = match own.name.as_str() {
            "Resources" => MemberKind::Dictionary,
            "Styles" | "MergedDictionaries" => MemberKind::List,
            "Click" => MemberKind::Event,
            "Plain" => MemberKind::Plain,
            _ => MemberKind::Managed,
        };
        XamlMemberFact { kind, is_attached: false }
    });
    let answers = XamlFacts { types: types.collect(), members: members.collect() };
    Schema::new(questions, answers)
}

fn plan(old: &str, new: &str) -> Result<Plan, Obstacle> {
    let (changed_keys, schema) = (&changed_keys(old, new), &schema(&[old, new]));
    XamlEdit {
        framework: Framework::Avalonia,
        old: Some(old),
        new,
        changed_keys,
        includers: &[],
        schema,
    }
    .plan()
}

/// Names the steps that change something, each with the markup that it loads.
fn steps(old: &str, new: &str) -> Vec<String> {
    let plan = plan(&view(old), &view(new)).unwrap();
    let markup = |fragment: Option<u32>| {
        let text = fragment.map_or("", |number| &plan.fragments[number as usize].text);
        let inside = text.split_once('>').and_then(|(_, rest)| rest.rsplit_once("</"));
        inside.map_or("", |(inside, _)| inside).split_whitespace().join(" ")
    };
    let named = plan.steps.iter().filter_map(|step| match step {
        PatchStep::Find(_) => None,
        PatchStep::Remove(step) => {
            Some(if step.is_moved { "take out" } else { "remove" }.to_owned())
        }
        PatchStep::Insert(step) => Some(format!("insert {}", markup(step.fragment))),
        PatchStep::Assign(step) => Some(format!("assign {}", step.member.name)),
        PatchStep::Wire(step) => Some(format!("wire {}", step.member.name)),
        PatchStep::Rename(_) => Some("rename".to_owned()),
        PatchStep::Entries(step) => Some(format!("entries {}", markup(step.entries))),
    });
    named.map(|line| line.trim().to_owned()).collect()
}

fn obstacle(old: &str, new: &str) -> String {
    plan(&view(old), &view(new)).unwrap_err().reason
}

#[test]
fn formatting_and_comments_need_no_step() {
    let new = "\n  <!-- why -->\n  <Button Width='2'\n Text='a'></Button>";
    assert!(steps("<Button Text='a' Width='2'/>", new).is_empty());
}

#[test]
fn a_wrapped_element_lives_on() {
    let button = "<Button Text='a'/>";
    let steps = steps(button, &format!("<Border Width='1'>{button}</Border>"));
    assert_eq!(steps, ["take out", "insert <Border Width='1'> </Border>", "insert"]);
}

#[test]
fn only_the_moved_child_is_taken_out() {
    let buttons =
        |order: &str| order.chars().map(|name| format!("<Button Text='{name}'/>")).join("");
    assert_eq!(steps(&buttons("abcd"), &buttons("bcda")), ["take out", "insert"]);
}

#[test]
fn the_users_of_a_static_resource_follow_it() {
    let with = |colour: &str| {
        format!(
            "<Panel.Resources><Brush x:Key='AStaticResource' Color='{colour}'/><Brush x:Key='B'/></Panel.Resources>\
             <Button Fill='{{StaticResource AStaticResource}}' Line='{{StaticResource B}}'/>\
             <Button Text='{{Binding A, Converter={{StaticResource ResourceKey=AStaticResource}}}}'/>\
             <Button Edge='{{DynamicResource AStaticResource}}'/>"
        )
    };
    let entry = "entries <Brush x:Key='AStaticResource' Color='Blue'/>";
    assert_eq!(steps(&with("Red"), &with("Blue")), [entry, "assign Fill", "assign Text"]);
}

#[test]
fn a_binding_follows_a_name_to_its_new_element() {
    let with = |tag: &str| {
        format!(
            "<{tag} Name='a'/><Button Text='{{Binding #a.Width}}' Tag='{{Binding #ab.Width}}'/>"
        )
    };
    assert_eq!(
        steps(&with("Border"), &with("Stack")),
        ["remove", "insert <Stack Name='a'/>", "assign Text"]
    );
}

#[test]
fn a_handler_in_a_new_element_is_left_to_the_probe() {
    let plan = plan(&view(""), &view("<Button Click='OnSave' Text='OnSave'/>")).unwrap();
    let fragment = &plan.fragments[0];
    assert!(
        fragment.text.contains("_h:Fragment.Handlers=\"{_h:Handlers 0}\" Text='OnSave'"),
        "{}",
        fragment.text
    );
    assert_eq!(fragment.handlers.iter().map(|own| &own.method).collect_vec(), ["OnSave"]);
}

#[test]
fn a_style_comes_and_goes_beside_a_lone_theme() {
    let [alone, beside] = ["<Fluent/>", "<Fluent/><Style/>"]
        .map(|styles| view(&format!("<Panel.Styles>{styles}</Panel.Styles>")));
    assert!(plan(&alone, &beside).is_ok() && plan(&beside, &alone).is_ok());
}

#[test]
fn what_cannot_be_set_in_place_is_refused() {
    assert_eq!(
        obstacle("<Button Plain='1'/>", "<Button/>"),
        "Plain was removed, and has no default that can be set"
    );
    let data = |tag: &str| format!("<Panel.DataContext><{tag}/></Panel.DataContext>");
    assert_eq!(obstacle(&data("A"), &data("B")), "the DataContext is another object");
    let theme = |tag: &str| format!("<Panel.Styles><{tag}/></Panel.Styles>");
    assert_eq!(
        obstacle(&theme("Fluent"), &theme("Simple")),
        "a Fluent was added, changed or removed"
    );
    let deep = "<Panel>".repeat(201) + &"</Panel>".repeat(201);
    assert_eq!(obstacle("", &deep), "elements are nested more than 200 deep");
}

#[test]
fn what_would_not_start_is_a_mistake() {
    for (new, reason) in [
        ("<Border><Button/><Button/></Border>", "a Border can have only one child"),
        ("<Button Name='a'/><Border x:Name='a'/>", "two elements have the name a"),
        (
            "<Panel.Resources><Brush x:Key='a'/><Pen x:Key='a'/></Panel.Resources>",
            "two resources have the key a",
        ),
    ] {
        let found = plan(&view(""), &view(new)).unwrap_err();
        assert_eq!((found.reason.as_str(), found.line, found.is_mistake), (reason, 2, true));
    }
    assert_eq!(
        obstacle("<Button/>", "<Button Content='a'><Border/></Button>"),
        "Content is set twice"
    );
}

#[test]
fn a_value_is_set_after_its_new_limits() {
    let steps = steps("<Button Value='150'/>", "<Button Value='150' Maximum='200'/>");
    assert_eq!(steps, ["assign Maximum", "assign Value"]);
}

#[test]
fn a_moved_element_reads_the_resources_of_its_new_place() {
    let with = |left: &str, right: &str| {
        let panel = |name, child| {
            format!(
                "<Panel Name='{name}'><Panel.Resources><Brush x:Key='k'/></Panel.Resources>{child}</Panel>"
            )
        };
        panel("left", left) + &panel("right", right)
    };
    let user = "<Button Fill='{StaticResource k}'/>";
    assert_eq!(steps(&with(user, ""), &with("", user)), ["take out", "insert", "assign Fill"]);
}

#[test]
fn a_key_is_the_same_under_any_prefix() {
    let defined =
        defined_keys(&view("<Panel.Resources><Style TargetType='a:Card'/></Panel.Resources>"));
    assert_eq!(defined, used_keys(&view("<Style BasedOn='{StaticResource {x:Type b:Card}}'/>")));
}

#[test]
fn a_member_is_named_by_a_binding_a_handler_or_an_own_control() {
    let line = |markup: &str| line_naming(&view(markup), "Total");
    for markup in [
        "<A B='{Binding Cart.Total}'/>",
        "<A Click='Total'/>",
        "<o:A xmlns:o='using:App' Total='1'/>",
    ] {
        assert_eq!(line(markup), Some(2), "{markup}");
    }
    assert_eq!(line("<A B='{Binding Totals}' Text='The Total'/>"), None);
}

/// Few tags, names and values, so that two documents have much in common.
fn elements() -> impl Strategy<Value = String> {
    let attributes = || {
        let attribute = |name: &'static str| {
            prop::option::of(0..3u8).prop_map(move |value| {
                value.map(|value| format!(" {name}='{value}'")).unwrap_or_default()
            })
        };
        (attribute("Text"), attribute("Width"), prop::option::weighted(0.3, 0..6u8), "[ \n]{0,2}")
            .prop_map(|(text, width, name, gap)| {
                format!(
                    "{text}{gap}{width}{}",
                    name.map(|name| format!(" Name='n{name}'")).unwrap_or_default()
                )
            })
    };
    let leaf = attributes().prop_map(|own| format!("<Button{own}/>"));
    let element = leaf.prop_recursive(3, 12, 4, move |inner| {
        prop_oneof![
            (attributes(), inner.clone())
                .prop_map(|(own, child)| format!("<Border{own}>{child}</Border>")),
            ("Panel|Stack", attributes(), prop::collection::vec(inner, 0..4)).prop_map(
                |(tag, own, children)| format!("<{tag}{own}>\n{}</{tag}>", children.join("\n "))
            ),
        ]
    });
    prop::collection::vec(element, 0..4).prop_map(|children| view(&children.join("\n")))
}

proptest! {
    #[test]
    fn the_steps_turn_the_old_objects_into_the_new(old in elements(), new in elements()) {
        let (plan, mut objects) = (plan(&old, &new), Objects::load(&old));
        prop_assume!(!plan.as_ref().is_err_and(|found| found.reason.starts_with("two elements")));
        objects.run(&plan.unwrap());
        prop_assert_eq!(objects.describe(), Objects::load(&new).describe());
    }

    #[test]
    fn an_unchanged_text_needs_no_step(text in elements()) {
        prop_assert_eq!(plan(&text, &text.replace('\n', "\n\n  ")).unwrap().steps, []);
    }

    #[test]
    fn no_text_makes_the_comparison_panic(old in elements(), new in elements(), at: prop::sample::Index, inserted in r"<[A-Z][a-z.]{0,4}/>|<Panel.Resources/>|[a-z{}&;é ]{1,4}") {
        let mut new = new;
        new.insert_str(at.index(new.len()), &inserted);
        if let Err(obstacle) = plan(&old, &new) {
            prop_assert!(obstacle.line > 0);
        }
    }
}
