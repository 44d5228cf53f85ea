/* Formats that disagree with the sizes of their arguments, as x86-64 lets them. */
#include <stdio.h>

int main(int count, char **args) {
  (void)args;
  size_t width = 16 * (size_t)count, height = 9;
  char options[64];
  /* NOLINTBEGIN(clang-diagnostic-format) */
  (void)snprintf(options, sizeof options, "-DW=%d -DH=%u -DN=%d", width, height, count);
  printf("%ld %d %lu %zu %lld|%s|100%% %c\n", -count, 7, 4000000000U, count, 3, options, 'a' + height);
  (void)fprintf(stdout, "[%*d] %.1f %d %d %x %d\n", height, 5, 2.5, sizeof(int), 6, (char *)(width + 1), 8);
  /* NOLINTEND(clang-diagnostic-format) */
}
