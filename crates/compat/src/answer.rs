//! The building blocks of answers.

use serde_json::value::{RawValue, to_raw_value};

use crate::prelude::*;

/// A finished answer, or a finished part of one. It is only written, and never read.
pub type Json = Box<RawValue>;

pub fn json(value: &impl Serialize) -> Result<Json> {
    to_raw_value(value).map_err(Error::internal)
}

/// Declares a `#[derive(Serialize)]` struct and fills it, so that each field of an answer is written once.
///
/// The fields take the types of their values, and are serialised in order, in camelCase. A field may be marked
/// `#[serde(flatten)]`, or `#[omit(Empty)]` to leave it out when it is [`Empty`].
macro_rules! answer {
    ($name:ident {
        $($(#[serde($option:meta)])? $(#[omit($empty:ident)])? $field:ident $(: $value:expr)?),* $(,)?
    }) => {{
        // Each field's name also names its type parameter.
        #[allow(non_camel_case_types)]
        mod declared {
            #[derive(Clone, serde::Serialize)]
            #[serde(rename_all = "camelCase")]
            pub struct $name<$($field $(: crate::answer::$empty)?),*> {$(
                $(#[serde($option)])?
                $(#[doc = stringify!($empty)] #[serde(skip_serializing_if = "crate::answer::Empty::is_empty")])?
                pub $field: $field,
            )*}
        }
        declared::$name { $($field $(: $value)?),* }
    }};
}
pub(crate) use answer;

/// A value that can be `None`, an empty list or `false`.
pub trait Empty {
    fn is_empty(&self) -> bool;
}

impl<T> Empty for Option<T> {
    fn is_empty(&self) -> bool {
        self.is_none()
    }
}

impl<T> Empty for Vec<T> {
    fn is_empty(&self) -> bool {
        Vec::is_empty(self)
    }
}

impl Empty for bool {
    fn is_empty(&self) -> bool {
        !self
    }
}

impl<T: Empty> Empty for &T {
    fn is_empty(&self) -> bool {
        T::is_empty(self)
    }
}

/// Nests a list in which each parent comes before its children, and returns the roots.
///
/// Each node is serialised before its parent, so that a deep tree cannot overflow the stack.
pub fn nest<'i, T, N: Serialize>(
    items: &'i [T],
    depth: impl Fn(&T) -> usize,
    node: impl Fn(&'i T, Vec<Json>) -> N,
) -> Result<Vec<Json>> {
    let mut finished: Vec<(usize, Json)> = Vec::new();
    for item in items.iter().rev() {
        let mut children = Vec::new();
        while let Some((_, child)) = finished.pop_if(|(level, _)| *level > depth(item)) {
            children.push(child);
        }
        finished.push((depth(item), json(&node(item, children))?));
    }
    Ok(finished.into_iter().rev().map(|(_, root)| root).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn an_answer_keeps_its_order_and_omits_only_what_is_marked() {
        let answer = answer!(Outer {
            top_level: None::<u8>,
            #[omit(Empty)]
            absent: None::<u8>,
            #[serde(flatten)]
            inner: answer!(Inner { node_id: 1 }),
            #[omit(Empty)]
            present: vec![2],
        });
        assert_eq!(json(&answer).unwrap().get(), r#"{"topLevel":null,"nodeId":1,"present":[2]}"#);
    }

    proptest! {
        #[test]
        fn nesting_keeps_each_depth_and_the_order(steps in prop::collection::vec(0usize..4, 0..30)) {
            let depths = steps.iter().scan(0, |most, step| {
                let depth = (*step).min(*most);
                *most = depth + 1;
                Some(depth)
            });
            let items: Vec<_> = depths.enumerate().collect();
            let roots = nest(&items, |item| item.1, |item, children| (item.0, children)).unwrap();
            let text = json(&roots).unwrap();
            for (index, depth) in &items {
                let before = &text.get()[..text.get().find(&format!("[{index},")).unwrap()];
                prop_assert_eq!(before.matches('[').count() - before.matches(']').count(), 1 + 2 * depth);
                prop_assert_eq!(before.matches(",[").count() - before.matches("],[").count(), *index);
            }
        }
    }
}
