//! Numbers the live objects, and writes the steps that find them from the root.

use std::collections::HashMap;

use xamine_protocol::{ExpectedChild, FindStep, ObjectKind, PatchStep};

use crate::{
    diff::{
        Schema,
        model::{Model, Shape},
    },
    markup::key_of,
};

#[derive(Clone, Default)]
pub(in crate::diff) struct Finder {
    pub steps: Vec<PatchStep>,
    /// The number of the object that the current document has filled.
    root: u32,
    last_id: u32,
    ids: HashMap<usize, u32>,
}

impl Finder {
    pub fn enter_document(&mut self, root: u32) {
        self.root = root;
        self.ids.clear();
    }

    pub fn root(&self) -> u32 {
        self.root
    }

    pub fn new_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    /// Returns the number of an object of the text that the app has loaded.
    pub fn find(&mut self, model: &Model, object: usize, schema: &Schema) -> u32 {
        let Some((parent, member)) = model.objects[object].parent else { return self.root };
        if let Some(id) = self.ids.get(&object) {
            return *id;
        }
        let parent_id = self.find(model, parent, schema);
        let member = &model.objects[parent].members[member];
        let mut children = Vec::new();
        for &index in &member.children {
            let (child, id) = (&model.objects[index], self.new_id());
            self.ids.insert(index, id);
            let tag = child.node.tag_name().name();
            // The compiler copies the entries of a merged file, and leaves no object for it.
            if tag == "MergeResourceInclude" {
                continue;
            }
            let makes_other_type =
                tag.ends_with("Include") || tag.ends_with("Resource") || tag.ends_with("Extension");
            let is_typed = child.kind == ObjectKind::Element
                || (!makes_other_type && schema.type_fact(&child.type_name).full_name.is_some());
            children.push(ExpectedChild {
                id,
                type_name: is_typed.then(|| child.type_name.clone()),
                name: child.name.map(str::to_owned),
                key: key_of(child.node).filter(|_| member.shape == Shape::Themes).map(theme_name),
                line: child.node.document().text_pos_at(child.node.range().start).row,
            });
        }
        self.steps.push(PatchStep::Find(FindStep {
            parent: parent_id,
            member: member.name.clone(),
            children,
        }));
        self.ids[&object]
    }
}

/// A key is a theme's name, or such as `{x:Static ThemeVariant.Dark}`.
fn theme_name(key: &str) -> String {
    key.trim_end_matches('}').rsplit('.').next().unwrap_or_default().trim().to_owned()
}
