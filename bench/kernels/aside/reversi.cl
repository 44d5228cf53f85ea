// Finds the move in each Reversi position that leaves the opponent the fewest replies, on bitboards.
typedef ulong Board;

#define INNER_FILES 0x7e7e7e7e7e7e7e7eUL
__constant int STEPS[4] = {1, 7, 8, 9};

Board run_up(Board from, Board through, int step) {
  Board run = through & from << step;
  for (int i = 0; i < 5; i++) run |= through & run << step;
  return run;
}

Board run_down(Board from, Board through, int step) {
  Board run = through & from >> step;
  for (int i = 0; i < 5; i++) run |= through & run >> step;
  return run;
}

Board legal_moves(Board own, Board other) {
  Board moves = 0;
  for (int d = 0; d < 4; d++) {
    int step = STEPS[d];
    Board through = step == 8 ? other : other & INNER_FILES;
    moves |= run_up(own, through, step) << step | run_down(own, through, step) >> step;
  }
  return moves & ~(own | other);
}

Board flips(Board move, Board own, Board other) {
  Board flipped = 0;
  for (int d = 0; d < 4; d++) {
    int step = STEPS[d];
    Board through = step == 8 ? other : other & INNER_FILES;
    Board up = run_up(move, through, step), down = run_down(move, through, step);
    if (up << step & own) flipped |= up;
    if (down >> step & own) flipped |= down;
  }
  return flipped;
}

__kernel void best_move(__global const ulong2 *positions, __global int *best) {
  ulong2 position = positions[get_global_id(0)];
  Board own = position.x & ~position.y, other = position.y & ~position.x;
  int fewest = INT_MAX, square = -1;
  for (Board moves = legal_moves(own, other); moves; moves &= moves - 1) {
    Board move = moves & -moves, flipped = flips(move, own, other);
    int replies = popcount(legal_moves(other ^ flipped, own | flipped | move));
    if (replies < fewest) {
      fewest = replies;
      square = 63 - clz(move);
    }
  }
  best[get_global_id(0)] = square;
}
