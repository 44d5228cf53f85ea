#include "check.h"

typedef struct {
  int x, y;
} Point;

typedef struct Shape {
  char tag;
  Point corners[2];
  union {
    float radius;
    struct {
      short width, height;
    };
  };
  bool is_filled;
} Shape;

Point moved(Point p, int by) {
  p.x += by;
  return p;
}

Shape square(short side) { return (Shape){'s', {{0, 0}, {side, side}}, .width = side, side + 1, true}; }

TEST(values) {
  Point a = {V(1), 2}, b = moved(a, 10), c;
  CHECK(a.x == 1 && b.x == 11 && b.y == 2);
  CHECK((c = a = b).x == 11 && a.x == 11 && c.y == 2);
  a = moved(moved(a, 1), moved(a, 2).x);
  CHECK(a.x == 25);
  a = (Point){a.y, a.x};
  CHECK(a.x == 2 && a.y == 25);
  CHECK((V(0) ? a : b).x == 11 && (V(1) ? moved(a, 1) : b).x == 3 && (c, a).y == 25);
  CHECK(square(V(3)).corners[V(1)].y == 3 && square(4).height == 5 && square(1).is_filled);
  Point points[2] = {a, b};
  int at = V(0);
  points[at++] = points[1];
  points[at] = points[at];
  CHECK(at == 1 && points[0].x == 11 && points[1].x == 11);
}

TEST(unions) {
  union {
    uint word;
    uchar bytes[4];
    float number;
  } u = {V(0x3f800001)};
  u.bytes[0] = 0;
  CHECK(u.number == 1.0f && u.bytes[3] == 0x3f);
  Shape shape = {.radius = V(2.0f)};
  CHECK(shape.height == 0x4000 && shape.width == 0 && shape.tag == 0);
}

#define INITIALIZED(space)                                                            \
  space int elided[2][3] = {1, 2, 3, 4};                                              \
  space int sparse[] = {[5] = 1, 2, [1] = 3, [5] = 4};                                \
  space Shape shapes[] = {'a', 1, 2, 3, 4, 5.0f, 9, {'b'}, [2].corners[1].y = 7, 8};  \
  space Point overridden[2] = {{1, 2}, {3, 4}, [0] = {.y = 5}, [1].x = 6};            \
  space char text[] = "abc", exact[3] = "xyz", padded[6] = {"hi"};                    \
  space uchar words[][4] = {"one", {"two"}, {'t'}};                                   \
  space int ranged[8] = {[1 ... 3] = 7, 8, [6 ... 7] = {9}};                          \
  space int scalar = {5}, empty[2] = {};                                              \
  space struct {                                                                      \
    float3 v;                                                                         \
    char name[3];                                                                     \
  } mixed[] = {(float3)(1, 2, 3), "ab", {{4, 5, 6}, 'c'}}

/* clang-format off */
#define ARE_INITIALIZED(i) ( \
  elided[i][0] == 4 && elided[i][2] == 0 && elided[0][i + 1] == 3 && \
  sizeof sparse == 28 && sparse[i] == 3 && sparse[i + 4] == 4 && sparse[i + 5] == 2 && !sparse[i + 1] && \
  sizeof shapes == 3 * sizeof(Shape) && shapes[i - 1].corners[1].x == 3 && shapes[i - 1].is_filled == 1 && \
  shapes[i].tag == 'b' && shapes[i + 1].corners[1].y == 7 && shapes[i + 1].radius == 8 && \
  overridden[i - 1].x == 0 && overridden[i - 1].y == 5 && overridden[i].x == 6 && overridden[i].y == 4 && \
  sizeof text == 4 && text[i + 2] == 0 && exact[i + 1] == 'z' && padded[i] == 'i' && padded[i + 4] == 0 && \
  sizeof words == 12 && words[i][2] == 'o' && words[i + 1][1] == 0 && \
  ranged[i - 1] == 0 && ranged[i + 2] == 7 && ranged[i + 3] == 8 && ranged[i + 4] == 0 && ranged[i + 6] == 9 && \
  scalar == 5 && empty[i] == 0 && mixed[i].v.z == 6 && mixed[i - 1].name[1] == 'b' && mixed[i].name[0] == 'c')
/* clang-format on */

INITIALIZED(constant);

TEST(constant_initializers) { CHECK(ARE_INITIALIZED(V(1))); }

TEST(private_initializers) {
  for (int round = 0; round <= one; round++) {
    INITIALIZED(private);
    CHECK(ARE_INITIALIZED(V(1)));
    elided[1][2] = padded[5] = overridden[0].x = empty[1] = 1;
  }
}

int sum(const int *numbers, int count) {
  int total = 0;
  while (count--) total += *numbers++;
  return total;
}

TEST(private_tables) {
  INITIALIZED(const);
  CHECK(ARE_INITIALIZED(V(1)));
  CHECK(sum(sparse, V(7)) == 9);
  int many[40] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4, 5, 6, 7};
  many[V(39)] += 100;
  CHECK(sum(many, 40) == 263);
}

constant int numbers[] = {10, 20, 30};
constant int *constant ends[] = {numbers, &numbers[2], numbers + 1, 0};
constant struct {
  constant char *name;
  constant int *constant *end;
} named[] = {{"first", ends}, {"second" + 1, &ends[1]}};
constant Point origin = (Point){3, 4};

TEST(addresses_in_initializers) {
  CHECK(*ends[V(1)] == 30 && ends[V(2)][-1] == 10 && !ends[V(3)]);
  CHECK(named[V(1)].name[0] == 'e' && **named[V(1)].end == 30 && origin.y == 4);
}

typedef struct Node Node;
struct Node {
  Node *next;
  int value;
};

TEST(pointers) {
  int grid[3][4], (*row)[4] = grid, *cells[2] = {grid[1], &grid[2][1]}, **cell = cells;
  for (int i = 0; i < 12; i++) grid[i / 4][i % 4] = i;
  CHECK(row[V(2)][1] == 9 && **++row == 4 && *cell[1] == 9 && V(3)[*cell] == 7);
  CHECK(cells[1] - cells[0] == 5 && &grid[V(0)] - &grid[2] == -2 && cells[0] < cells[1]);
  CHECK(*(cells[1] - V(2u)) == 7 && *(V((char)-1) + cells[1]) == 8 && cells[0][V(1L)] == 5);
  Shape shapes[3];
  CHECK(&shapes[V(2)] - shapes == 2);
  Node last = {0, V(2)}, first = {&last, 1};
  int total = 0;
  for (Node *node = &first; node; node = node->next) total += node->value;
  CHECK(total == 3 && first.next->next == NULL);
  uintptr_t address = (uintptr_t)&grid[1][0];
  CHECK(*(int *)(address + V(4)) == 5 && *(int *)((void *)cells[0] + 8) == 6);
  CHECK(((uchar *)&grid[0][1])[V(0)] == 1 && (V(1) ? cells[0] : 0) == grid[1]);
}

typedef struct __attribute__((packed)) {
  char tag;
  int numbers[2];
  Point point;
  long wide;
} Packed;

TEST(packed_members) {
  local Packed items[3];
  for (int i = 0; i < 3; i++) items[i] = (Packed){i, {i, 0x01020304}, {5, 6}, -1};
  local Packed *item = &items[V(1)];
  item->numbers[V(1)] += 0x01010101;
  item->wide <<= 40;
  Point point = item->point;
  CHECK(item->numbers[1] == 0x02030405 && item->wide == -(1L << 40) && point.y == 6 && item[1].tag == 2);
  CHECK(((local uchar *)items)[sizeof(Packed) + 5] == 5);
}

TEST(scopes) {
  typedef float Point;
  struct Node {
    char small;
  };
  CHECK(sizeof(Point) == 4 && sizeof(struct Node) == 1 && sizeof(Node) > 4);
  {
    int Point = V(2), Shape = 3, uint = Point * Shape;
    CHECK(uint == 6);
  }
  for (int one = 5; one < 6; one++) {
    int one = 7;
    CHECK(one == 7);
  }
}
