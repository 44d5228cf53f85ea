import { resolve } from 'node:path';
import wasmcl from 'wasmcl/plugin';

const options = { options: '-D STEP=1', include: [resolve('shared')] };
const headers = [
  { key: 'Cross-Origin-Opener-Policy', value: 'same-origin' },
  { key: 'Cross-Origin-Embedder-Policy', value: 'require-corp' },
];

export default {
  headers: async () => [{ source: '/:path*', headers }],
  turbopack: { rules: { '*.cl': { loaders: [{ loader: 'wasmcl/loader', options }], as: '*.js' } } },
  webpack: (config) => ({ ...config, plugins: [...config.plugins, wasmcl.webpack(options)] }),
};
