// A whole task on the sample, through both generations of the official SDK.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as HandshakeClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as HandshakeTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const identity = { name: "task", version: "1" };
const revisions = {
  "2025-11-25": () => {
    const client = new HandshakeClient(identity);
    return [client, HandshakeTransport, (request, options) => client.callTool(request, undefined, options)];
  },
  "2026-07-28": () => {
    const client = new Client(identity, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
    return [client, StdioClientTransport, (request, options) => client.callTool(request, options)];
  },
};

for (const [revision, create] of Object.entries(revisions)) {
  test(`an order is edited and saved (${revision})`, async (t) => {
    assert.ok(process.env.XAMINE, "XAMINE names the binary");
    const sessions = mkdtempSync(join(tmpdir(), "xamine-"));
    const [client, Transport, callTool] = create();
    t.after(async () => {
      await client.close();
      rmSync(sessions, { recursive: true, force: true });
    });
    await client.connect(new Transport({
      command: process.env.XAMINE,
      args: ["mcp"],
      cwd: fileURLToPath(new URL("../..", import.meta.url)),
      env: { ...process.env, XAMINE_SESSION_DIR: sessions },
    }));
    const progress = [];
    const call = async (name, args) => {
      const result = await callTool({ name, arguments: args }, { timeout: 600_000, onprogress: ({ message }) => progress.push(message) });
      assert.equal(result.isError, false, result.content[0].text);
      return result.content;
    };
    const text = async (name, args) => (await call(name, args))[0].text;

    const { tools } = await client.listTools();
    assert.ok(["launch", "snapshot", "act", "command"].every((name) => tools.some((tool) => tool.name === name)));
    t.diagnostic(`tools/list: ${tools.length} tools, ${JSON.stringify(tools).length} bytes`);

    const outline = await text("launch", { path: "samples/Orders.Avalonia" });
    t.diagnostic(`launch: ${Buffer.byteLength(outline)} bytes`);
    assert.ok(progress.includes("building Orders.Avalonia"));
    const save = outline.match(/Button #save "Save" (e\d+) disabled/)[1];
    const lines = ["select #orders 9003", "fill #customer 'Pier 7'", "select #status Shipped", `click ${save}`];
    assert.match(await text("act", { lines, timeout: 60 }), /"Saved order 9003"/);
    assert.match(await text("snapshot", { target: "#orders", rows: "8002" }), /9003 +Desk +Pier 7/);
    assert.match(await text("problems", {}), /Did you mean 'Total'\?/);

    const image = (await call("screenshot", { scale: 2 })).find((block) => block.type === "image");
    assert.equal(Buffer.from(image.data, "base64").readUInt32BE(16), 1568);
    assert.match(await text("command", { line: "windows" }), /"Orders"/);
    assert.match(await text("close", {}), /ended its app/);
  });
}
