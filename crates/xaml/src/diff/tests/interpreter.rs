//! Runs a plan on plain objects as the probe does on live ones, with the rule that a child has one parent.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use roxmltree::{Document, Node};
use xamine_protocol::{PatchStep, PositionShift};

use crate::diff::Plan;

#[derive(Default)]
pub struct Objects(Vec<Object>);

struct Object {
    tag: String,
    attributes: BTreeMap<String, String>,
    children: Vec<usize>,
    has_parent: bool,
    position: (u32, u32),
}

impl Objects {
    pub fn load(text: &str) -> Self {
        let mut objects = Self::default();
        objects.make(Document::parse(text).unwrap().root_element());
        objects
    }

    /// Gives all that a restart would have, with each object's line and column.
    pub fn describe(&self) -> String {
        self.text_of(0)
    }

    pub fn run(&mut self, plan: &Plan) {
        for object in &mut self.0 {
            object.position = shifted(object.position, &plan.shifts);
        }
        let fragment =
            |number: u32| Document::parse(&plan.fragments[number as usize].text).unwrap();
        let mut live = HashMap::from([(0, 0)]);
        for step in &plan.steps {
            match step {
                PatchStep::Find(step) => {
                    let children = self.0[live[&step.parent]].children.clone();
                    live.extend(step.children.iter().map(|child| child.id).zip_eq(children));
                }
                PatchStep::Remove(step) => {
                    let (children, child) =
                        (&mut self.0[live[&step.parent]].children, live[&step.child]);
                    children.remove(children.iter().position(|own| *own == child).unwrap());
                    self.0[child].has_parent = false;
                }
                PatchStep::Insert(step) => {
                    match step.fragment {
                        Some(number) => {
                            _ = live.insert(
                                step.child,
                                self.make(
                                    fragment(number).root_element().first_element_child().unwrap(),
                                ),
                            )
                        }
                        None => assert!(!std::mem::replace(
                            &mut self.0[live[&step.child]].has_parent,
                            true
                        )),
                    }
                    let children = &mut self.0[live[&step.parent]].children;
                    let place_of = |id| children.iter().position(|own| *own == live[&id]).unwrap();
                    let place =
                        step.after.map(|id| place_of(id) + 1).or_else(|| step.before.map(place_of));
                    children.insert(place.unwrap_or(0), live[&step.child]);
                }
                PatchStep::Assign(step) => {
                    let attributes = &mut self.0[live[&step.target]].attributes;
                    attributes.remove(&step.member.name);
                    attributes.extend(
                        step.new
                            .fragment
                            .iter()
                            .flat_map(|number| attributes_of(fragment(*number).root_element())),
                    );
                }
                PatchStep::Rename(step) => {
                    let attributes = &mut self.0[live[&step.target]].attributes;
                    attributes.remove("Name");
                    attributes.extend(step.name.clone().map(|name| ("Name".to_owned(), name)));
                }
                other => panic!("{other:?}"),
            }
        }
    }

    fn make(&mut self, element: Node) -> usize {
        let (index, at) = (self.0.len(), element.document().text_pos_at(element.range().start));
        let (tag, attributes) = (element.tag_name().name().to_owned(), attributes_of(element));
        self.0.push(Object {
            tag,
            attributes,
            children: Vec::new(),
            has_parent: true,
            position: (at.row, at.col),
        });
        self.0[index].children =
            element.children().filter(Node::is_element).map(|child| self.make(child)).collect();
        index
    }

    fn text_of(&self, index: usize) -> String {
        let Object { tag, attributes, children, position, .. } = &self.0[index];
        format!(
            "{tag}{position:?}{attributes:?}[{}]",
            children.iter().map(|child| self.text_of(*child)).join(" ")
        )
    }
}

fn attributes_of(element: Node) -> BTreeMap<String, String> {
    let own = element.attributes().filter(|attribute| attribute.namespace().is_none());
    own.map(|attribute| (attribute.name().to_owned(), attribute.value().to_owned())).collect()
}

fn shifted((line, column): (u32, u32), shifts: &[PositionShift]) -> (u32, u32) {
    let shift = shifts.iter().rfind(|shift| (shift.line, shift.column) <= (line, column)).unwrap();
    let column = if line == shift.line { column - shift.column + shift.new_column } else { column };
    (line - shift.line + shift.new_line, column)
}
