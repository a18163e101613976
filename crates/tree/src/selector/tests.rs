use insta::assert_snapshot;
use itertools::Itertools;
use proptest::prelude::*;
use xamine_base::Result;
use xamine_protocol::{BindingFact, DetailsCall, ElementDetails, PropertyFact};

use super::*;
use crate::fixture::{ORDERS, any_tree, tree};

fn find_with(selector: &str, facts: &mut dyn LazyFacts) -> String {
    let tree = tree(ORDERS);
    let matches = selector.parse::<Selector>().unwrap().matches(&tree, facts).unwrap();
    matches.iter().map(|element| element.brief()).join(", ")
}

#[test]
fn each_form_finds_its_elements() {
    let selectors = [
        "Button",
        "RepeatButton",
        "#PART_Up",
        ".primary",
        "Button.danger:enabled",
        "Button:hidden",
        "Button:nth(3)",
        "Button:not(.danger):visible",
        "text=Save",
        "text=_Save",
        "text=save",
        "text=Orders",
        "text=Lamp",
        "text=1002  Desk",
        "text=Open",
        "TextBlock[text=Lamp]",
        "TextBox[text=Lamp]",
        "[value=Open]",
        "[text*='DES']",
        "[text*=redact]",
        "[text>1001]",
        "[role=ComboBox]",
        "#orders > ListBoxItem:selected",
        "#orders > Button",
        "#status ListBoxItem:nth(2)",
        "ListBoxItem:has(text=Desk) Button",
        r"Window\Grid\Button",
        "e12 #product",
    ];
    assert_snapshot!(selectors.map(|selector| format!("{selector}  =>  {}", find_with(selector, &mut NoFacts))).join("\n"), @r#"
    Button  =>  Button "Delete" e16, Button "Delete" e22, Button #save e32, Button #undo e35
    RepeatButton  =>  RepeatButton #PART_Up e11
    #PART_Up  =>  RepeatButton #PART_Up e11
    .primary  =>  Button #save e32
    Button.danger:enabled  =>  Button "Delete" e16
    Button:hidden  =>  Button #undo e35
    Button:nth(3)  =>  Button #save e32
    Button:not(.danger):visible  =>  Button #save e32
    text=Save  =>  Button #save e32
    text=_Save  =>  Button #save e32
    text=save  =>  
    text=Orders  =>  TextBlock "Orders" e4
    text=Lamp  =>  ListBoxItem "1001  Lamp" e12
    text=1002  Desk  =>  ListBoxItem "1002  Desk" e18
    text=Open  =>  ListBoxItem "Open" e28
    TextBlock[text=Lamp]  =>  TextBlock #product e15
    TextBox[text=Lamp]  =>  TextBox #search e5
    [value=Open]  =>  ComboBox #status e24
    [text*='DES']  =>  ListBoxItem "1002  Desk" e18
    [text*=redact]  =>  
    [text>1001]  =>  ListBoxItem "1002  Desk" e18
    [role=ComboBox]  =>  ComboBox #status e24
    #orders > ListBoxItem:selected  =>  ListBoxItem "1001  Lamp" e12
    #orders > Button  =>  
    #status ListBoxItem:nth(2)  =>  ListBoxItem "Paid" e30
    ListBoxItem:has(text=Desk) Button  =>  Button "Delete" e22
    Window\Grid\Button  =>  Button #save e32, Button #undo e35
    e12 #product  =>  TextBlock #product e15
    "#);
}

#[test]
fn the_probe_is_asked_only_about_the_remaining_candidates() {
    struct Probe(Vec<usize>);
    impl LazyFacts for Probe {
        fn details(&mut self, call: DetailsCall) -> Result<Vec<ElementDetails>> {
            self.0.push(call.elements.len());
            let binding = BindingFact {
                property: "Command".into(),
                path: "Model.SaveCommand".into(),
                ..Default::default()
            };
            let width = PropertyFact { value: Some("120".into()), ..Default::default() };
            let details = |id| ElementDetails {
                id,
                bindings: vec![binding.clone()],
                properties: vec![width.clone()],
                ..Default::default()
            };
            Ok(call.elements.into_iter().map(details).collect())
        }

        fn is_reachable(&mut self, _: Element<'_>) -> Result<bool> {
            Ok(false)
        }
    }

    let mut probe = Probe(Vec::new());
    assert_eq!(
        find_with("[Width>100][Width=120.0][command=SaveCommand].primary", &mut probe),
        "Button #save e32"
    );
    assert_eq!(probe.0, [1, 1, 1]);
    assert_eq!(find_with("#save[Width<100]", &mut probe), "");
    assert_eq!(find_with("#save:actionable", &mut probe), "");
}

#[test]
fn mistakes_are_named_with_their_place() {
    let deep = ":has(".repeat(99);
    let sources = [
        "",
        "#",
        "A >",
        "A,B",
        "[Width]",
        "[Width>wide]",
        "[width=1]",
        "[text='a",
        ":visibel",
        ":nth(0)",
        "A:has(B",
        &deep,
    ];
    let messages = sources.map(|source| {
        source.parse::<Selector>().unwrap_err().message.chars().take(135).collect::<String>()
    });
    assert_snapshot!(messages.join("\n"), @r##"
    expected a ref, type, #name, .class, text=, [attribute] or :state, at character 1 of ""
    expected a name after #, at character 2 of "#"
    expected a ref, type, #name, .class, text=, [attribute] or :state, at character 4 of "A >"
    unexpected ',', at character 2 of "A,B"
    expected one of = != *= ^= $= < <= > >=, at character 7 of "[Width]"
    expected a number, at character 8 of "[Width>wide]"
    unknown attribute width; use type, text, value, label, placeholder, invalid, row, column, role, binding, command, icon, handler, or a p
    expected the closing quote, at character 9 of "[text='a"
    unknown state :visibel (did you mean :visible?), at character 2 of ":visibel"
    expected a position, counted from 1, at character 6 of ":nth(0)"
    expected ), at character 8 of "A:has(B"
    selectors nest at most 16 deep, at character 86 of ":has(:has(:has(:has(:has(:has(:has(:has(:has(:has(:has(:has(:has(:has(:has(:has(:ha
    "##);
}

#[test]
fn near_misses_become_suggestions() {
    let near = |source: &str| source.parse::<Selector>().unwrap().near_miss(&tree(ORDERS));
    assert_eq!(near("#Save").unwrap(), "#save");
    assert_eq!(near("#orders Buton").unwrap(), "Button");
    assert_eq!(near("text=delete").unwrap(), "text=\"Delete\"");
    assert_eq!(near("#nothingLikeIt"), None);
}

#[test]
fn a_stable_selector_prefers_names_then_row_text() {
    let tree = tree(ORDERS);
    let stable = |id| {
        stable_selector(&tree, tree.get(ElementId(id)).unwrap(), &mut NoFacts, &[])
            .unwrap()
            .selector
            .to_string()
    };
    assert_eq!(stable(32), "#save");
    assert_eq!(stable(22), "#orders ListBoxItem[text=\"1002\"] Button[text=\"Delete\"]");
    // One row is no reason to leave the row out: the next run may have more.
    let tree = crate::fixture::tree(
        "Window\n  ListBox #people\n    ListBoxItem row=0\n      TextBlock 'Ann'\n      Button #pay",
    );
    let stable =
        |private: &[String]| stable_selector(&tree, tree.at(4), &mut NoFacts, private).unwrap();
    assert_eq!(stable(&[]).selector.to_string(), "#people ListBoxItem[text=\"Ann\"] #pay");
    let without_text = stable(&["Ann".to_owned()]);
    assert!(without_text.is_positional && !without_text.selector.to_string().contains("Ann"));
}

proptest! {
    #[test]
    fn any_text_parses_or_is_refused(source in r#"([a-cé1 #.:>()=*'"\\\[\]]|text|has|nth){0,14}"#, tree in any_tree()) {
        match source.parse::<Selector>() {
            Ok(selector) => prop_assert!(selector.matches(&tree, &mut NoFacts).unwrap().is_sorted_by(|a, b| a.index() < b.index())),
            Err(error) => prop_assert_eq!(error.exit_status(), 2),
        }
    }

    #[test]
    fn any_name_survives_quoting(chars in prop::collection::vec(any::<char>(), 0..12)) {
        let name: String = chars.into_iter().collect();
        let selector: Selector = format!("#{}", text::name(&name)).parse().unwrap();
        prop_assert_eq!(&selector.chain[0].tests, &[Test::Name(name)]);
    }

    #[test]
    fn a_stable_selector_finds_only_its_element(tree in any_tree()) {
        for element in tree.elements().filter(|element| element.is_visible()) {
            let selector = stable_selector(&tree, element, &mut NoFacts, &[]).unwrap().selector;
            let mut matches = selector.matches(&tree, &mut NoFacts).unwrap();
            matches.retain(|other| other.is_visible());
            prop_assert!(!selector.uses_refs() && matches == [element], "{selector}");
        }
    }
}

#[test]
fn an_icon_names_a_control_only_when_nothing_else_does() {
    let tree = crate::fixture::tree(
        "Window\n  Button\n    TextBlock '\u{e80f}'\n    TextBlock 'Home'\n  Button\n    TextBlock '\u{e8bb}'",
    );
    assert_eq!(
        crate::Outline::of(&tree).lines()[1..],
        ["  Button \"Home\" e2", "  Button \"\\u{e8bb}\" e5"]
    );
    assert_eq!(
        stable_selector(&tree, tree.at(1), &mut NoFacts, &[]).unwrap().selector.to_string(),
        "Button[text=\"Home\"]"
    );
    for (source, index) in [("text=Home", 1), ("text=\"\u{e80f}\"", 1), ("text=\"\\u{e8bb}\"", 4)] {
        let found = source.parse::<Selector>().unwrap().matches(&tree, &mut NoFacts).unwrap();
        assert_eq!(found, [tree.at(index)], "{source}");
    }
}
