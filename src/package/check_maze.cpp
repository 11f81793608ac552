// The input validator: a test must be a maze of the task, in the one right layout, and of the class that is named.
#include "maze.h"

#include <iostream>
#include <iterator>
#include <sstream>

static std::string layout(const Maze &maze) {
    std::string text = std::to_string(maze.height) + " " + std::to_string(maze.width) + "\n";
    for (int row = 1; row <= maze.height; row++)
        for (int column = 1; column <= maze.width; column++) {
            const int place = row * STRIDE + column;
            text += maze.grid[place] < 0 ? '1' : STARTS_ANYWHERE && place == maze.start ? 'S' : '0';
            text += column < maze.width ? ' ' : '\n';
        }
    return text;
}

static bool is_of_class(const Maze &maze, const std::string &name) {
    const int free_cells = static_cast<int>(std::count(maze.grid.begin(), maze.grid.end(), 0));
    int edges = 0;
    for (int place : maze.reached) edges += (maze.grid[place + 1] == 0) + (maze.grid[place + STRIDE] == 0);
    const int straight = maze.height - maze.start / STRIDE + maze.width - maze.start % STRIDE;
    if (name == "open") return free_cells == maze.height * maze.width;
    if (name == "two-row") return maze.height == 2;
    if (name == "tree") return static_cast<int>(maze.reached.size()) == free_cells && edges == free_cells - 1;
    if (name == "monotone") return maze.depth[maze.goal] == straight;
    return name == "general";
}

int main(int count, char **arguments) {
    const std::string text(std::istreambuf_iterator<char>(std::cin), {}), name = count > 1 ? arguments[1] : "general";
    std::istringstream input(text);
    Maze maze;
    if (maze.read(input) && layout(maze) == text && is_of_class(maze, name)) return ACCEPTED;
    std::cerr << "This is not a maze of the class " << name << " in the layout of a test.\n";
    return REJECTED;
}
