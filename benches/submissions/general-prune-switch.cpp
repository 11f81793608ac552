#include "robot.h"
#include <array>
#include <vector>

namespace {

enum Colour { BLANK = 0, MARK = 1, A = 2, B = 3, C = 4 };
constexpr char MOVES[] = {'W', 'S', 'E', 'N'};

struct Cell {
    int own;
    std::array<int, 4> around;

    int count(int colour) const {
        int total = 0;
        for (int value : around) total += value == colour;
        return total;
    }
    char towards(int colour) const {
        for (int side = 0; side < 4; ++side)
            if (around[side] == colour) return MOVES[side];
        return 'H';
    }
};

struct Order { int paint; char move; };

Order label(const Cell &cell, int child, int parent) {
    const bool start = cell.around[0] == -2 && cell.around[3] == -2;
    const bool goal = cell.around[1] == -2 && cell.around[2] == -2;
    const int labels = cell.count(A) + cell.count(B) + cell.count(C);
    if (goal && labels == 0) return {MARK, 'T'};
    if (cell.own != C && !goal && labels == 1 && cell.count(child) == 1) return {MARK, cell.towards(child)};
    if (cell.count(MARK) > 0) {
        if (cell.own == A && (start || cell.count(C) > 0)) return {A, cell.towards(MARK)};
        if (cell.own == B && !goal && labels == cell.count(A)) return {BLANK, cell.towards(MARK)};
        if (cell.own == B && cell.count(A) > 0) return {B, cell.towards(MARK)};
    }
    if (cell.count(child) > 0) return {cell.own, cell.towards(child)};
    if (!goal && cell.count(cell.own) == 0 && cell.count(parent) > 0) return {BLANK, cell.towards(parent)};
    if (cell.own == C && cell.count(B) > 1) return {MARK, cell.towards(B)};
    return {parent, cell.towards(parent)};
}

Order decide(const Cell &cell) {
    Order order = {MARK, 'H'};
    switch (cell.own) {
    case BLANK:
        order.move = cell.towards(MARK);
        break;
    case MARK:
        if (cell.count(B) > 0) order = {B, cell.towards(B)};
        else if (cell.count(BLANK) > 0) order = {MARK, cell.towards(BLANK)};
        else order = {A, cell.towards(A)};
        break;
    case A:
        order = label(cell, B, C);
        break;
    case B:
        order = label(cell, C, A);
        break;
    default:
        order = label(cell, A, B);
    }
    return order;
}

} // namespace

void program_pulibot() {
    for (int code = 0; code < 5 * 2401; ++code) {
        const Cell cell = {code / 2401, {code / 343 % 7 - 2, code / 49 % 7 - 2, code / 7 % 7 - 2, code % 7 - 2}};
        const Order order = decide(cell);
        set_instruction({cell.own, cell.around[0], cell.around[1], cell.around[2], cell.around[3]}, order.paint, order.move);
    }
}
