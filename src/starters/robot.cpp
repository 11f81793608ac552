// Pulibot has no memory. At each step it looks up what it sees, {own, W, S, E, N}, in the table that you set here.
// A cell reads -2 outside the grid, -1 on an obstacle, and else its colour, which begins as 0.
// Paint a shortest path from the top left to the bottom right with 1, and leave every other cell 0.
//
// This robot only copes without obstacles. `pulisynth score` gives its points, and `pulisynth hint` a maze that it
// fails. To run it on a maze by hand, build it with grader.cpp.
#include "robot.h"

const int OUTSIDE = -2, BLANK = 0, PATH = 1;
const int HIGHEST = 1; // Raise this as you use more colours.

// Paints the own cell, and then moves (W, S, E, N), stays (H) or terminates (T). A view may be set only once.
void decide(int own, int w, int s, int e, int n) {
    std::vector<int> view = {own, w, s, e, n};
    if (e == BLANK) set_instruction(view, PATH, 'E');
    else if (s == BLANK) set_instruction(view, PATH, 'S');
    else set_instruction(view, PATH, 'T');
}

void program_pulibot() {
    for (int own = BLANK; own <= HIGHEST; own++)
        for (int w = OUTSIDE; w <= HIGHEST; w++)
            for (int s = OUTSIDE; s <= HIGHEST; s++)
                for (int e = OUTSIDE; e <= HIGHEST; e++)
                    for (int n = OUTSIDE; n <= HIGHEST; n++) decide(own, w, s, e, n);
}
