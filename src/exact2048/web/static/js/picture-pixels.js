// Decoding a picture for the static site, whose Python has no decoder. This runs in a worker, without a document.

const MAX_PIXELS = 25_000_000; // pictures/reader.py has the same limit, and words the refusal
const SIGNATURE = /^(\x89PNG|\xff\xd8\xff|RIFF.{4}WEBP)/s;

/** A PNG, JPEG or WebP as binary PPM, upright and on white. Any other Blob comes back as it is. */
export async function asPixels(blob) {
  if (!SIGNATURE.test(letters(new Uint8Array(await blob.slice(0, 12).arrayBuffer())))) return blob;
  const [statedWidth, statedHeight] = statedSize(new DataView(await blob.arrayBuffer()));
  if (statedWidth * statedHeight > MAX_PIXELS) return new Blob([header(statedWidth, statedHeight)]);

  const bitmap = await createImageBitmap(blob, { colorSpaceConversion: "none" });
  const { width, height } = bitmap;
  const canvas = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  canvas.fillStyle = "#fff";
  canvas.fillRect(0, 0, width, height);
  canvas.drawImage(bitmap, 0, 0);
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
