import { StreamLanguage } from '@codemirror/language';
import { clike } from '@codemirror/legacy-modes/mode/clike';

const KEYWORDS =
  'break case const constant continue default do else enum extern for global goto if inline kernel local private ' +
  'read_only read_write restrict return sizeof static struct switch typedef union volatile while write_only';
const TYPE =
  /^((u?(char|short|int|long)|half|float|double)(2|3|4|8|16)?|void|bool|unsigned|signed|\w+_t|atomic_(u?int|flag|float))$/;

const setOf = (words: string): Record<string, boolean> =>
  Object.fromEntries(words.split(' ').map((word) => [word, true]));

/** OpenCL C, and so also C. */
export const openclLanguage = StreamLanguage.define(
  clike({
    name: 'opencl',
    keywords: setOf(`${KEYWORDS} __constant __global __kernel __local __private`),
    blockKeywords: setOf('case do else for if struct switch while'),
    atoms: setOf('true false NULL'),
    types: (word: string) => TYPE.test(word),
    hooks: { '#': (stream: { eatWhile(pattern: RegExp): boolean }) => (stream.eatWhile(/\w/), 'meta') },
  }),
);
