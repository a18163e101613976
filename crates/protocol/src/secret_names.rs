//! The one list of the names that mark a secret. The probe's copy is generated from it.

/// Where a part of a name marks a secret.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Everywhere,
    /// Only in an option, a variable or a parameter. A UI has many harmless members with such names, such as `HotKey`.
    Arguments,
}

const PARTS: &[(Scope, &[&str])] = &[
    (
        Scope::Everywhere,
        &[
            "password",
            "passwd",
            "passphrase",
            "pwd",
            "secret",
            "apikey",
            "connectionstring",
            "connstr",
            "credential",
            "privatekey",
            "sharedkey",
            "cookie",
            "sessionkey",
            "authorization",
            "authtoken",
            "authkey",
            "accesstoken",
            "bearertoken",
            "refreshtoken",
            "sessiontoken",
            "sastoken",
            "jwttoken",
        ],
    ),
    (Scope::Arguments, &["pass", "key", "token", "conn", "auth"]),
];

/// The parts that mark a member or an element as a secret.
pub fn secret_member_parts() -> impl Iterator<Item = &'static str> {
    let everywhere = PARTS.iter().filter(|(scope, _)| *scope == Scope::Everywhere);
    everywhere.flat_map(|(_, parts)| parts.iter().copied())
}

/// Whether an option, an environment variable or a custom action's parameter of this name holds a secret.
pub fn is_secret_argument(name: &str) -> bool {
    let joined = name.replace(['_', '-'], "").to_lowercase();
    PARTS.iter().flat_map(|(_, parts)| *parts).any(|part| joined.contains(part))
}
