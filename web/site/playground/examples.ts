import blur from './examples/blur.cl';
import histogram from './examples/histogram.cl';
import julia from './examples/julia.cl';
import matrixProduct from './examples/matrix-product.cl';
import overrun from './examples/overrun.cl';
import particles from './examples/particles.cl';
import printing from './examples/printf.cl';
import rays from './examples/rays.cl';
import reduction from './examples/reduction.cl';
import ripples from './examples/ripples.cl';
import vectorSum from './examples/vector-sum.cl';
import { keyOf, type Sketch } from './sketch.js';

function example(source: string, kernels: string[] = [], fields: Record<string, string> = {}): Sketch {
  const inputs = kernels.flatMap((kernel) =>
    Object.entries(fields).map(([id, text]) => [keyOf(kernel, id), text] as const),
  );
  return { source, inputs: Object.fromEntries(inputs) };
}

export const EXAMPLES = new Map(
  Object.entries({
    Ripples: example(ripples),
    'Vector sum': example(vectorSum, ['add'], { a: 'i', b: '1000 * i' }),
    Reduction: example(reduction, ['reduce'], { values: 'i', 'sums@length': 'groups' }),
    'Tiled matrix product': example(matrixProduct),
    Histogram: example(histogram, ['histogram'], {
      '@global': '16384',
      count: '64 * items',
      'values@length': 'count',
      values: '85 * (random + random + random)',
      'bins@length': '256',
      '@view': 'Plot',
    }),
    'Blurring an image': example(blur, ['blur'], { '@global': '480, 300', radius: '4', 'how@filter': 'linear' }),
    'Particles, as structs': example(particles, ['fly'], {
      '@global': '64',
      'particles.position': '0',
      'particles.velocity': '8 - i / 8, 4 + i / 8',
      'particles.bounces': '0',
      'world.gravity': '0, -9.81',
      'world.seconds': '3',
    }),
    'Julia set': example(julia),
    'Ray marching': example(rays),
    printf: example(printing, ['groups'], { '@local': '16, 16' }),
    'A bug to find': example(overrun),
  }),
);
