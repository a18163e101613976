//! The live view's server, as its page uses it. The page itself is tested in Chromium, in tests/node.

use serde_json::{Value, json};

use crate::harness::{Setup, Sketches, Text, User, eventually, is_running};

crate::list! {
    Launched: follows_the_app_across_a_restart, keeps_secrets;
    Newest: shows_a_preview, passes_on_drags_and_the_wheel;
    Once: lets_in_only_its_own_page;
}

struct Page {
    origin: String,
    token: String,
    seen: u64,
}

impl Page {
    fn open(user: &User, options: &str) -> Self {
        let link = user.value(&format!("view {options}"));
        let (origin, code) = link["url"].as_str().unwrap().split_once("/#").unwrap();
        let mut page = Self { origin: origin.to_owned(), token: code.to_owned(), seen: 0 };
        page.token = page.call("token", json!(null))["token"].as_str().unwrap().to_owned();
        page
    }

    fn post(&self, route: &str, headers: &[(&str, &str)], body: Value) -> (u16, Text) {
        let request = ureq::post(format!("{}/api/{route}", self.origin)).config();
        let mut request = request.proxy(None).http_status_as_error(false).build();
        request = request.header("Authorization", format!("Bearer {}", self.token));
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let mut response = request.send(body.to_string()).unwrap();
        (response.status().as_u16(), Text(response.body_mut().read_to_string().unwrap()))
    }

    #[track_caller]
    fn call(&self, route: &str, body: Value) -> Value {
        let (status, text) = self.post(route, &[], body);
        assert_eq!(status, 200, "{route}: {}", text.0);
        serde_json::from_str(&text).unwrap()
    }

    fn update_with(&mut self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        let mut update = Value::Null;
        eventually(what, || {
            update = self.call("updates", json!({"after": self.seen}));
            self.seen = update["version"].as_u64().unwrap();
            holds(&update)
        });
        update
    }

    fn outline_with(&mut self, text: &str) {
        self.update_with(text, |update| update["outline"].to_string().contains(text));
    }

    /// Returns all that a page which is opened now would be sent.
    fn everything(&self) -> Value {
        self.call("updates", json!({"after": 0}))
    }

    fn click(&self, user: &User, selector: &str) {
        let spot = middle_of(user, selector);
        assert_eq!(self.call("locate", spot.clone())["ref"], user.ref_of(selector));
        self.call("act", json!({"kind": "click", "spot": spot, "button": "left", "double": false}));
    }
}

fn middle_of(user: &User, selector: &str) -> Value {
    let element = user.value(&format!("inspect '{selector}'"));
    let number = |key: &str| element["bounds"][key].as_f64().unwrap();
    let point = json!({"x": number("x") + number("width") / 2.0, "y": number("y") + number("height") / 2.0});
    json!({"window": element["window"], "point": point})
}

fn server_pid(user: &User) -> u32 {
    let record = user.files("sessions").into_iter().find(|path| path.ends_with("view/server.json"));
    let record: Value = serde_json::from_slice(&std::fs::read(record.unwrap()).unwrap()).unwrap();
    record["server"]["Ok"]["process"]["pid"].as_u64().unwrap() as u32
}

fn follows_the_app_across_a_restart(setup: Setup) {
    let app = setup.start_mutable("popups");
    let mut page = Page::open(&app, "");
    page.outline_with("Button #ask");
    let first = page.everything()["windows"][0]["picture"].clone();

    // A hover fades in after its input has ended, and on its own raises no event but drawing.
    app.ok("hover #ask");
    page.update_with("the hover shows", |update| {
        update["windows"][0]["picture"].as_str().is_some_and(|picture| picture != first)
    });
    page.click(&app, "#ask");
    let windows = page.update_with("the dialog shows", |update| update["windows"][1].is_object());
    assert_eq!(
        json!([windows["windows"][0]["isBlocked"], windows["windows"][1]["title"]]),
        json!([true, "Question"])
    );
    page.click(&app, "#ok");
    assert_eq!(app.status(), "answered");
    app.ok("record --out shown.yaml");
    app.read("shown.yaml").has("click #ask").has("click #ok");

    page.call("note", json!({"text": "wider", "refs": [app.ref_of("#ask")]}));
    app.ok("restart");
    app.ok("picked").has("note 1: \"wider\"").has("selector: #ask").has("the app has restarted");
    app.ok("picked").has("no new notes");
    app.fails("picked --wait --timeout 0", "WAIT_TIMED_OUT");
    page.outline_with(&format!("#ask \\\"Ask\\\" {}", app.ref_of("#ask")));

    let server = server_pid(&app);
    app.ok("close");
    eventually("the server ends with the session", || !is_running(server));
    app.ok("picked --all").has("wider");
}

fn keeps_secrets(setup: Setup) {
    let app = setup.start("secrets");
    let mut page = Page::open(&app, "");
    page.outline_with("#pin");
    let pin = app.ref_of("#pin");
    let mut shown = Vec::new();
    for password in ["WWWWWWW-hidden", "iiiiiii-hidden"] {
        page.call("act", json!({"kind": "fill", "ref": pin, "text": password}));
        let field = page.call("field", json!({}));
        assert!(field.is_null() || field["value"] == "", "{field}");
        for element in [&pin, &app.ref_of("#echo"), &app.ref_of("#shownKey")] {
            shown.push(page.call("element", json!({"ref": element, "defaults": true})));
        }
    }
    assert_eq!(app.status(), "length 14");
    app.ok("click #signIn");
    page.update_with("the exception shows", |update| {
        update["problems"].to_string().contains("could not sign in")
    });
    shown.push(page.everything());
    Text(json!(shown).to_string()).has("[REDACTED]").lacks("-hidden");
    app.ok("record --out SignIn.cs");
    app.read("SignIn.cs")
        .has(r##"Locator("#pin").FillAsync(XamineApp.Secret("PIN"))"##)
        .lacks("-hidden");
}

fn shows_a_preview(setup: Setup) {
    let sketches = Sketches::shared(setup);
    let file = sketches.file("Watched");
    sketches.write(&file, sketches.view("", r#"<TextBlock Text="before" />"#));
    sketches.render("Watched", "");
    let mut page = Page::open(&sketches, "");
    page.outline_with("before");
    sketches.edit(&file, "before", "after");
    sketches.render("Watched", "");
    page.outline_with("after");
    assert!(page.everything()["windows"][0]["picture"].is_string());
    sketches.ok("view --stop").has("stopped");
}

fn lets_in_only_its_own_page(setup: Setup) {
    let app = setup.start_mutable("form");
    app.fails("picked --wait", "OUTCOME_NOT_REACHED").has("xamine view");
    let link = app.value("view");
    let (origin, code) = link["url"].as_str().unwrap().split_once("/#").unwrap();
    let stranger = Page { origin: origin.to_owned(), token: code.to_owned(), seen: 0 };
    let ask = |page: &Page, route: &str, headers: &[(&str, &str)]| {
        page.post(route, headers, json!({"after": 0})).0
    };
    assert_eq!(ask(&stranger, "updates", &[]), 401);
    assert_eq!([ask(&stranger, "token", &[]), ask(&stranger, "token", &[])], [200, 401]);

    let mut reader = Page::open(&app, "--max-access read");
    assert_eq!(ask(&reader, "updates", &[("Origin", "http://example.test")]), 403);
    assert_eq!(ask(&reader, "updates", &[("Host", "example.test")]), 403);
    assert_eq!(ask(&reader, "updates?token=1", &[]), 400);
    reader.outline_with("#greet");
    assert_eq!(reader.everything()["status"]["access"], "read");
    let set = json!({"ref": app.ref_of("#greet"), "property": "Width", "value": "200"});
    reader.post("set", &[], set.clone()).1.has("MUTATION_DISABLED");
    reader.post("act", &[], json!({"kind": "press", "keys": "Enter"})).1.has("INPUT_DISABLED");
    reader.post("note", &[], json!({"text": "x".repeat(2001), "refs": []})).1.has("LIMIT_EXCEEDED");
    reader.post("find", &[], json!([])).1.has("INVALID_ARGUMENT");
    Page::open(&app, "").call("set", set);
    assert_eq!(app.value("inspect #greet")["bounds"]["width"], 200.0);

    for file in app.files("sessions") {
        let text = String::from_utf8_lossy(&std::fs::read(&file).unwrap_or_default()).into_owned();
        assert!(!text.contains(&reader.token) && !text.contains(code), "{}", file.display());
    }
    app.fails("view --port 1", "INVALID_ARGUMENT").has("already served");
    let server = server_pid(&app);
    app.ok("view --stop").has("stopped");
    assert!(!is_running(server));
}

fn passes_on_drags_and_the_wheel(setup: Setup) {
    let app = setup.start("form");
    let page = Page::open(&app, "");
    let (from, to) = (middle_of(&app, "#volume Thumb"), middle_of(&app, "#volume"));
    page.call("act", json!({"kind": "drag", "from": from, "to": to}));
    let volume: f64 = app.value("inspect #volume")["value"].as_str().unwrap().parse().unwrap();
    assert!((4.0..6.0).contains(&volume), "{volume}");
    let spot = middle_of(&app, "#viewer");
    page.call("act", json!({"kind": "wheel", "spot": spot, "notches": {"x": 0, "y": 2}}));
    assert!(app.value("inspect #viewer")["viewport"]["offset"]["y"].as_f64().unwrap() > 0.0);
    app.ok("record --out shown.yaml");
    app.read("shown.yaml").has("drag #volume").has("scroll #viewer");
}
