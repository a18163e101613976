//! The text of a recording, with one JSON value on each line.
//!
//! ```text
//! > REQUEST
//! < REPLY
//! ! FAILURE
//! @7 VALUE     a value that occurs several times, which later lines write as "@7"
//! ```

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::recording::Exchange;

/// A shorter value is easier to read in its place.
const SHORTEST_SHARED_VALUE: usize = 40;

pub fn parse(text: &str) -> Vec<Exchange> {
    let mut shared = HashMap::new();
    let mut request = Value::Null;
    let mut exchanges = Vec::new();
    for line in text.lines() {
        let (mark, json) = line.split_once(' ').expect(line);
        let mut value = serde_json::from_str(json).expect(line);
        expand(&mut value, &shared);
        match mark {
            ">" => request = value,
            "<" => exchanges.push(Exchange { request: request.take(), reply: Ok(value) }),
            "!" => {
                let failure = serde_json::from_value(value).expect(line);
                exchanges.push(Exchange { request: request.take(), reply: Err(failure) });
            }
            name => _ = shared.insert(name, value),
        }
    }
    exchanges
}

fn expand(value: &mut Value, shared: &HashMap<&str, Value>) {
    match value.as_str().and_then(|name| shared.get(name)) {
        Some(whole) => *value = whole.clone(),
        None => children(value).into_iter().for_each(|child| expand(child, shared)),
    }
}

pub fn print(exchanges: &[Exchange]) -> String {
    let mut printer = Printer::default();
    for reply in exchanges.iter().flat_map(|exchange| &exchange.reply) {
        printer.count(&mut reply.clone());
    }
    for Exchange { request, reply } in exchanges {
        printer.text += &format!("> {request}\n");
        let line = match reply.clone() {
            Ok(mut value) => {
                printer.shorten(&mut value);
                format!("< {value}\n")
            }
            Err(failure) => format!("! {}\n", json!(failure)),
        };
        printer.text += &line;
    }
    printer.text
}

#[derive(Default)]
struct Printer {
    text: String,
    counts: HashMap<String, usize>,
    names: HashMap<String, String>,
}

impl Printer {
    fn count(&mut self, value: &mut Value) {
        let count = self.counts.entry(value.to_string()).or_default();
        *count += 1;
        // The parts of a repeated value are printed only once.
        if *count == 1 {
            children(value).into_iter().for_each(|child| self.count(child));
        }
    }

    /// Replaces each repeated value by its name, and prints its definition the first time.
    fn shorten(&mut self, value: &mut Value) {
        let json = value.to_string();
        if !self.names.contains_key(&json) {
            children(value).into_iter().for_each(|child| self.shorten(child));
            if self.counts[&json] == 1 || json.len() < SHORTEST_SHARED_VALUE {
                return;
            }
            let name = format!("@{}", self.names.len() + 1);
            self.text += &format!("{name} {value}\n");
            self.names.insert(json.clone(), name);
        }
        *value = json!(self.names[&json]);
    }
}

pub fn children(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    }
}
