#include "robot.h"

// H = 2: run east, change rows only in front of an obstacle.
void program_pulibot()
{
    // start
    set_instruction({0, -2, 0, 0, -2}, 1, 'E');
    set_instruction({0, -2, -1, 0, -2}, 1, 'E');
    set_instruction({0, -2, 0, -1, -2}, 1, 'S');

    // top row, came from the west
    set_instruction({0, 1, 0, 0, -2}, 1, 'E');
    set_instruction({0, 1, -1, 0, -2}, 1, 'E');
    set_instruction({0, 1, 0, -1, -2}, 1, 'S');
    set_instruction({0, 1, 0, -2, -2}, 1, 'S');

    // top row, came from below
    set_instruction({0, 0, 1, 0, -2}, 1, 'E');
    set_instruction({0, -1, 1, 0, -2}, 1, 'E');

    // bottom row, came from the west
    set_instruction({0, 1, -2, 0, 0}, 1, 'E');
    set_instruction({0, 1, -2, 0, -1}, 1, 'E');
    set_instruction({0, 1, -2, -1, 0}, 1, 'N');

    // bottom row, came from above
    set_instruction({0, 0, -2, 0, 1}, 1, 'E');
    set_instruction({0, -1, -2, 0, 1}, 1, 'E');
    set_instruction({0, -2, -2, 0, 1}, 1, 'E');

    // goal
    set_instruction({0, 1, -2, -2, 0}, 1, 'T');
    set_instruction({0, 1, -2, -2, -1}, 1, 'T');
    set_instruction({0, 0, -2, -2, 1}, 1, 'T');
    set_instruction({0, -1, -2, -2, 1}, 1, 'T');
}
