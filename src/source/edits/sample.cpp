#include "robot.h"
void program_pulibot() {
    for (int east = -2; east < 2; east++) {
        char move = 'S';
        if (east == 0) move = 'E';
        set_instruction({0, -2, 0, east, -2}, 1, move);
    }
}
