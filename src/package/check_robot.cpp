// The output validator: validate INPUT ANSWER FEEDBACK_FOLDER [SUBTASK] < TABLE
//
// It reads the table that grader.cpp sends, runs the robot on the maze, and holds the final grid to the task.
// The sample has no subtask, and earns no points.
#include "maze.h"

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>

// As in grader.cpp.
const std::uint32_t VIEWS = 22 * 22 * 22 * 22 * 22, END = 0xffffffff;
const int STAY = 0, TERMINATE = 5;

static std::string feedback;
// For each view, 0 or 1 + 6 * colour + action.
static unsigned char table[VIEWS];

[[noreturn]] static void reject(const std::string &cause) {
    std::ofstream(feedback + "/judgemessage.txt") << cause << "\n";
    std::exit(REJECTED);
}

// Returns the highest colour. It reads to the end whatever comes, so that a crash or a hang keeps its own verdict.
static int read_table() {
    static std::uint32_t words[1 << 14];
    int highest = 0;
    bool has_ended = false, is_sound = true;
    while (const std::size_t count = std::fread(words, sizeof *words, std::size(words), stdin))
        for (std::size_t i = 0; i < count; i++) {
            const std::uint32_t view = words[i] >> 8, code = words[i] & 255;
            if (words[i] == END) {
                has_ended = true;
            } else if (has_ended || view >= VIEWS || code < 1 || code > 120 || table[view]) {
                is_sound = false;
            } else {
                table[view] = static_cast<unsigned char>(code);
                highest = std::max(highest, static_cast<int>(code - 1) / 6);
            }
        }
    if (!has_ended || !is_sound) reject("No table was set, or a call of set_instruction broke the rules");
    return highest;
}

// Returns the place where the robot terminates.
static int run(Maze &maze) {
    int place = maze.start;
    for (int step = 0; step < MOST_STEPS; step++) {
        int view = maze.grid[place] + 2;
        for (int move : MOVES) view = view * 22 + maze.grid[place + move] + 2;
        if (!table[view]) reject("Unexpected state");
        const int action = (table[view] - 1) % 6;
        maze.grid[place] = (table[view] - 1) / 6;
        if (action == TERMINATE) return place;
        if (action != STAY) place += MOVES[action - 1];
        if (maze.grid[place] < 0) reject("Invalid move");
    }
    reject("Too many steps");
}

// The first of the requirements that some cell breaks, or null.
static const char *broken(const std::vector<Requirement> &requirements, const Maze &maze, int robot) {
    for (int place : maze.reached) {
        Cell cell = {};
        cell.own = maze.grid[place];
        cell.is_start = place == maze.start;
        cell.is_goal = place == maze.goal;
        cell.has_robot = place == robot;
        cell.is_solvable = maze.depth[maze.goal] >= 0;
        for (int side : {W, S, E, N}) {
            const int next = place + MOVES[side];
            cell.beside[side] = maze.grid[next];
            if (maze.grid[next] >= 0) (maze.depth[next] < maze.depth[place] ? cell.parents : cell.children).push_back(side);
        }
        for (const Requirement &requirement : requirements)
            if (!requirement.holds(cell)) return requirement.text;
    }
    return nullptr;
}

int main(int count, char **arguments) {
    if (count < 4) return EXIT_FAILURE;
    feedback = arguments[3];
    std::ifstream input(arguments[1]);
    Maze maze;
    if (!maze.read(input)) return EXIT_FAILURE;
    const int highest = read_table(), robot = run(maze);
    const char *flaw = broken(PASS, maze, robot);
    const Subtask *subtask = nullptr;
    for (const Subtask &each : SUBTASKS)
        if (count > 4 && each.name == arguments[4]) subtask = &each;
    if (flaw && (!subtask || PARTIAL.empty() || broken(PARTIAL, maze, robot)))
        reject(std::string("The final grid breaks: ") + flaw);
    const int points = !subtask ? 0 : flaw ? subtask->partial[highest] : subtask->pass[highest];
    if (subtask && points == 0) reject("This earns no points with colours up to " + std::to_string(highest));
    std::ofstream(feedback + "/score.txt") << points << "\n";
    return ACCEPTED;
}
