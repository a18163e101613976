//! Replaces the entries of a resource dictionary by their keys.

use std::collections::HashMap;

use itertools::Itertools;
use roxmltree::Node;
use xamine_protocol::{EntriesStep, PatchStep};

use super::{Planner, staleness::Staleness};
use crate::diff::{
    Obstacle,
    fragment::Selection,
    keys::written_key,
    model::{Member, Object},
};

impl Planner<'_> {
    pub(super) fn compare_entries(
        &mut self,
        earlier: usize,
        dictionary: &Object,
        was: &Member,
        is: &Member,
        staleness: Staleness,
    ) -> Result<(), Obstacle> {
        let mut olds: HashMap<_, _> =
            was.nodes.iter().map(|node| (self.old.digests.of(*node), *node)).collect();
        let mut news = Vec::new();
        for node in &is.nodes {
            if olds.remove(&self.new.digests.of(*node)).is_none() || staleness.affects(*node) {
                news.push(*node);
            }
        }
        if olds.is_empty() && news.is_empty() {
            return Ok(());
        }
        let removed = olds
            .into_values()
            .sorted_by_key(|node| node.range().start)
            .map(key_of_entry)
            .try_collect()?;
        let id = self.find(earlier);
        self.replace_entries(id, dictionary, is, removed, &news)
    }

    pub(super) fn replace_entries(
        &mut self,
        id: u32,
        dictionary: &Object,
        member: &Member,
        mut keys: Vec<String>,
        entries: &[Node],
    ) -> Result<(), Obstacle> {
        for entry in entries {
            keys.push(key_of_entry(*entry)?);
        }
        let keys = keys.into_iter().unique_by(|key| key.replace(' ', "")).collect_vec();
        let keys = self.add_fragment(self.new_cutter.placeholders(dictionary, &keys));
        let entries = (!entries.is_empty())
            .then(|| self.cut(dictionary, &Selection::of_children(member, entries)));
        self.resources.push(PatchStep::Entries(EntriesStep { dictionary: id, keys, entries }));
        Ok(())
    }

    /// The dictionary of each theme is compared by itself.
    pub(super) fn require_same_themes(
        &self,
        dictionary: &Object,
        was: Option<&Member>,
        is: Option<&Member>,
    ) -> Result<(), Obstacle> {
        let [olds, news] =
            [was, is].map(|member| member.map(|own| own.children.as_slice()).unwrap_or_default());
        let is_paired = |child: &usize| self.matching.old_of_new[*child].is_some();
        if olds.len() != news.len() || !news.iter().all(is_paired) {
            return Err(Obstacle::at(
                dictionary.node,
                "a theme's dictionary was added, replaced or removed",
            ));
        }
        Ok(())
    }
}

fn key_of_entry(entry: Node) -> Result<String, Obstacle> {
    written_key(entry).ok_or_else(|| Obstacle::at(entry, "a resource has no x:Key"))
}
