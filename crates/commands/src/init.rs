pub mod command_name;
pub mod settings;

use std::env;

use clap::ValueEnum;

use self::{command_name::own_command, settings::Format};
use crate::prelude::*;

const SKILL: &str = include_str!("init/SKILL.md");

/// Add Xamine to the MCP settings of coding agents, with a skill file that teaches the command line.
///
/// All else in a settings file stays as it is, comments too, and so does an entry named xamine, unless
/// it names a version of the .NET tool that is gone. When one file cannot be read, none is changed.
#[derive(Debug, Clone, clap::Args)]
pub struct Init {
    /// All four without it
    pub clients: Vec<Client>,
    /// In the user's own settings, and not in the working folder's
    #[arg(long)]
    pub user: bool,
    /// Replace a skill file that differs from this version's
    #[arg(long)]
    pub overwrite: bool,
    /// Only list what would change
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Client {
    Claude,
    Codex,
    Cursor,
    Vscode,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Prepared {
    pub files: Vec<File>,
    pub dry_run: bool,
    /// The script that is on the PATH in the place of this program, whose file the settings name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shim: Option<PathBuf>,
}

#[derive(Debug, Serialize)]
pub struct File {
    pub path: PathBuf,
    pub outcome: FileStatus,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum FileStatus {
    Created,
    Updated,
    Unchanged,
    /// A skill file with other text.
    Kept,
}

xamine_base::display_as_json!(FileStatus);

impl Command for Init {
    const NAME: &str = "init";
    const GROUP: Group = Group::SetUp;
    const EFFECT: Effect = Effect::Changes;
    const ACCESS: Access = Access::Input;
    const NEEDS_SESSION: bool = false;
    type Output = Prepared;

    fn run(self, _: &Context) -> Result<Prepared> {
        let no_home = || error!(IoError, "there is no home folder").hint("set HOME");
        let root = match self.user {
            true => env::home_dir().ok_or_else(no_home)?,
            false => paths::absolute(Path::new("."))?,
        };
        let all = Client::value_variants().iter();
        let clients = all.filter(|client| self.clients.is_empty() || self.clients.contains(client));
        let (program, mut files) = (own_command()?, Vec::<File>::new());
        for client in clients {
            let (path, format) = client.settings(&root, self.user);
            files.push(File::planned(path, |old, path| format.with_server(old, &program, path))?);
            let skills = if *client == Client::Claude { ".claude" } else { ".agents" };
            let skill = root.join(skills).join("skills").join("xamine").join("SKILL.md");
            if files.iter().all(|file| file.path != skill) {
                let mut file = File::planned(skill, |_, _| Ok(SKILL.into()))?;
                if file.outcome == FileStatus::Updated && !self.overwrite {
                    file.outcome = FileStatus::Kept;
                }
                files.push(file);
            }
        }
        for File { path, outcome, bytes } in &files {
            if !self.dry_run && matches!(outcome, FileStatus::Created | FileStatus::Updated) {
                xamine_base::files::rewrite(path, bytes)?;
            }
        }
        let shim = command_name::shim().filter(|_| program != "xamine");
        Ok(Prepared { files, dry_run: self.dry_run, shim })
    }
}

impl Client {
    fn settings(self, root: &Path, is_users: bool) -> (PathBuf, Format) {
        let path_in =
            |variable| if is_users { env::var_os(variable).map(PathBuf::from) } else { None };
        let path = match (self, is_users) {
            (Self::Claude, false) => root.join(".mcp.json"),
            (Self::Claude, true) => {
                path_in("CLAUDE_CONFIG_DIR").unwrap_or(root.to_owned()).join(".claude.json")
            }
            (Self::Codex, _) => {
                path_in("CODEX_HOME").unwrap_or(root.join(".codex")).join("config.toml")
            }
            (Self::Cursor, _) => root.join(".cursor").join("mcp.json"),
            (Self::Vscode, false) => root.join(".vscode").join("mcp.json"),
            (Self::Vscode, true) => {
                let folder = match env::consts::OS {
                    "windows" => path_in("APPDATA").unwrap_or(root.join(r"AppData\Roaming")),
                    "macos" => root.join("Library/Application Support"),
                    _ => path_in("XDG_CONFIG_HOME").unwrap_or(root.join(".config")),
                };
                folder.join("Code").join("User").join("mcp.json")
            }
        };
        let format = match self {
            Self::Codex => Format::Toml,
            Self::Vscode => Format::Json("servers"),
            Self::Claude | Self::Cursor => Format::Json("mcpServers"),
        };
        (path, format)
    }
}

impl File {
    fn planned(
        path: PathBuf,
        change: impl FnOnce(&[u8], &Path) -> Result<Vec<u8>>,
    ) -> Result<Self> {
        let old = files::read_if_present(&path)?;
        let bytes = change(old.as_deref().unwrap_or_default(), &path)?;
        let outcome = match old {
            None => FileStatus::Created,
            Some(old) if old == bytes => FileStatus::Unchanged,
            Some(_) => FileStatus::Updated,
        };
        Ok(Self { path, outcome, bytes })
    }
}

impl Report for Prepared {
    fn lines(&self) -> Vec<String> {
        let line = |File { path, outcome, .. }: &File| match outcome {
            FileStatus::Kept => {
                format!("kept {}, which differs: add --overwrite", paths::shown(path))
            }
            FileStatus::Created if self.dry_run => format!("would create {}", paths::shown(path)),
            FileStatus::Updated if self.dry_run => format!("would update {}", paths::shown(path)),
            _ => format!("{outcome} {}", paths::shown(path)),
        };
        let dry_run = self.dry_run.then(|| "nothing was written: this is a dry run".to_owned());
        let shim = self.shim.as_ref().map(|shim| {
format!("not every client can start {}, so new entries name xamine.exe by its path: run xamine init again after an update", paths::file_name(shim))
});
        self.files.iter().map(line).chain(shim).chain(dry_run).collect()
    }
}
