// A grader in the contest's style, as a baseline: it reads mazes from standard input, and stops at the first failure.
#include "robot.h"

#include <cstddef>
#include <iostream>
#include <map>
#include <utility>
#include <vector>

namespace {
std::map<std::vector<int>, std::pair<int, char>> &table() {
    static std::map<std::vector<int>, std::pair<int, char>> entries;
    return entries;
}

// Whether the robot stops. The final grid is not judged, which only favours this baseline.
bool stops(std::vector<std::vector<int>> &grid) {
    std::size_t r = 1;
    std::size_t c = 1;
    for (int step = 0; step < 500000; step++) {
        const auto entry = table().find({grid[r][c], grid[r][c - 1], grid[r + 1][c], grid[r][c + 1], grid[r - 1][c]});
        if (entry == table().end()) return false;
        grid[r][c] = entry->second.first;
        const char action = entry->second.second;
        if (action == 'T') return true;
        if (action == 'W') c--;
        if (action == 'S') r++;
        if (action == 'E') c++;
        if (action == 'N') r--;
        if (grid[r][c] < 0) return false;
    }
    return false;
}
} // namespace

void set_instruction(std::vector<int> S, int Z, char A) { table()[std::move(S)] = {Z, A}; }

int main() {
    std::ios::sync_with_stdio(false);
    program_pulibot();
    std::size_t height = 0;
    std::size_t width = 0;
    while (std::cin >> height >> width) {
        std::vector<std::vector<int>> grid(height + 2, std::vector<int>(width + 2, -2));
        for (std::size_t cell = 0; cell < height * width; cell++) {
            int obstacle = 0;
            std::cin >> obstacle;
            grid[1 + cell / width][1 + cell % width] = -obstacle;
        }
        if (!stops(grid)) return 1;
    }
}
