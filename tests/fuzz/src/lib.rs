//! What must hold for any input to Xamine's readers. `cargo xtask fuzz` looks for one where it does not.

use std::{collections::BTreeSet, path::Path, sync::LazyLock};

use xamine_base::Result;
use xamine_protocol::{DetailsCall, ElementDetails, ReplyHeader, frame};
use xamine_trace::{Heap, SampleTrace, Span};
use xamine_tree::{Element, LazyFacts, Outline, OutlineLimits, Selector, UiTree, changes};
use xamine_workflow::Inputs;
use xamine_xaml::{Edit, EditResult, Target, ViewFacts};

const TREE: &[u8] = include_bytes!("../seeds/frames/tree.json");

/// The bytes as frames, and as the tree that they carry.
pub fn frames(bytes: &[u8]) {
    let (mut stream, mut again) = (bytes, Vec::new());
    while let Ok(payload) = frame::read(&mut stream) {
        frame::encode(&payload, &mut again).unwrap();
        if let Ok(header) = serde_json::from_slice::<ReplyHeader>(&payload) {
            let length = header.body_bytes as usize;
            assert!(
                frame::read_continued(&mut &*stream, length)
                    .map_or(true, |body| body.len() == length)
            );
        }
    }
    assert!(bytes.starts_with(&again));
    if let Ok(reply) = serde_json::from_slice(bytes) {
        let tree = UiTree::new(reply);
        let (outline, ids) =
            (Outline::of(&tree), BTreeSet::from_iter(tree.elements().map(Element::id)));
        assert!(changes(&outline, &outline).is_empty() || ids.len() < tree.len());
        assert!(
            outline
                .shortened(OutlineLimits::default())
                .lines()
                .iter()
                .all(|line| line.contains(' '))
        );
    }
}

struct NoApp;

impl LazyFacts for NoApp {
    fn details(&mut self, _: DetailsCall) -> Result<Vec<ElementDetails>> {
        Ok(Vec::new())
    }

    fn is_reachable(&mut self, _: Element<'_>) -> Result<bool> {
        Ok(true)
    }
}

/// A selector that is printed and read again matches what it did.
pub fn selectors(bytes: &[u8]) {
    static SHOWN: LazyLock<UiTree> =
        LazyLock::new(|| UiTree::new(serde_json::from_slice(TREE).unwrap()));
    let Ok(selector) = String::from_utf8_lossy(bytes).parse::<Selector>() else { return };
    let matches = |selector: &Selector| selector.matches(&SHOWN, &mut NoApp).ok();
    assert_eq!(matches(&selector.to_string().parse().unwrap()), matches(&selector));
    selector.near_miss(&SHOWN);
}

/// A file gives a plan, or else a mistake with its place.
pub fn requests(bytes: &[u8]) {
    let (file, is_lenient) = (["flow.json", "flow.yaml"][bytes.len() % 2], bytes.len() % 4 > 1);
    let inputs = Inputs { is_lenient, folder: "/nowhere/run".into(), ..Default::default() };
    if let Err(mistakes) =
        xamine_workflow::compile(bytes, Path::new(file), Path::new("/nowhere"), &inputs)
    {
        assert!(!mistakes.is_empty() && mistakes.iter().all(|mistake| !mistake.message.is_empty()));
    }
}

/// An edit leaves a sound file sound, and one that is skipped leaves it as it was.
pub fn xaml(bytes: &[u8]) {
    let Ok((text, _)) = xamine_base::Encoding::decode(bytes) else { return };
    let was_sound = ViewFacts::of(&text).is_ok();
    let after = |mark: &str| {
        text.split(mark)
            .skip(1)
            .map(|rest| rest.split('"').next().unwrap_or_default().to_owned())
            .collect::<Vec<_>>()
    };
    let value = || after("Text=\"").pop().unwrap_or("<&\"'>".to_owned());
    let named = text.split('<').filter_map(|tag| {
        Some((tag.split(' ').next()?, tag.split_once("Name=\"")?.1.split('"').next()?))
    });
    let edits = named.take(3).flat_map(|(type_name, name)| {
        let target = || Target {
            type_name: type_name.to_owned(),
            name: Some(name.to_owned()),
            position: None,
        };
        [
            Edit::Property {
                target: target(),
                name: "Text".to_owned(),
                value: value(),
                needs_prefix: false,
            },
            Edit::Class {
                target: target(),
                name: "painted".to_owned(),
                on: bytes.len().is_multiple_of(2),
            },
            Edit::Define {
                target: target(),
                key: value(),
                type_name: "Color".to_owned(),
                value: "Red".to_owned(),
            },
        ]
    });
    let keys = after("Key=\"").into_iter().take(2).zip([Some(value()), None]);
    let edits: Vec<_> = edits
        .chain(keys.map(|(key, value)| Edit::Redefine {
            line: None,
            key,
            type_name: "Color".to_owned(),
            value,
        }))
        .collect();
    let edited = xamine_xaml::apply(&text, &edits);
    assert!(
        edited.text == text
            || edited.results.iter().any(|result| matches!(result, EditResult::Made(_)))
    );
    let for_preview = [
        xamine_xaml::wpf::without_class_directives(&text),
        xamine_xaml::avalonia::with_own_assembly(&text, "App"),
    ];
    for result in for_preview.iter().chain([&edited.text]) {
        assert!(!was_sound || ViewFacts::of(result).is_ok(), "{result}");
    }
}

/// The bytes as a trace of stacks, and as a heap dump.
pub fn traces(bytes: &[u8]) {
    if let Ok(trace) = SampleTrace::read(bytes) {
        for samples in trace.threads.values() {
            for (sample, span) in samples.iter().zip(Span::around(samples)) {
                assert!(span.start <= sample.timestamp && sample.timestamp <= span.end);
                assert!(span.overlap(&trace.pauses) <= span.ticks());
                for frame in &trace.stacks[sample.stack as usize] {
                    trace.methods[frame.method].source_name();
                }
            }
        }
    }
    if let Ok(heap) = Heap::read(bytes) {
        let paths = heap.paths(|_| true);
        for object in heap.objects().take(50) {
            let Some((root, path)) = paths.to(object) else { continue };
            assert_eq!([path[0], path[path.len() - 1]], [root.object, object]);
            assert!(heap.retained_bytes(&[object]) >= heap.bytes(object));
        }
    }
}

#[test]
fn the_seeds_hold() {
    let trace = include_bytes!("../seeds/traces/both.nettrace");
    traces(trace);
    assert_eq!(SampleTrace::read(&trace[..]).unwrap().methods[0].source_name(), "Orders.Load");
    assert_eq!(Heap::read(&trace[..]).unwrap().objects().len(), 2);
    frames(TREE);
    frames(br#"{"types": [{"name": "a\n\nb"}], "nodes": [{"i": 1}]}"#);
    assert!(
        Outline::of(&UiTree::new(serde_json::from_slice(TREE).unwrap()))
            .lines()
            .join("\n")
            .contains("#save")
    );
    include_str!("../seeds/selectors/each.txt").lines().for_each(|line| selectors(line.as_bytes()));
    requests(include_bytes!("../../workflows/composed.json"));
    xaml(include_bytes!("../../apps/Awkward.Avalonia/Pages/Lab.axaml"));
}
