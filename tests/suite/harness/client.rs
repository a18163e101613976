//! An MCP client on stdio.

use std::{
    io::{BufRead, BufReader, Write},
    process::ChildStdout,
};

use serde_json::{Value, json};

use super::{Running, Text, User};

pub struct Client {
    pub server: Running,
    replies: BufReader<ChildStdout>,
    pub last_id: u32,
}

impl Client {
    pub fn start(user: &User, options: &str) -> Self {
        Self::of(&mut user.command(&format!("mcp {options}")))
    }

    pub fn of(command: &mut std::process::Command) -> Self {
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

    pub fn reply(&mut self) -> Value {
        let mut messages = (&mut self.replies)
            .lines()
            .map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        messages.find(|message| message["id"] == self.last_id).unwrap()["result"].take()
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
