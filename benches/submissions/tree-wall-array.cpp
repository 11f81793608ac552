#include "robot.h"
#include <bits/stdc++.h>
#define int long long
using namespace std;

// Keeps a hand on the wall. The cells behind the robot hold the way that it left them.
constexpr int K = 6;
signed col[8][8][8][8][8];
char act[8][8][8][8][8];
const char *name = "WSEN";

void fill_one(int c, array<int, 4> t) {
    auto put = [&](int z, char a) {
        col[c][t[0] + 2][t[1] + 2][t[2] + 2][t[3] + 2] = z;
        act[c][t[0] + 2][t[1] + 2][t[2] + 2][t[3] + 2] = a;
    };
    int dad = 4, done = 0;
    for (int i = 0; i < 4; ++i) {
        if (t[i] >= 2 && (t[i] - 2 + 2) % 4 == i) dad = i;
        done |= t[i] == 1;
    }
    if (t[1] == -2 && t[2] == -2) done = 1;
    if (done) {
        if (dad == 4) put(1, 'T');
        else put(1, name[dad]);
        return;
    }
    int i = c == 0 ? 0 : c - 1;
    while (i < 4 && t[i] != 0) ++i;
    if (i < 4) put(i + 2, name[i]);
    else if (dad != 4) put(0, name[dad]);
}

void program_pulibot() {
    for (signed c = 0; c < K; ++c)
        for (signed w = -2; w < K; ++w)
            for (signed s = -2; s < K; ++s)
                for (signed e = -2; e < K; ++e)
                    for (signed n = -2; n < K; ++n) {
                        fill_one(c, {w, s, e, n});
                        char a = act[c][w + 2][s + 2][e + 2][n + 2];
                        if (a) set_instruction({c, w, s, e, n}, col[c][w + 2][s + 2][e + 2][n + 2], a);
                    }
}
