import { wrongType } from './checks.js';
import type { CFunction } from './module.js';
import type { Weight } from './pressure.js';
import type { Runtime } from './runtime.js';
import type { Session } from './session.js';
import type { Releasable } from './types.js';

type Release = (wasCollected: boolean) => void;

export const collected = new FinalizationRegistry<Release>((release) => release(true));

/** Made outside the object that it is for, so that it does not keep that alive. */
export function releaser(runtime: Runtime, name: CFunction, handle: number, weight?: Weight): Release {
  const letGo = weight?.hold();
  return (wasCollected) => {
    letGo?.(wasCollected);
    runtime.dispose(name, handle);
  };
}

/** An OpenCL object of which JavaScript holds one reference. It keeps its context alive. */
export abstract class Resource implements Releasable {
  readonly #session: Session;
  readonly #handle: number;
  #release: Release | undefined;

  constructor(session: Session, handle: number, release: CFunction, weight?: Weight) {
    this.#session = session;
    this.#handle = handle;
    this.#release = releaser(session.runtime, release, handle, weight);
    collected.register(this, this.#release, this);
  }

  abstract get [Symbol.toStringTag](): string;

  get session(): Session {
    return this.#session;
  }

  get isReleased(): boolean {
    return !this.#release;
  }

  get handle(): number {
    return this.handleIn(this.#session, `the ${this[Symbol.toStringTag]}`);
  }

  /** Handles of different contexts may be equal, so the runtime could not tell them apart. */
  handleIn(session: Session, what: string): number {
    session.checkOpen();
    if (session !== this.#session) throw new TypeError(`${what} belongs to another context`);
    if (this.isReleased) throw new TypeError(`${what} has been released`);
    return this.#handle;
  }

  release(): void {
    collected.unregister(this);
    this.#release?.(false);
    this.#release = undefined;
  }

  [Symbol.dispose](): void {
    this.release();
  }
}

export function expectInstance<T>(
  what: string,
  value: unknown,
  kind: abstract new (...args: never[]) => T,
  wanted: string,
): T {
  if (value instanceof kind) return value;
  throw wrongType(what, wanted, value);
}
