import { createContext } from 'wasmcl';
import source from './kernels/scale.cl';
import { scalePoints } from './points.js';
import { show } from './saxpy.js';

scalePoints(createContext, source).then(show);
