//! The tools and commands of SnoopWPF.Agent and AvaScope, translated to Xamine's commands.
//!
//! Nothing here talks to an app. Each operation calls commands, and fills its answer from their typed results.

mod answer;
mod attach;
pub mod avascope;
mod operation;
mod prelude;
pub mod server_record;
pub mod snoop;
pub mod tool;
mod values;

use std::path::Path;

pub use attach::attach;

/// What a command leaves for the binary to print, and to exit with.
pub struct CliOutput {
    pub stdout: String,
    /// This is zero unless the command failed.
    pub exit_status: u8,
}

/// Gives the arguments that make the binary act as another product, when it is run under that product's name.
pub fn words_implied_by(program: &Path) -> &'static [&'static str] {
    match xamine_base::paths::stem(program).to_lowercase().as_str() {
        "avascope" => &["avascope"],
        "snoop-cli" => &["snoop"],
        "snoop-mcp" => &["mcp", "--tools", "snoop"],
        _ => &[],
    }
}
