// Go keeps the function, file and line of every instruction, to print in stack traces. The module prints none: it answers
// a panic with an error. Blanking those tables makes the download smaller, and the runtime reads a missing one as "?:0".
// The layout is that of pcHeader in Go's runtime/symtab.go, and of _func in runtime/runtime2.go.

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

/**
 * What the runtime needs of a name. It knows its own goroutines by the package, and two stubs of reflect by their whole
 * names. To report a method called on nil, it takes the name apart as a method's.
 */
function neededName(/** @type {string} */ name) {
  if (name === "reflect.makeFuncStub" || name === "reflect.methodValueCall") return name;
  return name.startsWith("runtime.") ? "runtime.(*T).M" : "eta.(*T).M";
}

/** A table is pairs of varints, and ends at a zero in place of any pair but the first. */
function tableEnd(/** @type {Buffer} */ tables, /** @type {number} */ start) {
  let at = start;
  function skipVarint() {
    while (tables.readUInt8(at) >= 0x80) at++;
    at++;
  }
  do {
    skipVarint();
    skipVarint();
  } while (tables.readUInt8(at) !== 0);
  return at;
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
  if (start < 0) throw new Error("This Go lays out line tables in a way that js/line-tables.mjs does not know.");
  const sectionAt = (/** @type {number} */ field) => start + module.readUInt32LE(start + field);
  const names = module.subarray(sectionAt(header.names), sectionAt(header.units));
  const tables = module.subarray(sectionAt(header.pcTables), sectionAt(header.functions));
  const functions = module.subarray(sectionAt(header.functions));
  const newNames = repacker(names);
  const newTables = repacker(tables);

  function keepTable(/** @type {Buffer} */ entry, /** @type {number} */ field) {
    const offset = entry.readUInt32LE(field);
    if (offset === 0) return;
    entry.writeUInt32LE(newTables.add(tables.toString("latin1", offset, tableEnd(tables, offset))), field);
  }
  for (let i = 0; i < module.readUInt32LE(start + header.functionCount); i++) {
    const entry = functions.subarray(functions.readUInt32LE(8 * i + 4));
    const nameAt = entry.readUInt32LE(func.name);
    const name = names.toString("latin1", nameAt, names.indexOf(0, nameAt));
    entry.writeUInt32LE(newNames.add(neededName(name)), func.name);
    keepTable(entry, func.spTable);
    const tableCount = entry.readUInt32LE(func.dataCount);
    for (let table = 0; table < tableCount; table++) {
      const field = func.dataTables + 4 * table;
      if (unusedTables.includes(table)) entry.writeUInt32LE(0, field);
      else keepTable(entry, field);
    }
    for (let pointer = firstUnusedPointer; pointer < entry.readUInt8(func.pointerCount); pointer++) {
      entry.writeUInt32LE(noPointer, func.dataTables + 4 * (tableCount + pointer));
    }
    for (const field of [func.fileTable, func.lineTable, func.unit, func.startLine]) entry.writeUInt32LE(0, field);
  }
  newNames.finish();
  newTables.finish();
  module.fill(0, sectionAt(header.units), sectionAt(header.pcTables)); // the names of the files
}
