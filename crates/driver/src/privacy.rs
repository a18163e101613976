//! Finds the texts that a workflow's policy keeps out of its evidence.

use xamine_base::Result;
use xamine_protocol::{Prefilter, REDACTED, TreeCall};
use xamine_session::Session;
use xamine_tree::Element;

use crate::app::{App, ConnectOptions};

/// A shorter text would be found in other words by chance.
const SHORTEST_TEXT: usize = 4;

/// Reads what the excluded controls show now, since the app may show it elsewhere too.
pub fn excluded_texts(session: &Session, options: &ConnectOptions) -> Result<Vec<String>> {
    let mut options = ConnectOptions { window: None, ..options.clone() };
    let names = std::mem::take(&mut options.rules.privacy.names);
    let mut app = App::connect(session, options)?;
    let mut texts = Vec::new();
    for name in names {
        let filter = Prefilter { name: Some(name.clone()), ..Default::default() };
        let tree = app.tree(TreeCall { filter: Some(filter), ..Default::default() })?;
        let has_name = |element: Element<'_>| element.has_name(&name);
        for element in tree.elements().filter(|element| element.lineage().any(has_name)) {
            if !element.is_template_part() {
                texts.extend(element.node().text.clone());
            }
            texts.extend(element.extras().value.clone());
        }
    }
    texts.retain(|text| text.trim().chars().count() >= SHORTEST_TEXT && text != REDACTED);
    Ok(texts)
}
