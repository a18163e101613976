//! Workflows: the format of their files, the compiler, the runner with its evidence, and `record`.

mod compile;
pub mod condition;
mod csharp;
mod evidence;
mod limits;
pub mod live;
mod observe;
mod plan;
pub mod problems;
mod record;
mod reports;
pub mod request;
pub mod results;
mod run;
mod runner;
mod scenario;
mod stale_reports;
mod startup;
mod suite;
mod workflow_files;

use xamine_commands::{Definition, Registry, visual};

pub use compile::{Inputs, compile, invocation_of, split_arguments};
pub use record::{Record, Recorded};
pub use results::Redacted;
pub use run::{Run, Runs};

const TEST_COMMANDS: &[Definition] = &[
    Definition::of::<Run>(),
    Definition::of::<Record>(),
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
