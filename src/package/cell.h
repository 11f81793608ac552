// What a requirement can know of one cell of the final grid.
#pragma once
#include <algorithm>
#include <string>
#include <vector>

enum Side { W, S, E, N };

inline bool among(const std::vector<int> &values, int value) {
    return std::find(values.begin(), values.end(), value) != values.end();
}

struct Cell {
    // A colour, -1 for an obstacle, or -2 outside the grid.
    int own, beside[4];
    bool is_start, is_goal, has_robot, is_solvable;
    // The sides with a free neighbour that is nearer to the start, and with one that is farther from it.
    std::vector<int> parents, children;

    bool own_is(const std::vector<int> &values) const { return among(values, own); }

    int count(const std::vector<int> &sides, const std::vector<int> &values) const {
        int found = 0;
        for (int side : sides) found += among(values, beside[side]);
        return found;
    }
};

struct Requirement {
    const char *text;
    bool (*holds)(const Cell &);
};

struct Subtask {
    std::string name;
    // The points for each highest colour.
    int pass[20], partial[20];
};
