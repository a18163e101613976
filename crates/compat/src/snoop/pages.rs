//! Cursor pages. A cursor holds Xamine's own cursor, and the time at which the first page was read.

use std::str::FromStr;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use rmcp::model::CallToolResult;
use xamine_base::{clock::now_millis, prelude::*};
use xamine_commands::paging::{self, Page};

use super::respond;

const FRESH_MILLIS: u64 = 30_000;
const MAX_TAKE: u32 = 200;

#[derive(clap::Args)]
pub struct Paging {
    /// The nextCursor of the last page; after 30 s the page is marked stale
    #[arg(long)]
    cursor: Option<Cursor>,
    /// Items to a page, at most 200
    #[arg(long)]
    take: Option<u32>,
}

#[derive(Clone)]
struct Cursor {
    since_unix_millis: u64,
    position: paging::Cursor,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CursorPage<T> {
    items: Vec<T>,
    next_cursor: Option<String>,
    total_count: usize,
    has_more: bool,
    stale: bool,
    /// `take` was over the limit, and there are more items.
    truncated: bool,
}

impl Paging {
    pub fn limit(&self, default: u32) -> u32 {
        self.take.unwrap_or(default).clamp(1, MAX_TAKE)
    }

    pub fn cursor(&self) -> Option<paging::Cursor> {
        self.cursor.as_ref().map(|cursor| cursor.position.clone())
    }

    pub fn answer<T, U: Serialize>(
        &self,
        page: Page<T>,
        item: impl FnMut(T) -> U,
    ) -> Result<CallToolResult> {
        respond(self.page(page.map(item), now_millis()))
    }

    fn page<T>(&self, page: Page<T>, now: u64) -> CursorPage<T> {
        let since = self.cursor.as_ref().map_or(now, |cursor| cursor.since_unix_millis);
        let has_expired = now.saturating_sub(since) > FRESH_MILLIS;
        let since = if has_expired { now } else { since };
        let next = page.next().map(|next| BASE64_URL_SAFE_NO_PAD.encode(next.to_string()));
        CursorPage {
            next_cursor: next.map(|next| format!("{since}.{next}")),
            total_count: page.total,
            has_more: page.has_more(),
            stale: has_expired || page.stale,
            truncated: page.has_more() && self.take > Some(MAX_TAKE),
            items: page.items,
        }
    }
}

impl FromStr for Cursor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let cursor = text.split_once('.').and_then(|(since, position)| {
            let position = String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(position).ok()?).ok()?;
            Some(Self { since_unix_millis: since.parse().ok()?, position: position.parse().ok()? })
        });
        cursor.ok_or("expected the nextCursor of the last page")
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn a_cursor_reads_back_and_is_stale_after_thirty_seconds(key in "\\PC{0,12}", age in 29_990u64..30_010) {
        let page = || Page::of(vec![1, 2], None, 1, |_| key.clone());
        let first = Paging { cursor: None, take: None }.page(page(), 1000);
        let paging = Paging { cursor: first.next_cursor.unwrap().parse().ok(), take: None };
        proptest::prop_assert_eq!((paging.cursor(), first.stale), (page().next(), false));
        proptest::prop_assert_eq!(paging.page(page(), 1000 + age).stale, age > 30_000);
    }
}
