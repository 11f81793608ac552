// Records a submission's calls in calls.bin, apart from whatever the submission prints.
// A record is nine ints: the view's length, five values, the colour, the action, and the calling
// address. A length of -1 says that program_pulibot returned.
#include <cstdio>
#include <cstdlib>
#include <vector>

void program_pulibot();

static std::FILE *calls;

static std::FILE *opened() {
    if (!calls) calls = std::fopen("calls.bin", "wb");
    if (!calls) std::_Exit(120);
    return calls;
}

__attribute__((noinline)) void set_instruction(std::vector<int> S, int Z, char A) {
    int record[9] = {static_cast<int>(S.size()), 0, 0, 0, 0, 0, Z, A, 0};
    for (std::size_t i = 0; i < 5 && i < S.size(); i++) record[1 + i] = S[i];
    record[8] = static_cast<int>(reinterpret_cast<std::size_t>(__builtin_return_address(0)));
    if (std::fwrite(record, sizeof record, 1, opened()) != 1) std::_Exit(120);
}

// Weak, so that a submission's own main gives a clear message and not a linker's.
__attribute__((weak)) int main() {
    opened();
    program_pulibot();
    const int finished[9] = {-1};
    std::fwrite(finished, sizeof finished, 1, calls);
    return std::fclose(calls) == 0 ? 0 : 120;
}
