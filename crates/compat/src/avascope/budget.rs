//! `responseBudget`: a long answer is cut, and the whole goes to a file that is named by its hash.

use sha2::{Digest, Sha256};
use xamine_driver::Redactor;
use xamine_session::Store;
use xamine_workflow::Redacted;

use crate::{
    answer::{Json, json},
    prelude::*,
};

const MAX_BYTES: usize = 128 << 10;
const MAX_ITEMS: usize = 200;
/// JSON readers stop at 64 levels by default, and a level of the tree takes two of theirs.
pub const MAX_LEVELS: u32 = 24;

#[derive(Default)]
pub struct Budget<'f> {
    pub items: usize,
    /// This many of the last items lie below `MAX_LEVELS`.
    pub too_deep: usize,
    /// The file goes here, or else among the session's own files.
    pub folder: Option<&'f Path>,
    /// Both the answer and the file go through this.
    pub redactor: Redactor,
}

impl Budget<'_> {
    pub fn of(items: usize) -> Self {
        Self { items, ..Default::default() }
    }

    /// `with_first` makes the answer that holds a given number of the items.
    pub fn fit<A: Serialize>(&self, with_first: impl Fn(usize) -> Result<A>) -> Result<Json> {
        let mut reasons = Vec::new();
        let mut kept = self.items - self.too_deep;
        if self.too_deep > 0 {
            reasons.push("depth_budget");
        }
        if kept > MAX_ITEMS {
            reasons.push("item_budget");
            kept = MAX_ITEMS;
        }
        let mut answer = with_first(kept)?;
        if self.json(&answer)?.get().len() > MAX_BYTES {
            reasons.push("byte_budget");
            while kept > 0 && self.json(&answer)?.get().len() > MAX_BYTES {
                kept = kept * 3 / 4;
                answer = with_first(kept)?;
            }
        }
        let truncated = !reasons.is_empty();
        let artifact_path =
            if truncated { Some(self.save(with_first(self.items)?)?) } else { None };
        self.json(answer!(Fitted {
            #[serde(flatten)]
            answer,
            response_budget: answer!(ResponseBudget {
                truncated,
                reasons,
                artifact_path,
                total_items: self.items,
                returned_items: kept,
            }),
        }))
    }

    fn json(&self, value: impl Serialize) -> Result<Json> {
        json(&Redacted { value, redactor: self.redactor.clone() })
    }

    fn save(&self, whole: impl Serialize) -> Result<PathBuf> {
        let text = self.json(whole)?;
        let name = format!("{}.json", hex::encode(Sha256::digest(text.get())));
        let path = match self.folder {
            Some(folder) => folder.join(name),
            None => Store::output_path(None, "json")?.with_file_name(name),
        };
        files::write_atomically(&path, text.get().as_bytes()).map(|()| path)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(24))]
        #[test]
        fn what_is_cut_is_in_the_file(count in 0usize..400, length in 0usize..1500) {
            let (items, folder) = (vec!["a".repeat(length); count], tempfile::tempdir().unwrap());
            let budget = Budget { folder: Some(folder.path()), ..Budget::of(count) };
            let fitted = budget.fit(|kept| Ok(answer!(List { items: &items[..kept] }))).unwrap();
            let mut answer: Value = serde_json::from_str(fitted.get()).unwrap();
            let kept = answer["items"].as_array().unwrap().len();
            prop_assert!(kept <= MAX_ITEMS && kept * length <= MAX_BYTES);
            if let Some(path) = answer["responseBudget"]["artifactPath"].as_str() {
                answer = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
            }
            prop_assert_eq!(&answer["items"], &json!(items));
        }
    }
}
