//! Drags, held buttons and keys, the input strategies, and what is seen of them.

use crate::harness::{Picture, Setup, eventually};

crate::list! {
    Launched: each_gesture, buttons_and_keys_stay_down;
    Newest: a_killed_gesture_lets_go, strategies_and_the_real_screen, pointer_paths_and_frames;
}

fn each_gesture(setup: Setup) {
    let app = setup.open("desk");
    app.ok("drag #volume --direction end --percent 40").has("value=\"0\" -> \"40\"");
    app.ok("drag #volume --direction left --percent 15").has("-> \"25\"");
    app.ok("drag #volume --value 0").has("-> \"0\"");
    app.fails("drag #volume --value 101", "INVALID_ARGUMENT").has("from 0 to 100");
    app.ok("drag #level --direction up").has("-> \"10\"");
    app.ok("drag #volume --direction right --percent 50 --strategy synthetic");
    assert!(
        (45.0..56.0).contains(&app.shown("#volume").parse::<f64>().unwrap()),
        "{}",
        app.shown("#volume")
    );

    app.ok("swipe #card --direction left --percent 75")
        .has("from 216,90 to 66,90")
        .has("\"moved -150,0\"");
    app.ok("drag #card --direction down --modifiers Shift").has("\"moved 0,48 with Shift\"");
    app.ok("drag #card --by -400,300").has("\"moved -400,300\"");
    app.ok("drag #rail --direction right").has("\"knob 200\"");
    app.ok("hold #card").has("-> \"held\"");
    let gesture =
        app.value("drag #card --to #column --motion ease-in --duration 160")["gesture"].take();
    assert_eq!(
        (app.status().as_str(), gesture["provenance"].as_str()),
        ("dropped", Some("pointer"))
    );
    let along: Vec<_> = gesture["path"]
        .as_array()
        .unwrap()
        .iter()
        .map(|point| point["x"].as_f64().unwrap())
        .collect();
    assert!(
        along[1] - along[0] < (along[10] - along[9]) / 5.0
            && gesture["effectiveMs"].as_u64() >= Some(160),
        "{gesture}"
    );

    app.fails("drag #card --to #loaded --timeout 0.3", "NOT_ACTIONABLE")
        .has("#loaded…is hidden")
        .lacks("delivered");
    app.fails("drag #greet --by 5,5 --timeout 0.3", "ELEMENT_DISABLED");
    app.fails("drag #card --value 3", "UNSUPPORTED_ACTION");
    assert_eq!(app.shown("#gripper"), "up");
}

fn buttons_and_keys_stay_down(setup: Setup) {
    let app = setup.open("desk");
    app.ok("pointer down #card").has("captured by Border #card").has("\"up\" -> \"down\"");
    app.fails("click #add", "OUTCOME_NOT_REACHED").has("a pointer button is down");
    app.ok("pointer move --at 136,300").has("captured by Border #card");
    app.ok("pointer up").has("\"moved 20,210\"");
    app.fails("pointer up", "OUTCOME_NOT_REACHED").has("it is not down");
    app.ok("act 'pointer down #add' 'pointer cancel'");
    assert_eq!(app.shown("#count"), "0");
    app.ok("act 'pointer down #add' 'pointer up'").has("\"0\" -> \"1\"");

    app.ok("press Shift:down");
    app.ok("click #card").has("\"tapped with Shift\"");
    app.ok("press 'a F5' --target #keys").has("value=\"\" -> \"A\"").has("\"F5 up, Shift\"");
    app.ok("press 'Shift:up Ctrl+F6:down'").lacks("F6 up");
    app.ok("press F6:up").has("\"F6 up, Control\"");
    app.ok("click #card").has("-> \"tapped\"");
}

fn a_killed_gesture_lets_go(setup: Setup) {
    let app = setup.open("desk");
    let kill_when_down = |line: &str| {
        let mut client = app.command(line).spawn().unwrap();
        eventually("the card is pressed", || app.shown("#gripper") == "down");
        client.kill().unwrap();
        client.wait().unwrap();
        // Well before a button that was left down is let go.
        app.ok("wait #gripper --text up --timeout 20");
        assert_eq!(app.status(), "cancelled");
        // The report may leave the status out, since it has just changed several times with no action.
        app.ok("click #card");
        assert_eq!(app.status(), "tapped");
    };
    kill_when_down("drag #card --to #column --duration 5000 --timeout 60");
    app.write("flow.yaml", "steps: ['press Shift:down', 'pointer down #card', 'wait #never']");
    kill_when_down("run flow.yaml --timeout 60");
}

fn strategies_and_the_real_screen(setup: Setup) {
    let app = setup.start("desk");
    app.ok("click #add --strategy semantic").has("\"0\" -> \"1\"");
    app.fails("click #card --strategy semantic", "UNSUPPORTED_ACTION").has("no semantic way");
    if cfg!(target_os = "macos") {
        app.fails("click #add --strategy native", "UNSUPPORTED_ACTION");
        return;
    }
    app.ok("click #add --strategy native");
    app.ok("wait #count --text 2");
    app.ok("drag #card --by 30,5 --strategy native");
    app.ok("wait #status --text 'moved 30,5'");
    app.fails("pointer down #card --strategy native", "UNSUPPORTED_ACTION")
        .has("cannot leave a button");
    if cfg!(target_os = "linux") {
        app.ok("type #keys Hi! --strategy native");
        app.ok("wait #keys --text Hi!");
    }

    let shot = app.value("screenshot --screen --out pair.png");
    assert!(shot["screen"]["differingPercent"].as_f64().unwrap() < 5.0, "{shot}");
    let (screen, password) = (
        Picture::open(&app.path("pair.screen.png")),
        app.value("inspect #password")["bounds"].take(),
    );
    assert_eq!(
        screen.count(Picture::MAGENTA),
        Picture::open(&app.path("pair.png")).count(Picture::MAGENTA)
    );
    assert!(screen.count(Picture::MAGENTA) > 1000);
    assert_eq!(screen.at(100.0, password["y"].as_f64().unwrap() + 8.0), Picture::MASK);
}

fn pointer_paths_and_frames(setup: Setup) {
    let app = setup.open("desk");
    app.ok("pointer move #hoverPanel")
        .has("in the window: Border #hoverPanel")
        .has("entered …Border #hoverPanel")
        .has("+ Border #hintBody");
    app.ok("pointer move --at 600,30 --hover-parent #hoverPanel")
        .has("in the popup: Border #hintBody")
        .has("left…#hoverPanel")
        .has("#hoverPanel e… is not hovered");
    app.ok("pointer move --at 470,80")
        .has("Button #ghost e… is drawn there, and does not get the input");
    app.ok("pointer move #preset").lacks("is drawn there");

    let holding = "--assert '#panel width stable' --assert '#panel height within_range 20..100' --assert '#panel not_clipped'";
    let filmed = app.value(&format!("frames 'click #grow' --at 0,1500,1600 {holding} --assert '#panel bottom final_stable' --out strip.png --each frames"));
    assert_eq!(filmed["frames"][2]["bounds"]["#panel"]["height"], 100.0);
    assert!(Picture::open(&app.path("strip.png")).size.0 > 1000 && app.files("frames").len() == 3);
    app.fails(
        "frames 'click #grow' --at 0,1500 --assert '#panel height equals 100' --timeout 20",
        "CHECK_FAILED",
    )
    .has("fails: #panel height equals 100: height is");
}
