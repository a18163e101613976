//! Judges from the probe's receipt whether the target took the input. Every action's input is judged here.

use xamine_protocol::{
    Activation, ClickStep, Delivery, ElementId, HitRelation, InputEvent, KeyStep, Operation,
    PointerButton, PointerPhase, PointerStep, Receipt, Role, State, Step,
};
use xamine_tree::Element;

use crate::hit_test::PassThrough;

/// Steps that were sent, and what they were meant for.
pub struct Sent<'a> {
    pub target: Element<'a>,
    pub steps: &'a [Step],
    pub pass_through: PassThrough,
    /// The caller chose the point, so a control inside the target may be what was meant.
    pub is_point_given: bool,
    /// Something inside the target listens for a press at the point.
    pub has_inner_handler: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Verdict {
    Taken,
    /// A control inside the target took the press, and the target has no use for it.
    TakenInside(ElementId),
    /// An ancestor handled the press first. It may have done the target's work, which only the outcome can show.
    Intercepted(ElementId),
    WentElsewhere(InputEvent, ElementId),
    NobodyTookIt,
    /// The press disabled or hid the button.
    Disabled,
    /// The button went down, and raised no click.
    NotClicked,
    CommandRefused,
}

pub fn judge(sent: &Sent<'_>, receipt: &Receipt) -> Verdict {
    let first = |event| receipt.deliveries.iter().find(|delivery| delivery.event == event);
    if receipt.activation == Some(Activation::CommandRefused) {
        return Verdict::CommandRefused;
    }
    if sent.steps.iter().any(is_press) {
        return match first(InputEvent::Press) {
            Some(press) => judge_press(sent, receipt, press),
            None => Verdict::NobodyTookIt,
        };
    }
    let stray = match sent.steps {
        [Step::Hover(_)] => stray_move(sent, receipt),
        steps if steps.contains(&Operation::Focus.into()) => stray_key(steps, receipt),
        _ => None,
    };
    stray.map_or(Verdict::Taken, |stray| Verdict::WentElsewhere(stray.event, stray.receiver))
}

pub fn is_press(step: &Step) -> bool {
    matches!(step, Step::Click(_) | Step::Pointer(PointerStep { phase: PointerPhase::Down, .. }))
}

fn judge_press(sent: &Sent<'_>, receipt: &Receipt, press: &Delivery) -> Verdict {
    let target = sent.target;
    if target.role() == Role::Window && press.is_inside {
        return Verdict::Taken;
    }
    if !reaches(sent, press) {
        return Verdict::WentElsewhere(press.event, press.receiver);
    }
    let is_left_click =
        matches!(sent.steps, [Step::Click(ClickStep { button: PointerButton::Left, .. })]);
    let is_inner = press.relation == HitRelation::InnerControl;
    let listens = receipt.target_has_handler || receipt.activation.is_some();
    match (receipt.activation.filter(|_| is_left_click), press.intercepted_by) {
        (Some(Activation::Raised), _) => Verdict::Taken,
        (_, Some(ancestor)) if listens || target.takes_clicks() => Verdict::Intercepted(ancestor),
        (Some(Activation::Abandoned), _) => Verdict::NotClicked,
        (Some(Activation::Disabled), _)
            if !receipt.target_has_handler && target.role() != Role::MenuItem =>
        {
            Verdict::Disabled
        }
        _ if sent.is_point_given && (is_inner || sent.has_inner_handler) && listens => {
            Verdict::TakenInside(press.receiver)
        }
        _ if sent.is_point_given => Verdict::Taken,
        _ if is_inner && listens => Verdict::WentElsewhere(press.event, press.receiver),
        (Some(_), _) if sent.has_inner_handler && target.role() != Role::MenuItem => {
            Verdict::WentElsewhere(press.event, press.receiver)
        }
        _ if is_inner || (sent.has_inner_handler && listens) => {
            Verdict::TakenInside(press.receiver)
        }
        _ => Verdict::Taken,
    }
}

fn reaches(sent: &Sent<'_>, delivery: &Delivery) -> bool {
    match delivery.relation {
        HitRelation::Itself | HitRelation::InnerControl => true,
        HitRelation::Behind => sent.pass_through.allows(sent.target),
        HitRelation::Other => false,
    }
}

/// A framework raises no event if the pointer is already there, and none at a disabled element.
fn stray_move<'r>(sent: &Sent<'_>, receipt: &'r Receipt) -> Option<&'r Delivery> {
    let mut moves = receipt.deliveries.iter().filter(|delivery| delivery.event == InputEvent::Move);
    let is_exempt = sent.target.role() == Role::Window
        || sent.target.subtree().any(|inner| inner.is(State::Disabled));
    let has_arrived = moves.clone().any(|delivery| delivery.is_captured || reaches(sent, delivery));
    moves.next().filter(|_| !is_exempt && !has_arrived)
}

/// A key that types nothing, such as Tab, may rightly send the later ones elsewhere.
fn stray_key<'r>(steps: &[Step], receipt: &'r Receipt) -> Option<&'r Delivery> {
    let is_command = |step: &Step| match step {
        Step::Key(KeyStep { text, key, .. }) => text.is_none() || key == "Space",
        _ => false,
    };
    let last_judged = steps.iter().position(is_command).unwrap_or(steps.len());
    let keys = receipt.deliveries.iter().filter(|delivery| match delivery.event {
        InputEvent::Key => delivery.step as usize <= last_judged,
        InputEvent::Text => (delivery.step as usize) < last_judged,
        _ => false,
    });
    keys.into_iter().find(|delivery| !delivery.is_inside)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use xamine_protocol::{Node, TreeReply, TypeInfo};
    use xamine_tree::UiTree;

    use super::*;
    use crate::action::typing;

    const OTHER: ElementId = ElementId(9);

    fn verdict(role: Role, steps: &[Step], receipt: &Receipt) -> Verdict {
        let types = vec![TypeInfo { role, ..Default::default() }];
        let tree =
            UiTree::new(TreeReply { types, nodes: vec![Node::default()], ..Default::default() });
        let sent = Sent {
            target: tree.at(0),
            steps,
            pass_through: PassThrough::InControls,
            is_point_given: false,
            has_inner_handler: false,
        };
        judge(&sent, receipt)
    }

    fn click() -> [Step; 1] {
        [Step::Click(ClickStep { count: 1, ..Default::default() })]
    }

    fn pressed(relation: HitRelation, activation: Option<Activation>) -> Receipt {
        let press =
            Delivery { event: InputEvent::Press, receiver: OTHER, relation, ..Default::default() };
        Receipt { deliveries: vec![press], activation, ..Default::default() }
    }

    #[test]
    fn a_button_must_raise_the_click_that_it_began() {
        for (activation, expected) in [
            (Activation::Raised, Verdict::Taken),
            (Activation::NotPressed, Verdict::Taken),
            (Activation::Abandoned, Verdict::NotClicked),
            (Activation::Disabled, Verdict::Disabled),
            (Activation::CommandRefused, Verdict::CommandRefused),
        ] {
            let receipt = pressed(HitRelation::Itself, Some(activation));
            assert_eq!(verdict(Role::Button, &click(), &receipt), expected);
        }
        assert_eq!(verdict(Role::Button, &click(), &Receipt::default()), Verdict::NobodyTookIt);
    }

    #[test]
    fn text_may_go_elsewhere_only_after_a_key_that_moves_the_focus() {
        let stray =
            Delivery { event: InputEvent::Text, step: 3, receiver: OTHER, ..Default::default() };
        let receipt = Receipt { deliveries: vec![stray], ..Default::default() };
        let typed = |text| {
            verdict(Role::Edit, &[vec![Operation::Focus.into()], typing(text)].concat(), &receipt)
        };
        assert_eq!(typed("abc"), Verdict::WentElsewhere(InputEvent::Text, OTHER));
        assert_eq!(typed("a\tc"), Verdict::Taken);
    }

    proptest! {
        #[test]
        fn a_press_outside_the_target_is_never_a_success(
            role in prop::sample::select(vec![Role::None, Role::Text, Role::Button, Role::ListItem, Role::Custom]),
            relation in prop::sample::select(vec![HitRelation::Behind, HitRelation::Other]),
            activation in prop::option::of(prop::sample::select(vec![Activation::NotPressed, Activation::Abandoned])),
            target_has_handler: bool,
        ) {
            let receipt = Receipt { target_has_handler, ..pressed(relation, activation) };
            prop_assert_eq!(verdict(role, &click(), &receipt), Verdict::WentElsewhere(InputEvent::Press, OTHER));
        }
    }
}
