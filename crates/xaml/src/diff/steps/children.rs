//! Removes, inserts and moves the children of a member.

use itertools::Itertools;
use xamine_protocol::{InsertStep, ObjectKind, PatchStep, RemoveStep};

use super::{Planner, staleness::Staleness};
use crate::diff::{
    Obstacle,
    fragment::Selection,
    matching::common_items,
    model::{Member, Object, Shape, Syntax},
};

impl Planner<'_> {
    /// An element cannot get a new parent while its old one still has it.
    pub(super) fn take_out_of_removed_parents(&mut self) {
        for (index, object) in self.old.objects.iter().enumerate() {
            if let Some((parent, member)) = object.parent
                && self.matching.new_of_old[index].is_some()
                && self.matching.new_of_old[parent].is_none()
            {
                self.remove(parent, &self.old.objects[parent].members[member], index, true);
            }
        }
    }

    pub(super) fn compare_children(
        &mut self,
        earlier: usize,
        parent: usize,
        was: Option<&Member>,
        is: Option<&Member>,
        staleness: Staleness,
    ) -> Result<(), Obstacle> {
        let [olds, news] =
            [was, is].map(|member| member.map(|own| own.children.as_slice()).unwrap_or_default());
        let lives_on = |child: &usize| {
            let object = &self.new.objects[*child];
            self.matching.old_of_new[*child]
                .filter(|_| object.kind != ObjectKind::Value || !staleness.affects(object.node))
        };
        let sources = news.iter().map(lives_on).collect_vec();
        let (old_places, new_places): (Vec<_>, Vec<_>) =
            common_items(&olds.iter().copied().map(Some).collect_vec(), &sources)
                .into_iter()
                .unzip();
        if let Some(was) = was {
            for (_, &child) in
                olds.iter().enumerate().filter(|(place, _)| !old_places.contains(place))
            {
                let object = &self.old.objects[child];
                require_replaceable(was, object, &self.new.objects[parent])?;
                let is_moved = self.matching.new_of_old[child].is_some()
                    && (object.kind != ObjectKind::Value || sources.contains(&Some(child)));
                self.remove(earlier, was, child, is_moved);
            }
        }
        match is {
            Some(is) if new_places.len() < news.len() => {
                let parent_id = self.find(earlier);
                self.insert_children(parent, parent_id, is, &sources, &new_places)
            }
            _ => Ok(()),
        }
    }

    /// Gives a new element the members that its own fragment left out, since they hold elements that live on.
    pub(super) fn fill_new_parent(&mut self, index: usize) -> Result<(), Obstacle> {
        let Some(&id) = self.made.get(&index) else { return Ok(()) };
        for member in self.new.objects[index].members.iter() {
            if self.holds_old_elements(member) {
                let sources = member
                    .children
                    .iter()
                    .map(|child| self.matching.old_of_new[*child])
                    .collect_vec();
                self.insert_children(index, id, member, &sources, &[])?;
            }
        }
        Ok(())
    }

    /// `sources` has the old object of each child that lives on, and `staying` the places that need no step.
    fn insert_children(
        &mut self,
        parent: usize,
        parent_id: u32,
        member: &Member,
        sources: &[Option<usize>],
        staying: &[usize],
    ) -> Result<(), Obstacle> {
        let object = &self.new.objects[parent];
        let has_object = |place: &usize| {
            self.new.objects[member.children[*place]].node.tag_name().name()
                != "MergeResourceInclude"
        };
        let places = (0..sources.len()).filter(has_object).collect_vec();
        for place in (0..sources.len()).filter(|place| !staying.contains(place)) {
            require_replaceable(member, &self.new.objects[member.children[place]], object)?;
        }
        let first_staying = places.iter().find(|place| staying.contains(place));
        let before = first_staying.and_then(|place| sources[*place]).map(|old| self.find(old));
        let mut after = None;
        for place in places {
            let child = member.children[place];
            let (id, fragment) = match sources[place] {
                Some(old) => (self.find(old), None),
                None => (
                    self.finder.new_id(),
                    Some(self.cut(object, &self.without_old_elements(member, child))),
                ),
            };
            if fragment.is_some() {
                self.made.insert(child, id);
            }
            if !staying.contains(&place) {
                let step = InsertStep {
                    parent: parent_id,
                    member: member.name.clone(),
                    child: id,
                    fragment,
                    after,
                    before,
                };
                let phase = if object.kind == ObjectKind::Dictionary {
                    &mut self.resources
                } else {
                    &mut self.insertions
                };
                phase.push(PatchStep::Insert(step));
            }
            after = Some(id);
        }
        Ok(())
    }

    fn remove(&mut self, parent: usize, member: &Member, child: usize, is_moved: bool) {
        let step = RemoveStep {
            parent: self.find(parent),
            member: member.name.clone(),
            child: self.find(child),
            is_moved,
        };
        let is_dictionary = self.old.objects[parent].kind == ObjectKind::Dictionary;
        if is_dictionary { &mut self.resources } else { &mut self.removals }
            .push(PatchStep::Remove(step));
    }

    fn without_old_elements(&self, member: &Member, child: usize) -> Selection {
        let object = &self.new.objects[child];
        let mut selection = Selection::of_children(member, &[object.node]);
        for member in object.members.iter().filter(|own| self.holds_old_elements(own)) {
            match member.syntax {
                Syntax::PropertyElement(element) => selection.cut.push(element.range()),
                _ => selection.cut.extend(member.nodes.iter().map(|node| node.range())),
            }
        }
        selection
    }

    fn holds_old_elements(&self, member: &Member) -> bool {
        let descendants =
            member.children.iter().flat_map(|child| *child..self.new.objects[*child].end);
        member.shape == Shape::Children
            && descendants.into_iter().any(|index| self.matching.old_of_new[index].is_some())
    }
}

/// A package's theme or dictionary has keys that are unknown here, so their static uses cannot be found.
fn require_replaceable(
    member: &Member,
    child: &Object,
    new_parent: &Object,
) -> Result<(), Obstacle> {
    let tag = child.node.tag_name().name();
    let holds_resources =
        member.is_named("Styles") || member.is_named("MergedDictionaries") || member.name.is_none();
    let is_understood = matches!(
        tag,
        "Style"
            | "Styles"
            | "ContainerQuery"
            | "StyleInclude"
            | "ResourceInclude"
            | "ResourceDictionary"
    );
    if holds_resources && !is_understood {
        return Err(Obstacle::at(
            new_parent.node,
            format!("a {tag} was added, changed or removed"),
        ));
    }
    Ok(())
}
