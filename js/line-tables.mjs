// Go keeps the file and line of every instruction, to print in stack traces. The module prints none: it answers a panic
// with an error. Blanking those tables makes the download smaller, and the runtime reads a missing one as "?:0".
// The layout is that of pcHeader in Go's runtime/symtab.go, and of _func in runtime/runtime2.go.

/** The magic number of the layout that Go has used since 1.20, two zeros, and the sizes of an instruction and a pointer. */
const headerStart = Buffer.from([0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8]);
const header = { functionCount: 8, pcTables: 56, functions: 64 };
const func = { spTable: 16, fileTable: 20, lineTable: 24, dataCount: 28, unit: 32, startLine: 36, dataTables: 44 };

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

/** Changes a module in place. Its data must be in one segment. */
export function blankLineTables(/** @type {Buffer} */ module) {
  const start = module.indexOf(headerStart);
  if (start < 0) throw new Error("This Go lays out line tables in a way that js/line-tables.mjs does not know.");
  const headerField = (/** @type {number} */ offset) => module.readUInt32LE(start + offset);
  const tables = module.subarray(start + headerField(header.pcTables), start + headerField(header.functions));
  const functions = module.subarray(start + headerField(header.functions));

  // Tables are shared between functions and kinds, so those to keep are copied out, and the rest left blank.
  const kept = Buffer.alloc(tables.length);
  function keep(/** @type {number} */ offset) {
    if (offset !== 0) tables.copy(kept, offset, offset, tableEnd(tables, offset));
  }
  for (let i = 0; i < headerField(header.functionCount); i++) {
    const entry = functions.subarray(functions.readUInt32LE(8 * i + 4));
    keep(entry.readUInt32LE(func.spTable));
    for (let table = 0; table < entry.readUInt32LE(func.dataCount); table++) {
      keep(entry.readUInt32LE(func.dataTables + 4 * table));
    }
    for (const field of [func.fileTable, func.lineTable, func.unit, func.startLine]) entry.writeUInt32LE(0, field);
  }
  kept.copy(tables);
}
