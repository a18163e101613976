//! Works out which processes belong together, from a list of them.

use super::ProcessId;

/// One row of the process list.
#[derive(Debug, Clone, Copy)]
pub(super) struct Entry {
    pub id: ProcessId,
    /// Windows keeps this after the parent has ended, and gives the id to another process.
    pub parent: Option<u32>,
    /// The id of the leader of its Unix session.
    pub session: Option<u32>,
    /// It has inherited the variable that the keeper gave its app.
    pub is_tagged: bool,
}

/// Lists the processes below `roots`. `exact_start` orders two that started in the same second.
pub(super) fn descendants(
    table: &[Entry],
    roots: &[ProcessId],
    exact_start: impl Fn(u32) -> Option<u64>,
) -> Vec<ProcessId> {
    let is_child = |entry: &Entry, parent: ProcessId| {
        // The start time of a process that cannot be opened is 0.
        entry.parent == Some(parent.pid)
            && (1..=entry.id.started_unix_seconds).contains(&parent.started_unix_seconds)
            && exact_start(parent.pid).zip(exact_start(entry.id.pid)).is_none_or(|(a, b)| a <= b)
    };
    // The id of a root that has ended may be another's by now.
    let ids = table.iter().map(|entry| entry.id);
    let mut family: Vec<_> = ids.filter(|id| roots.iter().any(|root| root.is(*id))).collect();
    let root_count = family.len();
    let mut next = 0;
    while let Some(parent) = family.get(next).copied() {
        for entry in table {
            if is_child(entry, parent) && !family.contains(&entry.id) {
                family.push(entry.id);
            }
        }
        next += 1;
    }
    family.split_off(root_count)
}

/// Lists the processes that are a keeper's on other grounds than their parent, and the keeper itself.
///
/// Where the keeper does not adopt orphans, as on macOS, the system also passes the tag on to an app that it opens
/// for ours, such as the user's browser. The tag then counts only in the keeper's session.
pub(super) fn roots_of_keeper(
    table: &[Entry],
    keeper: ProcessId,
    known: &[ProcessId],
    adopts_orphans: bool,
) -> Vec<ProcessId> {
    let is_in_session = |entry: &Entry| entry.session == Some(keeper.pid);
    let is_proven = |entry: &Entry| {
        known.iter().chain([&keeper]).any(|id| id.is(entry.id))
            || (entry.is_tagged && (adopts_orphans || is_in_session(entry)))
    };
    // A session's id is not given out again while the session has a member.
    let has_session = table.iter().any(|entry| is_proven(entry) && is_in_session(entry));
    let roots =
        table.iter().filter(|entry| is_proven(entry) || (has_session && is_in_session(entry)));
    roots.map(|entry| entry.id).collect()
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};
    use xamine_base::prelude::Itertools;

    use super::*;

    fn id(pid: u32, started_unix_seconds: u64) -> ProcessId {
        ProcessId { pid, started_unix_seconds }
    }

    fn row(pid: u32, started: u64, parent: u32) -> Entry {
        Entry { id: id(pid, started), parent: Some(parent), session: None, is_tagged: false }
    }

    fn pids(ids: Vec<ProcessId>) -> Vec<u32> {
        ids.iter().map(|id| id.pid).collect()
    }

    #[test]
    fn a_stale_parent_id_makes_no_child() {
        // 20 and 23 are children of an earlier process 10, and 21 is the child of 20.
        let table = [
            row(10, 100, 1),
            row(11, 100, 10),
            row(12, 130, 11),
            row(20, 50, 10),
            row(21, 140, 20),
            row(22, 0, 10),
            row(23, 100, 10),
        ];
        let exact_start = |pid| Some(if pid == 23 { 4 } else { 5 });
        assert_eq!(pids(descendants(&table, &[id(10, 100)], exact_start)), [11, 12]);
        // An earlier process 10 does not get the children of the present one.
        assert_eq!(descendants(&table, &[id(10, 40)], exact_start), []);
        assert_eq!(descendants(&[row(22, 0, 1), row(24, 9, 22)], &[id(22, 0)], |_| None), []);
    }

    #[test]
    fn a_dead_keeper_s_session_counts_only_with_a_proven_member() {
        let in_session = |pid, session, is_tagged| Entry {
            session: Some(session),
            is_tagged,
            ..row(pid, 200, 1)
        };
        let table =
            [in_session(11, 10, false), in_session(12, 10, false), in_session(13, 13, true)];
        let roots =
            |known: &[ProcessId], adopts| pids(roots_of_keeper(&table, id(10, 100), known, adopts));
        assert_eq!(roots(&[id(11, 200)], true), [11, 12, 13]);
        assert_eq!(roots(&[id(11, 200)], false), [11, 12]);
        assert_eq!(roots(&[id(11, 101)], true), [13]);
    }

    proptest! {
        #[test]
        fn any_table_gives_each_younger_process_at_most_once(rows in vec((1u64..3, 0u32..8), 1..8)) {
            let table = (0..).zip(rows).map(|(pid, (started, parent))| row(pid, started, parent)).collect_vec();
            let root = table[0].id;
            let found = descendants(&table, &[root], |_| None);
            prop_assert!(found.iter().chain([&root]).map(|id| id.pid).all_unique());
            prop_assert!(found.iter().all(|id| id.started_unix_seconds >= root.started_unix_seconds));
        }
    }
}
