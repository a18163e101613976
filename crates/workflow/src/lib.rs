//! Workflows: from a file to a plan that is known to be sound. Nothing here touches an app.

mod compile;
pub mod condition;
pub mod limits;
pub mod plan;
pub mod record;
pub mod request;
pub mod run;

pub use compile::{Commands, Inputs, LineKind, compile, line_of, split_arguments, without_kind};

pub use run::Steps;
use xamine_commands::{Definition, Registry, visual};

const TEST_COMMANDS: &[Definition] = &[
    Definition::of::<run::Run>(),
    Definition::of::<record::Record>(),
    Definition::of::<visual::diff::Diff>(),
    Definition::of::<visual::region::Region>(),
    Definition::of::<visual::baseline::Baseline>(),
    Definition::of::<visual::runs::Runs>(),
];

/// Every command.
pub const REGISTRY: Registry = Registry(&[xamine_commands::COMMANDS, TEST_COMMANDS]);

#[test]
fn the_committed_schemas_are_up_to_date() {
    for schema in REGISTRY.schemas() {
        let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../../schemas")
            .join(schema.file_name);
        let committed = std::fs::read_to_string(path).unwrap();
        assert!(
            committed == (schema.text)(),
            "{} has drifted: run `cargo xtask codegen`",
            schema.file_name
        );
    }
}
