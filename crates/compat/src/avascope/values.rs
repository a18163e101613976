//! Parsers for the values that AvaScope writes in a form of its own.

use std::{collections::BTreeMap, error::Error, path::Path};

use itertools::Itertools;
use xamine_commands::parameters::assignment;
use xamine_document::UnknownKeys;

pub const MAX_TIMEOUT_MS: u32 = 86_400_000;

/// Under this name, clap takes the list for one value.
pub type List<T> = Vec<T>;

/// Reads an object, or `NAME=VALUE` pairs with semicolons between them.
pub fn pairs(text: &str) -> Result<List<(String, String)>, Box<dyn Error + Send + Sync>> {
    let text = text.trim();
    if !text.starts_with('{') {
        let pairs = text.split(';').filter(|pair| !pair.is_empty());
        return Ok(pairs.map(assignment).try_collect()?);
    }
    let object: BTreeMap<String, String> =
        xamine_document::parse(text.as_bytes(), Path::new("object"), UnknownKeys::Refused)?;
    Ok(object.iter().map(|(name, value)| assignment(&format!("{name}={value}"))).try_collect()?)
}

/// Reads how far a colour channel may differ. Channels are whole numbers, so a fraction allows nothing more.
pub fn tolerance(text: &str) -> Result<f64, &'static str> {
    let whole = text.trim().parse().map(f64::floor).ok();
    whole.filter(|whole| (0.0..=255.0).contains(whole)).ok_or("expected a number from 0 to 255")
}

/// Splits an argument into the JSON text that a tool gives, if it is that, and the path that errors are to name.
pub fn object_or_file(given: &str) -> (Option<&str>, &Path) {
    if given.trim_start().starts_with('{') {
        (Some(given), Path::new("request"))
    } else {
        (None, Path::new(given))
    }
}

pub fn seconds(milliseconds: u32) -> f64 {
    f64::from(milliseconds) / 1000.0
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn an_object_and_a_list_give_the_same_pairs(named in proptest::collection::btree_map("[A-Z]{1,3}", "[a-z =]{0,4}[a-z]", 0..4)) {
        let list: Vec<_> = named.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let expected: Vec<_> = named.clone().into_iter().collect();
        proptest::prop_assert_eq!(&pairs(&list.join(";")).unwrap(), &expected);
        proptest::prop_assert_eq!(&pairs(&serde_json::to_string(&named).unwrap()).unwrap(), &expected);
    }
}
