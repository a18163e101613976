//! The page's files, which are part of the binary.

/// The page may load nothing but its own files, and no other page may frame it.
pub const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; \
     connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub struct Asset {
    pub route: &'static str,
    pub media_type: &'static str,
    pub text: &'static str,
}

macro_rules! script {
    ($name:literal) => {
        Asset {
            route: concat!("/", $name),
            media_type: "text/javascript; charset=utf-8",
            text: include_str!(concat!("page/", $name)),
        }
    };
}

pub const ALL: &[Asset] = &[
    Asset {
        route: "/",
        media_type: "text/html; charset=utf-8",
        text: include_str!("page/index.html"),
    },
    Asset {
        route: "/style.css",
        media_type: "text/css; charset=utf-8",
        text: include_str!("page/style.css"),
    },
    script!("api.js"),
    script!("details.js"),
    script!("dom.js"),
    script!("drawer.js"),
    script!("input.js"),
    script!("main.js"),
    script!("notes.js"),
    script!("search.js"),
    script!("stage.js"),
    script!("state.js"),
    script!("tree.js"),
];
