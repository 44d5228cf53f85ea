// Telling apart the things that `build` takes.

/** No text starts with this byte, and every program binary does. */
const BINARY_MARK = 0x89;

/** A file's text, if it is text. The headers of SPIR-V and of other platforms' binaries hold a zero byte. */
export function decoded(bytes: Uint8Array): string | Uint8Array {
  const encoding = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.subarray(0, 2).join()];
  const isText = encoding || (bytes[0] !== BINARY_MARK && !bytes.subarray(0, 32).includes(0));
  return isText ? new TextDecoder(encoding).decode(bytes.slice()) : bytes;
}

const KERNEL_FILE = /^(?!\s*(\/\*|\/\/\s))[^\n;{}?#]*\.(cl|ocl|clbin|spv)(\?\S*)?$/i;

/** No program looks like these, unless it is a lone comment. Other files are read only from a URL object. */
export const isLocation = (text: string): boolean => KERNEL_FILE.test(text) || /^(blob|data):\S+$/.test(text);

/** Makes diagnostics name the file. */
export const named = (name: string, text: string): string => `#line 1 "${name.replace(/["\\\p{Cc}]/gu, '_')}"\n${text}`;

export function fileNameOf({ pathname }: URL): string | undefined {
  const name = pathname.startsWith('/') ? (pathname.split('/').pop() ?? '') : undefined;
  try {
    return name && decodeURIComponent(name);
  } catch {
    return name;
  }
}
