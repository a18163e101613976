//! What a real probe answered to each request, in order.
//!
//! A request that changes the app starts a new state, and those requests must come in their recorded order.
//! Within a state, reads may come in any order and number, so a recording outlasts most changes to a command.

use serde_json::Value;
use xamine_protocol::{Failure, Method};

pub type Reply = Result<Value, Failure>;

#[derive(Debug, Clone, PartialEq)]
pub struct Exchange {
    pub request: Value,
    pub reply: Reply,
}

pub struct Recording {
    pub exchanges: Vec<Exchange>,
    /// The index of the first exchange of the current state.
    state_start: usize,
    is_played: Vec<bool>,
}

impl Recording {
    pub fn new(exchanges: Vec<Exchange>) -> Self {
        Self { is_played: vec![false; exchanges.len()], exchanges, state_start: 0 }
    }

    /// Adds an exchange, unless it repeats the last answer to the same read.
    pub fn add(&mut self, request: Value, reply: Reply) {
        let state = &self.exchanges[self.state_start..];
        let last = state.iter().rfind(|earlier| earlier.request == request);
        if last.is_some_and(|last| last.reply == reply) {
            return;
        }
        if changes_app(&request) {
            self.state_start = self.exchanges.len() + 1;
        }
        self.exchanges.push(Exchange { request, reply });
    }

    /// A read gets its recorded replies in turn, and then the last one again.
    pub fn play(&mut self, request: &Value) -> Option<Reply> {
        let state_end = self.next_change().map_or(self.exchanges.len(), |change| change + 1);
        let mut matching = (self.state_start..state_end)
            .filter(|&index| self.exchanges[index].request == *request);
        let unplayed = matching.clone().find(|&index| !self.is_played[index]);
        let index = unplayed.or(matching.next_back())?;
        self.is_played[index] = true;
        if changes_app(request) {
            self.state_start = index + 1;
        }
        Some(self.exchanges[index].reply.clone())
    }

    /// The index of the request that ends the current state.
    pub fn next_change(&self) -> Option<usize> {
        (self.state_start..self.exchanges.len())
            .find(|&index| changes_app(&self.exchanges[index].request))
    }
}

fn changes_app(request: &Value) -> bool {
    use Method::{Force, Input, Release, Reset, Set};
    let method = serde_json::from_value(request.clone());
    matches!(method, Ok(Input(_) | Set(_) | Reset(_) | Force(_) | Release(_)))
}

/// Leaves out empty fields, so that a new optional field on the wire does not outdate the recordings.
pub fn without_empty_fields(value: Value) -> Value {
    let is_empty = |field: &Value| {
        field.is_null()
            || field == false
            || field == ""
            || field.as_array().is_some_and(Vec::is_empty)
    };
    match value {
        Value::Array(items) => items.into_iter().map(without_empty_fields).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .filter(|(_, field)| !is_empty(field))
            .map(|(name, field)| (name, without_empty_fields(field)))
            .collect(),
        other => other,
    }
}

#[test]
fn reads_belong_to_a_state_and_changes_keep_their_order() {
    use serde_json::json;
    let read = json!({"windows": {}});
    let [first, second] = [1, 2].map(|element| json!({"input": {"element": element}}));
    let mut recording = Recording::new(Vec::new());
    for (request, reply) in
        [(&read, 1), (&read, 1), (&read, 2), (&first, 3), (&second, 4), (&read, 5)]
    {
        recording.add(request.clone(), Ok(json!(reply)));
    }
    assert_eq!(recording.exchanges.len(), 5);

    let mut recording = Recording::new(recording.exchanges);
    let replies = [&read, &read, &read, &second, &first, &read, &first, &second, &read]
        .map(|request| recording.play(request).and_then(|reply| reply.unwrap().as_u64()));
    assert_eq!(replies, [Some(1), Some(2), Some(2), None, Some(3), None, None, Some(4), Some(5)]);
}
