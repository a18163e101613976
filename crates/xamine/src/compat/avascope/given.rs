//! Arguments that a tool gives as an object, and the command line in another form.

use std::{collections::BTreeMap, path::Path};

use xamine_base::Result;
use xamine_document::UnknownKeys;

/// As `NAME=VALUE` each.
pub fn pairs(given: Option<&str>) -> Result<Vec<String>> {
    let text = given.unwrap_or_default().trim();
    if !text.starts_with('{') {
        return Ok(text.split(';').filter(|pair| !pair.is_empty()).map(str::to_owned).collect());
    }
    let named: BTreeMap<String, String> =
        xamine_document::parse(text.as_bytes(), Path::new("object"), UnknownKeys::Refused)?;
    Ok(named.iter().map(|(name, value)| format!("{name}={value}")).collect())
}

/// A tool gives an object's JSON, and the command line the name of a file.
pub fn object_or_file(given: &str) -> (Option<&str>, &Path) {
    let is_object = given.trim_start().starts_with('{');
    (is_object.then_some(given), Path::new(if is_object { "request" } else { given }))
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn an_object_and_a_list_give_the_same_pairs(named in proptest::collection::btree_map("[A-Z]{1,3}", "[a-z =]{0,4}[a-z]", 0..4)) {
        let list: Vec<_> = named.iter().map(|(name, value)| format!("{name}={value}")).collect();
        proptest::prop_assert_eq!(&pairs(Some(&list.join(";"))).unwrap(), &list);
        proptest::prop_assert_eq!(&pairs(Some(&serde_json::to_string(&named).unwrap())).unwrap(), &list);
    }
}
