// Records a submission's calls in table.bin, apart from whatever the submission prints.
//
// The file holds two ints, the radix and the number of protocol violations, and then a byte for each
// view whose values are below the radix: 0 for none, 1 + 6 * colour + action, or 255 after a violation.
// The first violation goes to violation.bin at once, as eleven ints: the view's length, five values,
// the colour, the action, the calling address, and the code and the address of an earlier call.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sys/time.h>
#include <vector>

void program_pulibot();

// For each site of an instrumented submission, the alternative to take; 0 is the original.
unsigned short pulisynth_choice[1 << 16];

namespace {

constexpr int RADIX = 22, VIEWS = RADIX * RADIX * RADIX * RADIX * RADIX;
unsigned char codes[VIEWS];
int callers[VIEWS];
int radix = 3, violations, tolerated;
bool locating;

// Runs before the submission's own globals are made, so that those can be switched too.
__attribute__((constructor(101))) void configure() {
    const char *text = std::getenv("PULISYNTH_RUN");
    if (!text) return;
    char *rest;
    locating = std::strtol(text, &rest, 10);
    tolerated = std::strtol(rest, &rest, 10);
    // A limit on processor time can be tight however busy the machine is.
    const long milliseconds = std::strtol(rest, &rest, 10);
    const itimerval limit = {{0, 0}, {milliseconds / 1000, milliseconds % 1000 * 1000}};
    setitimer(ITIMER_PROF, &limit, nullptr);
    while (*rest) {
        const long site = std::strtol(rest, &rest, 10);
        pulisynth_choice[site & 0xffff] = std::strtol(rest, &rest, 10);
    }
}

std::FILE *created(const char *name) {
    std::FILE *file = std::fopen(name, "wb");
    if (!file) std::_Exit(120);
    return file;
}

} // namespace

__attribute__((noinline)) void set_instruction(std::vector<int> S, int Z, char A) {
    const int caller = static_cast<int>(reinterpret_cast<std::size_t>(__builtin_return_address(0)));
    int index = S.size() == 5 ? 0 : -1;
    for (std::size_t i = 0; i < 5 && index >= 0; i++) {
        index = S[i] < -2 || S[i] > 19 ? -1 : index * RADIX + S[i] + 2;
        if (index >= 0 && S[i] + 3 > radix) radix = S[i] + 3;
    }
    const int action = A == 'H' ? 0 : A == 'W' ? 1 : A == 'S' ? 2 : A == 'E' ? 3 : A == 'N' ? 4 : A == 'T' ? 5 : -1;
    if (index >= 0 && !codes[index] && Z >= 0 && Z <= 19 && action >= 0) {
        codes[index] = 1 + 6 * Z + action;
        if (locating) callers[index] = caller;
        return;
    }
    if (violations++ == 0) {
        int record[11] = {static_cast<int>(S.size()), 0, 0, 0, 0, 0, Z, A, caller, 0, 0};
        for (std::size_t i = 0; i < 5 && i < S.size(); i++) record[1 + i] = S[i];
        if (index >= 0) record[9] = codes[index], record[10] = callers[index];
        std::FILE *file = created("violation.bin");
        std::fwrite(record, sizeof record, 1, file);
        std::fclose(file);
    }
    if (violations > tolerated) std::_Exit(121);
    if (index >= 0) codes[index] = 255;
}

// Weak, so that a submission's own main gives a clear message and not a linker's.
__attribute__((weak)) int main() {
    program_pulibot();
    std::FILE *file = created("table.bin");
    const int header[2] = {radix, violations};
    std::fwrite(header, sizeof header, 1, file);
    for (int own = 0; own < radix; own++)
        for (int w = 0; w < radix; w++)
            for (int s = 0; s < radix; s++)
                for (int e = 0; e < radix; e++)
                    std::fwrite(codes + (((own * RADIX + w) * RADIX + s) * RADIX + e) * RADIX, 1, radix, file);
    return std::fclose(file) == 0 ? 0 : 120;
}
