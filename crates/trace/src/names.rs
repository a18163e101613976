//! Turns the names that the compiler and the runtime give into those that the source has.

/// Drops the namespace, the generic arguments and the classes that the compiler has made.
pub fn short_type_name(type_name: &str) -> String {
    let nested = nested_names(type_name).filter(|name| !name.starts_with('<'));
    let name = nested.collect::<Vec<_>>().join(".");
    if type_name.ends_with("[]") { name + "[]" } else { name }
}

/// Names a method or a field with its class. A lambda or a state machine gets the name of the method that has it.
pub fn member_name(type_name: &str, member: &str) -> String {
    let state_machine = nested_names(type_name).last().filter(|_| member == "MoveNext");
    let name = written_name(member).or_else(|| written_name(state_machine?)).unwrap_or(member);
    let name = ["get_", "set_"].iter().find_map(|start| name.strip_prefix(start)).unwrap_or(name);
    match (short_type_name(type_name), name) {
        (class, _) if class.is_empty() => name.to_owned(),
        (class, ".ctor") => format!("new {class}"),
        (class, ".cctor") => format!("static {class}"),
        (class, _) => format!("{class}.{name}"),
    }
}

/// `name` is that of a method, or of the state machine of an async one.
pub fn is_lambda(name: &str) -> bool {
    name.contains(">b__")
}

fn nested_names(type_name: &str) -> impl Iterator<Item = &str> {
    let plain = type_name.split('[').next().unwrap_or_default();
    let outer = plain.split(['+', '<']).next().unwrap_or_default();
    let start = outer.rfind('.').map_or(0, |dot| dot + 1);
    plain[start..].split('+').map(|name| name.split('`').next().unwrap_or_default())
}

/// Reads `<Load>d__3`, `<Load>b__0`, `<Load>g__Local|2_0`, `<<Load>b__0>d` and `<Name>k__BackingField`.
fn written_name(generated: &str) -> Option<&str> {
    let (outer, rest) = generated.strip_prefix('<')?.trim_start_matches('<').split_once('>')?;
    let local = rest.strip_prefix("g__").and_then(|local| local.split('|').next());
    Some(local.unwrap_or(outer)).filter(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn generated_names_become_written_ones() {
        for (type_name, member, expected) in [
            ("Shop.Orders+<Load>d__3", "MoveNext", "Orders.Load"),
            ("Shop.Orders+<>c__DisplayClass4_0", "<Save>b__0", "Orders.Save"),
            ("Shop.Orders+<>c+<<Save>b__4_0>d", "MoveNext", "Orders.Save"),
            ("Shop.Orders", "<Save>g__Check|2_0", "Orders.Check"),
            ("Shop.Orders", "<.ctor>b__0_0", "new Orders"),
            ("Shop.Orders+<Shop.IStore.Load>d__3", "MoveNext", "Orders.Shop.IStore.Load"),
            ("Shop.Orders+Row", "<Total>k__BackingField", "Orders.Row.Total"),
            ("Shop.Orders+Walker", "MoveNext", "Orders.Walker.MoveNext"),
            ("System.Threading.Tasks.Task`1[System.__Canon]", "get_Result", "Task.Result"),
            ("Program", "<Main>$", "Program.Main"),
        ] {
            assert_eq!(member_name(type_name, member), expected);
        }
        assert_eq!(short_type_name("System.Collections.Generic.List`1[Shop.Row][]"), "List[]");
    }

    proptest! {
        #[test]
        fn a_plain_name_stays(class in "[A-Zé][a-z]{0,5}", member in "[A-Z][a-z]{0,5}") {
            prop_assert_eq!(member_name(&format!("A.B.{class}"), &member), format!("{class}.{member}"));
        }

        #[test]
        fn no_name_grows_much(type_name in "[<>.+`\\[\\]aé]{0,12}", member in "(<|>|g__|\\||é|MoveNext){0,5}") {
            prop_assert!(member_name(&type_name, &member).len() <= 2 * type_name.len() + member.len() + 3);
        }
    }
}
