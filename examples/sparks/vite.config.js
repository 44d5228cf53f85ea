import wasmcl from 'wasmcl/plugin';

// These give the CPU device its threads.
const headers = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

export default { plugins: [wasmcl.vite()], server: { headers }, preview: { headers } };
