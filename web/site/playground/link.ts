// A kernel in the fragment of a URL, which no server sees: deflated, then in URL-safe base 64.
const PREFIX = '#code=';
const MAX_SOURCE_BYTES = 1 << 20;

export async function fragmentFor(source: string): Promise<string> {
  const deflated = new Blob([source]).stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return PREFIX + base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

export async function sourceIn(fragment: string): Promise<string | undefined> {
  if (!fragment.startsWith(PREFIX)) return undefined;
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      if ((size += chunk.length) > MAX_SOURCE_BYTES) throw new RangeError();
      output.enqueue(chunk);
    },
  });
  try {
    const binary = atob(fragment.slice(PREFIX.length).replaceAll('-', '+').replaceAll('_', '/'));
    const deflated = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]).stream();
    return await new Response(deflated.pipeThrough(new DecompressionStream('deflate')).pipeThrough(limit)).text();
  } catch {
    throw new Error(
      `The kernel in this link ${size > MAX_SOURCE_BYTES ? 'is larger than 1 MiB' : 'is damaged or cut short'}.`,
    );
  }
}
