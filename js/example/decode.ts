const MAX_MIB = 32;
const SAVE_AS = "Save it as CSV or JSON in UTF-8.";

/** Reads a file's text. `file.text()` would take anything for UTF-8 and garble the rest in silence. */
export async function decode(file: Blob): Promise<string> {
  if (file.size > MAX_MIB * 2 ** 20)
    throw new Error(`It is over this page's ${MAX_MIB} MiB. Use fewer runs, or eta import.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const begins = (...mark: number[]) => mark.every((byte, i) => bytes[i] === byte);
  if (begins(0x50, 0x4b, 3, 4) || begins(0xd0, 0xcf, 0x11, 0xe0))
    throw new Error(`It is a workbook or an archive. ${SAVE_AS}`);
  if (begins(0xff, 0xfe, 0, 0) || begins(0, 0, 0xfe, 0xff)) throw new Error(`It is in UTF-32. ${SAVE_AS}`);
  const encoding = begins(0xff, 0xfe) ? "UTF-16LE" : begins(0xfe, 0xff) ? "UTF-16BE" : "UTF-8";
  if (encoding === "UTF-8" && bytes.includes(0)) {
    throw new Error(`It is not text, or it is UTF-16 with no byte-order mark. ${SAVE_AS}`);
  }
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error(
      `It is not valid ${encoding}: it may be cut short, or in an encoding such as Windows-1252. ${SAVE_AS}`,
    );
  }
}
