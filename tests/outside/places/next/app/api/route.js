import { createContext } from 'wasmcl';
import { saxpy } from '../../saxpy.js';

export const GET = async () => Response.json(await saxpy(createContext));
