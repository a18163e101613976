//! Pages of a list that can change between calls. A cursor holds all its state, so none expires.

use std::{fmt, str::FromStr};

use serde::{Serialize, Serializer, ser::SerializeStruct};
use xamine_base::words;
use xamine_protocol::{ChildPlace, ChildRange, ElementId};

use crate::reply::FOOTER_CHARS;

/// How many items came before, and the key of the last.
#[derive(Debug, Clone, PartialEq)]
pub struct Cursor {
    offset: usize,
    last_key: String,
}

impl FromStr for Cursor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once(':').and_then(|(offset, key)| {
            Some(Self { offset: offset.parse().ok()?, last_key: key.to_owned() })
        });
        parts.ok_or("expected the cursor that the last page gave")
    }
}

/// The page of an element's children, for the probe to cut.
pub fn child_range(cursor: Option<&Cursor>, limit: u32) -> ChildRange {
    let after = cursor.and_then(|cursor| cursor.last_key.strip_prefix('e')?.parse().ok());
    let skip = cursor.map_or(0, |cursor| cursor.offset.try_into().unwrap_or(u32::MAX));
    ChildRange { after: after.map(ElementId), skip, take: limit }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.offset, self.last_key)
    }
}

#[derive(Debug, Clone)]
pub struct Page<T> {
    pub items: Vec<T>,
    keys: Vec<String>,
    offset: usize,
    pub total: usize,
    /// The list changed before the cursor's place.
    pub stale: bool,
    /// The JSON key of the items.
    name: &'static str,
}

impl<T> Page<T> {
    pub fn of(
        all: Vec<T>,
        cursor: Option<&Cursor>,
        limit: u32,
        key: impl Fn(&T) -> String,
    ) -> Self {
        let total = all.len();
        let found = cursor
            .and_then(|cursor| all.iter().position(|item| key(item) == cursor.last_key))
            .map(|last| last + 1);
        let offset = found.or(cursor.map(|cursor| cursor.offset)).unwrap_or(0).min(total);
        let items: Vec<T> = all.into_iter().skip(offset).take(limit as usize).collect();
        Self {
            keys: items.iter().map(key).collect(),
            items,
            offset,
            total,
            name: "items",
            stale: found != cursor.map(|cursor| cursor.offset),
        }
    }

    /// Positions a page that holds only the children of a `child_range`.
    pub fn placed(self, place: ChildPlace, cursor: Option<&Cursor>) -> Self {
        let offset = place.skipped as usize;
        let stale = cursor.is_some_and(|cursor| !place.found_after || cursor.offset != offset);
        Self { offset, total: place.total as usize, stale, ..self }
    }

    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Page<U> {
        Page {
            items: self.items.into_iter().map(convert).collect(),
            keys: self.keys,
            offset: self.offset,
            total: self.total,
            stale: self.stale,
            name: self.name,
        }
    }

    pub fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// Ends the page where its text would pass the budget.
    pub fn within(mut self, budget: usize, line: impl Fn(&T) -> String) -> Self {
        let mut used = FOOTER_CHARS;
        let fitting = self.items.iter().take_while(|item| {
            used += line(item).chars().count() + 1;
            used <= budget
        });
        let fitting = fitting.count().max(1);
        self.items.truncate(fitting);
        self
    }

    fn remaining(&self) -> usize {
        self.total - self.offset - self.items.len()
    }

    pub fn has_more(&self) -> bool {
        self.remaining() > 0
    }

    pub fn next(&self) -> Option<Cursor> {
        let last_key = self.keys.get(self.items.len().checked_sub(1)?)?.clone();
        self.has_more().then_some(Cursor { offset: self.offset + self.items.len(), last_key })
    }

    /// Returns a line for each item, and then the footer.
    pub fn lines(&self, line: impl Fn(&T) -> String) -> Vec<String> {
        self.items.iter().map(line).chain(self.footer()).collect()
    }

    pub fn footer(&self) -> Vec<String> {
        let stale = self.stale.then(|| "(the UI changed since the last page)".to_owned());
        let more = self.next().map(|cursor| {
            let cursor = cursor.to_string();
            format!("... {} more: add --cursor {}", self.remaining(), words::shown(&cursor))
        });
        stale.into_iter().chain(more).collect()
    }
}

impl<T> Default for Page<T> {
    fn default() -> Self {
        Self::of(Vec::new(), None, 0, |_| String::new())
    }
}

/// The JSON of a page that has not been given another name for its items.
#[derive(schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PageSchema<T> {
    pub items: Vec<T>,
    pub total_count: usize,
    pub has_more: bool,
    pub next_cursor: Option<String>,
    pub stale: bool,
}

impl<T: Serialize> Serialize for Page<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut page = serializer.serialize_struct("Page", 5)?;
        page.serialize_field(self.name, &self.items)?;
        page.serialize_field("totalCount", &self.total)?;
        page.serialize_field("hasMore", &self.has_more())?;
        page.serialize_field("nextCursor", &self.next().map(|cursor| cursor.to_string()))?;
        page.serialize_field("stale", &self.stale)?;
        page.end()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn pages_join_to_the_whole(total in 0u32..60, limit in 1u32..20, budget in 250usize..280) {
            let (mut seen, mut cursor) = (Vec::<u32>::new(), None);
            loop {
                let page = Page::of((0..total).collect(), cursor.as_ref(), limit, u32::to_string).within(budget, u32::to_string);
                prop_assert!(!page.stale);
                seen.extend(&page.items);
                let Some(next) = page.next() else { break };
                cursor = Some(next.to_string().parse().unwrap());
            }
            prop_assert_eq!(seen, (0..total).collect::<Vec<u32>>());
        }
    }

    #[test]
    fn a_page_follows_its_last_item_when_the_list_shifts() {
        let page = Page::of(vec![9, 1, 2, 3], Some(&"2:2".parse().unwrap()), 5, u32::to_string);
        assert_eq!((page.items, page.stale), (vec![3], true));
    }
}
