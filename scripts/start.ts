// `npm start`, once the build is done.
import { inPackage } from '../web/cli/paths.js';
import { main } from '../web/cli/process.js';
import { serveAndPrintUrl } from '../web/cli/serve.js';

await main(() => serveAndPrintUrl(inPackage('build/site')));
