// With no bundler. ?from= is the package's URL, and ?worker moves the work to a Web Worker.
import { saxpy, show } from './saxpy.js';

const query = new URLSearchParams(location.search);
const run = async () =>
  saxpy((await import(query.get('from') ?? './node_modules/wasmcl/dist/wasmcl.js')).createContext);
const finish = (report) =>
  query.has('post') ? fetch(query.get('post'), { method: 'POST', body: JSON.stringify(report) }) : show(report);

if (typeof document === 'undefined') postMessage(await run());
else if (query.has('worker'))
  new Worker(`plain.js?${query}`, { type: 'module' }).onmessage = ({ data }) => finish(data);
else finish(await run());
