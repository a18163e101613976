//! `responseBudget`: a long answer is cut, and the whole goes to a file that its hash names.

use std::path::{Path, PathBuf};

use serde::Serialize;
use sha2::{Digest, Sha256};
use xamine_base::{Result, files};
use xamine_session::Store;

use super::fields::Fields;
use crate::compat::json;

const MOST_BYTES: usize = 128 << 10;
const MOST_ITEMS: usize = 200;
/// JSON readers stop at 64 levels by default, and a level of the tree is two of theirs.
pub const MOST_LEVELS: u32 = 24;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Budget {
    truncated: bool,
    reasons: Vec<&'static str>,
    artifact_path: Option<PathBuf>,
    total_items: usize,
    returned_items: usize,
}

pub struct Items<'f> {
    pub count: usize,
    /// So many of the first lie within `MOST_LEVELS`.
    pub shallow: usize,
    /// For the file, when it is not to be with the session's own.
    pub folder: Option<&'f Path>,
}

impl Items<'_> {
    pub fn flat(count: usize) -> Self {
        Self { count, shallow: count, folder: None }
    }

    /// `first` makes the answer that has so many of the items.
    pub fn fit(&self, first: impl Fn(usize) -> Result<Fields>) -> Result<Fields> {
        let mut kept = self.shallow.min(MOST_ITEMS);
        let mut reasons = Vec::from_iter((self.shallow < self.count).then_some("depth_budget"));
        reasons.extend((self.shallow > MOST_ITEMS).then_some("item_budget"));
        let mut answer = first(kept)?;
        let is_long = |answer: &Fields| json(answer).map(|text| text.get().len() > MOST_BYTES);
        reasons.extend(is_long(&answer)?.then_some("byte_budget"));
        while kept > 0 && is_long(&answer)? {
            kept = kept * 3 / 4;
            answer = first(kept)?;
        }
        let truncated = !reasons.is_empty();
        let artifact_path = truncated.then(|| self.save(&first(self.count)?)).transpose()?;
        let (total_items, returned_items) = (self.count, kept);
        let budget = Budget { truncated, reasons, artifact_path, total_items, returned_items };
        Ok(answer.with("responseBudget", budget))
    }

    fn save(&self, whole: &Fields) -> Result<PathBuf> {
        let text = json(whole)?;
        let name = format!("{}.json", hex::encode(Sha256::digest(text.get())));
        let path = match self.folder {
            Some(folder) => folder.join(name),
            None => Store::locate()?.output_path("json")?.with_file_name(name),
        };
        files::write_atomically(&path, text.get().as_bytes()).map(|()| path)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(24))]
        #[test]
        fn what_is_cut_is_in_the_file(count in 0usize..400, length in 0usize..1500) {
            let (items, folder) = (vec!["a".repeat(length); count], tempfile::tempdir().unwrap());
            let fitted = Items { folder: Some(folder.path()), ..Items::flat(count) }.fit(|kept| Ok(Fields::new().with("items", &items[..kept]))).unwrap();
            let kept = fitted.list::<String>("items").unwrap().len();
            prop_assert!(kept <= MOST_ITEMS && kept * length <= MOST_BYTES);
            let whole = fitted.get::<Fields>("responseBudget").unwrap().text("artifactPath")
                .map_or(fitted, |path| serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap());
            prop_assert_eq!(whole.list::<String>("items").unwrap(), items);
        }
    }
}
