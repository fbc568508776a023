// Go's linker cuts a module's data at every run of zeros, into some 80,000 segments. Their offsets compress worse than
// the zeros do, and a runtime visits each one at start-up. Joining them leaves the initial memory the same.

const dataSection = 11;
const [i32Const, end] = [0x41, 0x0b];

/** LEB128 padded to five bytes, which reads the same signed or unsigned. */
const number = (/** @type {number} */ value) =>
  Buffer.from([0, 7, 14, 21, 28].map((shift) => ((value >> shift) & 0x7f) | (shift < 28 ? 0x80 : 0)));

/** @type {(module: Buffer) => Buffer} */
export function joinDataSegments(module) {
  let at = 8;
  function read() {
    for (let value = 0, shift = 0; ; shift += 7) {
      const byte = module.readUInt8(at++);
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  }
  function expect(/** @type {number} */ wanted) {
    if (read() !== wanted)
      throw new Error("This Go lays out data segments in a way that js/data-section.mjs does not know.");
  }

  while (read() !== dataSection) at = read() + at;
  const before = module.subarray(0, at);
  read();
  const segments = Array.from({ length: read() }, () => {
    expect(0);
    expect(i32Const);
    const offset = read();
    expect(end);
    const size = read();
    at += size;
    return { offset, bytes: module.subarray(at - size, at) };
  });
  const image = Buffer.alloc(segments.reduce((size, { offset, bytes }) => Math.max(size, offset + bytes.length), 0));
  for (const { offset, bytes } of segments) bytes.copy(image, offset);
  const section = Buffer.concat([Buffer.from([1, 0, i32Const, 0, end]), number(image.length), image]);
  return Buffer.concat([before, number(section.length), section, module.subarray(at)]);
}
