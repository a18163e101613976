//! Unified diffs over bytes, so that one applies to a file in any encoding and with any line ends.

use similar::{Algorithm, udiff::UnifiedHunkHeader};

const CONTEXT_LINES: usize = 3;

/// Returns a patch for `git apply`, which is empty if nothing differs. `path` has forward slashes.
pub fn patch(path: &str, old: &[u8], new: &[u8]) -> Vec<u8> {
    if old == new {
        return Vec::new();
    }
    let [from, to] = ["a", "b"].map(|side| quoted(&format!("{side}/{path}")));
    let mut out = format!("diff --git {from} {to}\n--- {from}\n+++ {to}\n").into_bytes();
    let [old, new] =
        [old, new].map(|bytes| bytes.split_inclusive(|byte| *byte == b'\n').collect::<Vec<_>>());
    let steps = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    for hunk in similar::group_diff_ops(steps, CONTEXT_LINES) {
        out.extend(format!("{}\n", UnifiedHunkHeader::new(&hunk)).bytes());
        for change in hunk.iter().flat_map(|step| step.iter_changes(&old, &new)) {
            out.extend(change.tag().to_string().bytes());
            out.extend(change.value());
            if !change.value().ends_with(b"\n") {
                out.extend(b"\n\\ No newline at end of file\n");
            }
        }
    }
    out
}

fn quoted(path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"\"\\".contains(&byte);
    if path.bytes().all(is_plain) {
        return path.to_owned();
    }
    let escape = |byte: u8| {
        if is_plain(byte) || byte == b' ' {
            char::from(byte).to_string()
        } else {
            format!("\\{byte:03o}")
        }
    };
    format!("\"{}\"", path.bytes().map(escape).collect::<String>())
}
