//! `XAMINE_FUZZ` names the target.
#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> =
    LazyLock::new(|| match std::env::var("XAMINE_FUZZ").as_deref() {
        Ok("frames") => xamine_fuzz::frames,
        Ok("selectors") => xamine_fuzz::selectors,
        Ok("requests") => xamine_fuzz::requests,
        Ok("traces") => xamine_fuzz::traces,
        Ok("xaml") => xamine_fuzz::xaml,
        other => panic!("there is no target {other:?}"),
    });

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
