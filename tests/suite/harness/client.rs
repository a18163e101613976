//! An MCP client on stdio.

use std::{
    io::{BufRead, BufReader, Write},
    process::ChildStdout,
};

use serde_json::{Value, json};

use super::{Running, Text, User};

/// What the MCP SDK for TypeScript passes to a server by default, on Unix and then on Windows.
const SDK_VARIABLES: &str = "HOME LOGNAME PATH SHELL TERM USER APPDATA HOMEDRIVE HOMEPATH LOCALAPPDATA \
    PROCESSOR_ARCHITECTURE SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE PROGRAMFILES";
/// These keep a server in the folders that the suite uses.
const FOLDER_VARIABLES: &str = "XAMINE_CACHE_DIR XDG_CACHE_HOME XAMINE_WINE";

pub struct Client {
    pub server: Running,
    replies: BufReader<ChildStdout>,
    pub last_id: u32,
}

impl Client {
    pub fn start(user: &User, options: &str) -> Self {
        Self::of(&mut user.command(&format!("mcp {options}")))
    }

    /// The server gets the SDK's default environment, and the variables that are set on `command`.
    pub fn of(command: &mut std::process::Command) -> Self {
        for (name, _) in std::env::vars_os() {
            let mut passed_on = SDK_VARIABLES.split(' ').chain(FOLDER_VARIABLES.split(' '));
            let is_set = command.get_envs().any(|(own, _)| own == name);
            if !is_set && !passed_on.any(|own| name.eq_ignore_ascii_case(own)) {
                command.env_remove(name);
            }
        }
        Self::connect(command.env("DOTNET_CLI_TELEMETRY_OPTOUT", "1"))
    }

    /// Starts the command as it is, and makes the handshake.
    pub fn connect(command: &mut std::process::Command) -> Self {
        let mut server = Running::other(command);
        let mut client = Self {
            replies: BufReader::new(server.process.stdout.take().unwrap()),
            server,
            last_id: 0,
        };
        client.request("initialize", json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "suite", "version": "1"}}));
        client.reply();
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    pub fn send(&mut self, message: Value) {
        writeln!(self.server.process.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    pub fn request(&mut self, method: &str, params: Value) {
        self.last_id += 1;
        self.send(
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}),
        );
    }

    pub fn next_line(&mut self) -> String {
        (&mut self.replies).lines().next().unwrap().unwrap()
    }

    pub fn reply(&mut self) -> Value {
        loop {
            let mut message: Value = serde_json::from_str(&self.next_line()).unwrap();
            if message["id"] == self.last_id {
                return message["result"].take();
            }
        }
    }

    pub fn result(&mut self, tool: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        self.reply()
    }

    pub fn tools(&mut self) -> Vec<Value> {
        self.request("tools/list", json!({}));
        self.reply()["tools"].as_array().unwrap().clone()
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Text {
        let result = self.result(tool, arguments);
        let text = result["content"][0]["text"].as_str().unwrap();
        assert_eq!(result["isError"], text.contains("error["), "{result}");
        Text(text.to_owned())
    }
}
