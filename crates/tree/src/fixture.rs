//! Trees for tests, written one element to a line and indented by two spaces.

use proptest::prelude::*;
use xamine_protocol::{Column, ElementId, Node, Role, State, TreeReply, TypeInfo};

use crate::UiTree;

/// `^N` makes a line a part of the template of the element N levels up.
pub const ORDERS: &str = "\
Window 'Orders'
  Border #PART_Root ^1
    Grid
      TextBlock 'Orders'
      TextBox #search value=Lamp
        Border ^1
          TextBlock #PART_Watermark 'Search' ^2 hidden
      ListBox #orders items=2
        ScrollViewer ^1
          ScrollBar ^1
            RepeatButton #PART_Up ^1
          ListBoxItem row=0 selected
            Grid
              TextBlock '1001'
              TextBlock #product 'Lamp'
              Button .danger
                TextBlock 'Delete'
          ListBoxItem row=1
            Grid
              TextBlock '1002'
              TextBlock #product 'Desk'
              Button .danger disabled
                TextBlock 'Delete'
      ComboBox #status items=2 expanded
        Border ^1
          TextBlock 'Open'
          PopupRoot
            ListBoxItem row=0
              TextBlock 'Open'
            ListBoxItem row=1
              TextBlock 'Paid'
      Button #save .primary
        Border ^1
          TextBlock 'Save'
      Button #undo hidden
        TextBlock 'Undo' hidden
      TextBlock #key '[REDACTED]'";

const TYPES: [(&str, Role); 22] = [
    ("Window", Role::Window),
    ("Border", Role::None),
    ("Grid", Role::None),
    ("TextBlock", Role::Text),
    ("TextBox", Role::Edit),
    ("Button", Role::Button),
    ("RepeatButton", Role::Button),
    ("ListBox", Role::List),
    ("ListBoxItem", Role::ListItem),
    ("ComboBox", Role::ComboBox),
    ("PopupRoot", Role::Popup),
    ("ScrollViewer", Role::ScrollViewer),
    ("ScrollBar", Role::ScrollBar),
    ("ItemsControl", Role::List),
    ("Stroke", Role::Custom),
    ("DataGrid", Role::DataGrid),
    ("Row", Role::DataItem),
    ("Cell", Role::Cell),
    ("Header", Role::HeaderItem),
    ("Expander", Role::Expander),
    ("Group", Role::TreeItem),
    ("CheckBox", Role::CheckBox),
];

pub fn tree(source: &str) -> UiTree {
    from_nodes(source.lines().enumerate().map(|(index, line)| node(index, line)).collect())
}

fn from_nodes(nodes: Vec<Node>) -> UiTree {
    let types = TYPES.map(|(name, role)| {
        let bases = if name == "RepeatButton" {
            vec!["Button".into(), "Control".into()]
        } else {
            vec!["Control".into()]
        };
        TypeInfo { name: name.into(), namespace: "Test".into(), bases, role }
    });
    UiTree::new(TreeReply { types: types.into(), nodes, ..Default::default() })
}

fn node(index: usize, line: &str) -> Node {
    let mut words = line.split_whitespace();
    let type_name = words.next().unwrap();
    let mut node = Node {
        id: ElementId(index as u32 + 1),
        depth: (line.len() - line.trim_start().len()) as u32 / 2,
        type_index: TYPES.iter().position(|(name, _)| *name == type_name).unwrap() as u32,
        ..Node::default()
    };
    for word in words {
        let more = node.more.get_or_insert_default();
        match (word.split_once('='), word.split_at(1)) {
            (Some(("value", value)), _) => more.value = Some(value.into()),
            (Some(("items", count)), _) => more.item_count = count.parse().ok(),
            (Some(("row", row)), _) => more.row = row.parse().ok(),
            (Some(("level", level)), _) => more.level = level.parse().ok(),
            (Some(("column", name)), _) => {
                more.column = Some(Column { name: name.into(), index: 0 })
            }
            (Some(("columns", names)), _) => {
                more.columns = names.split(',').map(Into::into).collect()
            }
            (Some(("scroll", _)), _) => more.scroll = Some(Default::default()),
            (Some(("ticks", count)), _) => more.idle_changes = count.parse().unwrap(),
            (_, ("#", name)) => node.name = Some(name.into()),
            (_, (".", class)) => more.classes.push(class.into()),
            (_, ("'", text)) => node.text = Some(text.trim_end_matches('\'').into()),
            (_, ("^", levels)) => node.template_owner_levels = levels.parse().unwrap(),
            (_, ("e", id)) if id.parse::<u32>().is_ok() => node.id = ElementId(id.parse().unwrap()),
            _ => node.states |= state_bits(word),
        }
    }
    node
}

fn state_bits(word: &str) -> u32 {
    match word {
        "hidden" => State::Hidden.bit(),
        "disabled" => State::Disabled.bit(),
        "selected" => State::Selected.bit(),
        "focused" => State::Focused.bit(),
        "modal" => State::Modal.bit(),
        "blocked" => State::Blocked.bit(),
        "checked" => State::Checkable.bit() | State::Checked.bit(),
        "ascending" => State::Ascending.bit(),
        "inferred" => State::InferredRole.bit(),
        "library" => State::FromLibrary.bit(),
        "expanded" => State::Expandable.bit() | State::Expanded.bit(),
        _ => panic!("unknown word {word}"),
    }
}

/// Trees of any shape, with depths and template owners that a sound probe would never send.
pub fn any_tree() -> impl Strategy<Value = UiTree> {
    let states = prop_oneof![6 => Just(0), 1 => any::<u32>()];
    let node = (
        0u32..7,
        0..TYPES.len() as u32,
        states,
        0u32..3,
        prop::option::of("[ab \"]{0,2}"),
        prop::option::of("[xy \\\\]{0,2}"),
    );
    prop::collection::vec(node, 0..40).prop_map(|nodes| {
        let nodes = nodes.into_iter().enumerate().map(
            |(index, (depth, type_index, states, levels, name, text))| Node {
                id: ElementId(index as u32 + 1),
                depth,
                type_index,
                states,
                template_owner_levels: levels,
                name,
                text,
                more: None,
            },
        );
        from_nodes(nodes.collect())
    })
}
