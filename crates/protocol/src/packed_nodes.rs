//! The binary form of a tree's nodes, which is several times quicker to write and to read than JSON.
//!
//! Each node is its id, depth, type index, states and template owner levels; its name and its text; and a byte that
//! says whether it takes the next of the reply's `packed_extras`. A number is four bytes, little-endian. A text is its
//! length and its UTF-8, and a missing one has the greatest length.

use xamine_base::{Error, Result};

use crate::{ElementId, Node, NodeExtras, TreeReply};

const NO_TEXT: u32 = u32::MAX;
const SHORTEST_NODE: usize = 29;

impl TreeReply {
    /// Adds the nodes that came in the reply's attachment.
    pub fn with_packed_nodes(mut self, mut bytes: &[u8]) -> Result<Self> {
        let mut extras = std::mem::take(&mut self.packed_extras).into_iter();
        self.nodes.reserve(bytes.len() / SHORTEST_NODE);
        while !bytes.is_empty() {
            let Some(node) = read_node(&mut bytes, &mut extras) else {
                return Err(Error::internal("the probe's packed nodes are malformed"));
            };
            self.nodes.push(node);
        }
        Ok(self)
    }
}

fn read_node(bytes: &mut &[u8], extras: &mut impl Iterator<Item = NodeExtras>) -> Option<Node> {
    Some(Node {
        id: ElementId(read_number(bytes)?),
        depth: read_number(bytes)?,
        type_index: read_number(bytes)?,
        states: read_number(bytes)?,
        template_owner_levels: read_number(bytes)?,
        name: read_text(bytes)?,
        text: read_text(bytes)?,
        more: match bytes.split_off_first()? {
            0 => None,
            _ => Some(Box::new(extras.next()?)),
        },
    })
}

fn read_number(bytes: &mut &[u8]) -> Option<u32> {
    let (number, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(u32::from_le_bytes(*number))
}

fn read_text(bytes: &mut &[u8]) -> Option<Option<String>> {
    Some(match read_number(bytes)? {
        NO_TEXT => None,
        length => Some(str::from_utf8(bytes.split_off(..length as usize)?).ok()?.to_owned()),
    })
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;

    prop_compose! {
        fn any_node()(
            numbers: [u32; 5], name in any::<Option<String>>(), text in any::<Option<String>>(), row: Option<u32>,
        ) -> Node {
            let [id, depth, type_index, states, template_owner_levels] = numbers;
            let more = row.map(|row| Box::new(NodeExtras { row: Some(row), ..Default::default() }));
            Node { id: ElementId(id), depth, type_index, states, template_owner_levels, name, text, more }
        }
    }

    fn pack(nodes: &[Node]) -> (TreeReply, Vec<u8>) {
        let (mut reply, mut bytes) = (TreeReply::default(), Vec::new());
        for node in nodes {
            let numbers =
                [node.id.0, node.depth, node.type_index, node.states, node.template_owner_levels];
            bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
            for text in [&node.name, &node.text] {
                bytes.extend(text.as_ref().map_or(NO_TEXT, |text| text.len() as u32).to_le_bytes());
                bytes.extend(text.iter().flat_map(|text| text.bytes()));
            }
            bytes.push(node.more.is_some().into());
            reply.packed_extras.extend(node.more.as_deref().cloned());
        }
        (reply, bytes)
    }

    proptest! {
        #[test]
        fn nodes_read_back(nodes in vec(any_node(), 0..8)) {
            let (reply, bytes) = pack(&nodes);
            prop_assert_eq!(reply.with_packed_nodes(&bytes).unwrap().nodes, nodes);
        }

        #[test]
        fn a_cut_node_is_an_error(node in any_node(), cut: prop::sample::Index) {
            let (reply, bytes) = pack(&[node]);
            prop_assert!(reply.with_packed_nodes(&bytes[..1 + cut.index(bytes.len() - 1)]).is_err());
        }
    }
}
