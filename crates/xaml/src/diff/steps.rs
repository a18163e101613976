//! Writes the steps for each pair of objects, in an order in which each step finds what it needs.

mod children;
mod entries;
pub(super) mod finder;
mod members;
mod refill;
mod staleness;

use std::collections::{BTreeSet, HashMap};

use itertools::{Itertools, chain};
use xamine_protocol::{ObjectKind, PatchStep, RenameStep, XamlFragment};

use super::{
    Obstacle, Plan, XamlEdit,
    fragment::{FragmentWriter, Selection},
    matching::Matching,
    model::{Model, Object, Shape},
    names::name_in_view,
    shifts::Lines,
};
use finder::Finder;
use members::{has_new_limits, is_limit};
use staleness::Staleness;

pub(super) struct Planner<'p> {
    edit: &'p XamlEdit<'p>,
    old: &'p Model<'p, 'p>,
    new: &'p Model<'p, 'p>,
    matching: &'p Matching,
    old_cutter: FragmentWriter<'p>,
    new_cutter: FragmentWriter<'p>,
    finder: Finder,
    /// The numbers of the objects that the steps make.
    made: HashMap<usize, u32>,
    fragments: Vec<XamlFragment>,
    names: BTreeSet<String>,
    /// These come first, since any other step may use a resource.
    resources: Vec<PatchStep>,
    removals: Vec<PatchStep>,
    insertions: Vec<PatchStep>,
    /// These come last, since a value such as a selected index may need a new child.
    assignments: Vec<PatchStep>,
}

impl<'p> Planner<'p> {
    pub fn compare(
        edit: &'p XamlEdit<'p>,
        old: &'p Model<'p, 'p>,
        new: &'p Model<'p, 'p>,
        matching: &'p Matching,
        renewed_names: &BTreeSet<String>,
        finder: Finder,
    ) -> Result<Plan, Obstacle> {
        let mut planner = Self::new(edit, old, new, matching, finder);
        let staleness = Staleness {
            keys: edit.changed_keys,
            names: renewed_names,
            has_new_data_type: false,
            has_new_scope: false,
        };
        planner.take_out_of_removed_parents();
        for index in 0..new.objects.len() {
            match matching.old_of_new[index] {
                _ if new.objects[index].kind == ObjectKind::Value => {}
                Some(earlier) => planner.compare_objects(earlier, index, staleness)?,
                None => planner.fill_new_parent(index)?,
            }
        }
        // A name that was in the old text alone has gone.
        let names_of = |model: &Model| -> BTreeSet<String> {
            model.objects[0]
                .node
                .descendants()
                .filter_map(name_in_view)
                .map(str::to_owned)
                .collect()
        };
        planner.names.extend(names_of(old).difference(&names_of(new)).cloned());
        Ok(planner.finish())
    }

    fn new(
        edit: &'p XamlEdit<'p>,
        old: &'p Model<'p, 'p>,
        new: &'p Model<'p, 'p>,
        matching: &'p Matching,
        finder: Finder,
    ) -> Self {
        let writer = |text| FragmentWriter {
            schema: edit.schema,
            framework: edit.framework,
            lines: Lines::new(text),
        };
        Self {
            edit,
            old,
            new,
            matching,
            old_cutter: writer(edit.old.unwrap_or(edit.new)),
            new_cutter: writer(edit.new),
            finder,
            made: HashMap::new(),
            fragments: Vec::new(),
            names: BTreeSet::new(),
            resources: Vec::new(),
            removals: Vec::new(),
            insertions: Vec::new(),
            assignments: Vec::new(),
        }
    }

    fn finish(self) -> Plan {
        let assignments = self.assignments.into_iter().sorted_by_key(|step| !is_limit(step));
        let changes: Vec<_> =
            chain!(self.resources, self.removals, self.insertions, assignments).collect();
        let steps =
            if changes.is_empty() { changes } else { chain!(self.finder.steps, changes).collect() };
        Plan { steps, fragments: self.fragments, names: self.names, shifts: Vec::new() }
    }

    fn compare_objects(
        &mut self,
        earlier: usize,
        index: usize,
        staleness: Staleness,
    ) -> Result<(), Obstacle> {
        let (old, new) = (&self.old.objects[earlier], &self.new.objects[index]);
        let has_new_scope = self.has_new_scope(earlier, index);
        let staleness = Staleness {
            has_new_scope,
            ..staleness.within(old.node, new.node, self.edit.framework)
        };
        if old.name != new.name {
            self.names.extend(old.name.into_iter().chain(new.name).map(str::to_owned));
            let step = RenameStep { target: self.find(earlier), name: new.name.map(str::to_owned) };
            self.removals.push(PatchStep::Rename(step));
        }
        // A dictionary's own entries may use those of the dictionaries that it includes, and are listed last.
        let removed = old.members.iter().filter(|member| new.member(member.id).is_none());
        let pairs = chain!(
            removed.map(|own| (Some(own), None)),
            new.members.iter().map(|own| (old.member(own.id), Some(own)))
        );
        for (was, is) in pairs {
            let with_shape =
                |shape| [was, is].map(|member| member.filter(|own| own.shape == shape));
            match (
                with_shape(Shape::Entries),
                with_shape(Shape::Resources),
                with_shape(Shape::Children),
            ) {
                ([Some(was), Some(is)], ..) => {
                    self.compare_entries(earlier, new, was, is, staleness)?
                }
                (_, [Some(_), Some(_)], _) => {}
                _ if with_shape(Shape::Themes).iter().any(Option::is_some) => {
                    self.require_same_themes(new, was, is)?
                }
                (.., [None, None]) => {
                    if was.map(|own| own.digest) != is.map(|own| own.digest)
                        || is.is_some_and(|own| {
                            staleness.affects_member(new.node, own) || has_new_limits(old, new, own)
                        })
                    {
                        self.assign(earlier, new, was, is)?;
                    }
                }
                (.., [old_children, new_children]) => {
                    if old_children.is_none() && was.is_some() {
                        self.assign(earlier, new, was, None)?;
                    }
                    self.compare_children(earlier, index, old_children, new_children, staleness)?;
                    if new_children.is_none() && is.is_some() {
                        self.assign(earlier, new, None, is)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Returns whether an object has moved into or out of an element that has resources.
    fn has_new_scope(&self, earlier: usize, index: usize) -> bool {
        let above = |model: &'p Model, start: usize| {
            let parent = move |own: &usize| model.objects[*own].parent.map(|(parent, _)| parent);
            std::iter::successors(parent(&start), parent).collect_vec()
        };
        let has_resources = |object: &Object| {
            object.members.iter().any(|own| own.is_named("Resources") || own.is_named("Styles"))
        };
        let (olds, news) = (above(self.old, earlier), above(self.new, index));
        let has_left =
            |old: &usize| self.matching.new_of_old[*old].is_none_or(|new| !news.contains(&new));
        let has_entered =
            |new: &usize| self.matching.old_of_new[*new].is_none_or(|old| !olds.contains(&old));
        olds.iter().any(|old| has_left(old) && has_resources(&self.old.objects[*old]))
            || news.iter().any(|new| has_entered(new) && has_resources(&self.new.objects[*new]))
    }

    fn phase(&mut self, is_for_resources: bool) -> &mut Vec<PatchStep> {
        if is_for_resources { &mut self.resources } else { &mut self.assignments }
    }

    /// Adds a fragment of the new text, and notes the names that it gives to new objects.
    fn cut(&mut self, object: &Object, selection: &Selection) -> u32 {
        let made =
            object.node.descendants().skip(1).filter(|node| selection.contains(node.range().start));
        self.names.extend(made.filter_map(name_in_view).map(str::to_owned));
        self.add_fragment(self.new_cutter.cut(object, selection))
    }

    fn add_fragment(&mut self, fragment: XamlFragment) -> u32 {
        self.fragments.push(fragment);
        self.fragments.len() as u32 - 1
    }

    fn find(&mut self, old_object: usize) -> u32 {
        self.finder.find(self.old, old_object, self.edit.schema)
    }
}
