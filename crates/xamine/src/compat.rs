//! The tools and commands of SnoopWPF.Agent and AvaScope, translated onto Xamine's commands.
//!
//! Nothing here touches an app: it runs command lines, and reads the JSON that they print.

#![allow(dead_code)]

pub mod avascope;
pub mod native;
mod operation;
mod records;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use xamine_base::{Error, Result};

type Json = Box<RawValue>;

fn json(value: &impl Serialize) -> Result<Json> {
    to_raw_value(value).map_err(Error::internal)
}

/// The roots of a list in which each parent comes before its children. It does not recurse.
fn nested<T>(
    items: &[T],
    depth: impl Fn(&T) -> u32,
    make: impl Fn(&T, Vec<Json>) -> Result<Json>,
) -> Result<Vec<Json>> {
    let mut made: Vec<(u32, Json)> = Vec::new();
    for item in items.iter().rev() {
        let siblings = made.iter().rposition(|(own, _)| *own <= depth(item)).map_or(0, |at| at + 1);
        let children = made.split_off(siblings).into_iter().rev().map(|(_, child)| child).collect();
        made.push((depth(item), make(item, children)?));
    }
    Ok(made.into_iter().rev().map(|(_, root)| root).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn nesting_keeps_each_depth_and_the_order(steps in prop::collection::vec(0u32..4, 0..30)) {
            let depths = steps.iter().scan(0, |most, step| {
                let depth = (*step).min(*most);
                *most = depth + 1;
                Some(depth)
            });
            let items: Vec<_> = depths.enumerate().collect();
            let roots = nested(&items, |item| item.1, |item, children| json(&(item.0, children))).unwrap();
            let text = json(&roots).unwrap();
            for (index, depth) in &items {
                let before = &text.get()[..text.get().find(&format!("[{index},")).unwrap()];
                prop_assert_eq!(before.matches('[').count() - before.matches(']').count(), 1 + 2 * *depth as usize);
                prop_assert_eq!(before.matches(",[").count() - before.matches("],[").count(), *index);
            }
        }
    }
}
