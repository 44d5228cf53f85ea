// A bundler renames the package's files, and `assets` still finds them in a plain copy.
import { createContext } from 'wasmcl';
import { saxpy, show } from './saxpy.js';

saxpy((options) => createContext({ ...options, assets: '/copy' })).then(show);
