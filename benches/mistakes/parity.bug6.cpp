#include "robot.h"
#include <vector>
using namespace std;

void program_pulibot() {
  // 2 + 4 * bit + dir: parent direction, and a bit that flips in every sweep
  const int ROUTE = 10, WIPE = 11;
  const char* name = "WSEN";
  auto arrow = [](int c) { return 2 <= c && c <= 9; };
  auto dir = [](int c) { return (c - 2) % 4; };
  auto bit = [](int c) { return (c - 2) / 4; };
  auto make = [](int b, int d) { return 2 + 4 * b + d; };

  auto rule = [&](const vector<int>& v) {
    int c = v[0];
    bool src = v[1] == -2 && v[4] == -2, dst = v[2] == -2 && v[3] == -2;
    auto first = [&](auto pred) {
      for (int d = 0; d < 4; d++)
        if (pred(v[d + 1], d)) return d;
      return -1;
    };
    auto is = [&](int x) { return first([&](int y, int) { return y == x; }); };
    auto go = [&](int z, int d) { if (d != -1) set_instruction(v, z, name[d]); };
    auto stay = [&](int z) { set_instruction(v, z, 'H'); };
    auto son = [&](int y, int d) { return arrow(y) && dir(y) == (d ^ 1); };
    int any = first(son);

    if (c == 0) {
      if (src) return stay(make(0, 0));
      int p = first([&](int y, int) { return arrow(y) && bit(y) == 1; });
      if (p == -1) return;
      return go(dst ? ROUTE : make(1, p), p);
    }
    if (c == ROUTE) return stay(1);
    if (c == 1) {
      if (any != -1) return go(1, any);
      if (dst) return set_instruction(v, 1, 'T');
      return go(1, is(ROUTE));
    }
    if (c == WIPE) {
      if (any != -1) return go(WIPE, any);
      return go(0, is(WIPE) != -1 ? is(WIPE) : is(1));
    }

    int up = v[dir(c) + 1];
    if (up == 1 || up == WIPE) return stay(WIPE);
    if (is(ROUTE) != -1) return src ? stay(1) : go(ROUTE, dir(c));
    if (arrow(up) && bit(up) != bit(c)) return stay(make(bit(up), dir(c)));
    int next = first([&](int y, int d) {
      if (y == 0) return bit(c) == 1;
      return son(y, d) && bit(y) != bit(c);
    });
    if (next != -1) return go(c, next);
    if (src) return stay(make(bit(c) ^ 1, 0));
    go(c, dir(c));
  };

  for (int c = 0; c <= WIPE; c++)
    for (int w = -2; w <= WIPE; w++)
      for (int s = -2; s <= WIPE; s++)
        for (int e = -2; e <= WIPE; e++)
          for (int n = -2; n <= WIPE; n++) rule({c, w, s, e, n});
}
