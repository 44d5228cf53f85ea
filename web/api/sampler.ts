import * as CL from '#opencl';
import { oneOf } from './checks.js';
import { Resource } from './resource.js';
import type { Session } from './session.js';
import type { Sampler, SamplerOptions } from './types.js';

const ADDRESSING_MODES: Record<Sampler['addressing'], number> = {
  none: CL.CL_ADDRESS_NONE,
  'clamp-to-edge': CL.CL_ADDRESS_CLAMP_TO_EDGE,
  clamp: CL.CL_ADDRESS_CLAMP,
  repeat: CL.CL_ADDRESS_REPEAT,
  'mirrored-repeat': CL.CL_ADDRESS_MIRRORED_REPEAT,
};

const FILTERS: Record<Sampler['filter'], number> = { nearest: CL.CL_FILTER_NEAREST, linear: CL.CL_FILTER_LINEAR };

export class SamplerObject extends Resource implements Sampler {
  readonly normalized: boolean;
  readonly addressing: Sampler['addressing'];
  readonly filter: Sampler['filter'];

  constructor(
    session: Session,
    { normalized = false, addressing = 'clamp-to-edge', filter = 'nearest' }: SamplerOptions,
  ) {
    const modes = [oneOf('addressing', addressing, ADDRESSING_MODES), oneOf('filter', filter, FILTERS)];
    super(
      session,
      session.runtime.create('clCreateSampler', session.handle, normalized ? 1 : 0, ...modes),
      'clReleaseSampler',
    );
    this.normalized = normalized;
    this.addressing = addressing;
    this.filter = filter;
  }

  get [Symbol.toStringTag](): string {
    return 'Sampler';
  }
}
