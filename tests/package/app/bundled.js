import { createContext } from 'wasmcl';
import { saxpy, show } from './saxpy.js';

saxpy(createContext).then(show);
