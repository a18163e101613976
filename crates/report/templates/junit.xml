<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="xamine" tests="{{ total(None) }}" failures="{{ total(Some(Status::Failed)) }}">
{%- for run in runs %}
  <testsuite name="{{ self::for_xml(run.name) }}" tests="{{ run.steps.len() }}" failures="{{ run.count(Status::Failed) }}" errors="0" skipped="{{ run.count(Status::Skipped) + run.count(Status::Retried) }}" time="{{ self::seconds(run.duration_ms) }}">
  {%- for step in run.steps %}
    <testcase classname="{{ self::for_xml(run.name) }}" name="{{ self::for_xml(step.path) }}" time="{{ self::seconds(step.duration_ms) }}">
    {%- if step.status == Status::Failed %}
      <failure message="{% if let Some(first) = step.error.first() %}{{ self::for_xml(first) }}{% endif %}">{{ self::for_xml(&step.error.join("\n")) }}</failure>
    {%- else if step.status != Status::Passed %}
      <skipped message="{{ step.status }}"/>
    {%- endif %}
      <system-out>{{ self::for_xml(step.description) }}{% for line in step.output %}
{{ self::for_xml(line) }}{% endfor %}</system-out>
    </testcase>
  {%- endfor %}
  </testsuite>
{%- endfor %}
</testsuites>

