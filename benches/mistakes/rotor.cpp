#include "robot.h"
#include <vector>
using namespace std;

// Colours 2..5 are arrows (W, S, E, N). All arrows lead to the robot, so turning
// the own arrow to the next tree edge walks around the tree. Each lap adds a layer.
// If the cell I point at does not point back, the search is over and we erase.

static const char DIR[] = "WSEN";

static void solve(int me, vector<int> nb) {
    vector<int> S = {me, nb[0], nb[1], nb[2], nb[3]};
    bool start = nb[0] == -2 && nb[3] == -2;
    bool goal = nb[1] == -2 && nb[2] == -2;
    bool in[4];
    int child = -1;
    bool nearPath = false;
    for (int d = 0; d < 4; d++) {
        in[d] = nb[d] == 2 + (d + 2) % 4;
        if (in[d]) child = d;
        if (nb[d] == 1) nearPath = true;
    }

    if (me == 0) {
        if (child == -1) {
            int d = nb[1] == 0 ? 1 : 2;
            if (start) set_instruction(S, 2 + d, DIR[d]);
        } else if (goal) {
            set_instruction(S, 3, DIR[child]);
        } else {
            set_instruction(S, 2 + child, DIR[child]);
        }
        return;
    }

    int cur = me - 2;
    if (in[cur]) {
        for (int k = 1; k <= 4; k++) {
            int d = (cur + k) % 4;
            if (in[d] || nb[d] == 0) {
                set_instruction(S, 2 + d, DIR[d]);
                return;
            }
        }
    }

    if (child != -1) set_instruction(S, me, DIR[child]);
    else if (goal) set_instruction(S, 1, 'T');
    else set_instruction(S, start || nearPath ? 1 : 0, DIR[cur]);
}

void program_pulibot() {
    for (int me = 0; me <= 5; me++) {
        if (me == 1) continue;
        for (int w = -2; w <= 5; w++)
            for (int s = -2; s <= 5; s++)
                for (int e = -2; e <= 5; e++)
                    for (int n = -2; n <= 5; n++)
                        solve(me, {w, s, e, n});
    }
}
