//! The reply to a message that cannot be read.

use std::fmt;

use rmcp::{
    ErrorData,
    model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage},
};
use serde::{
    Deserializer as _,
    de::{IgnoredAny, MapAccess, Visitor},
};

/// Returns `None` for a message that the transport can read, or that needs no reply.
pub fn refusal(message: &[u8]) -> Option<ServerJsonRpcMessage> {
    let message = message.strip_prefix("\u{feff}".as_bytes()).unwrap_or(message);
    let cause = serde_json::from_slice::<ClientJsonRpcMessage>(message).err()?;
    let mut id = None;
    // The id is known even if the message breaks off after it.
    _ = serde_json::Deserializer::from_slice(message).deserialize_map(IdReader(&mut id));
    let error = if cause.is_data() {
        id.as_ref()?;
        ErrorData::invalid_request("the message is not a JSON-RPC 2.0 request", None)
    } else {
        ErrorData::parse_error(format!("the message is not valid JSON: {cause}"), None)
    };
    Some(ServerJsonRpcMessage::error(error, id))
}

/// Skips the other values without decoding them, so a lone surrogate in one does not hide the id.
struct IdReader<'i>(&'i mut Option<RequestId>);

impl<'de> Visitor<'de> for IdReader<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            if key == "id" {
                *self.0 = map.next_value()?;
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const CALL: &str =
        r#"{"id":7,"jsonrpc":"2.0","method":"tools/call","params":{"name":"\ud83d\ude00"}}"#;

    fn reply(message: &str) -> String {
        serde_json::to_string(&refusal(message.as_bytes())).unwrap()
    }

    #[test]
    fn a_lone_surrogate_does_not_hide_a_later_id() {
        let text = reply(r#"{"jsonrpc":"2.0","method":"ping","params":{"a":"\ud83d"},"id":"x"}"#);
        assert!(text.contains(r#""id":"x""#) && text.contains("-32700"), "{text}");
        assert_eq!(reply(CALL), "null");
    }

    proptest! {
        #[test]
        fn a_message_that_breaks_off_is_refused_with_its_id(length in 8..CALL.len()) {
            let text = reply(&CALL[..length]);
            prop_assert!(text.contains(r#""id":7"#) && text.contains("-32700"), "{}", text);
        }
    }
}
