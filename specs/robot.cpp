// A submission as a contestant might write it: the rotor strategy (see rotor.rules), with one bug.
#include "robot.h"
#include <utility>
#include <vector>

namespace {

const char MOVE[] = "WSEN";
const int ARROW = 2; // Colours 2 to 5 point W, S, E and N.

std::pair<int, char> decide(const std::vector<int> &S) {
    const int own = S[0];
    const bool start = S[1] == -2 && S[4] == -2, goal = S[2] == -2 && S[3] == -2;
    int inward = -1;
    bool beside_path = false;
    for (int d = 3; d >= 0; d--) {
        if (S[1 + d] == ARROW + (d + 2) % 4) inward = d;
        if (S[1 + d] == 1) beside_path = true;
    }
    if (own == 0 && inward >= 0) {
        if (goal) return {ARROW + 2, 'H'};
        return {ARROW + inward, MOVE[inward]};
    }
    if (own == 0 && start) return S[2] >= 0 ? std::make_pair(ARROW + 1, 'S') : std::make_pair(ARROW + 2, 'E');
    if (own < ARROW) return {own, 'T'};

    const int ahead = own - ARROW;
    if (S[1 + ahead] == ARROW + (ahead + 2) % 4) {
        for (int turn = 1; turn <= 4; turn++) {
            const int d = (ahead + turn) % 4;
            if (S[1 + d] == 0 || S[1 + d] == ARROW + (d + 2) % 4) return {ARROW + d, MOVE[d]};
        }
    }
    if (inward >= 0) return {own, MOVE[inward]};
    if (goal) return {1, 'T'};
    if (start || (beside_path && ahead > 0)) return {1, MOVE[ahead]};
    return {0, MOVE[ahead]};
}

} // namespace

void program_pulibot() {
    for (int c = 0; c <= 5; c++)
        for (int w = -2; w <= 5; w++)
            for (int s = -2; s <= 5; s++)
                for (int e = -2; e <= 5; e++)
                    for (int n = -2; n <= 5; n++) {
                        const std::vector<int> S = {c, w, s, e, n};
                        const std::pair<int, char> answer = decide(S);
                        set_instruction(S, answer.first, answer.second);
                    }
}
