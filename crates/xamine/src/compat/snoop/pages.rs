//! Cursor pages. A cursor is Xamine's own, with the time at which the first page was read.

use std::str::FromStr;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde::Serialize;
use xamine_base::{Result, clock::now_millis};
use xamine_session::CommandLine;

use super::{Answer, answer};
use crate::compat::records::Page;

const FRESH_MILLIS: u64 = 30_000;
const MOST_TAKEN: u32 = 200;

#[derive(clap::Args)]
pub struct Paging {
    /// The nextCursor of the last page; after 30 s the page is marked stale
    #[arg(long)]
    cursor: Option<Cursor>,
    /// Items to a page, at most 200
    #[arg(long)]
    take: Option<u32>,
}

#[derive(Debug, Clone, PartialEq)]
struct Cursor {
    since_unix_millis: u64,
    native: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CursorPage<T> {
    items: Vec<T>,
    next_cursor: Option<String>,
    total_count: usize,
    has_more: bool,
    stale: bool,
    /// `take` was over the limit, and there are more.
    truncated: bool,
}

impl Paging {
    pub fn narrow(&self, line: CommandLine, usual_take: u32) -> CommandLine {
        line.with("limit", [self.take.unwrap_or(usual_take).clamp(1, MOST_TAKEN)])
            .with("cursor", self.cursor.as_ref().map(|cursor| &cursor.native))
    }

    pub fn answer<T, U: Serialize>(
        &self,
        page: Option<Page<T>>,
        convert: impl FnMut(T) -> U,
    ) -> Result<Answer> {
        answer(&self.page(page.unwrap_or_default(), convert, now_millis()))
    }

    fn page<T, U>(&self, page: Page<T>, convert: impl FnMut(T) -> U, now: u64) -> CursorPage<U> {
        let since = self.cursor.as_ref().map_or(now, |cursor| cursor.since_unix_millis);
        let has_expired = now.saturating_sub(since) > FRESH_MILLIS;
        let since_unix_millis = if has_expired { now } else { since };
        CursorPage {
            items: page.items.into_iter().map(convert).collect(),
            next_cursor: page
                .next_cursor
                .map(|native| Cursor { since_unix_millis, native }.encode()),
            total_count: page.total_count,
            has_more: page.has_more,
            stale: has_expired || page.stale,
            truncated: page.has_more && self.take > Some(MOST_TAKEN),
        }
    }
}

impl<T> Default for Page<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            total_count: 0,
            has_more: false,
            next_cursor: None,
            stale: false,
            examined: None,
        }
    }
}

impl Cursor {
    fn encode(&self) -> String {
        format!("{}.{}", self.since_unix_millis, BASE64_URL_SAFE_NO_PAD.encode(&self.native))
    }
}

impl FromStr for Cursor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('.').and_then(|(since, native)| {
            let native = String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(native).ok()?).ok()?;
            Some(Self { since_unix_millis: since.parse().ok()?, native })
        });
        parts.ok_or("expected the nextCursor of the last page")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_cursor_reads_back_and_is_stale_after_thirty_seconds(native in "\\PC{0,12}", age in 29_990u64..30_010) {
            let page = || Page::<u8> { next_cursor: Some(native.clone()), ..Page::default() };
            let first = Paging { cursor: None, take: None }.page(page(), |item| item, 1000);
            let cursor: Cursor = first.next_cursor.unwrap().parse().unwrap();
            prop_assert_eq!((&cursor.native, first.stale), (&native, false));
            let second = Paging { cursor: Some(cursor), take: None }.page(page(), |item| item, 1000 + age);
            prop_assert_eq!(second.stale, age > 30_000);
        }
    }
}
