// The garbage collector sees a buffer as a few bytes, and would let gigabytes of dropped ones pile up.

const MIB = 2 ** 20;
const LEAST_STEP = 32 * MIB;
/** Above what any engine lets its ArrayBuffers grow by between two collections of a small heap. */
const BALLAST_BYTES = 256 * MIB;
const MOST_BALLASTS = 4;

let ballasts = 0;
/** As a target here, an ArrayBuffer outlives the minor collections, which would not free ours either. */
const afloat = new FinalizationRegistry(() => ballasts--);

/** Engines do weigh ArrayBuffers, and one that is never touched takes only addresses. */
function provokeCollection(): void {
  if (ballasts >= MOST_BALLASTS) return;
  try {
    afloat.register(new ArrayBuffer(BALLAST_BYTES), undefined);
    ballasts++;
  } catch {
    // An engine collects before it refuses.
  }
}

/** Counts the bytes that objects hold outside the collector's sight, and asks for a collection when they have grown. */
export class Pressure {
  #held = 0;
  /** What was held at the last request, less what has been collected. Explicit releases cause no requests. */
  #mark = 0;

  constructor(private readonly ceiling: number) {}

  add(bytes: number): void {
    this.#held += bytes;
    const step = Math.min(Math.max(LEAST_STEP, this.#mark / 2), (this.ceiling - this.#mark) / 8);
    if (this.#held - this.#mark <= step) return;
    this.#mark = this.#held;
    provokeCollection();
  }

  remove(bytes: number, wasCollected: boolean): void {
    this.#held -= bytes;
    if (wasCollected) this.#mark = Math.min(this.#mark, this.#held);
  }
}

/** The bytes of one allocation, which count for as long as one of its objects lives. */
export class Weight {
  #holders = 0;

  constructor(
    private readonly pressure: Pressure,
    private readonly bytes: number,
  ) {}

  /** Returns the function that lets go. */
  hold(): (wasCollected: boolean) => void {
    if (!this.#holders++) this.pressure.add(this.bytes);
    return (wasCollected) => {
      if (!--this.#holders) this.pressure.remove(this.bytes, wasCollected);
    };
  }
}
