// A submission for mazes of two rows, with a mistake of thought: it changes lanes only downwards.
#include "robot.h"

void decide(int w, int s, int e, int n) {
    std::vector<int> view = {0, w, s, e, n};
    if (e == 0) set_instruction(view, 1, 'E');
    else if (s == 0) set_instruction(view, 1, 'S');
    else set_instruction(view, 1, 'T');
}

void program_pulibot() {
    for (int w = -2; w <= 1; w++)
        for (int s = -2; s <= 1; s++)
            for (int e = -2; e <= 1; e++)
                for (int n = -2; n <= 1; n++) decide(w, s, e, n);
}
