#include "robot.h"
#include <array>
#include <optional>
#include <utility>

namespace {

enum Dir { West, South, East, North };
constexpr int kBorder = -2, kEmpty = 0, kPath = 1, kArrow = 2, kFoot = 6;
using Move = std::pair<int, char>;

struct View {
  int own;
  std::array<int, 4> side;

  bool isStart() const { return side[West] == kBorder && side[North] == kBorder; }
  bool isGoal() const { return side[South] == kBorder && side[East] == kBorder; }
  bool pointsHere(int d) const { return side[d] == kArrow + (d ^ 2); }
  template <class F> int find(int from, F ok) const {
    for (int i = 0; i < 4; ++i)
      if (ok((from + i) & 3)) return (from + i) & 3;
    return -1;
  }
  int colour(int c) const { return find(0, [&](int d) { return side[d] == c; }); }
};

Move go(int colour, int d) { return {colour, "WSEN"[d & 3]}; }

// Stage 1: follow the wall to the goal, wiping the footprint after every move.
// Stage 2: grow a BFS tree from the goal until it reaches the start.
// Stage 3: take the tree down, leaves first.
std::optional<Move> decide(const View& v) {
  const int foot = v.colour(kFoot);
  const int child = v.find(0, [&](int d) { return v.pointsHere(d); });
  const int painted = v.find(0, [&](int d) { return v.side[d] > kEmpty; });

  if (v.own == kPath) return std::nullopt;
  if (v.own == kFoot) return go(kEmpty, painted);

  if (v.own == kEmpty) {
    if (foot >= 0) {
      int out = v.find(foot + 1, [&](int d) { return v.side[d] >= kEmpty; });
      return go(kArrow + out, foot);
    }
    if (child < 0) return go(kFoot, v.colour(kEmpty));
    if (v.isStart()) return go(kArrow + North, child);
    return go(kArrow + child, child);
  }

  const int dir = v.own - kArrow;
  if (painted < 0) {
    if (v.isGoal()) return go(v.own, dir);
    return go(kFoot, dir);
  }
  if (v.pointsHere(dir)) {
    int out = v.find(dir + 1, [&](int d) { return v.pointsHere(d) || v.side[d] == kEmpty; });
    return go(kArrow + out, out);
  }
  if (child >= 0) return go(v.own, child);
  if (v.isStart()) return Move{kPath, 'T'};
  const bool keep = v.isGoal() || v.colour(kPath) >= 0;
  return go(keep ? kPath : kEmpty, dir);
}

}  // namespace

void program_pulibot() {
  constexpr int kBase = kFoot + 3;
  for (int code = 0; code < (kFoot + 1) * kBase * kBase * kBase * kBase; ++code) {
    View v;
    int rest = code;
    for (int& x : v.side) {
      x = rest % kBase - 2;
      rest /= kBase;
    }
    v.own = rest;
    if (auto m = decide(v))
      set_instruction({v.own, v.side[0], v.side[1], v.side[2], v.side[3]}, m->first, m->second);
  }
}
