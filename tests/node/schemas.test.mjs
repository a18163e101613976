// The JSON Schemas, as an editor would apply them.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

import Ajv from "ajv";

const read = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url)));
const names = (folder) => readdirSync(new URL(folder, import.meta.url)).filter((name) => name.endsWith(".json"));
const compile = (name) => new Ajv({ strict: false, validateFormats: false }).compile(read(`../../schemas/${name}`));

test("each schema refuses an unknown key", () => {
  for (const name of names("../../schemas")) assert.equal(compile(name)({ unheardOf: 1 }), false, name);
});

test("the suite's workflows fit their schema, and a wrong action does not", () => {
  const fits = compile("workflow.schema.json");
  for (const name of names("../workflows")) assert.ok(fits(read(`../workflows/${name}`)), `${name}: ${JSON.stringify(fits.errors)}`);
  assert.ok(fits({ steps: ["click #a"] }) && !fits({ steps: [{ action: "clik" }] }));
});
