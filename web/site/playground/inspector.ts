// A worker that answers each request with the generated code, as text.
import createInspector from '#inspect';
import { WasmDisassembler } from 'wasmparser/dist/esm/WasmDis.js';
import { BinaryReader } from 'wasmparser/dist/esm/WasmParser.js';

export interface Inspection {
  language: 'wasm' | 'wgsl';
  source: string;
  options: string;
  kernel: string;
}

export interface Listing {
  language: Inspection['language'];
  text: string;
}

const loading = createInspector({ locateFile: () => new URL('inspect.wasm', import.meta.url).href });

function disassemble(bytes: Uint8Array<ArrayBuffer>): string {
  const reader = new BinaryReader();
  reader.setData(bytes.buffer, 0, bytes.length);
  return new WasmDisassembler().disassemble(reader);
}

async function generate({ language, source, options, kernel }: Inspection): Promise<string> {
  const module = await loading;
  const texts = [source, options, kernel].map((text) => module.stringToNewUTF8(text)) as [number, number, number];
  module._inspect(...texts, language === 'wgsl');
  for (const text of texts) module._free(text);
  const notes = module.UTF8ToString(module._inspected_notes());
  const code = module.HEAPU8.slice(module._inspected_code(), module._inspected_code() + module._inspected_size());
  if (!code.length) return notes || 'The program has no kernel.';
  return language === 'wgsl' ? new TextDecoder().decode(code) : notes.replace(/^(?=.)/gm, ';; ') + disassemble(code);
}

onmessage = async ({ data }: MessageEvent<Inspection>) => {
  postMessage({ language: data.language, text: await generate(data).catch(String) } satisfies Listing);
};
