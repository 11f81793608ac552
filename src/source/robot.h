// The interface of the contest.
#ifndef PULISYNTH_ROBOT_H
#define PULISYNTH_ROBOT_H
#include <vector>

void program_pulibot();
void set_instruction(std::vector<int> S, int Z, char A);

#endif
