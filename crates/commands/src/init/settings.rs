//! Adds the server to a client's settings, and keeps the rest of the file as it is.

use jsonc_parser::{ParseOptions, cst::CstRootNode, json};
use toml_edit::{Array, DocumentMut, Item, Table, value};
use xamine_base::Encoding;
use xamine_session::environment::SETTINGS;

use super::command_name::is_of_removed_tool;
use crate::prelude::*;

const NAME: &str = "xamine";

#[derive(Debug, Clone, Copy)]
pub enum Format {
    /// Holds the key that the servers are under.
    Json(&'static str),
    Toml,
}

impl Format {
    pub fn with_server(self, old: &[u8], program: &str, path: &Path) -> Result<Vec<u8>> {
        let refusal = |why: String| {
            error!(InvalidFile, "{}: {why}", path.display())
                .hint("correct the file, or name only the other clients; nothing was changed")
        };
        let (text, encoding) = Encoding::decode(old).map_err(|error| refusal(error.to_string()))?;
        let edited = match self {
            Self::Json(key) => in_json(&text, key, program),
            Self::Toml => in_toml(&text, program),
        };
        Ok(edited.map_err(refusal)?.map_or_else(|| old.to_vec(), |text| encoding.encode(&text)))
    }
}

/// Returns `None` when the settings have the server already.
fn in_json(text: &str, key: &str, program: &str) -> Result<Option<String>, String> {
    let text = if text.trim().is_empty() { "{}\n" } else { text };
    let options = ParseOptions { allow_missing_commas: false, ..Default::default() };
    let root = CstRootNode::parse(text, &options).map_err(|error| error.to_string())?;
    let servers = root.object_value_or_create().and_then(|all| all.object_value_or_create(key));
    let servers = servers.ok_or(format!("expected an object, with an object under {key:?}"))?;
    if let Some(server) = servers.get(NAME) {
        let command = server.object_value().and_then(|server| server.get("command"));
        let outdated = command.filter(|command| {
            let text =
                command.value().and_then(|value| value.as_string_lit()?.decoded_value().ok());
            text.is_some_and(|text| is_of_removed_tool(&text))
        });
        let Some(command) = outdated else { return Ok(None) };
        command.set_value(json!(program));
        return Ok(Some(root.to_string()));
    }
    servers.append(NAME, json!({ "type": "stdio", "command": program, "args": ["mcp"] }));
    Ok(Some(root.to_string()))
}

fn in_toml(text: &str, program: &str) -> Result<Option<String>, String> {
    let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        format!("line {}: {}", before.split('\n').count(), error.message())
    })?;
    let mut implicit = Table::new();
    implicit.set_implicit(true);
    let servers = document.entry("mcp_servers").or_insert(Item::Table(implicit));
    let servers = servers.as_table_like_mut().ok_or("mcp_servers is not a table")?;
    match servers.get_mut(NAME) {
        None => _ = servers.insert(NAME, Item::Table(codex_server(program))),
        Some(server)
            if server.get("command").and_then(Item::as_str).is_some_and(is_of_removed_tool) =>
        {
            server["command"] = value(program);
        }
        Some(_) => return Ok(None),
    }
    let edited = document.to_string();
    Ok(Some(match text.contains("\r\n") {
        true => edited.replace("\r\n", "\n").replace('\n', "\r\n"),
        false => edited,
    }))
}

fn codex_server(program: &str) -> Table {
    let mut server = Table::new();
    server.insert("command", value(program));
    server.insert("args", value(Array::from_iter(["mcp"])));
    // A launch builds first, which takes longer than the client waits by default.
    server.insert("tool_timeout_sec", value(600));
    // The client passes on only a few variables, and those that are named here.
    server.insert("env_vars", value(Array::from_iter(SETTINGS.iter().copied())));
    server
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const JSON: &str = "{\n\t// é\n\t\"servers\": {\n\t\t\"other\": { \"url\": \"x\" }, /* b */\n\t},\n\t\"n\": 1.50\n}\n";
    const TOML: &str =
        "# é\nmodel   = 'x' # b\n\n[mcp_servers.other]\ncommand = \"y\"\n\n[z]\nn = 1.50\n";

    proptest! {
        #[test]
        fn it_only_adds_and_only_once(
            (format, text) in prop::sample::select(vec![
                (Format::Json("servers"), JSON), (Format::Json("mcpServers"), JSON), (Format::Toml, TOML),
                (Format::Toml, "mcp_servers = { a = { command = 'b' } }\n"),
            ]),
            line_end in "\r?\n",
            encoding in prop::sample::select(vec![
                Encoding::Utf8, Encoding::Utf8WithMark,
                Encoding::Utf16Le,
            ]),
            program in "[a-z\\\\\"' é]{1,8}",
        ) {
            let text = text.replace('\n', &line_end);
            let add = |bytes: &[u8]| format.with_server(bytes, &program, Path::new("f")).unwrap();
            let once = add(&encoding.encode(&text));
            let (edited, kept_encoding) = Encoding::decode(&once).unwrap();
            let mut rest = edited.chars();
            prop_assert!(text.chars().all(|old| rest.any(|new| new == old)), "{}", edited);
            prop_assert_eq!(edited.matches('\n').count(), edited.matches(&line_end).count());
            prop_assert!(edited.contains("xamine") && kept_encoding == encoding);
            prop_assert_eq!(add(&once), once);
        }
    }

    #[test]
    fn the_file_of_a_removed_tool_is_replaced() {
        let tool = |version| format!(r"C:\tools\.store\xamine\{version}\xamine.exe");
        for format in [Format::Json("servers"), Format::Toml] {
            let add = |old: &[u8], program: &str| {
                format.with_server(old, program, Path::new("f")).unwrap()
            };
            assert_eq!(add(&add(b"", &tool(1)), &tool(2)), add(b"", &tool(2)));
            assert_eq!(add(&add(b"", "mine.exe"), &tool(2)), add(b"", "mine.exe"));
        }
    }

    #[test]
    fn a_file_of_another_shape_is_refused() {
        let json = Format::Json("servers");
        for (format, text) in [
            (json, "[]"),
            (json, "{\"servers\": 1}"),
            (json, "{"),
            (Format::Toml, "mcp_servers = 1"),
            (Format::Toml, "["),
        ] {
            let refused = format.with_server(text.as_bytes(), "x", Path::new("f")).unwrap_err();
            assert_eq!(refused.code, xamine_base::ErrorCode::InvalidFile, "{text}");
        }
    }
}
