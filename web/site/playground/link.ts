// A sketch in the fragment of a URL, which no server sees: deflated, then in URL-safe base 64.
import { parseSketch, type Sketch } from './sketch.js';

/** Format 1 holds the source alone, and format 2 a sketch's JSON. Every later release has to open both. */
const FORMATS = new Map<string, (text: string) => Sketch>([
  ['#code=', (source) => ({ source, inputs: {} })],
  ['#sketch=', parseSketch],
]);
const MAX_BYTES = 1 << 20;

export async function fragmentFor(sketch: Sketch): Promise<string> {
  const json = new Blob([JSON.stringify(sketch)]);
  if (json.size > MAX_BYTES) throw new Error('The kernel and its inputs are larger than 1 MiB, too large for a link.');
  const bytes = new Uint8Array(
    await new Response(json.stream().pipeThrough(new CompressionStream('deflate'))).arrayBuffer(),
  );
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return `#sketch=${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

export async function sketchIn(fragment: string): Promise<Sketch | undefined> {
  const prefix = fragment.slice(0, fragment.indexOf('=') + 1);
  const parse = FORMATS.get(prefix);
  if (!parse) return undefined;
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      if ((size += chunk.length) > MAX_BYTES) throw new RangeError();
      output.enqueue(chunk);
    },
  });
  try {
    const binary = atob(fragment.slice(prefix.length).replaceAll('-', '+').replaceAll('_', '/'));
    const deflated = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]).stream();
    return parse(
      await new Response(deflated.pipeThrough(new DecompressionStream('deflate')).pipeThrough(limit)).text(),
    );
  } catch {
    throw new Error(
      `The kernel in this link ${size > MAX_BYTES ? 'is larger than 1 MiB' : 'is damaged or cut short'}.`,
    );
  }
}
