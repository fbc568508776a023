import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "./browser.js";

const dist = join(root, "js/dist");
const list = join(root, "testdata/released/js.txt");
const read = (file: string) => readFileSync(join(dist, file), "utf8");

/** The lines of each built declaration, by its name. */
function declarations(): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const file of readdirSync(dist, { recursive: true, encoding: "utf8" })) {
    if (!file.endsWith(".d.ts")) continue;
    // Comments and destructured parameters may change freely.
    const text = read(file).replace(/\/\*\*.*?\*\/|(?<=\()\{.*?\}/gs, "");
    for (const block of text.split(/^(?=export|declare|import|type|interface)/m)) {
      const name = block.match(/^(?:export |declare )*(?:function|class|const|interface|type) (\w+)/)?.[1];
      // Members of the types made from Go are in go.txt.
      const lines = file === "types.d.ts" ? [] : (block.match(/\w.*/g) ?? []);
      if (name) found.set(name, [...(found.get(name) ?? []), ...lines]);
    }
  }
  return found;
}

function features(): string[] {
  const declared = declarations();
  const { exports } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  return Object.entries<{ types?: string }>(exports).flatMap(([entry, { types }]) => {
    const text = types ? readFileSync(join(root, types), "utf8") : "";
    const listed = [...text.matchAll(/^export (?:type )?\{(.*?)\}/gm)].flatMap(
      ([, names]) => names?.match(/\w+/g) ?? [],
    );
    const own = `${text}${text.includes("* from") ? read("types.d.ts") : ""}`;
    const names = [...listed, ...(own.match(/(?<=^export (?:declare class|interface|type) )\w+/gm) ?? [])];
    const members = (name: string) =>
      ["", ...(declared.get(name) ?? [])].map((line) => `${entry} ${name} ${line}`.trim());
    return [entry, ...names.filter((name) => name !== "type").flatMap(members)];
  });
}

test("every released export is as it was, and every new one is on the list", () => {
  const styling = ["element/theme.js", "element/chip.js", "element/tooltip.js"].map(read).join();
  const current = [...features(), ...(styling.match(/--eta-[a-z-]+/g) ?? [])];
  const promised = readFileSync(list, "utf8").split(/\r?\n/).filter(Boolean);
  const missing = (from: string[], wanted: string[]) => wanted.filter((feature) => !from.includes(feature));
  expect(missing(current, promised), "gone or changed, which breaks programs").toEqual([]);
  if (process.env.UPDATE) writeFileSync(list, `${[...new Set(current)].sort().join("\n")}\n`);
  else expect(missing(promised, current), "new; hide it, or promise it with UPDATE=1 npm test surface").toEqual([]);
});
