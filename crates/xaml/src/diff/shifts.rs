//! Where the markup that lives on has moved to, so that its objects report the right line.

use itertools::Itertools;
use roxmltree::Node;
use xamine_protocol::PositionShift;

use super::{
    digest::meaningful_children,
    matching::Matching,
    model::{Model, Shape},
};

/// Gives the line and column of an offset, without reading the text before its line.
pub(super) struct Lines<'i> {
    pub text: &'i str,
    starts: Vec<usize>,
}

impl<'i> Lines<'i> {
    pub fn new(text: &'i str) -> Self {
        let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1));
        Self { text, starts: starts.collect() }
    }

    pub fn position(&self, offset: usize) -> (u32, u32) {
        let line = self.starts.partition_point(|start| *start <= offset);
        (line as u32, self.text[self.starts[line - 1]..offset].chars().count() as u32 + 1)
    }
}

pub(super) fn shifts(old: &Model, new: &Model, matching: &Matching) -> Vec<PositionShift> {
    let [old_lines, new_lines] =
        [old.objects[0].node.document().input_text(), new.objects[0].node.document().input_text()]
            .map(Lines::new);
    let all = offset_pairs(old, new, matching).into_iter().sorted().map(|(from, to)| {
        let ((line, column), (new_line, new_column)) =
            (old_lines.position(from), new_lines.position(to));
        PositionShift { line, column, new_line, new_column }
    });
    let adds_nothing = |kept: &PositionShift, next: &PositionShift| {
        kept.column == kept.new_column
            && next.column == next.new_column
            && kept.line + next.new_line == next.line + kept.new_line
    };
    all.dedup_by(adds_nothing).collect()
}

fn offset_pairs(old: &Model, new: &Model, matching: &Matching) -> Vec<(usize, usize)> {
    // Each pair has a flag that says whether the two are equal, so that their descendants are pairs too.
    let mut pending: Vec<(Node, Node, bool)> = Vec::new();
    for (one, other) in old.objects.iter().zip(&matching.new_of_old) {
        let Some(other) = other.map(|index| &new.objects[index]) else { continue };
        pending.push((
            one.node,
            other.node,
            one.members.is_empty() && old.digests.of(one.node) == new.digests.of(other.node),
        ));
        for member in
            one.members.iter().filter(|own| matches!(own.shape, Shape::Whole | Shape::Entries))
        {
            let later = other.member(member.id).map(|own| own.nodes.as_slice()).unwrap_or_default();
            let mut unpaired =
                later.iter().rev().map(|node| (new.digests.of(*node), *node)).into_group_map();
            for node in &member.nodes {
                let twin = unpaired.get_mut(&old.digests.of(*node)).and_then(Vec::pop);
                pending.extend(twin.map(|twin| (*node, twin, true)));
            }
        }
    }
    let mut offsets = Vec::new();
    while let Some((one, other, are_equal)) = pending.pop() {
        offsets.push((one.range().start, other.range().start));
        for attribute in one.attributes() {
            let twin = other.attributes().find(|own| {
                (own.namespace(), own.name()) == (attribute.namespace(), attribute.name())
            });
            offsets.extend(twin.map(|twin| (attribute.range().start, twin.range().start)));
        }
        if are_equal {
            pending.extend(
                meaningful_children(one)
                    .zip(meaningful_children(other))
                    .map(|(one, other)| (one, other, true)),
            );
        }
    }
    offsets
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn a_position_is_the_one_that_the_parser_gives(content in "([aé😀 \\n]|\\r\\n|<b/>){0,20}") {
        let text = format!("<a>{content}</a>");
        let (document, lines) = (roxmltree::Document::parse(&text).unwrap(), Lines::new(&text));
        for (offset, _) in text.char_indices() {
            let expected = document.text_pos_at(offset);
            proptest::prop_assert_eq!(lines.position(offset), (expected.row, expected.col));
        }
    }
}
