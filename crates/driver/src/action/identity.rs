//! Names elements for a later run, with no secret in the name.

use xamine_protocol::ScrubCall;
use xamine_tree::{Element, StableSelector, UiTree, stable_selector};

use crate::app::App;

const MOST_TRIES: usize = 4;

pub fn identify(app: &mut App, tree: &UiTree, element: Element<'_>) -> Option<StableSelector> {
    let mut private = Vec::new();
    for _ in 0..MOST_TRIES {
        let stable = stable_selector(tree, element, app, &private)?;
        let quoted = private_among(app, stable.selector.operands());
        if quoted.is_empty() {
            return Some(stable);
        }
        private.extend(quoted);
    }
    None
}

/// Returns the texts that have in them a secret that was typed, or that a workflow keeps private.
pub fn private_among(app: &mut App, texts: Vec<String>) -> Vec<String> {
    if texts.is_empty() {
        return texts;
    }
    let scrubbed = app.call(ScrubCall { texts: texts.clone() }).unwrap_or_default().texts;
    let is_private = |(index, text): &(usize, String)| {
        scrubbed.get(*index).is_some_and(|clean| clean != text)
            || app.options.rules.privacy.texts.may_be_in(text)
    };
    texts.into_iter().enumerate().filter(is_private).map(|(_, text)| text).collect()
}
