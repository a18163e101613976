//! Runs a file of tests/compat, as commands or as tool calls. Its lines are:
//!
//! ```text
//! > COMMAND LINE | TOOL ARGUMENTS   a call; where it names no tool, the command runs
//! avalonia > CALL, long > CALL      WPF skips the call; the transcript leaves out its answer
//! : WORDS | JSON                    what `@` stands for in each of the two
//! < JSON                            request.json, and what `<` stands for in arguments
//! $ LINE                            a command of Xamine's own, which must succeed
//! ! CODE                            the call failed so; without this line, it must succeed
//! PATH = JSON, ~ TEXT, # LENGTH     a field is, contains, or has so many items
//! PATH file, PATH -> NAME           it names a file that exists; it is `$NAME` from here on
//! PATH absent
//! png FILE WIDTH
//! ```

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{Client, Flavor, Picture, Text, Transcript, User, root, with_timeout};

pub struct Table<'u> {
    pub user: &'u User,
    /// The words that come before each command line.
    pub program: String,
    /// With a client, the table calls tools. Without one, it runs commands.
    pub client: Option<Client>,
    pub variables: Vec<(String, String)>,
    pub flavor: Flavor,
}

pub fn table_text(name: &str) -> String {
    fs::read_to_string(root().join(format!("tests/compat/{name}.txt"))).unwrap()
}

impl Table<'_> {
    /// The table's checks hold on every framework. On Avalonia 12, the whole answers are compared too.
    pub fn run(&mut self, name: &str) {
        let mut transcript = Transcript::new(self.user);
        let (mut shared, mut request) = ((String::new(), String::new()), String::new());
        let (mut call, mut envelope, mut failures) = (String::new(), None::<Value>, Vec::new());
        let (text, mut is_skipped) = (table_text(name), false);
        let mut lines =
            text.lines().filter(|line| !line.is_empty() && !line.starts_with("//")).peekable();
        while let Some(line) = lines.next() {
            let (head, rest) = line.split_once(' ').unwrap();
            let (words, tool) = rest.trim_start_matches("> ").split_once(" |").unwrap_or_default();
            match head {
                ":" => shared = (words.to_owned(), tool.to_owned()),
                "<" => {
                    request = self.filled(&rest.replace('@', &shared.1), true);
                    self.user.write("request.json", &request);
                }
                "$" if !is_skipped => {
                    let output = self.user.run(&with_timeout(&self.filled(rest, false)));
                    if !output.status.success() {
                        failures.push(format!("{call}: {}", Text::of(&output).0));
                    }
                }
                ">" | "avalonia" | "long" => {
                    is_skipped = head == "avalonia" && self.flavor.is_wpf();
                    call = self.filled(&words.replace('@', &shared.0), false);
                    let tool = self
                        .filled(&tool.trim().replace('@', &shared.1), true)
                        .replace('<', &request);
                    envelope = None;
                    if !is_skipped {
                        let mut unused = Transcript::new(self.user);
                        let transcript = if head == "long" { &mut unused } else { &mut transcript };
                        transcript.input(&format!("> {words}"));
                        envelope = Some(self.answer(&call, &tool, transcript));
                    }
                    let code = lines.next_if(|next| next.starts_with("! ")).map(|next| &next[2..]);
                    if let Some(own) = envelope.take_if(|own| own["error"]["code"] != json!(code)) {
                        failures.push(format!("{call}: wanted {code:?}, not {}", own["error"]));
                    }
                }
                _ => {
                    if let Some(envelope) = &envelope
                        && let Some(found) = self.mismatch(envelope, head, rest)
                    {
                        failures.push(format!("{call}: wanted `{line}`, not {found:.600}"));
                    }
                }
            }
        }
        assert!(failures.is_empty(), "{}", failures.join("\n"));
        if cfg!(target_os = "linux") && self.flavor == Flavor::Avalonia12 {
            let route = if self.client.is_some() { "tools" } else { "commands" };
            transcript.check(&format!("compat/{name}-{route}"));
        }
    }

    fn filled(&self, text: &str, is_json: bool) -> String {
        let mut variables = self.variables.clone();
        variables.reverse();
        variables.sort_by_key(|(name, _)| usize::MAX - name.len());
        variables.iter().fold(text.to_owned(), |text, (name, value)| {
            text.replace(
                &format!("${name}"),
                &if is_json { value.replace('\\', "\\\\") } else { value.clone() },
            )
        })
    }

    /// Makes one call, and gives the answer in AvaScope's envelope. A Snoop answer is wrapped in one too.
    fn answer(&mut self, words: &str, tool: &str, transcript: &mut Transcript) -> Value {
        let is_snoop = self.program.starts_with("snoop");
        let (text, has_failed) = match self.client.as_mut().zip(tool.split_once(' ')) {
            Some((client, (name, arguments))) => {
                let result = client.result(name, serde_json::from_str(arguments).expect(arguments));
                if let Some(png) = result["content"][1]["data"].as_str() {
                    self.user.write("screenshot.png", BASE64_STANDARD.decode(png).unwrap());
                }
                let text = result["content"][0]["text"].as_str().expect(tool).to_owned();
                assert!(
                    is_snoop
                        || result["structuredContent"]
                            == serde_json::from_str::<Value>(&text).unwrap()
                );
                transcript.output(&text);
                if result["isError"] == true {
                    transcript.output("[isError]");
                }
                (text, result["isError"] == true)
            }
            None => {
                let output = self.user.run(&format!("{} {words}", self.program));
                transcript.process(&output);
                let text = if is_snoop && !output.status.success() {
                    output.stderr
                } else {
                    output.stdout
                };
                let text = String::from_utf8(text).unwrap();
                let status = ["\"success\":true", "\"success\":false"]
                    .map(|start| text[1..].starts_with(start));
                let wanted = if status[0] {
                    0
                } else {
                    1 + i32::from(text.contains("\"code\":\"invalid_argument"))
                };
                assert!(
                    is_snoop || (status.contains(&true) && output.status.code() == Some(wanted)),
                    "{words}: {text}"
                );
                (text, !output.status.success())
            }
        };
        match (is_snoop, has_failed) {
            (false, _) => serde_json::from_str(&text).unwrap(),
            (true, false) => json!({"value": serde_json::from_str::<Value>(&text).unwrap()}),
            (true, true) => {
                assert!(text.contains("\n\nSuggestion: "), "{text}");
                json!({"error": {"code": text[1..].split_once("] ").unwrap().0, "message": text}})
            }
        }
    }

    /// Runs one check. If it fails, gives the value that was found.
    fn mismatch(&mut self, envelope: &Value, path: &str, check: &str) -> Option<String> {
        let (operator, operand) = check.split_once(' ').unwrap_or((check, ""));
        if path == "png" {
            let width = Picture::open(&self.user.path(operator)).size.0.to_string();
            return (width != operand).then_some(width);
        }
        let top = if path.starts_with("error.") || path.starts_with("warnings") {
            envelope
        } else {
            &envelope["value"]
        };
        let found = top.pointer(format!("/{}", path.replace('.', "/")).trim_end_matches('/'));
        let (is_there, found) = (found.is_some(), found.unwrap_or(&Value::Null));
        let text = found.as_str().map_or_else(|| found.to_string(), str::to_owned);
        let holds = match operator {
            "=" => {
                is_there
                    && *found == serde_json::from_str::<Value>(&self.filled(operand, true)).unwrap()
            }
            "~" => text.contains(&self.filled(operand, false)),
            "#" => found.as_array().is_some_and(|items| items.len().to_string() == operand),
            "absent" => !is_there,
            "file" => self.user.path(&text).is_file(),
            "->" => {
                self.variables.push((operand.to_owned(), text.clone()));
                !found.is_null()
            }
            _ => panic!("there is no check {operator}"),
        };
        (!holds).then(|| if found.is_null() { format!("null in {top}") } else { text })
    }
}
