//! An object of Xamine's JSON on its way out. The fields that a translation does not name pass as they are.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use xamine_base::{Error, Result};

use crate::compat::{Json, json};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Fields(IndexMap<String, Json>);

impl Fields {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn of(object: &impl Serialize) -> Result<Self> {
        serde_json::from_str(json(object)?.get()).map_err(Error::internal)
    }

    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.0.insert(name.to_owned(), json(&value).unwrap_or_default());
        self
    }

    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// Each pair is our name and theirs.
    pub fn renamed(mut self, pairs: &[(&str, &str)]) -> Self {
        for (ours, theirs) in pairs {
            if let Some((index, _, value)) = self.0.shift_remove_full(*ours) {
                self.0.shift_remove(*theirs);
                self.0.shift_insert(index.min(self.0.len()), (*theirs).to_owned(), value);
            }
        }
        self
    }

    pub fn without(mut self, names: &[&str]) -> Self {
        self.0.retain(|name, _| !names.contains(&name.as_str()));
        self
    }

    /// An absent field reads as null.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let text = self.0.get(name).map_or("null", |value| value.get());
        serde_json::from_str(text).map_err(|fault| Error::internal(format!("{name}: {fault}")))
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.get(name).ok()
    }

    pub fn list<T: DeserializeOwned>(&self, name: &str) -> Result<Vec<T>> {
        self.get::<Option<_>>(name).map(Option::unwrap_or_default)
    }

    pub fn translated<T>(&self, list: &str, each: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        self.list(list)?.into_iter().map(each).collect()
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn a_renamed_field_keeps_its_place_and_value(names in proptest::collection::btree_set("[a-e]", 1..5), text in ".*") {
        let before = names.iter().fold(Fields::new(), |fields, name| fields.with(name, (name, &text)));
        let after = before.clone().renamed(&[("b", "z"), ("absent", "a")]);
        let expected = json(&before).unwrap().get().replacen("\"b\":[\"b\"", "\"z\":[\"b\"", 1);
        proptest::prop_assert_eq!(json(&after).unwrap().get().to_owned(), expected);
    }
}
