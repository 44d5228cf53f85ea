/** A page of the site. Paths are relative to the checkout. */
export interface Page {
  /** Of its .html and its .js. */
  name: string;
  title: string;
  lead: string;
  /** A file of pages/. */
  content: string;
  script: string;
  /** Files that are listed below it. */
  sources: string[];
}

export const C_PROGRAM = 'examples/c/main.c';

function demo(file: string, title: string, lead: string, name = file): Page {
  const [kernels, script] = [`web/site/demos/${file}.cl`, `web/site/demos/${file}.ts`];
  return { name, title, lead, content: 'stage', script, sources: [kernels, script] };
}

function tool(name: string, title: string, lead: string, sources: string[] = []): Page {
  return { name, title, lead, content: name, script: `web/site/${name}/${name}.ts`, sources };
}

export const PAGES: Page[] = [
  demo(
    'mandelbrot',
    'Mandelbrot',
    'An OpenCL kernel, compiled in this page just now. Drag to pan; scroll, pinch or press + to zoom.',
    'index',
  ),
  demo('n-body', 'N-body', 'Two galaxies collide, with every body pulling on every other. Drag to turn them.'),
  demo(
    'path-tracer',
    'Path tracer',
    'Each frame adds one path of light to every pixel. Drag to walk around the scene.',
  ),
  demo('fluid', 'Fluid', 'Stir with the pointer or the arrow keys. The fields stay on the device from frame to frame.'),
  demo(
    'filters',
    'Filters',
    'OpenCL images and samplers. Drop a picture or a video on the page, or use the camera: nothing leaves your machine.',
  ),
  {
    name: 'c-program',
    title: 'C program',
    lead: 'An ordinary OpenCL host program, which also builds natively, recompiled with “wasmcl cc”.',
    content: 'c-program',
    script: 'web/site/demos/c-program.ts',
    sources: [C_PROGRAM],
  },
  tool(
    'playground',
    'Playground',
    'Write or paste any OpenCL kernel. It runs as you type, on inputs made from its signature.',
  ),
  tool('benchmark', 'Benchmark', 'Four loops on your own machine, as plain JavaScript and as OpenCL kernels.', [
    'web/site/benchmark/workloads.cl',
    'web/site/benchmark/workloads.ts',
  ]),
];
