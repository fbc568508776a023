// `eta mcp`, as the official TypeScript client sees it. The client checks each reply against its tool's output schema.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client, type ClientOptions, type JsonSchemaType } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/client/validators/ajv";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { root } from "./browser.js";
import { recordedCases } from "./engine/fixtures.js";

const scratch = mkdtempSync(join(tmpdir(), "eta-mcp-"));
const binary = join(scratch, "eta");
const clock = ["--now", "2026-12-11T15:00:00Z", "--timezone", "Asia/Seoul"];
const run = { lane: "build", duration_minutes: 6, ok: true };

beforeAll(() => void execFileSync("go", ["build", "-o", binary, "./cmd/eta"], { cwd: root }));
afterAll(() => rmSync(scratch, { recursive: true }));

const newFolder = () => mkdtempSync(join(scratch, "home-"));
const environment = (home = newFolder()) => ({ HOME: home, ETA_HOME: home });

/** Starts a server in a new home. `eta` runs another process there, with the same flags. */
async function connect(flags = clock, options: ClientOptions = {}) {
  const env = environment();
  const client = new Client({ name: "test", version: "0" }, options);
  const faults: Error[] = [];
  client.onerror = (fault) => faults.push(fault);
  await client.connect(new StdioClientTransport({ command: binary, args: ["mcp", ...flags], env }));
  onTestFinished(async () => {
    await client.close();
    expect(faults).toEqual([]);
  });
  const { tools } = await client.listTools();
  const eta = (args: string[], input = "") => execFileSync(binary, [...args, ...flags], { env, input }).toString();
  return {
    client,
    tools,
    eta,
    rpc: (op: string, args: unknown) => JSON.parse(eta(["rpc"], JSON.stringify({ op, args }))),
    async call(op: string, args?: Record<string, unknown>) {
      const { content, structuredContent, isError } = await client.callTool({ name: `eta_${op}`, arguments: args });
      expect(isError, JSON.stringify(content)).toBeFalsy();
      expect(content.map((part) => part.type === "text" && JSON.parse(part.text))).toEqual([structuredContent]);
      return structuredContent;
    },
  };
}

test("the tools are the Hermes plugin's, with hints and instructions", async () => {
  const { client, tools } = await connect();
  const plugin = JSON.parse(readFileSync(join(root, "native/hermes-plugin/tools.json"), "utf8"));
  expect(tools).toHaveLength(plugin.length);
  for (const { name, description, parameters } of plugin) {
    const tool = tools.find((tool) => tool.name === name);
    expect([tool?.description, tool?.inputSchema]).toEqual([description, parameters]);
    const readOnlyHint = name !== "eta_record_run";
    expect(tool?.annotations).toMatchObject({ readOnlyHint, destructiveHint: false, openWorldHint: false });
  }
  expect(client.getInstructions()).toMatch(/eta_estimate.*in place of your own guess/);
});

test("every pinned reply fits its output schema, and a spoiled one does not", async () => {
  const { tools } = await connect();
  const replies = recordedCases()
    .filter(({ reply }) => !reply.startsWith('{"error"'))
    .map(({ name, request, reply }) => ({ name, op: JSON.parse(request).op ?? "estimate", reply: JSON.parse(reply) }));
  for (const tool of tools) {
    const check = new AjvJsonSchemaValidator().getValidator(tool.outputSchema as JsonSchemaType);
    const own = replies.filter(({ op }) => `eta_${op}` === tool.name);
    expect(own).not.toHaveLength(0);
    for (const { name, reply } of own) {
      expect(check(reply).errorMessage, name).toBeUndefined();
      for (const key of Object.keys(reply)) expect(check({ ...reply, [key]: [[]] }).valid, key).toBe(false);
      expect(check({ ...reply, added_later: 1 }).valid).toBe(true);
    }
    expect(check({}).valid).toBe(false);
  }
});

test.for([
  ["legacy", "2025-11-25"],
  ["auto", "2026-07-28"],
] as const)("every status is answered as eta rpc answers it (%s, %s)", async ([mode, protocol]) => {
  const { client, call, eta, rpc } = await connect(clock, { versionNegotiation: { mode } });
  expect(client.getNegotiatedProtocolVersion()).toBe(protocol);
  expect(await call("history")).toMatchObject({ lanes: {} });
  eta(["import", join(root, "testdata/sample-runs.csv")]);
  const work = { lane: "writer", remaining_items: 14 };
  for (const [status, args] of [
    ["ok", { ...work, deadline: "2h", curve: true }],
    ["ok", { ...work, method: "formula" }],
    ["blocked_on_person", { ...work, waiting_on: "you approve <the plan> & the café's bill" }],
    ["unbounded", { ...work, success_rate: 0 }],
    ["ok", { ...work, lane: "new" }],
    ["no_data", { kanban_assignee: "nobody" }],
    ["done", { ...work, remaining_items: 0 }],
  ] as const) {
    const reply = await call("estimate", args);
    expect(reply).toMatchObject({ status, timezone: "Asia/Seoul", as_of: "2026-12-12T00:00:00+09:00" });
    expect(reply).toEqual(rpc("estimate", args));
  }
  expect(await call("history", { recent: 3 })).toEqual(rpc("history", { recent: 3 }));
  expect(await call("record_run", { ...run, ok: false })).toMatchObject({ stats: { success_rate: 0 } });
});

test("a Hermes home's board and cron jobs are read", async () => {
  const [home, samples] = [newFolder(), join(root, "testdata/hermes")];
  mkdirSync(join(home, "cron"));
  cpSync(join(samples, "jobs.json"), join(home, "cron/jobs.json"));
  const load = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(open(sys.argv[2]).read())";
  execFileSync("python3", ["-c", load, join(home, "kanban.db"), join(samples, "kanban.sql")]);
  execFileSync("python3", ["-c", load, join(home, "cron/executions.db"), join(samples, "executions.sql")]);
  const { call } = await connect(["--hermes-home", home, "--now", "1800000000"]);
  expect(await call("estimate", { kanban_assignee: "baker" })).toMatchObject({
    key_numbers: { kanban: { remaining: 3 } },
  });
  expect(await call("estimate", { cron_job: "Proof dough" })).toMatchObject({
    key_numbers: { cron: { succeeded: 2, failed: 1 } },
  });
  await call("record_run", run);
  expect(await call("history")).toMatchObject({ lanes: { build: { runs_total: 1 } } });
});

test("arguments are read as leniently as the core reads them", async () => {
  const { call } = await connect();
  await call("record_run", { lane: "build", duration_minutes: "90s", ok: "true" });
  const loose = await call("estimate", { lane: "build", remaining_items: "14", lanes: null, running_minutes: 1 });
  expect(loose).toMatchObject({ status: "ok" });
  expect(loose).toEqual(await call("estimate", { lane: "build", remaining_items: 14, running_minutes: [1] }));
});

test("names, items and limits fit the input schemas and reach the core", async () => {
  const { call, tools, eta, rpc } = await connect(clock);
  const names = { item: "unit", tags: { event: "push", files: 12 }, batch: "8412" };
  const question = {
    lane: "build",
    items: [
      { item: "lint", running_minutes: 1 },
      { item: "unit", tags: names.tags, after: ["lint"] },
    ],
    limits: [{ used_percent: 70, resets_at: 1_797_004_800, window_minutes: 300, percent_per_run: 5 }],
    timeline: true,
  };
  const fits = (name: string, args: object) => {
    const schema = tools.find((tool) => tool.name === name)?.inputSchema;
    return new AjvJsonSchemaValidator().getValidator(schema as JsonSchemaType)(args).valid;
  };
  expect([fits("eta_record_run", { ...run, ...names }), fits("eta_estimate", question)]).toEqual([true, true]);
  expect(fits("eta_estimate", { limits: [{ used_percent: 70 }] })).toBe(false);
  await call("record_run", { ...run, ...names });
  expect(JSON.parse(eta(["export", "--json"]))).toMatchObject(names);
  const reply = await call("estimate", question);
  expect(reply).toMatchObject({ status: "ok" });
  expect(reply).toEqual(rpc("estimate", question));
});

test("a mistake is a tool result in the core's words, and the server carries on", async () => {
  const { client, call, rpc } = await connect();
  for (const [op, args] of [
    ["estimate", { lane: "build", remaining_items: -1 }],
    ["estimate", { lane: "build", remaning_items: 1 }],
    ["record_run", { lane: "build" }],
    ["history", { recent: "many" }],
  ] as const) {
    const result = await client.callTool({ name: `eta_${op}`, arguments: args });
    expect(result).toEqual({ isError: true, content: [{ type: "text", text: rpc(op, args).error }] });
  }
  await expect(client.callTool({ name: "eta_backtest" })).rejects.toThrow("unknown tool");
  expect(await call("history")).toMatchObject({ lanes: {} });
});

test("a damaged store is a tool error that names it", async () => {
  const store = join(newFolder(), "runs.db");
  writeFileSync(store, "not a database, ".repeat(100));
  const { client } = await connect(["--store", store]);
  expect(await client.callTool({ name: "eta_record_run", arguments: run })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining(store) }],
  });
});

test("no run is lost among concurrent calls, and other processes' runs are seen", async () => {
  const flags = ["--store", join(newFolder(), "runs.db")];
  const [first, second] = [await connect(flags), await connect(flags)];
  await Promise.all(
    Array.from({ length: 20 }, () => [
      first.call("record_run", run),
      second.call("record_run", run),
      first.call("estimate", { lane: "build", remaining_items: 3 }),
    ]).flat(),
  );
  expect(await first.call("history")).toMatchObject({ lanes: { build: { runs_total: 40 } } });
  first.eta(["record", "build", "6m"]);
  expect(await first.call("history")).toMatchObject({ lanes: { build: { runs_total: 41 } } });
});

const message = (method: string, params: object, id?: number) =>
  `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`;
const clientInfo = { name: "test", version: "0" };
const hello = message("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo }, 0);
const record = (id: number) => message("tools/call", { name: "eta_record_run", arguments: run }, id);

function pipe(input: string) {
  const options = { env: environment(), input, encoding: "utf8", timeout: 50_000, killSignal: "SIGKILL" } as const;
  const { status, stdout, stderr } = spawnSync(binary, ["mcp"], options);
  const lines = stdout.split("\n").slice(0, -1);
  return { status, stderr, replies: lines.map((line) => JSON.parse(line)).sort((a, b) => a.id - b.id) };
}

test("requests that were piped in are answered before it ends", () => {
  const ids = Array.from({ length: 30 }, (_, i) => i + 1);
  expect(pipe(hello + message("notifications/initialized", {}) + ids.map(record).join(""))).toMatchObject({
    status: 0,
    stderr: "",
    replies: [{ id: 0 }, ...ids.map((id) => ({ id, result: { structuredContent: { recorded: true } } }))],
  });
  expect(pipe("")).toEqual({ status: 0, stderr: "", replies: [] });
});

test("a cancelled call, a repeated ID or a subscription does not keep it alive", () => {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientInfo": clientInfo,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  for (const input of [
    hello + record(1) + message("notifications/cancelled", { requestId: 1 }),
    hello + record(1) + record(1),
    message("subscriptions/listen", { _meta, notifications: { toolsListChanged: true } }, 1),
  ]) {
    expect(pipe(input)).toMatchObject({ status: 0, stderr: "" });
  }
});

test("a line that is not JSON-RPC ends it with the reason, after the earlier answers", () => {
  expect(pipe(`${hello + record(1)}writer 14\n`)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^eta: .*one JSON-RPC message/),
    replies: [{ id: 0 }, { id: 1 }],
  });
});

test.for(["SIGINT", "SIGTERM"] as const)("%s ends it cleanly", async (signal) => {
  const child = spawn(binary, ["mcp"], { env: environment() });
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stdin.write(hello);
  await once(child.stdout, "data");
  child.kill(signal);
  expect(await once(child, "exit")).toEqual([0, null]);
});

test("a person at a terminal gets a hint, on standard error", () => {
  const atTerminal = `import os, subprocess, sys
keyboard, terminal = os.openpty()
os.write(keyboard, b"\\x04")
sys.exit(subprocess.call(sys.argv[1:], stdin=terminal))`;
  const env = { ...environment(), PATH: process.env.PATH };
  expect(spawnSync("python3", ["-c", atTerminal, binary, "mcp"], { env, encoding: "utf8" })).toMatchObject({
    status: 0,
    stdout: "",
    stderr: expect.stringContaining("for an agent to start"),
  });
});
