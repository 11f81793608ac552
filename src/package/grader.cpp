// The judge's grader. It sends each call of set_instruction to the output validator as one 32-bit word,
// view << 8 | 1 + 6 * colour + action, and then END. What the submission itself prints is dropped.
//
// A submission may give its own globals names such as `write` or `open`, so no such function is called here.
#include "robot.h"

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>

namespace {

const std::uint32_t VIEWS = 22 * 22 * 22 * 22 * 22, END = 0xffffffff;
const char ACTIONS[] = "HWSENT";

std::FILE *validator;
bool is_set[VIEWS], has_returned;
std::uint32_t words[1 << 14];
std::size_t waiting;

void flush_words() {
    std::fwrite(words, sizeof *words, waiting, validator);
    std::fflush(validator);
    waiting = 0;
}

void send_word(std::uint32_t word) {
    words[waiting++] = word;
    if (waiting == sizeof words / sizeof *words) flush_words();
}

// Runs before the submission's own globals are made, since those may print or set instructions.
__attribute__((constructor(101))) void take_output() {
    validator = fdopen(fcntl(1, F_DUPFD, 3), "wb");
    if (!validator || !std::freopen("/dev/null", "w", stdout) || !std::freopen("/dev/null", "r", stdin)) std::abort();
    // To call exit is a run-time error, whatever the code.
    std::atexit([] {
        if (!has_returned) std::_Exit(EXIT_FAILURE);
    });
}

} // namespace

void set_instruction(std::vector<int> S, int Z, char A) {
    const char *action = A ? std::strchr(ACTIONS, A) : nullptr;
    bool is_valid = S.size() == 5 && Z >= 0 && Z <= 19 && action;
    std::uint32_t view = 0;
    for (int value : S) {
        is_valid = is_valid && value >= -2 && value <= 19;
        view = view * 22 + static_cast<std::uint32_t>(value) + 2;
    }
    // Without END, the validator says wrong answer.
    if (!is_valid || is_set[view]) std::_Exit(EXIT_SUCCESS);
    is_set[view] = true;
    send_word(view << 8 | static_cast<std::uint32_t>(1 + 6 * Z + (action - ACTIONS)));
}

int main() {
    program_pulibot();
    has_returned = true;
    send_word(END);
    flush_words();
}
