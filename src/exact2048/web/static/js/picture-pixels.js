// Decoding a picture for the static site, whose Python has no decoder. This runs in a worker, without a document.

const MAX_PIXELS = 25_000_000; // pictures/reader.py has the same limit, and words the refusal
const CANVAS_PIXELS = 16_777_216; // the most that Safari's canvas holds
const SIGNATURE = /^(\x89PNG|\xff\xd8\xff|RIFF.{4}WEBP)/s;
/** For each EXIF orientation from 2 on, the matrix that makes a picture upright, about its middle. */
const TURNS = [[-1, 0, 0, 1], [-1, 0, 0, -1], [1, 0, 0, -1], [0, 1, 1, 0], [0, 1, -1, 0], [0, -1, -1, 0], [0, -1, 1, 0]];

/** A PNG, JPEG or WebP as binary PPM, upright and on white. Any other Blob comes back as it is. */
export async function asPixels(blob) {
  if (!SIGNATURE.test(letters(new Uint8Array(await blob.slice(0, 12).arrayBuffer())))) return blob;
  const view = new DataView(await blob.arrayBuffer());
  const [statedWidth, statedHeight] = statedSize(view);
  if (statedWidth * statedHeight > MAX_PIXELS) return new Blob([header(statedWidth, statedHeight)]);

  const turn = TURNS[takeWebpOrientation(view) - 2] ?? [1, 0, 0, 1];
  const bitmap = await createImageBitmap(new Blob([view]), { colorSpaceConversion: "none" });
  const scale = Math.min(1, Math.sqrt(CANVAS_PIXELS / (bitmap.width * bitmap.height)));
  const [across, down] = [bitmap.width, bitmap.height].map((side) => Math.floor(side * scale));
  const [width, height] = turn[0] ? [across, down] : [down, across];
  const canvas = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  canvas.fillStyle = "#fff";
  canvas.fillRect(0, 0, width, height);
  canvas.setTransform(...turn, width / 2, height / 2);
  canvas.drawImage(bitmap, -across / 2, -down / 2, across, down);
  bitmap.close();
  const { data } = canvas.getImageData(0, 0, width, height);
  let to = 0;
  for (let from = 0; from < data.length; from++) if (from % 4 < 3) data[to++] = data[from];
  return new Blob([header(width, height), data.subarray(0, to)]);
}

const header = (width, height) => `P6\n${width} ${height}\n255\n`;

const letters = (bytes) => String.fromCharCode(...bytes);

/** The width and height in a picture's header. A worker has no other way to learn them without decoding it. */
function statedSize(view) {
  if (view.getUint8(0) === 0x89) return [view.getUint32(16), view.getUint32(20)];
  if (view.getUint8(0) === 0xff) {
    let at = 2;
    const startsFrame = (marker) => marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);
    while (!startsFrame(view.getUint8(at + 1))) at += view.getUint8(at + 1) === 0xff ? 1 : 2 + view.getUint16(at + 2);
    return [view.getUint16(at + 7), view.getUint16(at + 5)];
  }
  const bits = (at, shift, count) => (view.getUint32(at, true) >>> shift) & (2 ** count - 1);
  const kind = letters(new Uint8Array(view.buffer, 12, 4));
  if (kind === "VP8X") return [bits(24, 0, 24) + 1, bits(26, 8, 24) + 1];
  return kind === "VP8L" ? [bits(21, 0, 14) + 1, bits(21, 14, 14) + 1] : [bits(26, 0, 14), bits(26, 16, 14)];
}

/** A WebP's EXIF orientation, which is then wiped from its bytes: some browsers would follow it, and others not. */
function takeWebpOrientation(view) {
  const word = (at) => letters(new Uint8Array(view.buffer.slice(at, at + 4)));
  try {
    let at = 12;
    while (word(at) !== "EXIF" && word(0) === "RIFF") at += 8 + 2 * Math.ceil(view.getUint32(at + 4, true) / 2);
    if (word(at) !== "EXIF") return 1;
    const tiff = at + (word(at + 8) === "Exif" ? 14 : 8);
    const little = view.getUint8(tiff) === 0x49;
    const tags = tiff + view.getUint32(tiff + 4, little);
    for (let tag = tags + 2; tag < tags + 12 * view.getUint16(tags, little); tag += 12) {
      if (view.getUint16(tag, little) !== 0x0112) continue;
      const orientation = view.getUint16(tag + 8, little);
      view.setUint16(tag + 8, 1, little);
      return orientation;
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error; // the file ended first
  }
  return 1;
}
