/* What the programs in programs/ are written with. Every kernel runs as one work-item, with `one` set to 1. */
#define TEST(name) kernel void name(global int *results, int one)

/* Leaves 1 in the line's slot if the condition has held each time, and otherwise 3 or 2. */
#define CHECK(...) (results[__LINE__] |= (__VA_ARGS__) ? 1 : 2)

#define HAS_TYPE(x, T) _Generic((x), T : 1, default : 0)
#define IS(x, T, value) CHECK(HAS_TYPE(x, T) && (x) == (value))
#define VECTOR_IS(x, T, ...) CHECK(HAS_TYPE(x, T) && all((x) == (T)(__VA_ARGS__)))

/* The value, which the compiler can fold only under -DFOLDED. */
#ifdef FOLDED
#define V(...) (__VA_ARGS__)
#else
#define V(...) ((__typeof__(__VA_ARGS__))(one ? (__VA_ARGS__) : (__typeof__(__VA_ARGS__))0))
#endif
