// scripts/site.ts bundles these as their text.
declare module '*.cl' {
  const source: string;
  export default source;
}

// Emscripten's JavaScript for playground/inspect.c.
declare module '#inspect' {
  export default function create(options: { locateFile(): string }): Promise<{
    HEAPU8: Uint8Array;
    stringToNewUTF8(text: string): number;
    _inspect(source: number, options: number, kernel: number, forGpu: boolean): void;
    _inspected_code(): number;
    _inspected_size(): number;
    _inspected_notes(): number;
    UTF8ToString(address: number): string;
    _free(address: number): void;
  }>;
}
