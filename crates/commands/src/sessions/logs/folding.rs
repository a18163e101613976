//! Shortens a log for reading: what repeats is shown once, with a count.

use std::collections::HashSet;

use xamine_protocol::{LogRecord, LogSource};

use super::lines_of;

/// A stack that an app prints is one record for each line, so a repeated group may be this long.
const LONGEST_GROUP: usize = 100;

/// A record, or a group of records that came several times in a row.
pub(super) struct Entry {
    pub lines: Vec<String>,
    /// How many records it stands for.
    pub records: usize,
}

/// The exception that ends an app is also logged as it passes the dispatcher, and printed by the runtime.
pub(super) fn without_crash_copies(records: &[LogRecord]) -> Vec<&LogRecord> {
    let mut kept: Vec<_> = records.iter().collect();
    let Some(at) = records.iter().rposition(|record| record.source == LogSource::Crash) else {
        return kept;
    };
    let crash = &records[at].text;
    let earlier = records[..at].iter().rposition(|record| record.source == LogSource::Exception);
    if let Some(earlier) = earlier
        && records[earlier].text.lines().take(2).eq(crash.lines().take(2))
    {
        kept.remove(earlier);
    }
    let crash_lines: HashSet<_> = crash.lines().map(str::trim).collect();
    let mut is_in_copy = false;
    kept.retain(|record| {
        if record.source != LogSource::Stderr {
            return true;
        }
        let opening = ["Unhandled exception.", "Unhandled Exception:"]
            .iter()
            .find_map(|opening| record.text.strip_prefix(opening));
        let line = opening.unwrap_or(&record.text).trim();
        is_in_copy |= opening.is_some();
        !(is_in_copy && (line.is_empty() || crash_lines.contains(line)))
    });
    kept
}

pub(super) fn fold(records: &[&LogRecord]) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut rest = records;
    while !rest.is_empty() {
        let (length, times) = repetition(rest);
        let mut lines: Vec<_> = rest[..length].iter().flat_map(|record| lines_of(record)).collect();
        match (length, times) {
            (_, 1) => {}
            (1, _) => lines[0] += &format!("  x{times}"),
            _ => lines.push(format!("... the last {length} records x{times}")),
        }
        entries.push(Entry { lines, records: length * times });
        rest = &rest[length * times..];
    }
    entries
}

/// Returns the length of the shortest group that repeats at the start, and how often it comes.
fn repetition(records: &[&LogRecord]) -> (usize, usize) {
    let is_same = |one: &[&LogRecord], other: &[&LogRecord]| {
        one.iter()
            .zip(other)
            .all(|(one, other)| (one.source, &one.text) == (other.source, &other.text))
    };
    let repeated = (1..=LONGEST_GROUP.min(records.len() / 2)).find_map(|length| {
        let groups = records.chunks_exact(length);
        let times = groups.take_while(|group| is_same(group, &records[..length])).count();
        (times > 1).then_some((length, times))
    });
    repeated.unwrap_or((1, 1))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn record(source: LogSource, text: &str) -> LogRecord {
        LogRecord { source, text: text.to_owned(), ..Default::default() }
    }

    fn folded(letters: &str) -> Vec<Entry> {
        let record = |letter: char| record(LogSource::Stdout, &letter.to_string());
        let records: Vec<_> = letters.chars().map(record).collect();
        fold(&Vec::from_iter(&records))
    }

    #[test]
    fn records_and_groups_that_repeat_are_counted() {
        let lines: Vec<_> =
            folded("aaabcbcbcb").into_iter().flat_map(|entry| entry.lines).collect();
        assert_eq!(
            lines,
            ["stdout: a  x3", "stdout: b", "stdout: c", "... the last 2 records x3", "stdout: b"]
        );
    }

    #[test]
    fn only_the_copies_of_a_crash_are_left_out() {
        let records = [
            record(LogSource::Stderr, "   at Save()"),
            record(LogSource::Exception, "Boom\n   at Save()"),
            record(LogSource::Crash, "Boom\n   at Save()\n   at Main()"),
            record(LogSource::Stderr, "Unhandled exception. Boom"),
            record(LogSource::Stderr, "   at Save()"),
            record(LogSource::Stderr, "goodbye"),
        ];
        let kept: Vec<_> =
            without_crash_copies(&records).iter().map(|record| &record.text).collect();
        assert_eq!(kept, [&records[0].text, &records[2].text, "goodbye"]);
        assert_eq!(without_crash_copies(&records[3..]).len(), 3);
    }

    proptest! {
        #[test]
        fn folding_loses_no_record(letters in "(a|b|ab|abc){0,20}") {
            let mut unfolded = String::new();
            for entry in folded(&letters) {
                let texts = entry.lines.iter().filter_map(|line| line.strip_prefix("stdout: "));
                let group: String = texts.map(|text| &text[..1]).collect();
                unfolded += &group.repeat(entry.records / group.len());
            }
            prop_assert_eq!(unfolded, letters);
        }
    }
}
