//! A field that holds its type's default is left off the wire, and unknown fields are ignored.

pub mod agent;
pub mod call;
pub mod delta_compiler;
pub mod deltas;
pub mod details;
pub mod experiments;
pub mod files;
pub mod input;
pub mod inspection;
pub mod leaks;
pub mod looks;
pub mod observation;
pub mod operations;
pub mod origins;
pub mod pickers;
pub mod preview;
pub mod problems;
pub mod receipts;
pub mod reload;
pub mod tracing;
pub mod tree;
pub mod watching;
pub mod windows;

#[cfg(test)]
mod tests {
    use super::{
        call::{MethodName, Welcome},
        input::{Difference, InputReply},
        problems::ProblemFact,
    };

    fn read<T: serde::de::DeserializeOwned>(json: &str) -> T {
        serde_json::from_str(json).unwrap()
    }

    #[test]
    fn replies_of_the_first_release_keep_their_meaning() {
        for (words, difference) in [
            ("it became disabled", Difference::Disabled),
            ("it became hidden", Difference::Hidden),
            ("a dialog opened over its window", Difference::Blocked),
            ("it moved", Difference::Moved),
            ("something else came under the pointer", Difference::Covered),
        ] {
            let reply: InputReply = read(&format!(r#"{{"difference":"{words}"}}"#));
            assert_eq!(reply.difference, Some(difference));
        }
        assert_eq!(
            read::<ProblemFact>(r#"{"kind":"eagerList","message":"300"}"#).item_count(),
            300
        );
        let methods = read::<Welcome>(r#"{"pid":7}"#).common_methods();
        assert_eq!((methods.len(), methods.last()), (30, Some(&MethodName::Show)));
    }

    #[test]
    fn a_newer_probe_may_list_requests_that_this_version_lacks() {
        let welcome: Welcome = read(r#"{"methods":["Hello","Teleport","Tree"]}"#);
        assert_eq!(welcome.common_methods(), [MethodName::Hello, MethodName::Tree]);
    }
}
