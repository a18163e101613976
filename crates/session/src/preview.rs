//! What a launch needs to know about a preview host: the app's process, with the probe in place of its `Main`.

pub mod compiler;

use serde::Deserializer;
use sha2::{Digest, Sha256};
use xamine_base::prelude::*;
use xamine_protocol::Framework;

use crate::{cache, mark, storage};

/// Previews with equal keys share a host.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct HostKey {
    /// The project that was named, or else the view's own. A loose file has none.
    pub project: Option<PathBuf>,
    #[serde(alias = "isWpf", deserialize_with = "name_or_flag")]
    pub ui_framework: Framework,
    pub configuration: String,
    /// The target framework, such as `net10.0`.
    pub framework: Option<String>,
    pub build_root: Option<PathBuf>,
    pub assembly: Option<PathBuf>,
    pub no_build: bool,
}

impl HostKey {
    /// Returns this key's folder in the cache, which it creates.
    pub fn cache_folder(&self) -> Result<PathBuf> {
        let folder = storage::cache_folder()?.join("previews").join(self.digest());
        mark::create(&folder)?;
        cache::note_use(&folder, self.project.as_deref())?;
        Ok(folder)
    }

    pub(crate) fn framework_assembly(&self) -> &'static str {
        match self.ui_framework {
            Framework::Avalonia => "Avalonia.Controls",
            Framework::Wpf => "PresentationFramework",
        }
    }

    pub fn digest(&self) -> String {
        hex::encode(&Sha256::digest(format!("{self:?}"))[..6])
    }
}

/// Version 0.1.0 stored the framework as a flag.
fn name_or_flag<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Framework, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Stored {
        Name(Framework),
        IsWpf(bool),
    }
    Ok(match Stored::deserialize(deserializer)? {
        Stored::Name(framework) => framework,
        Stored::IsWpf(true) => Framework::Wpf,
        Stored::IsWpf(false) => Framework::Avalonia,
    })
}

/// Turns on the switches that a host needs and that a build for trimming turns off, in the host's copy.
pub(crate) fn allow_previews(assembly: &Path) -> Result<()> {
    let path = assembly.with_extension("runtimeconfig.json");
    let mut text = files::read_text_lossy(&path)?;
    for name in [
        "StartupHookProvider.IsSupported",
        "IsDynamicCodeSupported",
        "IsReflectionEnabledByDefault",
    ] {
        text = text.replace(&format!("{name}\": false"), &format!("{name}\": true"));
    }
    files::write_atomically(&path, text.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_release_s_key_is_read() {
        let stored = r#"{"project":null,"isWpf":true,"configuration":"Debug","noBuild":false}"#;
        let key: HostKey = serde_json::from_str(stored).unwrap();
        assert_eq!(key.ui_framework, Framework::Wpf);
        assert_eq!(
            serde_json::from_str::<HostKey>(&serde_json::to_string(&key).unwrap()).unwrap(),
            key
        );
    }
}
