// What the kernels have to be told about a buffer's numbers.
import { nameOf } from '../api/layouts.js';
import type { ElementType } from '../api/types.js';

export interface NumberType {
  bits: number;
  kind: 'signed' | 'unsigned' | 'clamped' | 'float';
}

export function numberTypeOf(taker: string, type: ElementType): NumberType {
  if (typeof type !== 'function') throw new TypeError(`${taker} takes a buffer of numbers, not one of ${nameOf(type)}`);
  const { name, BYTES_PER_ELEMENT } = type;
  const integer = name.includes('Clamped') ? 'clamped' : name.includes('Uint') ? 'unsigned' : 'signed';
  return { bits: 8 * BYTES_PER_ELEMENT, kind: name.startsWith('Float') ? 'float' : integer };
}

export const integerName = (bits: number, isSigned = false): string =>
  `${isSigned ? '' : 'u'}${{ 8: 'char', 16: 'short', 32: 'int' }[bits] ?? 'long'}`;

const INFINITE: Record<number, string> = { 16: '0x7c00', 32: '0x7f800000', 64: '0x7ff0000000000000' };

/** The macros for ORDER in common.h. */
export const orderMacros = ({ bits, kind }: NumberType) => ({
  T: integerName(bits),
  KEY: integerName(Math.max(bits, 32)),
  BITS: bits,
  SIGNED: Number(kind === 'signed'),
  INFINITE: kind === 'float' ? INFINITE[bits] : undefined,
});

/** The reverse of ORDER. */
export function bitsOfKey(key: bigint, { bits, kind }: NumberType): bigint {
  const sign = 1n << BigInt(bits - 1);
  if (kind === 'float') return key & sign ? key ^ sign : ~key;
  return kind === 'signed' ? key ^ sign : key;
}
