// What the page and a device's worker say to each other.
import type { DeviceType, Layout, LineProfile } from 'wasmcl';
import type { Signature } from '../inputs/signature.js';
import type { Clock, Grid } from '../inputs/values.js';

export interface Build {
  source: string;
  options: string;
  check: boolean;
  profile: boolean;
}

export interface Job extends Build {
  kernel: string;
  /** By field. */
  texts: Record<string, string>;
  clock: Clock;
}

export interface Built {
  kernels: Signature[];
  log: string;
  time: number;
}

/** A buffer or an image. */
export interface Memory {
  name: string;
  layout: Layout;
  grid: Grid | undefined;
  before: Uint8Array;
  after: Uint8Array;
  /** The elements from here on are as they were. */
  changedEnd: number;
}

export interface Outcome {
  device: DeviceType;
  deviceName: string;
  memories: Memory[];
  /** Of the kernel, in milliseconds. */
  time: number;
  printed: string;
  /** The device's own build log. */
  log: string;
  profile: LineProfile[];
}

export interface Calls {
  build(build: Build): Promise<Built>;
  /** Makes the arguments, and runs the kernel. */
  start(job: Job): Promise<Outcome>;
  /** Runs it again, on the memory as it is now. */
  step(clock: Clock): Promise<Outcome>;
  /** Gives the results of one run, and the best time of several. */
  measure(job: Job): Promise<Outcome>;
}

export type Request = { [Name in keyof Calls]: { call: Name; argument: Parameters<Calls[Name]>[0] } }[keyof Calls];

export interface Problem {
  stage: 'device' | 'build' | 'input' | 'run';
  message: string;
  /** The input that is at fault. */
  field?: string;
}

export type Reply = { result: unknown } | { problem: Problem };
