use std::{collections::BTreeSet, fs};

use serde_json::{Value, json};
use xamine_tree::audit::RULES;

use crate::harness::{Flavor, Setup, Text, User, root};

crate::list! {
    Everywhere: pages_fields_runs_and_panning;
    Launched: every_rule_and_its_near_miss, every_check_and_its_near_miss, stock_controls;
    Attached: fixing_live, sarif_places_every_result;
    Once: scopes_and_suppressions, baselines_and_sarif;
}

/// Each rule, what marks its element's line, and a part of its message.
const FLAWS: [(&str, &str, &str); 21] = [
    ("accessibility.name", "\"nameless\"", "Set AutomationProperties.Name"),
    ("accessibility.automation_id", "\"Anonymous\"", "Give it an x:Name"),
    (
        "accessibility.duplicate_id",
        "\"duplicate\"",
        "Button #twin e… has the automation id \"twin\" too",
    ),
    ("accessibility.keyboard", "\"skipped\"", "IsTabStop is False"),
    ("accessibility.contrast", "\"pale\"", "#767676 on #DDDDDD, a contrast of 3.3:1"),
    ("accessibility.contrast", "Faded row", "#C0C0C0 on #FFFFFF, a contrast of 1.8:1"),
    ("accessibility.target_size", "\"tiny\"", "It is 16x16"),
    ("validation.error", "\"refused\"", "Enter a number."),
    ("layout.text_clipped", "\"cutText\"", "its layout leaves it 50."),
    ("layout.text_clipped", "\"cutLines\"", "needs more height"),
    ("layout.content_clipped", "\"cutControl\"", "Only 50x30 of its 90x30 shows: Canvas #hatch"),
    ("layout.unreachable", "\"lost\"", "outside Canvas #hatch"),
    ("layout.overlap", "\"overlapping\"", "It covers 30x… of Button #under"),
    (
        "design.alignment.icon_center_mismatch",
        "\"offCenter\"",
        "below the centre of Button #lopsided",
    ),
    ("design.spacing.inconsistent_gap", "\"oddGap\"", "is 7, and the other gaps are 4"),
    ("design.spacing.repeated_item_height", "\"oddHeight\"", "11 high, and the others are 8"),
    ("design.contrast.low_indicator", "\"faintDot\"", "#EEEEEE on #FFFFFF"),
    ("design.surface.unintended_1px_seam", "\"seam\"", "A line of #FFFFFF"),
    ("design.surface.corner_radius_mismatch", "\"square\"", "Border #round e…, whose radius is 12"),
    ("design.text.wrapping", "\"brokenWord\"", "breaks inside a word"),
    ("design.text.density", "\"crowded\"", "\"Total:42\""),
];

fn names(user: &User, line: &str, list: &str) -> Vec<String> {
    let name = |finding: &Value| finding["element"]["name"].as_str().unwrap_or("row").to_owned();
    user.value(line)[list].as_array().unwrap().iter().map(name).collect()
}

/// The head line that ends in `position`, and the message under it.
#[track_caller]
fn entry(report: &str, rule: &str, position: &str) -> Text {
    let lines: Vec<_> = report.lines().collect();
    let found = lines.windows(2).find(|pair| {
        pair[0].contains(&format!(" {rule}  "))
            && pair[0].split("  ").any(|part| part.ends_with(position))
    });
    Text(found.unwrap_or_else(|| panic!("no {rule} at {position} in:\n{report}")).join("\n"))
}

fn every_rule_and_its_near_miss(setup: Setup) {
    let app = setup.open("flaws");
    let report = app.ok("audit --level info");
    for (rule, mark, message) in FLAWS {
        entry(&report, rule, &setup.flavor.position("Flaws", mark)).has(message);
    }
    assert_eq!(report.lines().count(), FLAWS.len() * 2, "{}", report.0);
    assert_eq!(
        BTreeSet::from_iter(FLAWS.map(|flaw| flaw.0)),
        RULES.iter().map(|rule| rule.id).collect()
    );
    assert!(
        report.starts_with("error ") && report.lines().nth_back(1).unwrap().starts_with("info ")
    );
    report.has("\"Faded row\"…  x3");
    app.ok("audit #rows --inventory").has("types: …TextBlock x3").has("colours: #FFC0C0C0 x3");
}

fn every_check_and_its_near_miss(setup: Setup) {
    let app = setup.start("smells");
    let report = app.ok("problems --all Smells");
    let common = [
        ("binding.path", "\"typo\"", "Did you mean 'Status'?"),
        ("binding.conversion", "\"unconverted\"", "Width binds to 'Status': …ready"),
        ("binding.null", "\"pending\"", "'Chosen' is null"),
        ("validation.error", "\"refused\"", "Enter a number."),
        (
            "resource.missing",
            "\"unresolved\"",
            "'Acent', which nothing defines. Did you mean 'Accent'?",
        ),
        ("resource.missing", "Nowhere", "BorderBrush uses the resource 'Nowhere'"),
        ("resource.missing", "InRows", "Foreground uses the resource 'InRows'"),
        ("resource.local_color", "\"painted\"", "Background is #FF123456"),
        ("list.not_virtualized", "\"eager\"", "all 51 items, because its StackPanel"),
        ("binding.silent", "\"silent\"", "Note does not implement INotifyPropertyChanged"),
    ];
    let only_wpf = [
        ("binding.leak", "\"leaking\"", "keeps each Note alive"),
        ("resource.unfrozen", "x:Key=\"Accent\"", "SolidColorBrush 'Accent'"),
        ("list.not_virtualized", "\"unbounded\"", "nothing limits its height"),
    ];
    let expected: Vec<_> =
        common.iter().chain(only_wpf.iter().filter(|_| setup.flavor.is_wpf())).collect();
    for (rule, mark, message) in &expected {
        entry(&report, rule, &setup.flavor.position("Smells", mark)).has(message);
    }
    assert_eq!(report.lines().count(), expected.len() * 2, "{}", report.0);

    app.ok("problems")
        .has("binding.path")
        .has("resource.missing")
        .lacks("info ")
        .has("milder ones: xamine problems --all");
    app.ok("problems #corner").has("#typo").has("#refused").lacks("#unconverted").lacks("#eager");
    app.ok("problems --level error").has("#typo").lacks("warning ");
    app.ok("problems --provider leaks --provider validation")
        .has("#silent")
        .has("#refused")
        .lacks("#typo");
    let (mut cursor, mut severities) = (String::new(), Vec::new());
    loop {
        let page = app.value(&format!("problems --all --limit 4 Smells {cursor}"));
        severities.extend(page["problems"].as_array().unwrap().iter().map(|problem| {
            ["error", "warning", "info"].iter().position(|level| problem["severity"] == *level)
        }));
        let Some(next) = page["nextCursor"].as_str() else { break };
        cursor = format!("--cursor {next}");
    }
    assert!(severities.is_sorted() && severities.len() == expected.len(), "{severities:?}");
    app.ok("fill #refused 7");
    app.ok("problems --provider validation").has("no problems");
}

fn stock_controls(setup: Setup) {
    let pages: &[_] = match setup.flavor {
        Flavor::OldestAvalonia | Flavor::Avalonia11 | Flavor::Avalonia12 => {
            &["gallery", "gallery-dark", "gallery-simple"]
        }
        Flavor::Wpf10 => &["gallery", "gallery-fluent"],
        _ => &["gallery"],
    };
    for page in pages {
        let app = setup.start(page);
        for opener in [None, Some("#combo"), Some("#menu")] {
            opener.map(|opener| app.ok(&format!("expand {opener}")));
            assert!(
                app.ok("audit --level info").starts_with("no findings"),
                "{page}: {}",
                app.ok("audit --level info").0
            );
            assert_eq!(app.ok("problems --all Gallery").trim(), "no problems", "{page}");
            opener.map(|opener| app.ok(&format!("collapse {opener}")));
        }
        app.ok("problems").has("no problems");
    }
}

/// Without source positions too, a finding keeps its fingerprint while others go.
fn fixing_live(setup: Setup) {
    let app = setup.start("flaws");
    app.ok("audit --out known.json");
    app.ok(&format!("attach {} --enable-mutation", app.pid));
    app.ok("set #pale Foreground Black");
    app.ok("set #nearPale Foreground #777777");
    app.ok("set #nearTiny Width 11");
    app.ok("audit --baseline known.json")
        .has("target_size  Button #nearTiny")
        .lacks("#nearPale")
        .lacks("#tiny")
        .has("of the baseline's, 20 remain and 1 are gone");
}

fn scopes_and_suppressions(setup: Setup) {
    let app = setup.open("flaws");
    let found = |arguments: &str| names(&app, &format!("audit {arguments}"), "findings");
    assert_eq!(found("#hatch #tiny"), ["lost", "tiny", "cutControl"]);
    assert_eq!(found("#round --depth 0"), [""; 0]);
    assert_eq!(found("#round --depth 1"), ["square"]);
    assert_eq!(found("--rule design.surface --rule keyboard"), ["skipped", "seam", "square"]);
    assert_eq!(found("--level error"), ["lost"]);
    assert_eq!(found("--region 0,0,20,20"), ["nameless"]);
    assert_eq!(found("--source MainWindow.axaml"), [""; 0]);
    assert_eq!(found("--source 'pages\\FLAWS.axaml' --rule overlap"), ["overlapping"]);
    assert_eq!(found("--exclude-source Pages"), [""; 0]);
    assert_eq!(
        found("--rule layout --exclude #hatch --suppress 'text_clipped #cutText'"),
        ["cutLines", "overlapping"]
    );
    let fingerprint = app.value("audit #tiny")["findings"][0]["fingerprint"].take();
    app.ok(&format!("audit #tiny --check --suppress {}", fingerprint.as_str().unwrap()))
        .has("no findings")
        .has("1 ignored");
    app.fails("audit #tiny --check", "CHECK_FAILED").has("target_size");
    app.ok("audit --limit 2").has("... 18 more: add --cursor 2:");
    app.fails("audit --rule layuot", "INVALID_ARGUMENT").has("did you mean layout?");
    app.fails("audit #hatchh", "NODE_NOT_FOUND").has("#hatch");
    app.fails("audit --source Nowhere.axaml", "NODE_NOT_FOUND");

    let request = json!({
        "TopLevelId": "Awkward", "maxDepth": 40, "auditKinds": ["design", "layout"], "onlyChangedNodes": true,
        "changedSourcePaths": ["Pages\\Flaws.axaml"], "excludeTypes": ["Popup", "TextBlock", "Ellipse"], "excludeNames": "hatch",
        "suppressions": [
            { "code": "design.surface.unintended_1px_seam", "reason": "a divider" },
            { "category": "spacing", "nodeType": "Border", "name": "oddGap" },
        ],
    });
    let text = format!("\u{feff}// Ours\r\n{request:#}");
    fs::write(
        app.path("audit.json"),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    )
    .unwrap();
    assert_eq!(found("--request audit.json"), ["overlapping", "oddHeight", "square"]);
    app.ok("audit --request audit.json --ignored")
        .has("ignored (a divider) design.surface…#seam")
        .has("ignored (excluded) layout.unreachable");
    fs::write(app.path("audit.yaml"), "scopeName: hatch\nexcludeName: lost\n").unwrap();
    app.fails("audit --request audit.yaml", "INVALID_FILE")
        .has("audit.yaml:2:1: unknown key")
        .has("did you mean excludeNames?");
}

fn baselines_and_sarif(setup: Setup) {
    let app = setup.start("flaws");
    app.ok("audit --exclude #tiny --out out/known.json").has("saved out");
    app.ok("audit --rule layout --out out/known.sarif");
    let saved = fs::read(app.path("out/known.json")).unwrap();
    app.ok("restart");
    app.ok("audit --exclude #tiny --out out/known.json");
    assert_eq!(fs::read(app.path("out/known.json")).unwrap(), saved);
    assert_eq!(names(&app, "audit --baseline out/known.json", "findings"), ["tiny"]);
    app.ok("audit --rule layout --baseline out/known.sarif --check").has("no new findings");

    app.ok("audit #tiny #lost --baseline out/known.json --suppress unreachable --out all.sarif");
    let log: Value = serde_json::from_slice(&fs::read(app.path("all.sarif")).unwrap()).unwrap();
    let [tiny] = &log["runs"][0]["results"].as_array().unwrap()[..] else { panic!("{log:#}") };
    assert_eq!(
        [&log["version"], &tiny["ruleId"], &tiny["baselineState"]],
        ["2.1.0", "accessibility.target_size", "new"]
    );
    let place = &tiny["locations"][0]["physicalLocation"];
    let position = format!(
        "{}:{}",
        place["artifactLocation"]["uri"].as_str().unwrap(),
        place["region"]["startLine"]
    );
    let in_project = setup.flavor.position("Flaws", "\"tiny\"").replace('\\', "/");
    assert_eq!(position, format!("tests/apps/Awkward.Avalonia/{in_project}"));
    fs::write(app.path("other.json"), "{}").unwrap();
    app.fails("audit --baseline other.json", "INVALID_FILE")
        .has("xamine audit --out FILE saves a baseline");
}

fn pages_fields_runs_and_panning(setup: Setup) {
    let findings = setup.open("overlooked").ok("audit");
    findings
        .has("layout.text_clipped  TextBlock #paged")
        .has("layout.overlap  TextBox #covering")
        .has("accessibility.contrast  TextBlock #faded")
        .has("layout.unreachable  TextBlock #lost");
    for near_miss in ["#scrolled", "#clear", "#inverse", "#panned"] {
        findings.lacks(near_miss);
    }
}

/// An attached WPF app has no source positions, and GitHub rejects a file in which one result has no place.
fn sarif_places_every_result(setup: Setup) {
    let app = setup.open("flaws");
    app.ok("audit --out all.sarif");
    let log: Value = serde_json::from_str(&app.read("all.sarif")).unwrap();
    let results = log["runs"][0]["results"].as_array().unwrap();
    assert!(results.len() > 10);
    for result in results {
        let place = &result["locations"][0]["physicalLocation"];
        let file = place["artifactLocation"]["uri"].as_str().unwrap();
        assert!(
            root().join(file).is_file() && place["region"]["startLine"].as_u64() > Some(0),
            "{result:#}"
        );
    }
}
