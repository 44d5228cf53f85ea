import type { KernelParameter, Layout } from 'wasmcl';
import { vectorOf } from './elements.js';

export interface Parameter extends KernelParameter {
  layout: Layout;
}

export interface Signature {
  name: string;
  parameters: Parameter[];
}

/** A void pointer's elements are bytes. */
export const describeParameter = (parameter: KernelParameter): Parameter => ({
  ...parameter,
  layout: parameter.layout ?? vectorOf('uchar'),
});

/** The names of an image type's sizes. */
export function sizesOfImage(type: string): ('width' | 'height' | 'depth' | 'layers')[] {
  const sizes = (['width', 'height', 'depth'] as const).slice(0, Number(/\d/.exec(type)));
  return type.includes('array') ? [...sizes, 'layers'] : sizes;
}

/** The types of image channel on offer, and the scalar that each is stored as. */
export const CHANNEL_SCALARS = {
  unorm8: 'uchar',
  uint8: 'uchar',
  uint32: 'uint',
  sint32: 'int',
  float16: 'half',
  float32: 'float',
};
