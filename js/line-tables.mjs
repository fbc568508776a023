// Go keeps the function, file and line of every instruction, to print in stack traces. The module prints none: it answers
// a panic with an error. Blanking those tables makes the download smaller, and the runtime reads a missing one as "?:0".
// The layout is that of pcHeader in Go's runtime/symtab.go, of _func in runtime/runtime2.go, and of
// inlinedCall in runtime/symtabinl.go.

/**
 * Go may move a field without changing the magic number, and the module would then fail only as it runs. So add a
 * release here once its layout has been compared with this file's and test/engine/build.test.ts has passed.
 */
const checkedReleases = ["go1.26"];

/** Takes a version as `go env GOVERSION` prints it. */
export function knowsLayoutOf(/** @type {string} */ goVersion) {
  return checkedReleases.includes(/^go\d+\.\d+/.exec(goVersion)?.[0] ?? "");
}

/** The magic number of the layout that Go has used since 1.20, two zeros, and the sizes of an instruction and a pointer. */
const headerStart = Buffer.from([0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8]);
const header = { functionCount: 8, names: 32, units: 40, pcTables: 56, functions: 64 };
const func = {
  name: 4,
  spTable: 16,
  fileTable: 20,
  lineTable: 24,
  dataCount: 28,
  unit: 32,
  startLine: 36,
  pointerCount: 43,
  dataTables: 44,
};
/** Of a function's data tables: where a signal may stop it, and which arguments a trace may print. WASI has no signals. */
const unusedTables = [0, 3];
/** Of the pointers after those tables, the ones from here on serve only traces. */
const firstUnusedPointer = 5;
const noPointer = 0xffffffff;
/** A function lists the calls that were inlined in it behind one pointer, and one table says which is where. */
const inlined = { table: 2, pointer: 3, size: 16, name: 4, startLine: 12 };

const unknownLayout = () => new Error("This Go lays out line tables in a way that js/line-tables.mjs does not know.");

/**
 * What the runtime needs of a name. It knows its own goroutines by the package, and two stubs of reflect by their whole
 * names. To report a method called on nil, it takes the name apart as a method's.
 */
function neededName(/** @type {string} */ name) {
  if (name === "reflect.makeFuncStub" || name === "reflect.methodValueCall") return name;
  return name.startsWith("runtime.") ? "runtime.(*T).M" : "eta.(*T).M";
}

/** A table is pairs of varints: a change of value and a length. It ends at a zero in place of any pair but the first. */
function readTable(/** @type {Buffer} */ tables, /** @type {number} */ start) {
  let end = start;
  function varint() {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = tables.readUInt8(end++);
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  }
  let value = -1;
  let highest = value;
  do {
    const zigzag = varint();
    value += (zigzag >>> 1) ^ -(zigzag & 1);
    highest = Math.max(highest, value);
    varint();
  } while (tables.readUInt8(end) !== 0);
  return { end, highest };
}

const tableField = (/** @type {number} */ table) => func.dataTables + 4 * table;
const pointerField = (/** @type {Buffer} */ entry, /** @type {number} */ pointer) =>
  tableField(entry.readUInt32LE(func.dataCount) + pointer);

/** Gives each call that was inlined in a function. Its pointers count from the start of data. */
function inlinedCalls(/** @type {Buffer} */ entry, /** @type {Buffer} */ tables, /** @type {Buffer} */ data) {
  if (entry.readUInt32LE(func.dataCount) <= inlined.table) return [];
  if (entry.readUInt8(func.pointerCount) <= inlined.pointer) return [];
  const table = entry.readUInt32LE(tableField(inlined.table));
  const list = entry.readUInt32LE(pointerField(entry, inlined.pointer));
  if (table === 0 || list === noPointer) return [];
  return Array.from({ length: readTable(tables, table).highest + 1 }, (_, i) => data.subarray(list + inlined.size * i));
}

/** Writes a section anew, with each of its pieces once. Offset 0 stands for none. */
function repacker(/** @type {Buffer} */ section) {
  const packed = Buffer.alloc(section.length);
  /** @type {Map<string, number>} */
  const offsets = new Map();
  let end = 1;
  return {
    /** Gives the piece's new offset. Each piece ends with a zero. */
    add(/** @type {string} */ piece) {
      const offset = offsets.get(piece) ?? end;
      if (offset === end) end += packed.write(piece, end, "latin1") + 1;
      offsets.set(piece, offset);
      return offset;
    },
    finish: () => packed.copy(section),
  };
}

/** Changes a module in place. Its data must be in one segment. */
export function blankLineTables(/** @type {Buffer} */ module) {
  const start = module.indexOf(headerStart);
  if (start < 0) throw unknownLayout();
  const sectionAt = (/** @type {number} */ field) => start + module.readUInt32LE(start + field);
  const names = module.subarray(sectionAt(header.names), sectionAt(header.units));
  const tables = module.subarray(sectionAt(header.pcTables), sectionAt(header.functions));
  const functions = module.subarray(sectionAt(header.functions));
  const newNames = repacker(names);
  const newTables = repacker(tables);

  const entries = Array.from({ length: module.readUInt32LE(start + header.functionCount) }, (_, i) =>
    functions.subarray(functions.readUInt32LE(8 * i + 4)),
  );

  // What the pointers point to follows the last entry, at a multiple of 8.
  const last = entries[entries.length - 1] ?? functions;
  const entriesEnd = module.length - last.length + pointerField(last, last.readUInt8(func.pointerCount));
  const data = module.subarray(start + 8 * Math.ceil((entriesEnd - start) / 8));
  const calls = entries.flatMap((entry) => inlinedCalls(entry, tables, data));
  const startsName = (/** @type {number} */ offset) => offset === 0 || names[offset - 1] === 0;
  if (!calls.every((call) => startsName(call.readUInt32LE(inlined.name)))) throw unknownLayout();
  for (const call of calls) {
    for (const field of [inlined.name, inlined.startLine]) call.writeUInt32LE(0, field);
  }

  function keepTable(/** @type {Buffer} */ entry, /** @type {number} */ field) {
    const offset = entry.readUInt32LE(field);
    if (offset === 0) return;
    entry.writeUInt32LE(newTables.add(tables.toString("latin1", offset, readTable(tables, offset).end)), field);
  }
  for (const entry of entries) {
    const nameAt = entry.readUInt32LE(func.name);
    const name = names.toString("latin1", nameAt, names.indexOf(0, nameAt));
    entry.writeUInt32LE(newNames.add(neededName(name)), func.name);
    keepTable(entry, func.spTable);
    for (let table = 0; table < entry.readUInt32LE(func.dataCount); table++) {
      if (unusedTables.includes(table)) entry.writeUInt32LE(0, tableField(table));
      else keepTable(entry, tableField(table));
    }
    for (let pointer = firstUnusedPointer; pointer < entry.readUInt8(func.pointerCount); pointer++) {
      entry.writeUInt32LE(noPointer, pointerField(entry, pointer));
    }
    for (const field of [func.fileTable, func.lineTable, func.unit, func.startLine]) entry.writeUInt32LE(0, field);
  }
  newNames.finish();
  newTables.finish();
  module.fill(0, sectionAt(header.units), sectionAt(header.pcTables)); // the names of the files
}
