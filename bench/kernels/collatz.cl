// Steps to reach 1. The arithmetic wraps, so the count has a limit.
kernel void collatz(global uint *steps) {
  uint n = get_global_id(0) + 1, count = 0;
  while (n != 1 && count < 1000) {
    if (n % 2 == 0)
      n /= 2;
    else
      n = 3 * n + 1;
    count++;
  }
  steps[get_global_id(0)] = count;
}
