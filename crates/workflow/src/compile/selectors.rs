//! Reads the keys that name an element or a window.

use serde::{
    Deserialize,
    de::{IntoDeserializer, value},
};
use xamine_base::Error;
use xamine_driver::notation::without_kind;
use xamine_protocol::Role;
use xamine_tree::{Filter, Selector};

use super::Compiler;
use crate::{
    plan::Window,
    request::{Action, Step, Target, WindowSelector},
};

impl Compiler<'_> {
    pub fn target_of(&mut self, step: &Step) -> Option<Selector> {
        match &step.selector {
            Some(target) => self.selector("selector", target),
            None => self.node_selector("targetNodeId", &step.target_node_id),
        }
    }

    pub fn required_target(&mut self, step: &Step, action: Action) -> Option<Selector> {
        if step.selector.is_none() && step.target_node_id.is_none() {
            return self.required("selector", None, action);
        }
        self.target_of(step)
    }

    pub fn node_selector(&mut self, key: &str, id: &Option<String>) -> Option<Selector> {
        self.selector(key, &Target { node_id: Some(id.clone()?), ..Default::default() })
    }

    pub fn selector(&mut self, key: &str, target: &Target) -> Option<Selector> {
        // Several words are more likely a remark than the rest of a selector.
        let comment = self.place.comment_after(key).filter(|text| !text.contains(' '));
        if let Some(comment) = comment.map(str::to_owned) {
            self.cut_by_comment(key, &comment);
        }
        let mut filters = Vec::new();
        let node = self.optional_text(key, &target.node_id).map(|id| without_kind(&id));
        if let Some(query) = self.optional_text(key, &target.query).or(node) {
            filters.push(Filter::Matches(self.parsed_selector(key, &query)?));
        }
        if let Some(full_name) = self.optional_text(key, &target.node_type) {
            let type_name = full_name.rsplit('.').next().unwrap_or_default();
            filters.push(Filter::Matches(self.parsed_selector(key, type_name)?));
        }
        filters.extend(self.optional_text(key, &target.automation_id).map(Filter::Name));
        filters.extend(self.optional_text(key, &target.name).map(Filter::Name));
        if let Some(name) = self.optional_text(key, &target.role) {
            let role =
                Role::deserialize(name.into_deserializer()).map_err(|error: value::Error| {
                    Error::invalid_argument(error.to_string().replace("variant", "role"))
                });
            filters.push(Filter::Role(self.checked(key, role)?));
        }
        filters.extend(self.optional_text(key, &target.text).map(Filter::Text));
        filters.extend(self.optional_text(key, &target.binding_path).map(Filter::Binding));
        filters.extend(self.optional_text(key, &target.command_name).map(Filter::Command));
        if filters.is_empty() {
            self.missing(key, "the selector names no element");
            return None;
        }
        filters.extend(target.visible.map(Filter::Visible));
        filters.extend(target.rendered.map(Filter::Visible));
        filters.extend(target.enabled.map(Filter::Enabled));
        filters.extend(target.actionable.map(Filter::Actionable));
        Selector::all_of(filters)
    }

    fn parsed_selector(&mut self, key: &str, text: &str) -> Option<Selector> {
        if text.is_empty() {
            self.missing(key, "the selector names no element");
            return None;
        }
        self.checked(key, text.parse().map_err(|error: Error| error.hint("xamine help selectors")))
    }

    /// Returns `None` when neither `topLevelId` nor `topLevelAlias` is given.
    pub fn window(&mut self, id: &Option<String>, alias: &Option<String>) -> Option<Window> {
        let Some(alias) = self.optional_text("topLevelAlias", alias) else {
            let id = self.optional_text("topLevelId", id)?;
            return Some(Window { name: Some(without_kind(&id)), ..Default::default() });
        };
        if id.is_some() {
            let message = "topLevelId and topLevelAlias both name the window";
            self.hinted_mistake("topLevelId", message, "keep one");
        }
        let aliases = &self.request.top_level_aliases;
        let Some(known) = aliases.iter().find(|known| known.alias == alias) else {
            let names = aliases.iter().map(|known| known.alias.as_str());
            self.unknown("topLevelAlias", "alias", &alias, names);
            return Some(Window::default());
        };
        let title =
            self.within(&known.place, |this| this.optional_text("selector", &known.selector.title));
        let selector = WindowSelector { title, ..known.selector.clone() };
        Some(Window { name: None, alias: Some(alias), selector })
    }

    /// Returns the window of the steps that name none.
    pub fn default_window(&mut self) -> Window {
        self.within(&self.request.place, |this| this.window(&this.request.top_level_id, &None))
            .unwrap_or_default()
    }
}
