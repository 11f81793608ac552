#include <vector>
#include <algorithm>
void set_instruction(std::vector<int> S, int Z, char A);
using namespace std;

const int PATH = 1, WALK = 6;
int point[4] = {2, 3, 4, 5};
int back_[4] = {4, 5, 2, 3};
char step[4] = {'W', 'S', 'E', 'N'};

void program_pulibot()
{
	for (int x = 0; x < 7; x++) for (int l = -2; l < 7; l++) for (int d = -2; d < 7; d++)
	for (int r = -2; r < 7; r++) for (int u = -2; u < 7; u++)
	{
		vector<int> st = {x, l, d, r, u};
		int nb[4] = {l, d, r, u};
		bool home = (l == -2 && u == -2), fin = (d == -2 && r == -2);
		int walks = count(nb, nb + 4, WALK);
		int w = -1, p = -1, son = -1, nxt = -1;
		for (int i = 3; i >= 0; i--)
		{
			if (nb[i] == WALK) w = i;
			if (nb[i] == PATH) p = i;
			if (nb[i] == back_[i]) son = i;
			if (nb[i] == back_[i] || nb[i] == 0) nxt = i;
		}
		if (x == 0)
		{
			if (home) set_instruction(st, WALK, 'H');
			else if (w >= 0) set_instruction(st, fin ? WALK : PATH, step[w]);
			continue;
		}
		if (x == WALK)
		{
			if (walks > 1 || (home && walks > 0)) set_instruction(st, PATH, 'H');
			else if (!home && walks == 0 && son >= 0) set_instruction(st, PATH, step[son]);
			else if (nxt >= 0) set_instruction(st, WALK, step[nxt]);
			else set_instruction(st, PATH, 'H');
			continue;
		}
		if (x == PATH)
		{
			if (p >= 0 && (walks > 0 || home)) set_instruction(st, PATH, step[p]);
			else if (walks > 1 || (home && walks > 0)) set_instruction(st, point[w], 'H');
			else if (walks > 0) set_instruction(st, PATH, step[w]);
			else if (home) set_instruction(st, WALK, 'H');
			else if (p >= 0) set_instruction(st, point[p], step[p]);
			continue;
		}
		int dir = x - 2, turn = -1;
		for (int k = 1; k <= 4; k++)
			if (nb[(dir + k) % 4] == WALK)
			{
				turn = (dir + k) % 4;
				break;
			}
		if (home && nb[dir] == PATH) set_instruction(st, PATH, 'T');
		else if (nb[dir] == PATH && w >= 0) set_instruction(st, WALK, step[w]);
		else if (!home && nb[dir] == WALK && walks == 1) set_instruction(st, WALK, 'H');
		else if (son >= 0) set_instruction(st, x, step[son]);
		else if (nb[dir] == WALK) set_instruction(st, point[turn], step[turn]);
		else set_instruction(st, 0, step[dir]);
	}
}
