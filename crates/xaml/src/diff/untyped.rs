//! Turns Avalonia's compiled bindings into reflection bindings, which need no types from around them.

pub(super) fn without_compiled_bindings(text: &str) -> String {
    let text = text
        .replace("{CompiledBinding", "{Binding")
        .replace("CompileBindings=\"True\"", "CompileBindings=\"False\"");
    without_casts(&text)
}

/// Makes `DataContext` of `((vm:Main)DataContext)`, since a reflection binding cannot find a type by `using:`.
fn without_casts(text: &str) -> String {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_:+".contains(c))
    };
    let mut parts = text.split("((");
    let mut result = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_in_markup_extension = result.rfind('{') > result.rfind(['}', '"', '>']);
        match part.splitn(3, ')').collect::<Vec<_>>()[..] {
            [cast, member, rest] if is_in_markup_extension && is_name(cast) && is_name(member) => {
                result.extend([member, rest])
            }
            _ => result.extend(["((", part]),
        }
    }
    result
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn only_casts_in_bindings_are_removed(cast in "[a-z]{1,3}:[A-Z][a-z]{0,3}", member in "[A-Z][a-z]{0,3}", text in "[a-z(): ]{0,12}") {
        let markup = |path: &str| format!("<A B=\"{text}\" C=\"{{Binding #a.{path}.Go}}\">{text}</A>");
        proptest::prop_assert_eq!(without_casts(&markup(&format!("(({cast}){member})"))), markup(&member));
    }
}
