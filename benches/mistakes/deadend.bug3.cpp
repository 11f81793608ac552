#include "robot.h"
#include <set>
#include <vector>
using namespace std;

typedef vector<int> Set;
const int TRAIL = 2, DEAD = 3, BROOM = 4;
const Set ANY = {-2, -1, 0, 1, 2, 3, 4};
set<vector<int>> taken;

// the first rule that matches a view wins
void rule(int own, Set W, Set S, Set E, Set N, int z, char act) {
	for (int w : W) for (int s : S) for (int e : E) for (int n : N)
		if (taken.insert({own, w, s, e, n}).second)
			set_instruction({own, w, s, e, n}, z, act);
}

// paint z and step to a neighbour of colour x
void follow(int own, int x, int z) {
	rule(own, {x}, ANY, ANY, ANY, z, 'W');
	rule(own, ANY, {x}, ANY, ANY, z, 'S');
	rule(own, ANY, ANY, {x}, ANY, z, 'E');
	rule(own, ANY, ANY, ANY, {x}, z, 'N');
}

// paint z and stay if some neighbour has colour x
void notice(int own, int x, int z) {
	rule(own, ANY, {x}, ANY, ANY, z, 'H');
	rule(own, ANY, ANY, {x}, ANY, z, 'H');
}

void program_pulibot() {
	// depth first search
	rule(0, ANY, {-2}, {-2}, ANY, 1, 'H');
	rule(0, ANY, ANY, ANY, ANY, TRAIL, 'H');
	notice(TRAIL, 1, 1);
	follow(TRAIL, 0, TRAIL);
	follow(TRAIL, TRAIL, DEAD);

	// way home
	follow(1, DEAD, 1);
	follow(1, TRAIL, 1);
	rule(1, {-2}, ANY, ANY, {-2}, 1, 'T');

	// dead ends
	rule(DEAD, ANY, ANY, ANY, ANY, BROOM, 'H');
	follow(BROOM, DEAD, BROOM);
	follow(BROOM, BROOM, 0);
	follow(BROOM, 1, 0);
}
