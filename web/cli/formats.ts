// On x86-64 every integer that is passed to printf takes eight bytes, so `%d` prints a size_t and `%ld` an int. In wasm
// an int takes four, and such a call reads its later arguments from the wrong places. So they are converted, in LLVM's text.

const WARNING = /format specifies type|field (width|precision) should have type/;
const TEXT = /^(@[\w.]+) = .*\bconstant \[\d+ x i8\] c"(.*)\\00"/gm;
/** The head, the types of the fixed parameters, the arguments, and what follows them. */
const CALL = /^(.*\b(?:call|invoke) .*?\(([^()]*), \.\.\.\) @\w*printf\w*\()(.*)(\)(?: #\d+)?(?:, !.*)?)$/gm;
const CONVERSION = /%([-+ #'\d.*$]*)([hljztqL]*)([^])/g;
const SCALAR = /^(i32|i64|ptr) (?:.* )?(\S*[^)\s])$/;

export const warnsOfFormats = (messages: string): boolean => WARNING.test(messages);
export const hidesFormatWarnings = (flags: string[]): boolean =>
  flags.some((flag) => /^(-w|--no-warnings|-Wno-(format|everything|all|most)|-Wformat=0)$/.test(flag));

/** What printf reads for each argument: a type of LLVM's, which is empty unless it is an integer, and its sign. */
function slotsOf(format: string): { type: string; isSigned: boolean }[] {
  return [...format.matchAll(CONVERSION)].flatMap(([, options = '', length = '', letter = '']) => {
    const stars = [...options.matchAll(/\*/g)].map(() => ({ type: 'i32', isSigned: true }));
    const isLong = letter === 'p' || (letter !== 'c' && /[^h]/.test(length));
    const type = /[diouxXcp]/.test(letter) ? (isLong ? 'i64' : 'i32') : '';
    return /[%m]/.test(letter) ? stars : [...stars, { type, isSigned: /[di]/.test(letter) }];
  });
}

function splitArguments(list: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of list) {
    depth += Number('([{<'.includes(character)) - Number(')]}>'.includes(character));
    if (!depth && character === ',') parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim());
}

/** Gives the integers in calls with a literal format the sizes that it reads. */
export function withFormatsMended(module: string): string {
  const texts = new Map([...module.matchAll(TEXT)].map(([, name, text]) => [name, text]));
  let count = 0;
  return module.replace(CALL, (call, head: string, fixed: string, list: string, tail: string) => {
    const args = splitArguments(list);
    const first = fixed.split(',').length;
    const format = texts.get(args[first - 1]?.split(' ').at(-1));
    // Numbered arguments may come in any order.
    if (!format || /%\d+\$/.test(format)) return call;
    let conversions = '';
    slotsOf(format).forEach(({ type, isSigned }, index) => {
      const [, given, value] = SCALAR.exec(args[first + index] ?? '') ?? [];
      if (!type || !given || (given === 'i32') === (type === 'i32')) return;
      const operation = given === 'ptr' ? 'ptrtoint' : given === 'i64' ? 'trunc' : isSigned ? 'sext' : 'zext';
      const name = `%wasmcl.argument.${count++}`;
      conversions += `  ${name} = ${operation} ${given} ${value} to ${type}\n`;
      args[first + index] = `${type} ${name}`;
    });
    return conversions ? `${conversions}${head}${args.join(', ')}${tail}` : call;
  });
}
