//! Fills a root again, when the text that it was filled from is unknown.

use xamine_protocol::{
    AssignStep, MarkupForm, MemberKind, MemberMarkup, ObjectKind, PatchStep, WireStep,
};

use super::{Planner, finder::Finder};
use crate::diff::{
    Obstacle, Plan, XamlEdit,
    matching::Matching,
    model::{Model, Shape},
};

impl<'p> Planner<'p> {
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
}
