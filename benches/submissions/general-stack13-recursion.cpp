#include "robot.h"
#include <bits/stdc++.h>
using namespace std;

// UP + d: parent is d.  DOWN + d: searching child d.  WIPE + d: wiping child d.
const int UP = 2, DOWN = 6, WIPE = 10, COLOURS = 14;
const string GO = "WSEN";
vector<int> state;

int pointing(int base, int from) {
    for (int d = from; d < 4; d++)
        if (state[d + 1] == base + (d ^ 2)) return d;
    return -1;
}

int pending(int from) {
    for (int d = from; d < 4; d++) {
        if (state[d + 1] == 0) return d;
        if (state[d + 1] == UP + (d ^ 2)) return d;
    }
    return -1;
}

pair<int, char> answer() {
    int me = state[0];
    bool first = state[1] == -2 and state[4] == -2;
    bool last = state[2] == -2 and state[3] == -2;
    int boss = pointing(DOWN, 0), wiper = pointing(WIPE, 0), kid = pointing(UP, 0);
    if (me == 0 and first and pending(0) != -1) return {DOWN + pending(0), GO[pending(0)]};
    if (me == 0 and boss != -1) return {last ? 1 : UP + boss, GO[boss]};
    if (me < UP) return {me, 'T'};
    if (me < DOWN and boss != -1) {
        int d = pending(0);
        if (d == -1) return {me, GO[boss]};
        return {DOWN + d, GO[d]};
    }
    if (me >= DOWN and me < WIPE and state[me - DOWN + 1] != 1) {
        int d = pending(me - DOWN + 1);
        if (d == -1 and first) d = pending(0);
        if (d != -1) return {DOWN + d, GO[d]};
        if (boss != -1) return {UP + boss, GO[boss]};
    }
    if (kid != -1) return {WIPE + kid, GO[kid]};
    if (wiper != -1) return {0, GO[wiper]};
    if (boss != -1) return {1, GO[boss]};
    return {1, 'T'};
}

void enumerate(int place) {
    if (place == 5) {
        auto [colour, action] = answer();
        set_instruction(state, colour, action);
        return;
    }
    for (int value = place == 0 ? 0 : -2; value < COLOURS; value++) {
        state.push_back(value);
        enumerate(place + 1);
        state.pop_back();
    }
}

void program_pulibot() { enumerate(0); }
