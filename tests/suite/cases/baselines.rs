//! Pictures that are compared, and kept as tests.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Picture, Setup, Sketches, User};

crate::list! {
    Newest: a_change_in_the_sample_is_named;
    Once: suites_and_comparisons;
}

fn a_change_in_the_sample_is_named(setup: Setup) {
    let (user, (project, end)) = (
        User::new(),
        if setup.flavor.is_wpf() { ("Orders.Wpf", "xaml") } else { ("Orders.Avalonia", "axaml") },
    );
    user.copy_sample(project);
    let (window, part) = (
        format!("samples/{project}/Views/MainWindow.{end}"),
        format!("samples/{project}/Views/OrderView.{end}"),
    );
    user.ok(&format!("baseline create base/main.json --view {window} --size 900x600,800x560"))
        .has("with 2 pictures");
    user.ok("baseline check base/main.json").has("2 of 2 pictures match").lacks("note:");
    let saved =
        || Vec::from_iter(user.files("base").into_iter().map(|file| fs::read(file).unwrap()));
    let before = saved();

    let line =
        user.read(&part).lines().position(|line| line.contains("x:Name=\"quantity\"")).unwrap() + 1;
    user.edit(&part, "x:Name=\"quantity\"", "x:Name=\"quantity\" Width=\"120\"");
    let said = format!("TextBox #quantity moved…narrower, Width unset -> 120  {part}:{line}");
    let failed = user.fails(
        "baseline check base/main.json --report-pack pack --run-index runs --timeout 20",
        "CHECK_FAILED",
    );
    assert!(failed.has(&said).has("0 of 2").matches("#quantity").count() == 1 && saved() == before);
    user.read("pack/baseline-report.html").has("Width unset -&#62; 120").has("type=\"range\"");
    user.read("pack/baseline-junit.xml").has("tests=\"2\" skipped=\"0\" failures=\"2\"");
    let sarif: Value = serde_json::from_str(&user.read("pack/baseline.sarif.json")).unwrap();
    assert_eq!(
        sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["region"]["startLine"],
        line
    );
    user.ok("runs latest runs").has("baseline check \"main\" failed").has(&said);
    user.ok("audit --run-index runs --task looks");
    user.ok("runs list runs").has("audit \"looks\" passed").has("baseline check");

    user.ok("baseline approve base/main.json --from pack --only MainWindow-900")
        .has("approved MainWindow-900x600")
        .lacks("800");
    user.ok("baseline approve base/main.json").has("approved MainWindow-800x560").lacks("900");
    user.edit(
        "base/main/MainWindow-900x600.tree.json",
        "\"system\": \"",
        "\"system\": \"Elsewhere ",
    );
    user.ok("baseline check base/main.json")
        .has("2 of 2")
        .has("note: the baseline's system: Elsewhere");
}

fn suites_and_comparisons(setup: Setup) {
    let user = Sketches::new(setup);
    let badge = json!({ "x": 12, "y": 12, "width": 100, "height": 20, "name": "badge" });
    let suite = json!({
        "version": 1, "name": "sketches",
        "defaults": { "sizes": [{ "width": 240, "height": 160 }], "themes": ["light", "dark"], "cultures": ["en-US"], "mutationPresetIds": ["noted"], "comparisonRules": { "tolerance": 2 } },
        "mutationPresets": [
            { "id": "noted", "operations": [{ "kind": "set_property", "propertyName": "Width", "value": "9", "valueType": "double" }] },
            { "id": "pink", "operations": [{ "kind": "set_property", "selector": "#badge", "propertyName": "Background", "value": "Magenta" }] },
        ],
        "entries": [
            { "id": "card", "projectPath": "..\\app\\Sketches.Avalonia.csproj", "viewPath": "Card.axaml", "profileName": "main" },
            { "id": "kinds", "viewPath": "../app/Card.axaml", "themes": "light", "variants": [
                { "id": "pink", "mutationPresetIds": ["pink"], "dpi": 192, "stateVariant": "empty" },
                { "id": "ignoring", "comparisonRules": { "ignoredRegions": [badge] } },
                { "id": "lenient", "comparisonRules": { "maxChangedPixels": 500 } },
                { "id": "guarded", "comparisonRules": { "maxChangedPercent": 50, "requiredRegions": [{ "region": badge, "assertion": "unchanged" }] } },
            ] },
            { "id": "shell", "viewPath": "../app/Shell.axaml", "themes": ["light"], "animationFramesMs": [0, 500] },
        ],
    });
    user.write("base/suite.json", suite.to_string().replace("\"pink\"]", "\"pnk\"]"));
    user.fails("baseline create base/set.json --suite base/suite.json", "INVALID_FILE")
        .has("no mutation preset \"pnk\"");
    user.write("base/suite.json", suite.to_string());
    user.fails("baseline check base/suite.json", "INVALID_FILE").has("--suite");
    user.ok("baseline create base/set.json --suite base/suite.json --out base/images")
        .has("8 pictures");
    user.fails("baseline create base/set.json --suite base/suite.json", "INVALID_ARGUMENT")
        .has("--overwrite");
    let image = |id: &str| Picture::open(&user.path(&format!("base/images/{id}.png")));
    assert_eq!(
        [
            image("kinds-pink").count(Picture::MAGENTA),
            image("kinds-ignoring").count(Picture::LIME),
            image("shell-500ms").count(Picture::MAGENTA)
        ],
        [76 * 36, 38 * 18, 1100]
    );
    user.read("base/set.json")
        .has("\"view\": \"../app/Card.axaml\"")
        .has("\"profileName\": \"main\"")
        .lacks("/tmp");
    user.fails("baseline check base/set.json --out base/images", "INVALID_ARGUMENT")
        .has("would write over");

    let other = "baseline create base/other.json --view app/Card.axaml";
    user.fails(&format!("{other} --theme drak"), "PREVIEW_FAILED").has("no theme \"drak\"");
    user.write("base/other/Card.png", "");
    user.fails(other, "INVALID_ARGUMENT").has("Card.png exists");

    user.edit("app/Badge.axaml", "Width=\"40\"", "Width=\"40\" Margin=\"4,0,0,0\"");
    fs::remove_file(user.path("base/images/shell-0ms.png")).unwrap();
    let failed_in = |shard: &str| {
        user.run(&format!("baseline check base/set.json --shard {shard} --out now --report report.json --timeout 20"));
        let report: Value = serde_json::from_str(&user.read("report.json")).unwrap();
        assert_eq!(report["entries"].as_array().unwrap().len(), 4);
        Vec::from_iter(
            report["entries"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|entry| entry["passed"] == false)
                .map(|entry| entry["id"].as_str().unwrap().to_owned()),
        )
    };
    let mut failed = [failed_in("1/2"), failed_in("2/2")].concat();
    failed.sort();
    assert_eq!(failed, ["card-dark", "card-light", "kinds-guarded", "kinds-pink", "shell-0ms"]);
    user.fails("baseline check base/set.json --only kinds-g", "CHECK_FAILED")
        .has("the region badge at 12,12,100,20 is not unchanged")
        .has("Border #badge moved 4 px right, Margin unset -> 4,0,0,0  app/Badge.axaml:2");

    let (old, new) = ("base/images/card-light.png", "now/card-light.png");
    user.ok(&format!("diff {old} {old}")).has("no pixel differs");
    user.fails(&format!("diff {old} {new} --out d.png"), "CHECK_FAILED").has("in 12,12,44,20");
    user.ok(&format!("diff {old} {new} --ignore 12,12,44,20"));
    user.ok(&format!("diff {old} {new} --tolerance 255"));
    user.fails(&format!("diff {old} base/images/kinds-pink.png"), "CHECK_FAILED")
        .has("it is 480x320, and was 240x160");
    user.fails(&format!("diff {old} {new} --out {old}"), "INVALID_ARGUMENT");
    user.write("cut.png", &fs::read(user.path(old)).unwrap()[..900]);
    user.fails(&format!("diff {old} cut.png"), "INVALID_FILE").has("cut.png is truncated");
    user.fails(&format!("diff {old} {new} --semantic --crops crops"), "CHECK_FAILED")
        .has("1 center_mismatch…moved 4 px right");
    assert!(
        user.path("crops/1-center_mismatch.png").exists()
            && user.path("crops/annotated.png").exists()
    );

    for (area, holds, fails) in [
        ("10,10,60,30", ["non_empty", "changed"], ["mostly_blank", "unchanged"]),
        ("200,0,40,40", ["mostly_blank", "unchanged"], ["non_empty", "changed"]),
    ] {
        holds.iter().for_each(|assertion| {
            _ = user.ok(&format!("region {new} {area} {assertion} --baseline {old} --out crop.png"))
        });
        fails.iter().for_each(|assertion| {
            _ = user
                .fails(&format!("region {new} {area} {assertion} --baseline {old}"), "CHECK_FAILED")
        });
    }
    assert_eq!(Picture::open(&user.path("crop.png")).size, (40, 40));
    user.fails(&format!("region {new} 200,0,41,40 mostly_blank"), "INVALID_ARGUMENT")
        .has("not inside the picture");
}
