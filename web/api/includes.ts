// Reads the files that a source includes. The compiler cannot wait for a download, so they are gathered beforehand.
import { decoded } from './source.js';

const DIRECTIVE = /(?:^[ \t]*#[ \t]*include(?:_next)?|__has_include[ \t]*\()[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>)/gm;
const COMMENT_OR_STRING = /("(?:\\.|[^"\\\n])*")|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
const FOLDER_OPTION = /(?:^|\s)-I\s*(?:"([^"]*)"|'([^']*)'|(\S+))/g;
const NOT_FOUND = /^(.*):\d+:\d+: .*error: '(.*)' file not found$/m;

/** Ends the search on a server that answers every path. */
const MOST_FILES = 4096;

/** As the preprocessor compares paths: without "." and "folder/..". */
function plainPath(path: string): string {
  const steps: string[] = [];
  for (const step of path.split(/[/\\]/)) {
    if (step === '..' && steps.length && steps.at(-1) !== '..') steps.pop();
    else if (step && step !== '.') steps.push(step);
  }
  return (path.startsWith('/') ? '/' : '') + steps.join('/');
}

/** Paths start from the folder of the main file, and stay on its server. */
export class Includes {
  /** The text of each file that was found. */
  readonly headers = Object.create(null) as Record<string, string>;
  readonly #asked = new Map<string, Promise<boolean>>();
  readonly #unscanned: [path: string, text: string][] = [];
  readonly #folders: string[];

  constructor(
    private readonly main: URL,
    private readonly read: (url: URL) => Promise<Uint8Array>,
    options: string,
    given: [string, string][] = [],
  ) {
    this.#folders = Array.from(options.matchAll(FOLDER_OPTION), (match) => match.slice(1).join(''));
    for (const [name, text] of given)
      this.#asked.set(plainPath(name), Promise.resolve(this.#keep(plainPath(name), text)));
  }

  #keep(path: string, text: string): true {
    this.headers[path] = text;
    this.#unscanned.push([path, text]);
    return true;
  }

  /** A file that cannot be read is left for the compiler to miss, as its #include may be switched off. */
  async #load(path: string): Promise<boolean> {
    try {
      const text = decoded(await this.read(new URL(path.split('/').map(encodeURIComponent).join('/'), this.main)));
      // Many servers answer an unknown path with their front page.
      return typeof text === 'string' && !/^\s*</.test(text) && this.#keep(path, text);
    } catch {
      return false;
    }
  }

  async #find(name: string, ownFolders: string[]): Promise<void> {
    for (const folder of name.startsWith('/') ? [''] : [...ownFolders, ...this.#folders]) {
      const path = plainPath(folder ? `${folder}/${name}` : name);
      if (!this.#asked.has(path) && this.#asked.size < MOST_FILES) this.#asked.set(path, this.#load(path));
      if (await this.#asked.get(path)) return;
    }
  }

  async #scanAll(): Promise<void> {
    while (this.#unscanned.length) {
      const searches = this.#unscanned.splice(0).flatMap(([path, text]) => {
        const code = text.replace(/\\\r?\n/g, '').replace(COMMENT_OR_STRING, (_, string?: string) => string ?? ' ');
        return Array.from(code.matchAll(DIRECTIVE), ([, quoted, angled]) =>
          this.#find(quoted ?? angled ?? '', quoted ? [`${path}/..`, ''] : []),
        );
      });
      await Promise.all(searches);
    }
  }

  /** Calls `build` with `headers` filled in; again if the compiler misses a file whose name a macro gives. */
  async build<T>(text: string, build: () => Promise<T>): Promise<T> {
    this.#unscanned.push(['main', text]);
    for (;;) {
      await this.#scanAll();
      try {
        return await build();
      } catch (error) {
        const [, includer, name] = NOT_FOUND.exec((error as { log?: string }).log ?? '') ?? [];
        if (name) await this.#find(name, [`${includer}/..`, '']);
        if (!this.#unscanned.length) throw error;
      }
    }
  }
}
