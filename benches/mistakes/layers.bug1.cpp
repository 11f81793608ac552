#include <vector>
void set_instruction(std::vector<int> S, int Z, char A);

// No parent pointers: a cell keeps its distance mod 3 and one of four states.
// A round takes the cells from OLD to DONE, adding a layer; the next one resets them.
enum { OLD, DONE, OPEN, BACK };
static int v[5];

static int col(int kind, int dist) { return 2 + kind * 3 + (dist + 3) % 3; }

static int look(int c) {
    for (int i = 1; i < 5; i++)
        if (v[i] == c) return i;
    return 0;
}

static void put(int z, int i) {
    set_instruction({v[0], v[1], v[2], v[3], v[4]}, z, "HWSENT"[i]);
}

static void erase(int d, int z, int parent) {
    int i = look(col(DONE, d));
    if (i) put(v[0], i);
    else put(z, parent);
}

static void think() {
    bool home = v[1] == -2 && v[4] == -2;
    bool target = v[2] == -2 && v[3] == -2;
    int i;
    if (v[0] == 0) {
        if (home) { put(col(OPEN, 0), 0); return; }
        for (int d = 0; d < 3; d++)
            if ((i = look(col(OPEN, d)))) {
                put(target ? 1 : col(DONE, d + 1), i);
                return;
            }
        return;
    }
    if (v[0] == 1) return;
    int kind = (v[0] - 2) / 3, d = (v[0] - 2) % 3;
    int open = look(col(OPEN, d - 1)), back = look(col(BACK, d - 1));
    // While erasing, the stack alternates OPEN and BACK and holds distance + 1.
    switch (kind) {
    case OLD:
    case DONE:
        if (look(col(OPEN, d))) put(col(BACK, d + 1), 0);
        else if (look(col(BACK, d))) put(col(OPEN, d + 1), 0);
        else put(col(kind == OLD ? OPEN : BACK, d), 0);
        break;
    case OPEN:
        if (back) erase(d, 0, back);
        else if (look(1)) put(col(BACK, d + 1), 0);
        else if ((i = look(0)) || (i = look(col(OLD, d + 1)))) put(v[0], i);
        else if (home) put(col(BACK, d), 0);
        else put(col(DONE, d), open);
        break;
    case BACK:
        if (open) erase(d, 0, open);
        else if (home && d == 1) erase(d, 1, 5);
        else if ((i = look(col(OPEN, d - 2)))) erase(d, 1, i);
        else if ((i = look(col(DONE, d + 1)))) put(v[0], i);
        else if (home) put(col(OPEN, d), 0);
        else put(col(OLD, d), back);
        break;
    }
}

void program_pulibot() {
    for (v[0] = 0; v[0] <= 13; v[0]++)
        for (v[1] = -2; v[1] <= 13; v[1]++)
            for (v[2] = -2; v[2] <= 13; v[2]++)
                for (v[3] = -2; v[3] <= 13; v[3]++)
                    for (v[4] = -2; v[4] <= 13; v[4]++)
                        think();
}
