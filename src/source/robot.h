// The interface of the contest, which has no include guard either.
#include <vector>

void program_pulibot();
void set_instruction(std::vector<int> S, int Z, char A);
