// Repeat on a canvas what recorder.py wrote down. No decision about the picture is made here.

const UNITS_AN_INCH = 72 * 16;
const [MOVE, LINE, QUADRATIC, CUBIC] = [1, 2, 3, 4]; // Matplotlib's path codes. Any other closes.

async function inflate(deflated) {
  const stream = new Response(deflated).body.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

const unpack = async (recording) => layerOf(await inflate(recording));

async function layerOf(bytes) {
  let at = 4;
  const take = (length) => bytes.subarray(at, (at += length));
  const calls = JSON.parse(new TextDecoder().decode(take(new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true))));
  const count = calls.reduce((sum, call) => sum + (call.path ?? 0) + (call.places ?? 0), 0);
  const codes = take(count), [a, b, c, d] = [0, 1, 2, 3].map(() => take(2 * count));
  const numbers = new Int32Array(2 * count);
  for (let i = 0; i < numbers.length; i++) {
    const step = a[i] | (b[i] << 8) | (c[i] << 16) | (d[i] << 24);
    numbers[i] = (i % count ? numbers[i - 1] : 0) + ((step >>> 1) ^ -(step & 1));
  }
  const before = at;
  await Promise.all(calls.filter((call) => call.image).map(async (call) => {
    const pixels = new Uint8ClampedArray(take(4 * call.image[0] * call.image[1]));
    call.bitmap = await createImageBitmap(new ImageData(pixels, ...call.image));
  }));
  const [x, y] = [numbers.subarray(0, count), numbers.subarray(count)];
  return { calls, codes, x, y, weight: bytes.length + numbers.byteLength + at - before };
}

function trace({ codes, x, y }, first, count) {
  const path = new Path2D();
  for (let i = first; i < first + count; i++) {
    if (codes[i] === MOVE) path.moveTo(x[i], y[i]);
    else if (codes[i] === LINE) path.lineTo(x[i], y[i]);
    else if (codes[i] === QUADRATIC) path.quadraticCurveTo(x[i], y[i], x[++i], y[i]);
    else if (codes[i] === CUBIC) path.bezierCurveTo(x[i], y[i], x[++i], y[i], x[++i], y[i]);
    else path.closePath();
  }
  return path;
}

function stretch(context, { bitmap, matrix, smooth }) {
  context.imageSmoothingEnabled = smooth;
  context.transform(...matrix);
  context.drawImage(bitmap, 0, 0, 1, 1);
}

function replayLayer(context, layer, displace) {
  let next = 0;
  for (const call of layer.calls) {
    const { fill, pen, dash, clip, places } = call;
    const path = trace(layer, next, call.path ?? 0);
    const ink = () => (fill && context.fill(path), pen && context.stroke(path));
    next += call.path ?? 0;
    context.save();
    if (clip) context.beginPath(), context.rect(...clip), context.clip();
    if (fill) context.fillStyle = fill;
    if (pen) [context.strokeStyle, context.lineWidth, context.lineCap, context.lineJoin] = pen;
    if (dash) (context.lineDashOffset = dash[0]), context.setLineDash(dash.slice(1));
    if (call.image) stretch(context, call);
    else if (places === undefined) ink();
    for (const end = next + (places ?? 0); next < end; next++) {
      const [x, y] = displace(layer.x[next], layer.y[next]);
      context.translate(x, y);
      ink();
      context.translate(-x, -y);
    }
    context.restore();
  }
}

// Paints a part of the page, given in inches, across the top of `canvas`. `displace` may move a marker.
function replay(canvas, layers, [width, height, left = 0, bottom = 0], displace = (x, y) => [x, y]) {
  const context = canvas.getContext("2d", { alpha: false }), inch = canvas.width / width, scale = inch / UNITS_AN_INCH;
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.setTransform(scale, 0, 0, -scale, -left * inch, (bottom + height) * inch);
  for (const layer of layers) replayLayer(context, layer, displace);
  context.resetTransform();
}
