//! Writes the steps for each pair of objects, in an order in which each step finds what it needs.

mod children;
mod entries;
pub(super) mod finder;
mod staleness;

use std::collections::{BTreeSet, HashMap};

use itertools::chain;
use roxmltree::Node;
use xamine_protocol::{
    AssignStep, MarkupForm, MemberKind, MemberMarkup, ObjectKind, PatchStep, RenameStep, WireStep,
    XamlFragment,
};

use super::{
    Obstacle, Plan, XamlEdit,
    fragment::{Cutter, Selection},
    matching::Matching,
    model::{Member, Model, Object, Shape, Syntax},
    names::name_in_view,
    shifts::Lines,
};
use finder::Finder;
use staleness::Staleness;

pub(super) struct Planner<'p> {
    edit: &'p XamlEdit<'p>,
    old: &'p Model<'p, 'p>,
    new: &'p Model<'p, 'p>,
    matching: &'p Matching,
    old_cutter: Cutter<'p>,
    new_cutter: Cutter<'p>,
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
        let staleness =
            Staleness { keys: edit.changed_keys, names: renewed_names, has_new_data_type: false };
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

    /// Sets each member of the root again, since nothing is known of what it has now.
    pub fn refill(
        edit: &'p XamlEdit<'p>,
        new: &'p Model<'p, 'p>,
        finder: Finder,
    ) -> Result<Plan, Obstacle> {
        let matching = Matching { new_of_old: Vec::new(), old_of_new: Vec::new() };
        let mut planner = Planner::new(edit, new, new, &matching, finder);
        let (root, target) = (&new.objects[0], planner.finder.root());
        for member in root.members.iter().filter(|member| !member.is_named("DataContext")) {
            let Some(name) = member.name.clone() else {
                if member.shape != Shape::Entries {
                    return Err(Obstacle::at(
                        root.node,
                        "the text that the app was built from is unknown",
                    ));
                }
                planner.replace_entries(target, root, member, Vec::new(), &member.nodes)?;
                continue;
            };
            if member.kind == MemberKind::Event {
                let method = member.attribute_value().map(str::to_owned);
                planner.assignments.push(PatchStep::Wire(WireStep {
                    target,
                    member: name,
                    old_method: method.clone(),
                    new_method: method,
                }));
                continue;
            }
            let new = planner.new_markup(root, Some(member));
            let form =
                if new.form == MarkupForm::Items { MarkupForm::Items } else { MarkupForm::Object };
            let old = MemberMarkup { form, ..Default::default() };
            let step = AssignStep {
                target,
                member: name,
                old,
                new,
                is_reachable: false,
                line: planner.line_of(root, member),
            };
            let is_for_resources =
                member.kind == MemberKind::Dictionary || root.kind == ObjectKind::Dictionary;
            planner.phase(is_for_resources).push(PatchStep::Assign(step));
        }
        Ok(planner.finish())
    }

    fn new(
        edit: &'p XamlEdit<'p>,
        old: &'p Model<'p, 'p>,
        new: &'p Model<'p, 'p>,
        matching: &'p Matching,
        finder: Finder,
    ) -> Self {
        let cutter = |text| Cutter {
            schema: edit.schema,
            framework: edit.framework,
            lines: Lines::new(text),
        };
        Self {
            edit,
            old,
            new,
            matching,
            old_cutter: cutter(edit.old.unwrap_or(edit.new)),
            new_cutter: cutter(edit.new),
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
        let changes: Vec<_> =
            chain!(self.resources, self.removals, self.insertions, self.assignments).collect();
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
        let staleness = staleness.within(old.node, new.node, self.edit.framework);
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
                        || is.is_some_and(|own| staleness.affects_member(new.node, own))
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

    fn assign(
        &mut self,
        earlier: usize,
        new: &Object,
        was: Option<&Member>,
        is: Option<&Member>,
    ) -> Result<(), Obstacle> {
        let Some((member, name)) = is.or(was).and_then(|own| Some((own, own.name.clone()?))) else {
            return Err(Obstacle::at(new.node, "a list or a dictionary holds text"));
        };
        let line = is.map_or(self.line_at(new.node), |own| self.line_of(new, own));
        let refuse = |reason: String| Err(Obstacle { line, reason });
        let target = self.find(earlier);
        if member.kind == MemberKind::Event {
            let [old_method, new_method] = [was, is]
                .map(|own| own.map(|own| own.attribute_value().unwrap_or("{").trim().to_owned()));
            if old_method.iter().chain(&new_method).any(|method| method.starts_with('{')) {
                return refuse(format!("the handler of {} is not a method", name.name));
            }
            self.assignments.push(PatchStep::Wire(WireStep {
                target,
                member: name,
                old_method,
                new_method,
            }));
            return Ok(());
        }
        if member.kind == MemberKind::Plain && is.is_none() {
            return refuse(format!(
                "{} was removed, and has no default that can be set",
                name.name
            ));
        }
        if new.kind == ObjectKind::Element
            && matches!(
                name.name.as_str(),
                "StartupUri" | "WindowStartupLocation" | "AllowsTransparency"
            )
        {
            return refuse(format!("{} is read only at the start", name.name));
        }
        let old = &self.old.objects[earlier];
        let (old_markup, new_markup) = (self.old_markup(old, was), self.new_markup(new, is));
        if name.name == "DataContext"
            && [old_markup.form, new_markup.form].contains(&MarkupForm::Object)
        {
            return refuse("the DataContext is another object".to_owned());
        }
        let is_reachable = earlier == 0 || old.name.is_some();
        let step = PatchStep::Assign(AssignStep {
            target,
            member: name,
            old: old_markup,
            new: new_markup,
            is_reachable,
            line,
        });
        match is {
            None if member.kind != MemberKind::Dictionary => self.removals.push(step),
            _ => self.phase(member.kind == MemberKind::Dictionary).push(step),
        }
        Ok(())
    }

    fn phase(&mut self, is_for_resources: bool) -> &mut Vec<PatchStep> {
        if is_for_resources { &mut self.resources } else { &mut self.assignments }
    }

    /// Only an undo loads the old fragment, and only for an expression, which cannot be put back as a value.
    fn old_markup(&mut self, object: &Object, member: Option<&Member>) -> MemberMarkup {
        let Some(member) = member else { return MemberMarkup::default() };
        let mut markup = self.markup_of(member);
        if markup.literal.is_none()
            && (markup.form == MarkupForm::Expression || member.attribute_value().is_some())
        {
            let fragment = self.old_cutter.cut(object, &Selection::of_member(object, member));
            markup.fragment = Some(self.add_fragment(fragment));
        }
        markup
    }

    fn new_markup(&mut self, object: &Object, member: Option<&Member>) -> MemberMarkup {
        let Some(member) = member else { return MemberMarkup::default() };
        let fragment = Some(self.cut(object, &Selection::of_member(object, member)));
        MemberMarkup { fragment, ..self.markup_of(member) }
    }

    fn markup_of(&self, member: &Member) -> MemberMarkup {
        let form = member.form(self.edit.schema);
        let literal = member.attribute_value().filter(|_| form == MarkupForm::Literal);
        MemberMarkup {
            form,
            literal: literal.map(|text| text.strip_prefix("{}").unwrap_or(text).to_owned()),
            fragment: None,
        }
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

    fn line_of(&self, object: &Object, member: &Member) -> u32 {
        match member.syntax {
            Syntax::Attribute(attribute) => {
                self.new_cutter.lines.position(attribute.range().start).0
            }
            Syntax::PropertyElement(element) => self.line_at(element),
            Syntax::Content => self.line_at(object.node),
        }
    }

    fn line_at(&self, new_node: Node) -> u32 {
        self.new_cutter.lines.position(new_node.range().start).0
    }
}
