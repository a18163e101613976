//! Replaces the value of a member, or its handler.

use roxmltree::Node;
use xamine_protocol::{
    AssignStep, MarkupForm, MemberKind, MemberMarkup, ObjectKind, PatchStep, WireStep,
};

use super::Planner;
use crate::diff::{
    Obstacle,
    fragment::Selection,
    model::{Member, Object, Syntax},
};

/// These decide which values others can take, so they are set first.
const SET_FIRST: [&str; 3] = ["Minimum", "Maximum", "ItemsSource"];

impl Planner<'_> {
    pub(super) fn assign(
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
        let refuse = |reason: String| Err(Obstacle::at_line(line, reason));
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
        // An edit of something else must not take back what the user has chosen.
        let is_unedited = was.map(|own| own.digest) == is.map(|own| own.digest);
        let is_reachable = earlier == 0 || old.name.is_some() || is_unedited;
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

    pub(super) fn new_markup(&mut self, object: &Object, member: Option<&Member>) -> MemberMarkup {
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

    pub(super) fn line_of(&self, object: &Object, member: &Member) -> u32 {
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

pub(super) fn is_limit(step: &PatchStep) -> bool {
    matches!(step, PatchStep::Assign(step) if SET_FIRST.contains(&step.member.name.as_str()))
}

/// Returns whether a literal has another effect now, since the range or the items that it chooses from have changed.
pub(super) fn has_new_limits(old: &Object, new: &Object, member: &Member) -> bool {
    let limits = |object: &Object| {
        let is_limit = |own: &&Member| match member.is_named("Value") {
            true => own.is_named("Minimum") || own.is_named("Maximum"),
            false => own.is_named("Items") || own.is_named("ItemsSource"),
        };
        object.members.iter().filter(is_limit).map(|own| own.digest).collect::<Vec<_>>()
    };
    let is_literal = member.attribute_value().is_some_and(|value| !value.starts_with('{'));
    is_literal
        && (member.is_named("Value") || member.is_named("SelectedIndex"))
        && limits(old) != limits(new)
}
