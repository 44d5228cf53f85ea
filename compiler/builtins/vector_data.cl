/* Vector loads and stores, and shuffles. A load or store is aligned as its pointer's type is. */

@ T: numbers; N: vectors; P: readable
T vloadN(uint offset, const P S *p) { return __ir(LOAD, T, p + offset * LANES); }

@ T: numbers; N: vectors; P: writable
void vstoreN(T data, uint offset, P S *p) { __ir(STORE, void, p + offset * LANES, data); }

@ T: numbers; N: 2 4 8 16; M: 2 4 8 16
T shuffle(SM x, U mask) {
  private S *lanes = (private S *)&x;
  return (T)(EACH(lanes[mask.sL & (M - 1)]));
}

T shuffle2(SM x, SM y, U mask) {
  SM both[2] = {x, y};
  private S *lanes = (private S *)both;
  return (T)(EACH(lanes[mask.sL & (2 * M - 1)]));
}
