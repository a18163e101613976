//! The stacks of a profile, as a speedscope file and as a flame graph.

use std::collections::BTreeMap;

use askama::Template;
use serde::Serialize;
use xamine_base::{Error, Result};

use crate::Page;

/// A narrower box could not be pointed at, even after a zoom.
const SMALLEST_SHARE: f64 = 0.0005;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct CallFrame {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip)]
    pub is_app: bool,
}

/// The milliseconds of each stack, whose frames go from the outermost to the innermost.
#[derive(Debug, Default)]
pub struct CallStacks(BTreeMap<Vec<CallFrame>, f64>);

#[derive(Template)]
#[template(path = "flame.html")]
pub struct FlamePage {
    title: String,
    /// The lines of the profile's text.
    summary: Vec<String>,
    boxes: Vec<FlameBox>,
}

impl Page for FlamePage {}

/// Its start and its width are fractions of the whole time.
struct FlameBox {
    frame: CallFrame,
    depth: usize,
    start: f64,
    width: f64,
    ms: f64,
}

#[derive(Serialize)]
struct Speedscope<'s> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    exporter: &'static str,
    shared: SharedFrames<'s>,
    profiles: [SampledProfile<'s>; 1],
}

#[derive(Serialize)]
struct SharedFrames<'s> {
    frames: Vec<&'s CallFrame>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "sampled", rename_all = "camelCase")]
struct SampledProfile<'s> {
    name: &'s str,
    unit: &'static str,
    start_value: f64,
    end_value: f64,
    samples: Vec<Vec<usize>>,
    weights: Vec<f64>,
}

impl CallStacks {
    pub fn add(&mut self, frames: impl IntoIterator<Item = CallFrame>, ms: f64) {
        let frames: Vec<_> = frames.into_iter().collect();
        if !frames.is_empty() && ms > 0.0 {
            *self.0.entry(frames).or_default() += ms;
        }
    }

    pub fn speedscope(&self, name: &str) -> Result<String> {
        let mut frames: Vec<_> = self.0.keys().flatten().collect();
        frames.sort();
        frames.dedup();
        let index = |frame| frames.binary_search(&frame).unwrap_or_default();
        let profile = SampledProfile {
            name,
            unit: "milliseconds",
            start_value: 0.0,
            end_value: self.total_ms(),
            samples: self.0.keys().map(|stack| stack.iter().map(index).collect()).collect(),
            weights: self.0.values().copied().collect(),
        };
        let file = Speedscope {
            schema: "https://www.speedscope.app/file-format-schema.json",
            exporter: "xamine",
            shared: SharedFrames { frames },
            profiles: [profile],
        };
        serde_json::to_string(&file).map_err(Error::internal)
    }

    pub fn flame_page(&self, title: String, summary: Vec<String>) -> FlamePage {
        let mut boxes: Vec<FlameBox> = Vec::new();
        // The stacks are in order, so each one extends the boxes that it shares with the one before.
        let (mut open, mut start) = (Vec::<usize>::new(), 0.0);
        let total_ms = self.total_ms();
        for (stack, &ms) in &self.0 {
            let shared =
                open.iter().zip(stack).take_while(|(own, frame)| boxes[**own].frame == **frame);
            open.truncate(shared.count());
            for (depth, frame) in stack.iter().enumerate().skip(open.len()) {
                open.push(boxes.len());
                boxes.push(FlameBox { frame: frame.clone(), depth, start, width: 0.0, ms: 0.0 });
            }
            for own in &open {
                boxes[*own].ms += ms;
                boxes[*own].width += ms / total_ms;
            }
            start += ms / total_ms;
        }
        boxes.retain(|own| own.width >= SMALLEST_SHARE);
        FlamePage { title, summary, boxes }
    }

    fn total_ms(&self) -> f64 {
        self.0.values().fold(0.0, |sum, ms| sum + ms)
    }
}

impl FlamePage {
    fn depth(&self) -> usize {
        self.boxes.iter().map(|own| own.depth + 1).max().unwrap_or_default()
    }
}

impl FlameBox {
    fn description(&self) -> String {
        let CallFrame { name, file, line, .. } = &self.frame;
        let source = file.as_ref().zip(*line).map(|(file, line)| format!("  {file}:{line}"));
        format!("{:.1} ms  {name}{}", self.ms, source.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;

    fn stacks(samples: &[(Vec<String>, u32)]) -> CallStacks {
        let frame = |name: &String| CallFrame {
            name: name.clone(),
            file: Some(name.clone()),
            line: Some(1),
            is_app: true,
        };
        let mut stacks = CallStacks::default();
        samples.iter().for_each(|(names, ms)| stacks.add(names.iter().map(frame), (*ms).into()));
        stacks
    }

    proptest! {
        #[test]
        fn both_forms_keep_all_the_time(samples in vec((vec("[ab]", 1..4), 1..50u32), 1..8)) {
            let total = f64::from(samples.iter().map(|(_, ms)| ms).sum::<u32>());
            let boxes = stacks(&samples).flame_page(String::new(), Vec::new()).boxes;
            prop_assert_eq!(boxes.iter().filter(|own| own.depth == 0).map(|own| own.ms).sum::<f64>(), total);
            for inner in boxes.iter().filter(|own| own.depth > 0) {
                let holds = |outer: &FlameBox| outer.start <= inner.start && inner.start + inner.width <= outer.start + outer.width + 1e-9;
                prop_assert!(boxes.iter().any(|outer| outer.depth + 1 == inner.depth && holds(outer)));
            }
            let file: serde_json::Value = serde_json::from_str(&stacks(&samples).speedscope("").unwrap()).unwrap();
            let weights = file["profiles"][0]["weights"].as_array().unwrap();
            prop_assert_eq!(weights.iter().map(|ms| ms.as_f64().unwrap()).sum::<f64>(), total);
        }

        #[test]
        fn a_name_adds_no_markup(text in "([<>\"'&a ]|</script>|<!--){1,6}") {
            let markup = |text: &str| {
                let page = stacks(&[(vec![text.to_owned()], 5)]).flame_page(text.to_owned(), vec![text.to_owned()]);
                page.html().unwrap().matches(['<', '>', '"', '\'']).count()
            };
            prop_assert_eq!(markup(&text), markup("a"));
        }
    }
}
