use clap_complete::Shell;

use crate::{Definition, prelude::*};

/// Print a shell's completion script.
///
/// For bash, add `source <(xamine completions bash)` to ~/.bashrc. For PowerShell, add
/// `xamine completions powershell | Out-String | Invoke-Expression` to the profile.
#[derive(Debug, Clone, clap::Args)]
pub struct Completions {
    /// The shell
    pub shell: Shell,
}

#[derive(Serialize)]
pub struct Script {
    pub script: String,
}

impl Command for Completions {
    const NAME: &str = "completions";
    const GROUP: Group = Group::SetUp;
    const NEEDS_SESSION: bool = false;
    type Output = Script;

    fn run(self, cx: &Context) -> Result<Script> {
        let commands = cx.registry.all().into_iter().map(Definition::syntax);
        let commands =
            commands.chain((cx.front_ends)()).map(|command| command.no_binary_name(false));
        let mut whole = clap::Command::new("xamine").subcommands(commands);
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut whole, "xamine", &mut script);
        Ok(Script { script: String::from_utf8_lossy(&script).into_owned() })
    }
}

impl Report for Script {
    fn lines(&self) -> Vec<String> {
        self.script.lines().map(str::to_owned).collect()
    }

    fn bytes(&self) -> Option<&[u8]> {
        Some(self.script.as_bytes())
    }
}
