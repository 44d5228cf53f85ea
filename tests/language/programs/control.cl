#include "check.h"

int classify(int n) {
  int trail = 0;
  switch (n) {
    int skipped;
  case 1: trail = trail * 10 + 1;
  case 2:
  case 3:
    skipped = 2;
    trail = trail * 10 + skipped;
    break;
  default: trail = 9;
  case -4: {
    trail = trail * 10 + 4;
    if (n < 0) break;
  }
  case 10 ... 20: return trail * 10 + 5;
  case 7:;
  }
  return trail;
}

#define TEN(base, F) F(base##0) F(base##1) F(base##2) F(base##3) F(base##4) F(base##5) F(base##6) F(base##7) F(base##8) F(base##9)
#define SIGNED_CASE(n) case (n - 25) * 1000000000L: return n;
#define FALLING_CASE(n) case n * 100000000u: count++;

int search(long key) {
  switch (key) { TEN(1, SIGNED_CASE) TEN(2, SIGNED_CASE) TEN(3, SIGNED_CASE) }
  return -1;
}

int fall(uint key) {
  int count = 0;
  switch (key) { TEN(1, FALLING_CASE) TEN(2, FALLING_CASE) }
  return count;
}

TEST(switches) {
  CHECK(classify(V(1)) == 12 && classify(V(3)) == 2 && classify(V(-4)) == 4 && classify(V(7)) == 0);
  CHECK(classify(V(9)) == 945 && classify(V(10)) == 5 && classify(V(20)) == 5 && classify(V(21)) == 945);
  for (int n = 10; n < 40 * one; n++) CHECK(search((n - 25) * 1000000000L) == n && search(n) == -1);
  for (uint n = 10; n < 32 * one; n++) CHECK(fall(n * 100000000u) == (n < 30 ? 30 - n : 0));
  int total = 0;
  for (int i = 0; i < V(5); i++) {
    switch (i) {
    case 1: continue;
    case 2:
      switch (total) default: total += 100;
      break;
    }
    total++;
  }
  CHECK(total == 104);
  switch (V((char)-1)) {
  case 255: total = 0; break;
  case -1: total = 1;
  }
  switch (total++) {}
  CHECK(total == 2);
}

int duff(int count) {
  int done = 0, rounds = (count + 3) / 4;
  switch (count % 4) {
  case 0:
    do {
      done++;
    case 3: done++;
    case 2: done++;
    default: done++;
    } while (--rounds > 0);
  }
  return done;
}

int tangled(int n, bool from_middle) {
  int steps = 0;
  if (from_middle) goto odd;
even:
  if (n-- == 0) goto done;
  steps += 1;
odd:
  if (n-- == 0) goto done;
  steps += 10;
  goto even;
done:
  return steps;
}

TEST(jumps) {
  for (int n = 1; n < V(10); n++) CHECK(duff(n) == n);
  CHECK(tangled(V(5), V(false)) == 23 && tangled(V(5), V(true)) == 32);
  int i = V(3), total = 0;
  goto inside;
  for (i = 0; i < 5; i++) {
    total += 100;
  inside:
    total += i;
  }
  CHECK(total == 107);
  for (int a = 0;; a++)
    for (int b = 0; b < a; b++)
      if (a * b == V(6)) {
        total = a;
        goto found;
      }
found:
  CHECK(total == 3);
  if (V(1)) goto hidden;
  if (0) {
  hidden:
    total = -1;
  }
  CHECK(total == -1);
}

void never_defined(void);

TEST(loops) {
  int n = 0;
  do {
    if (++n < V(3)) continue;
    n += 10;
  } while (n < 5);
  CHECK(n == 13);
  do {
    if (V(1)) continue;
    n = 0;
  } while (0);
  while (n--)
    if (n == V(4)) break;
  CHECK(n == 4);
  int total = 0;
#pragma unroll 2
  for (int i = 0, j = V(10); i < j; i++, j--) total += j - i;
#pragma nounroll
  while (total % 7) total++;
  CHECK(total == 35);
  if (V(0))
    if (V(1)) total = 1;
    else total = 2;
  CHECK(total == 35);
  if (sizeof(int) == 2) never_defined();
}
