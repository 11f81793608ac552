#include "robot.h"
#include <map>
#include <string>
#include <vector>

// A pattern is own, W, S, E, N. '*' is anything, '#' the edge, 'x' anything but 1. The first rule wins.
static std::map<std::vector<int>, std::pair<int, char>> rules;

static bool fits(char want, int value) {
    if (want == '*') return true;
    if (want == '#') return value == -2;
    if (want == 'x') return value != 1;
    return value == want - '0';
}

static void rule(const std::string &pattern, int colour, char action) {
    for (int code = 0; code < 3125; code++) {
        std::vector<int> view;
        bool ok = true;
        for (int i = 0, rest = code; i < 5; i++, rest /= 5) {
            view.push_back(rest % 5 - 2);
            ok = ok && fits(pattern[i], view[i]);
        }
        if (ok && !rules.count(view)) rules[view] = {colour, action};
    }
}

void program_pulibot() {
    rule("0*x0*", 1, 'E');
    rule("1*x0*", 1, 'E');
    rule("0*0x*", 1, 'S');
    rule("1*0x*", 1, 'S');
    rule("**##1", 1, 'N');
    rule("*1##*", 1, 'W');
    rule("*xxx1", 2, 'N');
    rule("*1xxx", 2, 'W');
    rule("**2**", 2, 'S');
    rule("***2*", 2, 'E');
    rule("****1", 1, 'N');
    rule("*1***", 1, 'W');
    rule("*2***", 0, 'W');
    rule("****2", 0, 'N');
    rule("*****", 1, 'T');
    for (const auto &entry : rules) set_instruction(entry.first, entry.second.first, entry.second.second);
}
