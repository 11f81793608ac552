// Stands in for the contest's grader, and records a submission's calls for recording.rs.
//
// The record is a Header, and then a byte for each view whose values are below the radix: 0 for none,
// 1 + 6 * colour + action, or 255 after a violation of the protocol. It goes to a file that is already open.
// For an instrumented submission, that file also has the answers that it is given, and the numbers that it notes.
//
// A submission may give its own globals names such as `write` or `index`, so no such function is called here.
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <sys/time.h>
#include <unistd.h>
#include <unwind.h>
#include <vector>

void program_pulibot();

// For each site of an instrumented submission, the alternative to take; 0 is the original.
unsigned short pulisynth_choice[1 << 16];
int pulisynth_index, pulisynth_colour;
char pulisynth_action;

namespace {

constexpr int RADIX = 22, VIEWS = RADIX * RADIX * RADIX * RADIX * RADIX, FRAMES = 48;
constexpr long GIVEN_AT = 6 << 20, NOTES_AT = 12 << 20;

struct Header {
    int radix = 3, violations = 0, returned = 0;
    // The first violation: the view's length and five values, the colour, the action, the calling address,
    // and the code and the address of an earlier call.
    int violation[11] = {};
    // After a crash, the addresses on the stack, the innermost first.
    int frames[FRAMES] = {};
} header;

unsigned char codes[VIEWS];
int callers[VIEWS];
int record = -1, tolerated, depth;
long clock_shift;
bool locating, saved;
char signal_stack[1 << 18];
unsigned char given[VIEWS];
int notes[1 << 12], unsaved_notes;
long notes_end = NOTES_AT;

void put(const void *bytes, long size, long offset) {
    if (pwrite(record, bytes, size, offset) != size) std::_Exit(120);
}

void save_notes() {
    put(notes, unsaved_notes * sizeof(int), notes_end);
    notes_end += unsaved_notes * sizeof(int);
    unsaved_notes = 0;
}

// -1 if it is no view.
int index_of(const std::vector<int> &S) {
    int index = S.size() == 5 ? 0 : -1;
    for (std::size_t i = 0; i < 5 && index >= 0; i++) index = S[i] < -2 || S[i] > 19 ? -1 : index * RADIX + S[i] + 2;
    return index;
}

// Writes the table, which is packed in place and so is of no more use.
void save() {
    put(&header, sizeof header, 0);
    if (saved) return;
    saved = true;
    save_notes();
    const int radix = header.radix;
    unsigned char *end = codes;
    for (int own = 0; own < radix; own++)
        for (int w = 0; w < radix; w++)
            for (int s = 0; s < radix; s++)
                for (int e = 0; e < radix; e++, end += radix)
                    std::memmove(end, codes + (((own * RADIX + w) * RADIX + s) * RADIX + e) * RADIX, radix);
    put(codes, end - codes, sizeof header);
}

_Unwind_Reason_Code note_frame(_Unwind_Context *context, void *) {
    int exact = 0;
    const _Unwind_Ptr address = _Unwind_GetIPInfo(context, &exact);
    header.frames[depth++] = address < 0x7fffffff ? static_cast<int>(address) - !exact : 0;
    return depth < FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void crashed(int number) {
    save();
    if (locating) {
        _Unwind_Backtrace(note_frame, nullptr);
        save();
    }
    std::raise(number);
}

// Runs before the submission's own globals are made, so that those can be switched too.
__attribute__((constructor(101))) void configure() {
    char *rest = std::getenv("PULISYNTH_RUN");
    if (!rest) return;
    record = std::strtol(rest, &rest, 10);
    locating = std::strtol(rest, &rest, 10);
    tolerated = std::strtol(rest, &rest, 10);
    clock_shift = std::strtol(rest, &rest, 10);
    // A limit on processor time can be tight however busy the machine is.
    const long milliseconds = std::strtol(rest, &rest, 10);
    const itimerval limit = {{0, 0}, {milliseconds / 1000, milliseconds % 1000 * 1000}};
    setitimer(ITIMER_PROF, &limit, nullptr);
    while (*rest) {
        const long site = std::strtol(rest, &rest, 10);
        pulisynth_choice[site & 0xffff] = std::strtol(rest, &rest, 10);
    }
    const stack_t stack = {signal_stack, 0, sizeof signal_stack};
    sigaltstack(&stack, nullptr);
    struct sigaction action = {};
    action.sa_handler = crashed;
    action.sa_flags = SA_ONSTACK | SA_RESETHAND;
    for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) sigaction(number, &action, nullptr);
}

} // namespace

// Two runs within one second must not share the seed of `srand(time(0))`, since two tests of the contest do not.
extern "C" __attribute__((weak)) std::time_t time(std::time_t *result) noexcept {
    timeval now = {};
    gettimeofday(&now, nullptr);
    if (result) *result = now.tv_sec + clock_shift;
    return now.tv_sec + clock_shift;
}

void pulisynth_note(int value) {
    notes[unsaved_notes++] = value;
    if (unsaved_notes == sizeof notes / sizeof(int)) save_notes();
}

bool pulisynth_asked(const std::vector<int> &view) {
    static const bool has_answers = pread(record, given, VIEWS, GIVEN_AT) > 0;
    pulisynth_index = index_of(view);
    const int code = has_answers && pulisynth_index >= 0 ? given[pulisynth_index] : 0;
    if (code) pulisynth_colour = (code - 1) / 6, pulisynth_action = "HWSENT"[(code - 1) % 6];
    return code;
}

__attribute__((noinline)) void set_instruction(std::vector<int> S, int Z, char A) {
    const int caller = static_cast<int>(reinterpret_cast<std::size_t>(__builtin_return_address(0))) - 1;
    const int index = index_of(S);
    for (std::size_t i = 0; i < 5 && index >= 0 && !saved; i++)
        if (S[i] + 3 > header.radix) header.radix = S[i] + 3;
    const int action = A == 'H' ? 0 : A == 'W' ? 1 : A == 'S' ? 2 : A == 'E' ? 3 : A == 'N' ? 4 : A == 'T' ? 5 : -1;
    if (index >= 0 && !codes[index] && Z >= 0 && Z <= 19 && action >= 0) {
        codes[index] = 1 + 6 * Z + action;
        if (locating) callers[index] = caller;
        return;
    }
    if (saved) return;
    if (header.violations++ == 0) {
        int *first = header.violation;
        first[0] = static_cast<int>(S.size()), first[6] = Z, first[7] = A, first[8] = caller;
        for (std::size_t i = 0; i < 5 && i < S.size(); i++) first[1 + i] = S[i];
        if (index >= 0) first[9] = codes[index], first[10] = callers[index];
        put(&header, sizeof header, 0);
    }
    if (header.violations > tolerated) std::_Exit(121);
    if (index >= 0) codes[index] = 255;
}

int main() {
    program_pulibot();
    header.returned = 1;
    save();
}
