'use client';
import { useEffect } from 'react';
import { createContext } from 'wasmcl';
import source from '../kernels/scale.cl';
import { scalePoints } from '../points.js';
import { show } from '../saxpy.js';

export default function Page() {
  useEffect(() => {
    const assets = new URLSearchParams(location.search).get('assets') ?? undefined;
    scalePoints((options) => createContext({ ...options, assets }), source).then(show);
  }, []);
  return null;
}
