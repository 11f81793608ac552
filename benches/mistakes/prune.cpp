#include "robot.h"
#include <vector>

/*
 * Grow a BFS tree and let the branches that cannot grow wither.
 *   2..5   live cell, arrow towards the robot
 *   6..9   withered cell, arrow towards its parent
 *   10     fixed: the root had only one live branch left and moved into it
 * When the root arrives at the goal, walk back and sweep up the withered cells.
 */

const int LIVE = 2, DEAD = 6, FIXED = 10;
const char MOVES[5] = {'?', 'W', 'S', 'E', 'N'};
const int BACK[5] = {0, 3, 4, 1, 2};

std::vector<int> state;

void emit(int colour, int side)
{
    if (side != 0)
        set_instruction(state, colour, MOVES[side]);
}

void handle()
{
    int own = state[0];
    bool atStart = (state[1] == -2 && state[4] == -2);
    bool atGoal = (state[2] == -2 && state[3] == -2);
    int liveCount = 0, live = 0, dead = 0, empty = 0, fixed = 0;
    for (int i = 1; i <= 4; i++)
    {
        if (state[i] == LIVE + BACK[i] - 1) { liveCount++; live = i; }
        if (state[i] == DEAD + BACK[i] - 1) dead = i;
        if (state[i] == 0) empty = i;
        if (state[i] == FIXED) fixed = i;
    }
    bool root = atStart || fixed != 0;

    if (own == 0)
    {
        if (atStart) emit(LIVE + empty - 1, empty);
        else emit(LIVE + live - 1, live);
    }
    else if (own == FIXED)
    {
        if (dead != 0) emit(FIXED, dead);
        else if (atStart) set_instruction(state, 1, 'T');
        else emit(1, fixed);
    }
    else if (own >= DEAD)
    {
        if (dead != 0) emit(own, dead);
        else emit(0, own - DEAD + 1);
    }
    else if (own >= LIVE)
    {
        if (atGoal && root && liveCount == 0)
        {
            set_instruction(state, FIXED, 'H');
            return;
        }
        if (liveCount == 1 && empty == 0 && !atGoal)
        {
            emit(root ? FIXED : DEAD + live - 1, live);
            return;
        }
        int side = own - LIVE + 1;
        for (int turn = 0; turn < 4; turn++)
        {
            side = side % 4 + 1;
            if (state[side] == 0 || state[side] == LIVE + BACK[side] - 1)
            {
                emit(LIVE + side - 1, side);
                return;
            }
        }
    }
}

void generate(int position)
{
    if (position == 5)
    {
        handle();
        return;
    }
    for (int value = (position == 0 ? 0 : -2); value <= FIXED; value++)
    {
        state[position] = value;
        generate(position + 1);
    }
}

void program_pulibot()
{
    state.assign(5, 0);
    generate(0);
}
