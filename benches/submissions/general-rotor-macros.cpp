#include <bits/stdc++.h>
#include "robot.h"
using namespace std;
#define rep(i, a, b) for (int i = (a); i < (b); i++)
#define ARROW 2
#define MX 6
#define opp(d) (((d) + 2) % 4)
#define pb push_back
typedef vector<int> vi;

string dc = "WSEN";
vi v;

bool toMe(int d) { return v[d + 1] == ARROW + opp(d); }

void solve() {
    int cur = v[0], in = -1, ones = 0;
    bool src = v[1] == -2 && v[4] == -2, dst = v[2] == -2 && v[3] == -2;
    rep(d, 0, 4) {
        if (toMe(d) && in == -1) in = d;
        if (v[d + 1] == 1) ones++;
    }
    if (cur == 1) return;
    if (cur == 0) {
        if (in == -1) {
            if (v[2] == 0) set_instruction(v, ARROW + 1, 'S');
            else set_instruction(v, ARROW + 2, 'E');
            return;
        }
        if (dst) set_instruction(v, ARROW + 1, 'H');
        else set_instruction(v, ARROW + in, dc[in]);
        return;
    }
    int f = cur - ARROW;
    if (toMe(f)) {
        rep(k, 1, 5) {
            int g = (f + k) % 4;
            if (v[g + 1] != 0 && !toMe(g)) continue;
            set_instruction(v, ARROW + g, dc[g]);
            return;
        }
    }
    if (in != -1) set_instruction(v, cur, dc[in]);
    else if (dst) set_instruction(v, 1, 'T');
    else if (src || ones > 0) set_instruction(v, 1, dc[f]);
    else set_instruction(v, 0, dc[f]);
}

void program_pulibot() {
    rep(a, 0, MX) rep(b, -2, MX) rep(c, -2, MX) rep(d, -2, MX) rep(e, -2, MX) {
        v = {a, b, c, d, e};
        solve();
    }
}
