//! The whole comparison of one file: from its two texts to a patch.

use std::collections::BTreeSet;

use roxmltree::Document;
use xamine_protocol::{Framework, ObjectKind, PatchStep, PositionShift, XamlFragment};

use super::{
    Keys, Obstacle, Schema,
    matching::Matching,
    mistakes,
    model::Model,
    shifts::shifts,
    steps::{Planner, finder::Finder},
};

pub struct XamlEdit<'e> {
    pub framework: Framework,
    /// Without the old text, the root is filled again.
    pub old: Option<&'e str>,
    pub new: &'e str,
    /// The keys whose resources are replaced, in any file.
    pub changed_keys: &'e Keys,
    /// The way from a class to this file, if Avalonia has compiled the file into that class.
    pub includers: &'e [Includer<'e>],
    pub schema: &'e Schema,
}

#[derive(Clone)]
pub struct Includer<'e> {
    pub text: &'e str,
    /// The `Source` by which it includes the next file.
    pub source: &'e str,
}

#[derive(Debug, Default)]
pub struct Plan {
    pub steps: Vec<PatchStep>,
    pub fragments: Vec<XamlFragment>,
    /// The names that come, go or pass to another object.
    pub names: BTreeSet<String>,
    pub shifts: Vec<PositionShift>,
}

impl XamlEdit<'_> {
    pub fn plan(&self) -> Result<Plan, Obstacle> {
        let (new_document, old_document) = (parse(self.new)?, self.old.map(parse).transpose()?);
        let new = Model::new(&new_document, self.schema)?;
        let old =
            old_document.as_ref().map(|document| Model::new(document, self.schema)).transpose()?;
        let root = &new.objects[0];
        if root.kind == ObjectKind::Value {
            return Err(Obstacle::at(
                root.node,
                format!(
                    "a {} at the root of a file cannot be changed in place",
                    root.node.tag_name().name()
                ),
            ));
        }
        // The app has started with the flaws that its old text has.
        let known = old.as_ref().map(|old| mistakes::find(old, self.framework)).unwrap_or_default();
        if let Some(found) = mistakes::find(&new, self.framework)
            .into_iter()
            .find(|own| known.iter().all(|other| other.reason != own.reason))
        {
            return Err(found);
        }
        let (finder, is_merged) = self.find_root()?;
        let Some(old) = &old else { return Planner::refill(self, &new, finder) };
        require_same_root(old, &new)?;
        let matching = Matching::new(old, &new);

        // What refers to a name that has passed to another object is made again, which may renew more names.
        let mut names = BTreeSet::new();
        loop {
            let mut plan = Planner::compare(self, old, &new, &matching, &names, finder.clone())?;
            if plan.names.is_subset(&names) {
                if is_merged
                    && plan
                        .steps
                        .iter()
                        .any(|step| !matches!(step, PatchStep::Find(_) | PatchStep::Entries(_)))
                {
                    return Err(Obstacle::at(
                        root.node,
                        "the includes of a merged file have changed",
                    ));
                }
                plan.shifts = shifts(old, &new, &matching);
                return Ok(plan);
            }
            names.extend(plan.names);
        }
    }

    /// Also returns whether the file's entries were merged into the dictionary of its includer.
    fn find_root(&self) -> Result<(Finder, bool), Obstacle> {
        let (mut finder, mut is_merged) = (Finder::default(), false);
        for Includer { text, source } in self.includers {
            let document = parse(text)?;
            let model = Model::new(&document, self.schema)?;
            let names_source =
                |node: roxmltree::Node| node.attribute("Source").map(str::trim) == Some(source);
            let uses = document.descendants().filter(|node| names_source(*node)).count();
            let include = model
                .objects
                .iter()
                .position(|object| names_source(object.node))
                .filter(|_| uses == 1);
            let Some((include, parent)) =
                include.and_then(|index| Some((index, model.objects[index].parent?.0)))
            else {
                return Err(Obstacle::at_line(
                    1,
                    "it is included more than once in a file, or in a style or a template",
                ));
            };
            is_merged = model.objects[include].node.tag_name().name() == "MergeResourceInclude";
            let root = finder.find(&model, if is_merged { parent } else { include }, self.schema);
            finder.enter_document(root);
        }
        Ok((finder, is_merged))
    }
}

fn parse(text: &str) -> Result<Document<'_>, Obstacle> {
    Document::parse(text).map_err(|error| Obstacle::at_line(error.pos().row, error.to_string()))
}

fn require_same_root(old: &Model, new: &Model) -> Result<(), Obstacle> {
    let (old, new) = (&old.objects[0], &new.objects[0]);
    if old.identity != new.identity || old.node.tag_name() != new.node.tag_name() {
        return Err(Obstacle::at(new.node, "the root has another type or class"));
    }
    // An attribute that names a type with this prefix would look unchanged.
    let rebound = old
        .node
        .namespaces()
        .find(|own| new.node.lookup_namespace_uri(own.name()).is_some_and(|uri| uri != own.uri()));
    match rebound {
        Some(own) => Err(Obstacle::at(
            new.node,
            format!("the prefix {} stands for another namespace", own.name().unwrap_or("xmlns")),
        )),
        None => Ok(()),
    }
}
