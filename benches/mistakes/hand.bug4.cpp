#include <bits/stdc++.h>
#include "robot.h"
using namespace std;

// subtask 3: keep a hand on the wall, the trail remembers where it was left
string ds = "WSEN";
map<vector<int>, pair<int, char>> mp;

void program_pulibot() {
    vector<int> vals = {-2, -1, 0, 1, 2, 3, 4, 5};
    for (int c : {0, 2, 3, 4})
    for (int w : vals) for (int s : vals) for (int e : vals) for (int n : vals) {
        vector<int> key = {c, w, s, e, n}, t = {w, s, e, n};
        int par = -1;
        for (int i = 0; i < 4; i++) if (t[i] >= 2) par = i;
        bool first = (w == -2 && n == -2);
        bool last = (s == -2 && e == -2);
        if (last || count(t.begin(), t.end(), 1)) {
            if (first) mp[key] = {1, 'T'};
            else if (par != -1) mp[key] = {1, ds[par]};
            continue;
        }
        int i = (c == 0 ? 0 : c - 1);
        while (i < 4 && t[i] != 0) i++;
        if (i < 4) {
            mp[key] = {i + 2, ds[i]};
        } else if (par != -1) {
            mp[key] = {0, ds[par]};
        }
    }
    for (auto &[k, r] : mp) set_instruction(k, r.first, r.second);
}
