//! Writes a recording as YAML, in the short forms that a person would use.

use serde_saphyr::FlowMap;
use xamine_base::prelude::*;

use crate::{
    condition::ConditionKind,
    request::{Condition, Launch, Request, Step, Verify},
};

#[derive(Serialize)]
struct File {
    version: Option<u32>,
    launch: ShortLaunch,
    #[serde(flatten)]
    settings: Request,
    steps: Vec<ShortStep>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ShortLaunch {
    Path(Option<String>),
    Whole(Box<Launch>),
}

#[derive(Serialize)]
#[serde(untagged)]
enum ShortStep {
    Line(Option<String>),
    Whole {
        line: Option<String>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        optional: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        verify: Option<Box<ShortVerify>>,
    },
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShortVerify {
    selector: Option<String>,
    top_level_id: Option<String>,
    condition: ShortCondition,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    also: Vec<FlowMap<ShortVerify>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ShortCondition {
    Kind(ConditionKind),
    OnOneLine(FlowMap<Box<Condition>>),
    /// The library would apply a second `FlowMap` inside another to the next step.
    InsideLine(Box<Condition>),
}

pub fn text(mut request: Request) -> Result<String> {
    let launch = request.launch.take().unwrap_or_default();
    let is_path =
        launch == Launch { project_path: launch.project_path.clone(), ..Default::default() };
    let file = File {
        version: request.version.take(),
        launch: if is_path {
            ShortLaunch::Path(launch.project_path)
        } else {
            ShortLaunch::Whole(launch.into())
        },
        steps: std::mem::take(&mut request.steps).into_iter().map(short_step).collect(),
        settings: request,
    };
    serde_saphyr::to_string(&file).map_err(Error::internal)
}

fn short_step(Step { line, optional, verify, .. }: Step) -> ShortStep {
    match verify {
        None if !optional => ShortStep::Line(line),
        _ => ShortStep::Whole {
            line,
            optional,
            verify: verify.map(|verify| short_verify(verify, false).into()),
        },
    }
}

fn short_verify(verify: Verify, is_on_one_line: bool) -> ShortVerify {
    let condition = verify.condition.unwrap_or_default();
    let condition = if condition == (Condition { kind: condition.kind, ..Default::default() }) {
        ShortCondition::Kind(condition.kind)
    } else if is_on_one_line {
        ShortCondition::InsideLine(condition.into())
    } else {
        ShortCondition::OnOneLine(FlowMap(condition.into()))
    };
    ShortVerify {
        selector: verify.selector.and_then(|target| target.query),
        top_level_id: verify.top_level_id,
        condition,
        also: verify.also.into_iter().map(|other| FlowMap(short_verify(other, true))).collect(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use xamine_document::{Strictness, parse_with_recovery};

    use super::*;
    use crate::request::Target;

    proptest! {
        #[test]
        fn any_text_reads_back(text in "null|~|yes|007|1e3|0x1f|(?s:.|[ #:,\\[\\]{}'\"\n\u{85}\u{2028}-]){0,12}") {
            let check = Verify {
                selector: Some(Target::query(text.clone())),
                condition: Some(Condition { kind: ConditionKind::Text, expected: Some(text.clone()), ..Default::default() }),
                ..Default::default()
            };
            let plain = Step { line: Some(text.clone()), ..Default::default() };
            let checked = Step { verify: Some(Verify { also: vec![check.clone()], ..check }), ..plain.clone() };
            let launch = Launch { project_path: Some("app".into()), ..Default::default() };
            let yaml = super::text(Request { launch: Some(launch), steps: vec![plain, checked.clone(), checked], ..Default::default() }).unwrap();
            let read = parse_with_recovery::<Request>(yaml.as_bytes(), Path::new("a.yaml"), Strictness::Strict);
            prop_assert!(read.mistakes.is_empty(), "{}", yaml);
            prop_assert!(!yaml.contains("\n- {line"), "{}", yaml);
            let steps = read.value.unwrap().steps;
            let verify = steps[1].verify.as_ref().unwrap();
            let mut texts = vec![steps[0].line.clone(), steps[1].line.clone()];
            for check in [verify, &verify.also[0]] {
                texts.extend([check.selector.clone().unwrap().query, check.condition.clone().unwrap().expected]);
            }
            prop_assert_eq!(texts, vec![Some(text); 6], "{}", yaml);
        }
    }
}
