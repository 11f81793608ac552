// A maze, as a test states it: the height, the width, and rows of 0 (free), 1 (obstacle) and S (the start).
#pragma once
#include "task.h"

#include <istream>

// How a validator exits.
const int ACCEPTED = 42, REJECTED = 43;

// A place is row * STRIDE + column, both from 1, so that every cell has four neighbours.
const int STRIDE = 17, MOVES[4] = {-1, STRIDE, 1, -STRIDE};

struct Maze {
    int height = 0, width = 0, start = STRIDE + 1, goal = 0;
    std::vector<int> grid = std::vector<int>(STRIDE * STRIDE, -2);
    // The moves from the start to each place, or -1.
    std::vector<int> depth = std::vector<int>(STRIDE * STRIDE, -1);
    // The places that can be reached, the nearest first.
    std::vector<int> reached;

    // False if this is no maze of the task.
    bool read(std::istream &input) {
        if (!(input >> height >> width) || height < 2 || height > MOST_ROWS || width < 2 || width > MOST_COLUMNS)
            return false;
        for (int row = 1; row <= height; row++)
            for (int column = 1; column <= width; column++) {
                char cell = 0;
                if (!(input >> cell) || (cell != '0' && cell != '1' && !(cell == 'S' && STARTS_ANYWHERE))) return false;
                grid[row * STRIDE + column] = cell == '1' ? -1 : 0;
                if (cell == 'S') start = row * STRIDE + column;
            }
        goal = height * STRIDE + width;
        if (grid[start] < 0) return false;
        depth[start] = 0;
        reached = {start};
        for (std::size_t done = 0; done < reached.size(); done++)
            for (int move : MOVES) {
                const int next = reached[done] + move;
                if (grid[next] < 0 || depth[next] >= 0) continue;
                depth[next] = depth[reached[done]] + 1;
                reached.push_back(next);
            }
        return GOAL_IS_OPTIONAL || depth[goal] >= 0;
    }
};
