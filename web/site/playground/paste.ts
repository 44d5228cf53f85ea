// Undoes what books, slides and forums do to a listing.

const STRING = /"(?:\\[^]|[^"\\\n])*"/g;
/** Comments and strings come first, so that what is in them stays. */
const TYPOGRAPHY = new RegExp(`//.*|/\\*[^]*?\\*/|${STRING.source}|\\P{ASCII}`, 'gu');
const PLAIN = new Map(
  Object.entries({
    '"': '“”„',
    "'": '‘’',
    '-': '−–‐‑',
    '*': '∗×',
    '^': 'ˆ',
    '~': '∼˜',
    '<=': '≤',
    '>=': '≥',
    '!=': '≠',
    '': '\u200b\ufeff\u00ad',
  }).flatMap(([plain, marks]) => [...marks].map((mark) => [mark, plain] as const)),
);
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '', '\n': '' };

/** A kernel as a host program holds it: in string literals, perhaps with their declaration. */
function unquoted(text: string): string {
  const around = text.replace(STRING, '');
  if (!/^([\w\s*:[\]]+=)?[\s\\+]*;?\s*$/.test(around) || !/kernel\b/.test(text) || /\bvoid\b/.test(around)) return text;
  const lines =
    text
      .match(STRING)
      ?.map((literal) => literal.slice(1, -1).replace(/\\([^])/g, (_, mark: string) => ESCAPES[mark] ?? mark)) ?? [];
  if (!lines.some((line) => /\bvoid\b/.test(line))) return text;
  return lines.join(lines.some((line) => line.includes('\n')) ? '' : '\n').replace(/[ \t]+$/gm, '');
}

function withoutLineNumbers(text: string): string {
  const lines = text.split('\n').filter((line) => line.trim());
  const numbers = lines.map((line) => Number(/^\s*(\d+)[.:]?(?:\s|$)/.exec(line)?.[1]));
  const isNumbered =
    numbers.length > 2 && numbers.every((number, i) => number > (numbers[i - 1] ?? -1)) && text.includes('{');
  return isNumbered ? text.replace(/^[ \t]*\d+[.:]?[ \t]?/gm, '') : text;
}

export function cleanListing(pasted: string): string {
  // The normal form takes care of ligatures, and of the many kinds of space.
  const plain = pasted
    .replace(/\r\n?/g, '\n')
    .replace(/^\s*```.*\n([^]*)```\s*$/, '$1')
    .replace(TYPOGRAPHY, (found) =>
      found.length > 2 || found < '\x80' ? found : (PLAIN.get(found) ?? found.normalize('NFKC')),
    );
  return unquoted(withoutLineNumbers(plain));
}
