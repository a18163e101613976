// A whole task on the sample, through both generations of the official SDK, on stdio and on HTTP.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import test from "node:test";
import { fileURLToPath } from "node:url";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as HandshakeClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as HandshakeTransport, getDefaultEnvironment } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as HandshakeHttpTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const ownFolders = Object.fromEntries(Object.entries(process.env).filter(([name]) => ["XAMINE_CACHE_DIR", "XDG_CACHE_HOME"].includes(name)));
const noTelemetry = { DOTNET_CLI_TELEMETRY_OPTOUT: "1", AVALONIA_TELEMETRY_OPTOUT: "1" };
const identity = { name: "task", version: "1" };
const revisions = {
  "2025-11-25": () => {
    const client = new HandshakeClient(identity);
    return [client, { stdio: HandshakeTransport, http: HandshakeHttpTransport }, (request, options) => client.callTool(request, undefined, options)];
  },
  "2026-07-28": () => {
    const client = new Client(identity, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
    return [client, { stdio: StdioClientTransport, http: StreamableHTTPClientTransport }, (request, options) => client.callTool(request, options)];
  },
};

for (const [revision, create] of Object.entries(revisions)) for (const wire of ["stdio", "http"]) {
  test(`an order is edited and saved (${revision}, ${wire})`, async (t) => {
    assert.ok(process.env.XAMINE, "XAMINE names the binary");
    const sessions = mkdtempSync(join(tmpdir(), "xamine-"));
    const [client, transports, callTool] = create();
    const start = {
      command: process.env.XAMINE,
      args: ["mcp"],
      cwd: fileURLToPath(new URL("../..", import.meta.url)),
      // Each transport adds its own SDK's default environment.
      env: { ...ownFolders, ...noTelemetry, XAMINE_SESSION_DIR: sessions },
    };
    const env = { ...getDefaultEnvironment(), ...start.env, XAMINE_MCP_TOKEN: "sesame" };
    const server = wire === "http" ? spawn(start.command, ["mcp", "--http", "--end-with-stdin"], { ...start, env }) : null;
    t.after(async () => {
      await client.close();
      server?.stdin.end();
      if (server) await once(server, "exit");
      rmSync(sessions, { recursive: true, force: true });
    });
    if (server) {
      const [line] = await once(createInterface(server.stdout), "line");
      const requestInit = { headers: { Authorization: "Bearer sesame" } };
      await client.connect(new transports.http(new URL(line.replace("listening at ", "")), { requestInit }));
    } else {
      await client.connect(new transports.stdio(start));
    }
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
    assert.ok(progress.includes("starting the app"));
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
