// A sample grader. It reads a maze, runs your robot, and prints the final grid, with -1 for an obstacle.
//
//     g++ -std=gnu++17 -O2 robot.cpp grader.cpp -o robot
//     echo "2 3  0 0 0  1 0 0" | ./robot
//
// A maze is its height, its width and its rows: 0 is free, 1 is an obstacle, and S, if there is one, is the start.
// It does not judge the grid; `pulisynth run` does.
#include "robot.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

constexpr int MOST_STEPS = 500000;
const char ACTIONS[] = "HWSENT";
const int DOWN[] = {0, 0, 1, 0, -1, 0}, RIGHT[] = {0, -1, 0, 1, 0, 0};

struct Instruction {
    bool is_set;
    char colour, action;
};

Instruction table[22][22][22][22][22];
// With a border of cells that are outside.
int grid[17][17], height, width;

Instruction &entry(const std::vector<int> &view) {
    return table[view[0] + 2][view[1] + 2][view[2] + 2][view[3] + 2][view[4] + 2];
}

[[noreturn]] void fail(const char *cause) {
    std::printf("%s\n", cause);
    std::exit(1);
}

// Returns what went wrong, or null.
const char *run(int row, int column) {
    for (int step = 0; step < MOST_STEPS; step++) {
        std::vector<int> view;
        for (int side = 0; side < 5; side++) view.push_back(grid[row + DOWN[side]][column + RIGHT[side]]);
        const Instruction next = entry(view);
        if (!next.is_set) return "Unexpected state";
        grid[row][column] = next.colour;
        if (next.action == 'T') return nullptr;
        const int side = static_cast<int>(std::strchr(ACTIONS, next.action) - ACTIONS);
        row += DOWN[side], column += RIGHT[side];
        if (grid[row][column] < 0) return "Invalid move";
    }
    return "Too many steps";
}

} // namespace

void set_instruction(std::vector<int> S, int Z, char A) {
    if (S.size() != 5) fail("Invalid array");
    for (int value : S)
        if (value < -2 || value > 19) fail("Invalid array");
    if (Z < 0 || Z > 19) fail("Invalid color");
    if (!A || !std::strchr(ACTIONS, A)) fail("Invalid action");
    if (entry(S).is_set) fail("Same state array");
    entry(S) = {true, static_cast<char>(Z), A};
}

int main() {
    program_pulibot();
    if (std::scanf("%d %d", &height, &width) != 2 || height < 2 || height > 15 || width < 2 || width > 15)
        fail("A maze begins with its height and its width, from 2 to 15");
    int start_row = 1, start_column = 1;
    for (int row = 0; row <= height + 1; row++)
        for (int column = 0; column <= width + 1; column++) {
            grid[row][column] = -2;
            if (row == 0 || row > height || column == 0 || column > width) continue;
            char cell = 0;
            if (std::scanf(" %c", &cell) != 1 || (cell != '0' && cell != '1' && cell != 'S')) fail("A cell is 0, 1 or S");
            grid[row][column] = cell == '1' ? -1 : 0;
            if (cell == 'S') start_row = row, start_column = column;
        }
    if (grid[start_row][start_column] < 0) fail("The robot starts on an obstacle");
    if (const char *cause = run(start_row, start_column)) fail(cause);
    for (int row = 1; row <= height; row++)
        for (int column = 1; column <= width; column++)
            std::printf("%2d%c", grid[row][column], column < width ? ' ' : '\n');
}
